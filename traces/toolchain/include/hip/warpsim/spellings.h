/* HIP's spelling of the runtime, and the names that only HIP has, in terms that clang, nvcc and a C
 * compiler all take. */
#pragma once

/* It has CUDA's numbers. */
typedef enum hipDeviceAttribute_t {
#define WARPSIM_ATTRIBUTE(name, number, property) hipDeviceAttribute##name = number,
#include "attributes.def"
    hipDeviceAttributeMultiprocessorCount = hipDeviceAttributeMultiProcessorCount,
    hipDeviceAttributeMemoryBusWidth = hipDeviceAttributeGlobalMemoryBusWidth,
    hipDeviceAttributeMaxBlocksPerMultiProcessor = hipDeviceAttributeMaxBlocksPerMultiprocessor,
    hipDeviceAttributeSharedMemPerBlockOptin = hipDeviceAttributeMaxSharedMemoryPerBlockOptin,
    hipDeviceAttributeSharedMemPerMultiprocessor =
        hipDeviceAttributeMaxSharedMemoryPerMultiprocessor,
    hipDeviceAttributeWallClockRate = hipDeviceAttributeClockRate, /* wall_clock64 counts cycles */
    hipDeviceAttributeClockInstructionRate = hipDeviceAttributeClockRate,
    hipDeviceAttributeImageSupport = 10000
} hipDeviceAttribute_t;

#define __gpu(name) hip##name
#define __make_gpu(name) make_hip##name
#define WARPSIM_PROPERTIES hipDeviceProp_t
#define WARPSIM_ATTRIBUTES hipDeviceAttribute_t
#include "api.h"

typedef void *hipDeviceptr_t;
typedef int hipDevice_t;
typedef struct cudaArray hipArray;
typedef hipPointerAttributes hipPointerAttribute_t;
typedef hipFuncCache hipFuncCache_t;
typedef hipLimit hipLimit_t;

enum {
    hipHostMallocDefault = 0,
    hipHostMallocPortable = 1,
    hipHostMallocMapped = 2,
    hipHostMallocWriteCombined = 4,
    hipDeviceMallocDefault = 0,
    hipDeviceMallocFinegrained = 1,
    hipDeviceMallocUncached = 3
};
#define hipHostMallocNumaUser 0x20000000U
#define hipHostMallocCoherent 0x40000000U
#define hipHostMallocNonCoherent 0x80000000U

/* This flag is a plain 0, so programs also pass it as a stream. */
#define hipStreamDefault 0
#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)

/* clang-format off */
WARPSIM_CALL_AS(HostMalloc, HostAlloc, void **pointer, size_t bytes, unsigned flags WARPSIM_OR(0))
WARPSIM_CALL_AS(HostFree, FreeHost, void *pointer)

WARPSIM_C hipError_t hipInit(unsigned flags);
WARPSIM_C hipError_t hipDeviceGet(hipDevice_t *device, int ordinal);
WARPSIM_C hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device);
WARPSIM_C hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device);
WARPSIM_C hipError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags);
WARPSIM_C hipError_t hipMemcpyHtoD(void *to, const void *from, size_t bytes);
WARPSIM_C hipError_t hipMemcpyDtoH(void *to, const void *from, size_t bytes);
WARPSIM_C hipError_t hipMemcpyDtoD(void *to, const void *from, size_t bytes);
WARPSIM_C hipError_t hipMemcpyHtoDAsync(void *to, const void *from, size_t bytes, hipStream_t stream);
WARPSIM_C hipError_t hipMemcpyDtoHAsync(void *to, const void *from, size_t bytes, hipStream_t stream);
WARPSIM_C hipError_t hipMemcpyDtoDAsync(void *to, const void *from, size_t bytes, hipStream_t stream);
WARPSIM_C hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                                         hipStream_t stream);
WARPSIM_C hipError_t hipMemsetD8(void *to, unsigned char value, size_t count);
WARPSIM_C hipError_t hipMemsetD16(void *to, unsigned short value, size_t count);
WARPSIM_C hipError_t hipMemsetD32(void *to, int value, size_t count);
WARPSIM_C hipError_t hipMemsetD32Async(void *to, int value, size_t count, hipStream_t stream WARPSIM_OR(0));
/* clang-format on */

#ifdef __cplusplus
extern "C++" {
template <class T> hipError_t hipHostMalloc(T **pointer, size_t bytes, unsigned flags = 0) {
    return hipHostMalloc((void **)pointer, bytes, flags);
}

template <class T> hipError_t hipExtMallocWithFlags(T **pointer, size_t bytes, unsigned flags) {
    return hipExtMallocWithFlags((void **)pointer, bytes, flags);
}
}
#endif

#undef __gpu
#undef __make_gpu
#undef WARPSIM_PROPERTIES
#undef WARPSIM_ATTRIBUTES

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#define HIP_SYMBOL(name) name
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];

/* clang-format off */
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...) \
    (kernel)<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__)
/* clang-format on */
