/* The calls of CUDA's driver API that ask about devices, or allocate and copy. Each is the
 * runtime's or HIP's call of the same meaning. A GPU has only its primary context,
 * and modules are not simulated. */
#pragma once
#pragma GCC system_header

#include "warpsim.h"

typedef enum cudaError_enum {
    CUDA_SUCCESS = cudaSuccess,
    CUDA_ERROR_INVALID_VALUE = cudaErrorInvalidValue,
    CUDA_ERROR_OUT_OF_MEMORY = cudaErrorMemoryAllocation,
    CUDA_ERROR_NOT_INITIALIZED = cudaErrorInitializationError,
    CUDA_ERROR_NO_DEVICE = cudaErrorNoDevice,
    CUDA_ERROR_INVALID_DEVICE = cudaErrorInvalidDevice,
    CUDA_ERROR_INVALID_CONTEXT = 201,
    CUDA_ERROR_NOT_READY = cudaErrorNotReady,
    CUDA_ERROR_ILLEGAL_ADDRESS = cudaErrorIllegalAddress,
    CUDA_ERROR_UNKNOWN = cudaErrorUnknown
} CUresult;

/* clang-format off */
typedef enum CUdevice_attribute_enum {
    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = cudaDevAttrMaxThreadsPerBlock,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = cudaDevAttrMaxSharedMemoryPerBlock,
    CU_DEVICE_ATTRIBUTE_WARP_SIZE = cudaDevAttrWarpSize,
    CU_DEVICE_ATTRIBUTE_CLOCK_RATE = cudaDevAttrClockRate,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = cudaDevAttrMultiProcessorCount,
    CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = cudaDevAttrMemoryClockRate,
    CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH = cudaDevAttrGlobalMemoryBusWidth,
    CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = cudaDevAttrL2CacheSize,
    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = cudaDevAttrMaxThreadsPerMultiProcessor,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = cudaDevAttrComputeCapabilityMajor,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = cudaDevAttrComputeCapabilityMinor
} CUdevice_attribute;

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;
typedef struct CUctx_st *CUcontext;

WARPSIM_C CUresult cuCtxGetCurrent(CUcontext *context);
WARPSIM_C CUresult cuCtxSetCurrent(CUcontext context);
WARPSIM_C CUresult cuCtxPushCurrent(CUcontext context);
WARPSIM_C CUresult cuCtxPopCurrent(CUcontext *context);
WARPSIM_C CUresult cuStreamGetCtx(CUstream stream, CUcontext *context);

#define WARPSIM_DRIVER_CALL(name, symbol, ...) WARPSIM_C CUresult cu##name(__VA_ARGS__) __asm__(#symbol);
WARPSIM_DRIVER_CALL(Init, hipInit, unsigned flags)
WARPSIM_DRIVER_CALL(DriverGetVersion, cudaDriverGetVersion, int *version)
WARPSIM_DRIVER_CALL(DeviceGetCount, cudaGetDeviceCount, int *count)
WARPSIM_DRIVER_CALL(DeviceGet, hipDeviceGet, CUdevice *device, int ordinal)
WARPSIM_DRIVER_CALL(DeviceGetName, hipDeviceGetName, char *name, int length, CUdevice device)
WARPSIM_DRIVER_CALL(DeviceTotalMem, hipDeviceTotalMem, size_t *bytes, CUdevice device)
WARPSIM_DRIVER_CALL(DeviceGetAttribute, cudaDeviceGetAttribute, int *value, CUdevice_attribute attribute, CUdevice device)
WARPSIM_DRIVER_CALL(CtxGetDevice, cudaGetDevice, CUdevice *device)
WARPSIM_DRIVER_CALL(CtxSynchronize, cudaDeviceSynchronize, void)
WARPSIM_DRIVER_CALL(StreamSynchronize, cudaStreamSynchronize, CUstream stream)
WARPSIM_DRIVER_CALL(MemGetInfo, cudaMemGetInfo, size_t *free_bytes, size_t *total_bytes)
WARPSIM_DRIVER_CALL(MemAlloc, cudaMalloc, CUdeviceptr *pointer, size_t bytes)
WARPSIM_DRIVER_CALL(MemFree, cudaFree, CUdeviceptr pointer)
WARPSIM_DRIVER_CALL(MemcpyHtoD, hipMemcpyHtoD, CUdeviceptr to, const void *from, size_t bytes)
WARPSIM_DRIVER_CALL(MemcpyDtoH, hipMemcpyDtoH, void *to, CUdeviceptr from, size_t bytes)
WARPSIM_DRIVER_CALL(MemcpyDtoD, hipMemcpyDtoD, CUdeviceptr to, CUdeviceptr from, size_t bytes)
WARPSIM_DRIVER_CALL(MemsetD8, hipMemsetD8, CUdeviceptr to, unsigned char value, size_t count)
WARPSIM_DRIVER_CALL(MemsetD32, hipMemsetD32, CUdeviceptr to, unsigned value, size_t count)
/* clang-format on */
