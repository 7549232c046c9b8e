/* Checks the runtime's calls against arithmetic and the CUDA guide. The first argument names a
 * group of checks. It prints those that fail, and its status is their number. */
#include <cuda_runtime.h>
#include <hip/hip_runtime.h>
#include <pthread.h>
#include <sys/time.h>

static int failures;

#define CHECK(...)                                                                                 \
    ((__VA_ARGS__) ? 0 : (failures++, printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))
#define OK(...) CHECK(int(__VA_ARGS__) == 0)
#define FAILS(error, ...) CHECK(int(__VA_ARGS__) == error && cudaGetLastError() == error)

__constant__ int table[4] = {1, 2, 3, 4};
__managed__ int counter = 5;

__global__ void scale_and_add(int *x, int factor, int term) {
    x[threadIdx.x] = x[threadIdx.x] * factor + term;
}

__global__ void add_table(int *x) {
    x[threadIdx.x] += table[threadIdx.x];
    atomicAdd(&counter, 1);
}

__global__ void greet(int number) {
    printf("kernel %d\n", number);
}

template <class T> static T *on_device(const T *values, int count) {
    T *copy = nullptr;
    OK(cudaMalloc(&copy, count * sizeof(T)));
    OK(cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

static int *new_int(int value) {
    return on_device(&value, 1);
}

static int value_at(const int *on_gpu) {
    int value = -1;
    OK(hipMemcpy(&value, on_gpu, sizeof value, hipMemcpyDeviceToHost));
    return value;
}

static cudaMemoryType type_of(const void *pointer) {
    cudaPointerAttributes attributes = {};
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

static void check_boxes() {
    char box[2][3][4], row[4] = {};
    for (int i = 0; i < 24; i++)
        (&box[0][0][0])[i] = char(i);
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(4, 3, 2);
    copy.srcPtr = make_cudaPitchedPtr(box, 4, 4, 3);
    copy.kind = cudaMemcpyDefault;
    OK(cudaMalloc3D(&copy.dstPtr, copy.extent));
    OK(cudaMemcpy3D(&copy));
    size_t pitch = copy.dstPtr.pitch;
    char *start = (char *)copy.dstPtr.ptr;
    OK(cudaMemset2D(start + 4 * pitch + 1, pitch, 99, 1, 1));
    OK(cudaMemcpy2D(row, 2, start + 4 * pitch, pitch, 2, 2, cudaMemcpyDeviceToHost));
    CHECK(row[0] == 16 && row[1] == 99 && row[2] == 20 && row[3] == 21);
    FAILS(cudaErrorInvalidPitchValue, cudaMemcpy2D(row, 1, start, pitch, 2, 2, cudaMemcpyDefault));
    OK(cudaFree(start));
}

static void check_memory() {
    CHECK(counter == 5);
    int *pinned, *managed, *pooled, *mapped, seven = 7;
    static int registered[4] = {10, 20, 30, 40};
    OK(hipHostMalloc(&pinned, 4));
    OK(cudaMallocManaged(&managed, 4));
    OK(cudaMallocAsync(&pooled, 4, 0));
    OK(cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped));
    OK(cudaHostGetDevicePointer(&mapped, registered, 0));
    CHECK(type_of(pinned) == cudaMemoryTypeHost && type_of(registered) == cudaMemoryTypeHost);
    CHECK(type_of(managed) == cudaMemoryTypeManaged && type_of(pooled) == cudaMemoryTypeDevice);
    CHECK(type_of(&seven) == cudaMemoryTypeUnregistered);

    *pinned = *managed = 2;
    counter = 100;
    OK(hipMemsetD32(pooled, 2, 1));
    OK(cudaMemPrefetchAsync(managed, 4, 0));
    OK(cudaMemcpyToSymbol(table, &seven, 4, 12));
    add_table<<<1, 1>>>(pinned);
    add_table<<<1, 1>>>(managed);
    add_table<<<1, 1>>>(pooled);
    add_table<<<1, 4>>>(mapped);
    add_table<<<1, 4>>>(registered);
    OK(cudaDeviceSynchronize());
    CHECK(*pinned == 3 && *managed == 3 && value_at(pooled) == 3);
    CHECK(registered[1] == 24 && registered[3] == 54 && counter == 111);

    FAILS(cudaErrorInvalidValue, cudaMemcpyToSymbol(table, &seven, 4, 13));
    FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(seven, &seven, 4));
    FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(registered + 1, 4, 0));
    OK(cudaHostUnregister(registered));
    OK(cudaFreeHost(pinned));
    OK(cudaFree(managed));
    OK(cudaFreeAsync(pooled, 0));
    FAILS(cudaErrorInvalidValue, cudaFree(pooled));
    check_boxes();
}

