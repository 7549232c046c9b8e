// Small programs for the tests of the driver. The first argument picks one.
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

template <class T> static T *zeros(size_t count) {
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

template <class T> static T fetch(const T *place) {
    T value;
    cudaMemcpy(&value, place, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

static double now_us() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

__global__ void increment(int *x, int stride) {
    x[(blockIdx.x * blockDim.x + threadIdx.x) * stride] += 1; // the line that faults
}

__global__ void iterate(float *x, int count) {
    float value = x[threadIdx.x];
    for (int i = 0; i < count; i++)
        value = value * 0.999f + 1;
    x[threadIdx.x] = value;
}

// Each thread works for as long as its count says, and then changes that.
__global__ void work_off(int *counts, float *x, int factor) {
    float value = x[threadIdx.x];
    for (int i = 0; i < counts[threadIdx.x]; i++)
        value = value * 0.999f + 1;
    x[threadIdx.x] = value;
    counts[threadIdx.x] = counts[threadIdx.x + 32] * factor;
    counts[threadIdx.x + 32] = counts[threadIdx.x + 64];
    counts[threadIdx.x + 64] = 0;
}

__global__ void reverse(int *index, int n) {
    index[blockIdx.x * blockDim.x + threadIdx.x] =
        n - 1 - (blockIdx.x * blockDim.x + threadIdx.x) * 33 % n;
}

__constant__ int scale;

__global__ void gather(int *out, const int *index, const int *in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = scale * in[index[i]];
}

struct Node {
    Node *next;
    int value;
};

__global__ void add_list(const Node *node, int *sum) {
    for (; node; node = node->next)
        *sum += node->value;
}

__global__ void sleep_for(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

static void sleeping() {
    sleep_for<<<1, 1>>>(100000);
}

// The gather is the same call each time. In between, the host and a kernel change its memory.
static void same_call() {
    const int one = 1;
    int *index = zeros<int>(32), *in = zeros<int>(32), *out = zeros<int>(32);
    cudaMemcpyToSymbol(scale, &one, sizeof one);
    for (int round = 0; round < 5; round++) {
        if (round == 2)
            increment<<<1, 32>>>(in, 1);
        if (round == 3)
            cudaMemset(out, 0, 32 * sizeof(int));
        if (round == 4)
            increment<<<1, 32>>>(out, 1);
        gather<<<1, 32>>>(out, index, in);
        printf("%d", fetch(out));
    }
}

static void timers() {
    float *x = zeros<float>(32), ms;
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaDeviceSynchronize();
    double before = now_us();
    cudaEventRecord(start);
    iterate<<<1, 32>>>(x, 1000000);
    cudaEventRecord(stop);
    int was_ready = cudaEventQuery(stop) == cudaSuccess;
    while (cudaEventQuery(stop) != cudaSuccess) {
    }
    double waited = now_us() - before;
    cudaEventElapsedTime(&ms, start, stop);
    printf("{\"events\": %f, \"clock\": %f, \"ready\": %d}\n", 1000 * ms, waited, was_ready);
}

static void streams() {
    float *x = zeros<float>(32), *y = zeros<float>(32);
    cudaStream_t one, other;
    cudaStreamCreate(&one);
    cudaStreamCreate(&other);
    cudaDeviceSynchronize();
    iterate<<<1, 32, 0, one>>>(x, 10000000);
    iterate<<<1, 32, 0, other>>>(y, 10000000);
    iterate<<<1, 32>>>(x, 1000);
}

static void repeats() {
    int *x = zeros<int>(32 * 1024);
    for (int i = 0; i < 200; i++)
        increment<<<4, 256>>>(x, 1);
    increment<<<4, 256>>>(x, 32);
    printf("%d %d\n", fetch(x), fetch(x + 1));
}

// The same call five times. The third time it has 50 times the work, which only its data tell.
static void changing_work() {
    int first[96], *counts = zeros<int>(96);
    float *x = zeros<float>(32);
    for (int i = 0; i < 96; i++)
        first[i] = i < 64 ? 100 : 5000;
    cudaMemcpy(counts, first, sizeof first, cudaMemcpyHostToDevice);
    for (int i = 0; i < 5; i++)
        work_off<<<1, 32>>>(counts, x, 1);
    printf("%.0f\n", fetch(x));
}

static void pipeline() {
    cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, 0);
    const int n = 16384, three = 3;
    int *index = zeros<int>(n), *in = zeros<int>(n), *out = zeros<int>(n);
    static int result[n];
    cudaMemcpyToSymbol(scale, &three, sizeof three);
    increment<<<n / gpu.warpSize, gpu.warpSize>>>(in, 1);
    reverse<<<n / 256, 256>>>(index, n);
    for (int i = 0; i < 4; i++)
        gather<<<n / 256, 256>>>(out, index, in);
    cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result[n - 1]);
}

static void linked_list() {
    Node *head = nullptr;
    for (int value = 1; value <= 100; value++) {
        Node node = {head, value};
        head = zeros<Node>(1);
        cudaMemcpy(head, &node, sizeof node, cudaMemcpyHostToDevice);
    }
    int *sum = zeros<int>(1);
    add_list<<<1, 1>>>(head, sum);
    printf("%d %p\n", fetch(sum), (void *)sum);
}

static void peers() {
    int count, *x[2];
    cudaGetDeviceCount(&count);
    for (int gpu = 0; gpu < 2; gpu++) {
        cudaSetDevice(gpu);
        x[gpu] = zeros<int>(1 << 20);
        increment<<<1, 32>>>(x[gpu], 1);
        cudaMemcpyToSymbol(scale, &gpu, sizeof gpu);
    }
    increment<<<1, 32>>>(x[1], 1);
    cudaMemcpyPeer(x[0], 0, x[1], 1, 4 << 20);
    int first_scale;
    cudaSetDevice(0);
    cudaMemcpyFromSymbol(&first_scale, scale, sizeof first_scale);
    printf("%d %d %d\n", count, fetch(x[0]), first_scale);
}

static void host_memory() {
    const int n = 1 << 20;
    int *pinned, *on_gpu = zeros<int>(n);
    static int pageable[n];
    cudaMallocHost(&pinned, sizeof pageable);
    cudaMemcpy(on_gpu, pinned, sizeof pageable, cudaMemcpyHostToDevice);
    cudaMemcpy(on_gpu, pageable, sizeof pageable, cudaMemcpyHostToDevice);
    increment<<<n / 256, 256>>>(pinned, 1);
    increment<<<n / 256, 256>>>(on_gpu, 1);
}

// The same gather, first from one place and then as a kernel has scattered it.
static void reordered() {
    int *index = zeros<int>(1024), *in = zeros<int>(1024), *out = zeros<int>(1024);
    for (int i = 0; i < 4; i++) {
        if (i == 3)
            reverse<<<4, 256>>>(index, 1024);
        gather<<<4, 256>>>(out, index, in);
    }
}

__global__ void clear_some(int *x, const int *count) {
    for (int i = 0; i < scale + *count; i++)
        x[i] = 0;
}

// The host changes a bound, in constant or pinned memory, once its kernels are done with it.
static void reused() {
    int *x = zeros<int>(32), *none = zeros<int>(1), *pinned, few = 32, many = 1000;
    cudaMallocHost(&pinned, sizeof *pinned);
    *pinned = 0;
    cudaMemcpyToSymbol(scale, &few, sizeof few);
    for (int i = 0; i < 4; i++)
        clear_some<<<1, 1>>>(x, pinned);
    cudaDeviceSynchronize();
    *pinned = many;
    increment<<<1, 32>>>(x, 1);
    for (int i = 0; i < 4; i++)
        clear_some<<<1, 1>>>(x, none);
    cudaMemcpyToSymbol(scale, &many, sizeof many);
    increment<<<1, 16>>>(x, 1);
    printf("%d\n", fetch(x));
}

static void flushing() {
    float *x = zeros<float>(32);
    for (int i = 0; i < 4000; i++) {
        iterate<<<1, 32>>>(x, 10);
        cudaStreamQuery(0);
    }
}

__global__ void wait_for_more(int *arrived) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < 1000) {
    }
}

