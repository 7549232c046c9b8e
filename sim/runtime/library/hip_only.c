/* HIP's calls that CUDA's runtime lacks. Most come from CUDA's driver API. */
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/transfers.h"

#include <stdio.h>

hipError_t hipInit(unsigned flags) {
    LOCK_LIBRARY;
    return (hipError_t)noted(flags ? cudaErrorInvalidValue : cudaSuccess);
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
    LOCK_LIBRARY;
    if (!device || !is_gpu(ordinal))
        return (hipError_t)noted(device ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
    *device = ordinal;
    return hipSuccess;
}

hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device) {
    cudaDeviceProp gpu;
    cudaError_t error =
        name && length > 0 ? cudaGetDeviceProperties(&gpu, device) : cudaErrorInvalidValue;
    if (!error)
        (void)snprintf(name, (size_t)length, "%s", gpu.name);
    return (hipError_t)noted(error);
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
    LOCK_LIBRARY;
    return is_gpu(device) ? (hipError_t)cudaMemGetInfo(NULL, bytes)
                          : (hipError_t)noted(cudaErrorInvalidDevice);
}

hipError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags) {
    LOCK_LIBRARY;
    if (flags != hipDeviceMallocDefault)
        refuse("hipExtMallocWithFlags: fine-grained and uncached device memory are not simulated");
    return (hipError_t)cudaMalloc(pointer, bytes);
}

#define COPIES(direction, kind)                                                                    \
    hipError_t hipMemcpy##direction(void *to, const void *from, size_t bytes) {                    \
        return (hipError_t)cudaMemcpy(to, from, bytes, kind);                                      \
    }                                                                                              \
    hipError_t hipMemcpy##direction##Async(void *to, const void *from, size_t bytes,               \
                                           hipStream_t stream) {                                   \
        return (hipError_t)cudaMemcpyAsync(to, from, bytes, kind, stream);                         \
    }

COPIES(HtoD, cudaMemcpyHostToDevice)
COPIES(DtoH, cudaMemcpyDeviceToHost)
COPIES(DtoD, cudaMemcpyDeviceToDevice)

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                               hipStream_t stream) {
    cudaError_t error = cudaMemcpyAsync(to, from, bytes, (cudaMemcpyKind)kind, stream);
    return (hipError_t)(error ? error : cudaStreamSynchronize(stream));
}

hipError_t hipMemsetD8(void *to, unsigned char value, size_t count) {
    return (hipError_t)cudaMemset(to, value, count);
}

hipError_t hipMemsetD16(void *to, unsigned short value, size_t count) {
    return (hipError_t)transfer_now(linear_fill(to, value, sizeof value, count));
}

hipError_t hipMemsetD32Async(void *to, int value, size_t count, hipStream_t stream) {
    return (hipError_t)transfer_async(linear_fill(to, (unsigned)value, sizeof value, count),
                                      stream);
}

hipError_t hipMemsetD32(void *to, int value, size_t count) {
    return hipMemsetD32Async(to, value, count, NULL);
}
