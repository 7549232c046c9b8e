/* Includes the real header of Thrust's or CUB's that WARPSIM_ALIAS names. Those only know CUDA, so
 * where clang compiles HIP, the header gets CUDA's macros while it is read. aliases.txt sends here
 * the headers that test them, and those through which a program comes to CUB. */

#pragma push_macro("__CUDA__")
#pragma push_macro("__CUDACC__")
#pragma push_macro("__CUDA_ARCH__")

#ifdef __HIP__
#pragma push_macro("WARPSIM_ALIAS")
#include <cuda_bf16.h>
#include <cuda_fp16.h>
/* The C++ library must not take the file for CUDA, so what they include of it comes first. */
#include <algorithm>
#include <atomic>
#include <iterator>
#include <type_traits>

#define __CUDA__ 1
#define __CUDACC__ 1
#ifdef __HIP_DEVICE_COMPILE__
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 800
#include "cub_on_amd.h"
#endif
#pragma pop_macro("WARPSIM_ALIAS")
#endif

/* The host's pass also reads how they launch a kernel from a kernel, which is never called. */
#if defined(WARPSIM_HAS_KERNELS) && !defined(__CUDA_ARCH__)
extern "C" {
__device__ void *cudaGetParameterBuffer(size_t, size_t);
__device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned, cudaStream_t);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
}
#endif

#include_next WARPSIM_ALIAS

#pragma pop_macro("__CUDA__")
#pragma pop_macro("__CUDACC__")
#pragma pop_macro("__CUDA_ARCH__")