static void recovery() {
    increment<<<4, 256>>>(zeros<int>(1024), 1);
    wait_for_more<<<2, 32>>>(zeros<int>(1));
    int status = cudaDeviceSynchronize();
    cudaDeviceReset();
    increment<<<8, 128>>>(zeros<int>(1024), 1);
    printf("%d %d\n", status, cudaDeviceSynchronize());
}

__global__ void insist(const int *x) {
    assert(*x == 0);
}

// A solver that copies its result back for the next step, and lets the host see how far it is.
static void copied() {
    int *x = zeros<int>(2048), *y = zeros<int>(2048);
    for (int i = 0; i < 3; i++) {
        increment<<<8, 256>>>(x, 1);
        cudaMemcpy(y, x, 2048 * sizeof(int), cudaMemcpyDeviceToDevice);
        printf("%d ", fetch(y));
    }
}

__global__ void pick_bins(int *bins, int count) {
    bins[threadIdx.x] = threadIdx.x % count;
}

__global__ void tally(int *sums, const int *bins) {
    for (int i = 0; i < 100; i++)
        atomicAdd(sums + bins[threadIdx.x], i);
}

// The same histogram, of 8 bins in one sector and at last of one.
static void colliding() {
    int *bins = zeros<int>(1024), *sums = zeros<int>(8);
    for (int i = 0; i < 3; i++) {
        pick_bins<<<1, 1024>>>(bins, i < 2 ? 8 : 1);
        tally<<<1, 1024>>>(sums, bins);
    }
}

static void misuse(const char *how) {
    int *x = zeros<int>(1000), on_host[1024];
    increment<<<1, 32>>>(x, 1);
    if (!strcmp(how, "freed"))
        cudaFree(x);
    if (!strcmp(how, "assert"))
        insist<<<1, 1>>>(x);
    if (!strcmp(how, "crash"))
        raise(SIGSEGV);
    if (!strcmp(how, "hang")) {
        printf("%d\n", getpid());
        fflush(stdout);
        pause();
    }
    int threads = strcmp(how, "block") ? 256 : 2048;
    increment<<<4, threads>>>(strcmp(how, "host") ? x : on_host, 1); // the launch that fails
    int at_launch = cudaGetLastError();
    printf("%d %d\n", at_launch, cudaDeviceSynchronize());
}

int main(int, char **argv) {
    const struct {
        const char *name;
        void (*run)();
    } cases[] = {{"timers", timers},      {"sleep", sleeping},      {"same", same_call},
                 {"streams", streams},    {"repeats", repeats},     {"changing", changing_work},
                 {"pipeline", pipeline},  {"list", linked_list},    {"peers", peers},
                 {"host", host_memory},   {"reordered", reordered}, {"reused", reused},
                 {"flushing", flushing},  {"recovery", recovery},   {"copied", copied},
                 {"colliding", colliding}};
    for (auto each : cases)
        if (!strcmp(argv[1], each.name))
            each.run();
    if (!strcmp(argv[1], "misuse"))
        misuse(argv[2]);
    if (!strcmp(argv[1], "echo")) {
        fprintf(stderr, "[%s]", argv[2]);
        putchar(getchar() == EOF ? '.' : '?');
        return 7;
    }
}
