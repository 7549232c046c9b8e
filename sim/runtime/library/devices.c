/* Choosing a GPU, its settings, and access between GPUs. */
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/managed.h"
#include "sim/runtime/library/mirrors.h"
#include "sim/runtime/library/streams.h"

enum { LIMIT_COUNT = cudaLimitPersistingL2CacheSize + 1 };

/* They are kept to be read back. None changes a value that a kernel computes. */
typedef struct {
    bool is_initialised;
    unsigned flags;
    cudaFuncCache cache_preference;
    size_t limits[LIMIT_COUNT];
    bool reaches_peer[MOST_GPUS];
} Settings;

static Settings all_settings[MOST_GPUS];

static Settings *settings(void) {
    Settings *own = &all_settings[current_gpu];
    if (!own->is_initialised)
        *own = (Settings){true, cudaDeviceMapHost,
                          .limits = {[cudaLimitStackSize] = 1024,
                                     [cudaLimitPrintfFifoSize] = 1U << 20U,
                                     [cudaLimitMallocHeapSize] = 8U << 20U,
                                     [cudaLimitMaxL2FetchGranularity] = 64}};
    return own;
}

/* Stores a call's result, if there is a place for it. */
#define ANSWER(place, value)                                                                       \
    ((place) ? (*(place) = (value), noted(cudaSuccess)) : noted(cudaErrorInvalidValue))

cudaError_t cudaGetDeviceCount(int *count) {
    LOCK_LIBRARY;
    return ANSWER(count, (int)gpu_count());
}

cudaError_t cudaGetDevice(int *device) {
    LOCK_LIBRARY;
    return ANSWER(device, (int)current_gpu);
}

cudaError_t cudaSetDevice(int device) {
    LOCK_LIBRARY;
    if (!is_gpu(device))
        return noted(cudaErrorInvalidDevice);
    current_gpu = (uint32_t)device;
    return cudaSuccess;
}

/* All GPUs of a run are alike. */
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
    return wanted ? ANSWER(device, 0) : noted(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceReset(void) {
    LOCK_LIBRARY;
    wait_for_gpu(current_gpu);
    cudaError_t error = tell((Request){.kind = REQUEST_RESET, .gpu = current_gpu});
    forget_fault(current_gpu);
    reset_managed();
    reset_mirrors();
    settings()->is_initialised = false;
    return noted(error);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    BEGIN_CALL;
    settings()->flags = flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    BEGIN_CALL;
    return ANSWER(flags, settings()->flags);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    BEGIN_CALL;
    if ((unsigned)limit >= LIMIT_COUNT)
        return noted(cudaErrorUnsupportedLimit);
    settings()->limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    BEGIN_CALL;
    return (unsigned)limit < LIMIT_COUNT ? ANSWER(value, settings()->limits[limit])
                                         : noted(cudaErrorUnsupportedLimit);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    BEGIN_CALL;
    settings()->cache_preference = preference;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
    BEGIN_CALL;
    return ANSWER(preference, settings()->cache_preference);
}

/* No GPU since Kepler can change the width of its banks. */
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
    return noted(banks <= cudaSharedMemBankSizeEightByte ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    LOCK_LIBRARY;
    if (!is_gpu(device) || !is_gpu(peer))
        return noted(cudaErrorInvalidDevice);
    return ANSWER(can, device != peer && gpu_facts()->has_peer_links);
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
    cudaError_t error =
        device == peer ? cudaErrorInvalidDevice : cudaDeviceCanAccessPeer(value, device, peer);
    if (!error && attribute == cudaDevP2PAttrPerformanceRank)
        *value = 0;
    return noted(error);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    BEGIN_CALL;
    if (!is_gpu(peer) || (uint32_t)peer == current_gpu)
        return noted(cudaErrorInvalidDevice);
    if (flags)
        return noted(cudaErrorInvalidValue);
    if (!gpu_facts()->has_peer_links)
        return noted(cudaErrorPeerAccessUnsupported);
    if (settings()->reaches_peer[peer])
        return noted(cudaErrorPeerAccessAlreadyEnabled);
    settings()->reaches_peer[peer] = true;
    return cudaSuccess;
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    BEGIN_CALL;
    if (!is_gpu(peer) || !settings()->reaches_peer[peer])
        return noted(is_gpu(peer) ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
    settings()->reaches_peer[peer] = false;
    return cudaSuccess;
}

/* As on a real GPU when no profiler is attached. */
cudaError_t cudaProfilerStart(void) {
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void) {
    return cudaSuccess;
}