static void check_queries() {
    cudaDeviceProp gpu;
    size_t free_bytes, total_bytes;
    int sms, grid, block, blocks;
    void *too_much;
    OK(cudaGetDeviceProperties(&gpu, 0));
    OK(hipDeviceGetAttribute(&sms, hipDeviceAttributeMultiprocessorCount, 0));
    OK(cudaMemGetInfo(&free_bytes, &total_bytes));
    CHECK(sms == gpu.multiProcessorCount && gpu.warpSize == warpSize && gpu.major == 9);
    CHECK(total_bytes == gpu.totalGlobalMem && free_bytes <= total_bytes);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, scale_and_add, 256, 0));
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, scale_and_add));
    CHECK(blocks == gpu.maxThreadsPerMultiProcessor / 256);
    CHECK(block == 1024 && grid == sms * gpu.maxThreadsPerMultiProcessor / 1024);

    FAILS(cudaErrorMemoryAllocation, cudaMalloc(&too_much, total_bytes + 1));
    FAILS(cudaErrorInvalidDevice, cudaSetDevice(99));
    FAILS(cudaErrorInvalidValue,
          cudaFuncSetAttribute(greet, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    greet<<<1, 2048>>>(0);
    FAILS(cudaErrorInvalidConfiguration, cudaPeekAtLastError());
    OK(cudaGetLastError());
    CHECK(!strcmp(cudaGetErrorName(cudaErrorMemoryAllocation), "cudaErrorMemoryAllocation"));
    CHECK(!strcmp(hipGetErrorName(hipErrorMemoryAllocation), "hipErrorOutOfMemory"));
}

static float milliseconds(cudaEvent_t start, cudaEvent_t end) {
    float time = -1;
    OK(cudaEventSynchronize(end));
    OK(cudaEventElapsedTime(&time, start, end));
    return time;
}

static double seconds_now() {
    timeval now;
    gettimeofday(&now, nullptr);
    return now.tv_sec + now.tv_usec / 1e6;
}

/* All these times are simulated. The copy takes milliseconds, and all else microseconds. */
static void check_streams() {
    const size_t bytes = 1 << 26;
    char *pinned, *device;
    cudaStream_t blocking, independent;
    cudaEvent_t start, copied, in_legacy, in_independent;
    OK(cudaMallocHost(&pinned, bytes));
    OK(cudaMalloc(&device, bytes));
    OK(cudaStreamCreate(&blocking));
    OK(cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking));
    cudaEvent_t *events[] = {&start, &copied, &in_legacy, &in_independent};
    for (cudaEvent_t *event : events)
        OK(cudaEventCreate(event));
    float unused;
    FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&unused, start, copied));

    double before = seconds_now();
    OK(cudaEventRecord(start, blocking));
    OK(cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice, blocking));
    OK(cudaEventRecord(copied, blocking));
    OK(cudaEventRecord(in_legacy));
    OK(cudaStreamWaitEvent(independent, copied));
    OK(cudaEventRecord(in_independent, independent));
    float copy_ms = milliseconds(start, copied);
    CHECK(copy_ms > bytes / 128e6); /* no link to a host carries 128 GB/s */
    CHECK(milliseconds(start, in_legacy) >= copy_ms &&
          milliseconds(start, in_independent) >= copy_ms);
    CHECK(seconds_now() - before >= copy_ms / 1e3 - 1e-5);
    OK(cudaStreamSynchronize(blocking));
    OK(cudaStreamQuery(blocking));
    OK(cudaStreamDestroy(blocking));
    FAILS(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(blocking));
}

/* After all that simulating, the program's clocks are far from the system's. */
static void check_deadline() {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    double end = seconds_now() + 0.002;
    timespec deadline = {time_t(end), long((end - time_t(end)) * 1e9)};
    pthread_mutex_lock(&mutex);
    while (pthread_cond_timedwait(&never, &mutex, &deadline) == 0)
        continue;
    CHECK(seconds_now() >= end - 1e-5);
}

