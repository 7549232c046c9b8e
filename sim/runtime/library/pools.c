/* Allocation in a stream's order. Work takes effect in the order of the calls, so memory can come
 * and go at once. A pool holds none back: it is only a GPU and some settings. */
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/memory.h"
#include "sim/runtime/library/streams.h"

#include <stdlib.h>
#include <string.h>

typedef struct CUmemPoolHandle_st {
    uint32_t gpu;
    bool is_default;
    int reuse_rules[cudaMemPoolAttrReleaseThreshold]; /* by their attributes */
    uint64_t release_threshold;
} Pool;

static Pool *new_pool(int device, bool is_default) {
    Pool pool = {(uint32_t)device, is_default, .reuse_rules = {0, 1, 1, 1}};
    return duplicate(&pool, sizeof pool);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    BEGIN_CALL;
    if (!pool || !find_stream(stream))
        return noted(cudaErrorInvalidResourceHandle);
    return noted(allocate(pool->gpu, MEMORY_DEVICE, bytes, pointer));
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
    BEGIN_CALL;
    const Stream *found = find_stream(stream);
    return noted(found ? allocate(found->gpu, MEMORY_DEVICE, bytes, pointer)
                       : cudaErrorInvalidResourceHandle);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    BEGIN_CALL;
    const Stream *found = find_stream(stream);
    if (!found)
        return noted(cudaErrorInvalidResourceHandle);
    /* A graph needs its memory at each launch. */
    return !pointer || found->capture ? cudaSuccess : noted(release(pointer));
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    static Pool *defaults[MOST_GPUS];
    BEGIN_CALL;
    if (!pool || !is_gpu(device))
        return noted(cudaErrorInvalidValue);
    if (!defaults[device])
        defaults[device] = new_pool(device, true);
    *pool = defaults[device];
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
    BEGIN_CALL;
    if (!pool || !properties || !is_gpu(properties->location.id))
        return noted(cudaErrorInvalidValue);
    if (properties->location.type != cudaMemLocationTypeDevice || properties->handleTypes ||
        properties->maxSize)
        refuse("cudaMemPoolCreate: pools on the host, for export or of limited size are not "
               "simulated");
    *pool = new_pool(properties->location.id, false);
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    if (!pool || pool->is_default)
        return noted(cudaErrorInvalidValue);
    free(pool);
    return cudaSuccess;
}

static cudaError_t exchange_setting(Pool *pool, cudaMemPoolAttr attribute, void *value,
                                    bool is_set) {
    BEGIN_CALL;
    if (!pool || !value || attribute < cudaMemPoolReuseFollowEventDependencies)
        return noted(cudaErrorInvalidValue);
    if (attribute > cudaMemPoolAttrReleaseThreshold)
        refuse("a memory pool's counts of used and reserved bytes are not simulated");
    bool is_threshold = attribute == cudaMemPoolAttrReleaseThreshold;
    void *setting = is_threshold ? (void *)&pool->release_threshold : &pool->reuse_rules[attribute];
    memcpy(is_set ? setting : value, is_set ? value : setting,
           is_threshold ? sizeof(uint64_t) : sizeof(int));
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    return exchange_setting(pool, attribute, value, true);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    return exchange_setting(pool, attribute, value, false);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
    (void)bytes;
    return noted(pool ? cudaSuccess : cudaErrorInvalidValue);
}
