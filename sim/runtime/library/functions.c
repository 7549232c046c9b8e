/* A kernel's attributes and occupancy. */
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/modules.h"

static KernelResources resources_of(const Kernel *kernel, uint32_t threads, size_t shared_bytes) {
    LaunchRequest launch = {.kernel = kernel->number,
                            .grid = {1, 1, 1},
                            .block = {threads, 1, 1},
                            .shared_bytes = shared_bytes,
                            .allowed_shared_bytes = kernel->allowed_shared_bytes};
    Reply reply =
        ask((Request){.kind = REQUEST_RESOURCES, .gpu = current_gpu, .launch = launch}, NULL);
    return reply.payload_bytes ? *(const KernelResources *)reply_payload() : (KernelResources){0};
}

/* CUB picks its kernels' shapes by this number. For AMD's GPUs, it is compiled as for sm_80. */
enum { STAND_IN_PTX_VERSION = 80 };

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
    BEGIN_CALL;
    const Kernel *found = find_kernel(kernel);
    if (!found || !attributes)
        return noted(found ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction);
    KernelResources resources = resources_of(found, 1, 0);
    cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, (int)current_gpu);
    uint64_t usual_bytes = gpu.sharedMemPerBlock - resources.static_shared_bytes;
    *attributes = (cudaFuncAttributes){
        .sharedSizeBytes = resources.static_shared_bytes,
        .maxThreadsPerBlock = (int)resources.most_threads,
        .numRegs = (int)resources.registers,
        .ptxVersion = gpu.gcnArch ? STAND_IN_PTX_VERSION : 10 * gpu.major + gpu.minor,
        .binaryVersion = 10 * gpu.major + gpu.minor,
        .maxDynamicSharedSizeBytes =
            (int)(found->allowed_shared_bytes ? found->allowed_shared_bytes : usual_bytes),
        .preferredShmemCarveout = found->carveout};
    return cudaSuccess;
}

static cudaError_t allow_shared_bytes(Kernel *kernel, int bytes) {
    uint64_t static_bytes = resources_of(kernel, 1, 0).static_shared_bytes;
    if (bytes < 0 || static_bytes + (uint64_t)bytes > gpu_facts()->shared_per_block_opt_in)
        return cudaErrorInvalidValue;
    kernel->allowed_shared_bytes = (uint64_t)bytes;
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    BEGIN_CALL;
    Kernel *found = find_kernel(kernel);
    if (!found)
        return noted(cudaErrorInvalidDeviceFunction);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
        return noted(allow_shared_bytes(found, value));
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
        return cudaSuccess;
    if (attribute != cudaFuncAttributePreferredSharedMemoryCarveout ||
        value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared)
        return noted(cudaErrorInvalidValue);
    found->carveout = value;
    return cudaSuccess;
}

/* A runtime is free to pass over a preference, and the simulated GPU picks its own carveout. */
static cudaError_t take_preference(const void *kernel, bool is_valid) {
    BEGIN_CALL;
    if (!find_kernel(kernel))
        return noted(cudaErrorInvalidDeviceFunction);
    return noted(is_valid ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache preference) {
    return take_preference(kernel, preference <= cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig banks) {
    return take_preference(kernel, banks <= cudaSharedMemBankSizeEightByte);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes) {
    BEGIN_CALL;
    const Kernel *found = find_kernel(kernel);
    if (!found || !blocks || threads <= 0)
        return noted(found ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction);
    *blocks = (int)resources_of(found, (uint32_t)threads, shared_bytes).blocks_per_sm;
    return cudaSuccess;
}