static void double_it(void *number) {
    *(int *)number *= 2;
}

static void check_capture() {
    int *x = new_int(1), *y = new_int(1), doubled = 1;
    cudaStream_t origin, side;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    size_t count = 0;
    OK(cudaStreamCreate(&origin));
    OK(cudaStreamCreate(&side));
    OK(cudaEventCreate(&event));
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    scale_and_add<<<1, 1, 0, origin>>>(x, 2, 1);
    OK(cudaEventRecord(event, origin));
    OK(cudaStreamWaitEvent(side, event));
    OK(cudaMemcpyAsync(y, x, 4, cudaMemcpyDeviceToDevice, side));
    OK(cudaLaunchHostFunc(origin, double_it, &doubled));
    OK(cudaEventRecord(event, side));
    OK(cudaStreamWaitEvent(origin, event));
    scale_and_add<<<1, 1, 0, origin>>>(y, 10, 0);
    OK(cudaStreamEndCapture(origin, &graph));
    OK(cudaGraphGetNodes(graph, nullptr, &count));
    CHECK(count == 4 && value_at(x) == 1 && doubled == 1);
    OK(cudaGraphInstantiate(&executable, graph));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(executable, origin));
    OK(cudaGraphLaunch(executable, origin));
    CHECK(value_at(x) == 7 && value_at(y) == 70 && doubled == 4);

    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    OK(cudaEventRecord(event, origin));
    OK(cudaStreamWaitEvent(side, event));
    OK(cudaMemsetAsync(x, 0, 4, side));
    FAILS(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(origin, &graph));
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    FAILS(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(origin));
    FAILS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(origin, &graph));
}

/* The nodes are added in the opposite order to their dependency. */
static void check_nodes() {
    int *x = new_int(0), factor = 3, term = 1;
    void *arguments[] = {&x, &factor, &term};
    cudaKernelNodeParams launch = {(void *)scale_and_add, 1, 1, 0, arguments};
    cudaMemsetParams fill = {x, 4, 5, 4, 1, 1};
    cudaGraph_t graph;
    cudaGraphNode_t launch_node, fill_node;
    cudaGraphExec_t executable;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddKernelNode(&launch_node, graph, nullptr, 0, &launch));
    OK(cudaGraphAddMemsetNode(&fill_node, graph, nullptr, 0, &fill));
    OK(cudaGraphAddDependencies(graph, &fill_node, &launch_node, 1));
    OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    OK(cudaGraphLaunch(executable, 0));
    CHECK(value_at(x) == 16);
    factor = 4;
    OK(cudaGraphExecKernelNodeSetParams(executable, launch_node, &launch));
    OK(cudaGraphLaunch(executable, 0));
    CHECK(value_at(x) == 21);
    OK(cudaGraphAddDependencies(graph, &launch_node, &fill_node, 1));
    FAILS(cudaErrorInvalidValue, cudaGraphInstantiate(&executable, graph));
}

static void *count_to_ten(void *x) {
    cudaLaunchConfig_t config = {1, 1, 0, cudaStreamPerThread};
    for (int i = 0; i < 10; i++)
        cudaLaunchKernelEx(&config, scale_and_add, (int *)x, 1, 1);
    cudaSetDevice(99);
    return nullptr;
}

/* A thread's last error is its own. */
static void check_threads() {
    int *counts[] = {new_int(0), new_int(100)};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], nullptr, count_to_ten, counts[i]);
    for (pthread_t thread : threads)
        pthread_join(thread, nullptr);
    CHECK(value_at(counts[0]) == 10 && value_at(counts[1]) == 110);
    OK(cudaGetLastError());
}

__global__ void sample_2d(float *out, cudaTextureObject_t texture, float x, float y) {
    *out = tex2D<float>(texture, x, y);
}

__global__ void fetch(float *out, cudaTextureObject_t texture, int index) {
    *out = tex1Dfetch<float>(texture, index);
}

__global__ void paint(cudaSurfaceObject_t surface, int x, float value) {
    surf2Dwrite(value, surface, 4 * x, 0, cudaBoundaryModeZero);
}

static void check_textures() {
    float texels[2][2] = {{0, 256}, {512, 1024}}, *out;
    OK(cudaMallocManaged(&out, 4));
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    OK(cudaMallocArray(&resource.res.array.array, &format, 2, 2));
    OK(cudaMemcpyToArray(resource.res.array.array, 0, 0, texels, 16, cudaMemcpyHostToDevice));
    cudaTextureObject_t object;
    auto sampled = [&](cudaTextureAddressMode mode, cudaTextureFilterMode filter, float x,
                       float y) {
        cudaTextureDesc sampling = {{mode, mode}, filter, cudaReadModeElementType, 0, {-1}, 1};
        OK(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
        sample_2d<<<1, 1>>>(out, object, x / 2, y / 2);
        OK(cudaDeviceSynchronize());
        OK(cudaDestroyTextureObject(object));
        return *out;
    };
    CHECK(sampled(cudaAddressModeClamp, cudaFilterModePoint, 7.5f, 0.5f) == 256);
    CHECK(sampled(cudaAddressModeWrap, cudaFilterModePoint, -0.5f, 3.5f) == 1024);
    CHECK(sampled(cudaAddressModeMirror, cudaFilterModePoint, 2.5f, -0.5f) == 256);
    CHECK(sampled(cudaAddressModeBorder, cudaFilterModePoint, 2.5f, 0.5f) == -1);
    CHECK(sampled(cudaAddressModeClamp, cudaFilterModeLinear, 1, 1) == 448);
    /* A weight of 0.3 is held as 77/256. */
    CHECK(sampled(cudaAddressModeClamp, cudaFilterModeLinear, 0.8f, 0.5f) == 77);

    OK(cudaCreateSurfaceObject(&object, &resource));
    paint<<<1, 1>>>(object, 1, 9);
    paint<<<1, 1>>>(object, 2, 8);
    OK(cudaMemcpyFromArray(texels, resource.res.array.array, 4, 0, 8, cudaMemcpyDeviceToHost));
    CHECK(texels[0][0] == 9 && texels[0][1] == 512);

    unsigned char bytes[] = {255, 51};
    resource = {cudaResourceTypeLinear};
    resource.res.linear = {on_device(bytes, 2), cudaCreateChannelDesc<unsigned char>(), 2};
    cudaTextureDesc normalised = {{}, cudaFilterModePoint, cudaReadModeNormalizedFloat};
    OK(cudaCreateTextureObject(&object, &resource, &normalised, nullptr));
    for (int index = 0; index < 3; index++) {
        fetch<<<1, 1>>>(out, object, index);
        OK(cudaDeviceSynchronize());
        CHECK(*out == (index < 2 ? bytes[index] / 255.0f : 0));
    }
}

static void check_peers() {
    int *first = new_int(20), *second, gpus = 0;
    OK(cudaGetDeviceCount(&gpus));
    OK(cudaSetDevice(gpus - 1));
    OK(cudaDeviceEnablePeerAccess(0, 0));
    FAILS(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(0, 0));
    OK(cudaMalloc(&second, 4));
    OK(cudaMemcpyPeer(second, gpus - 1, first, 0, 4));
    scale_and_add<<<1, 1>>>(second, 2, 2);
    CHECK(value_at(second) == 42);
}

/* A fault shows at the next wait, and stays until a reset. */
static void check_fault() {
    void *memory;
    scale_and_add<<<1, 1>>>(nullptr, 1, 1);
    OK(cudaGetLastError());
    FAILS(cudaErrorIllegalAddress, cudaDeviceSynchronize());
    FAILS(cudaErrorIllegalAddress, cudaMalloc(&memory, 4));
    OK(cudaDeviceReset());
    OK(cudaMalloc(&memory, 4));
    puts("recovered");
}

static void print_in_order() {
    greet<<<1, 1>>>(1);
    puts("host 1");
    cudaDeviceSynchronize();
    puts("host 2");
    greet<<<1, 1>>>(2);
}

int main(int, char **arguments) {
    auto is = [&](const char *group) { return !strcmp(arguments[1], group); };
    if (is("calls")) {
        check_memory();
        check_queries();
        check_streams();
        check_capture();
        check_nodes();
        check_threads();
        check_textures();
        check_deadline();
        print_in_order();
    }
    if (is("peers"))
        check_peers();
    if (is("fault"))
        check_fault();
    if (is("follow"))
        return *new_int(0);
    if (is("refuse"))
        hipExtMallocWithFlags((void **)arguments, 4, hipDeviceMallocUncached);
    return failures;
}
