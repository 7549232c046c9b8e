/* The host's side of CUDA and HIP, for C and C++. sim/runtime/library/ implements it. */
#pragma once
#pragma GCC system_header

#include "vectors.h"

#define CUDARTAPI
#define CUDART_CB

typedef enum cudaDeviceAttr {
#define WARPSIM_ATTRIBUTE(name, number, property) cudaDevAttr##name = number,
#include "../hip/warpsim/attributes.def"
} cudaDeviceAttr;

#define __gpu(name) cuda##name
#define __make_gpu(name) make_cuda##name
#define WARPSIM_PROPERTIES cudaDeviceProp
#define WARPSIM_ATTRIBUTES cudaDeviceAttr
#include "../hip/warpsim/api.h"
#undef __gpu
#undef __make_gpu
#undef WARPSIM_PROPERTIES
#undef WARPSIM_ATTRIBUTES

#define cudaStreamDefault 0
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

#ifndef __cplusplus
#define cudaGraphInstantiate cudaGraphInstantiateWithFlags
#endif

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

typedef struct __align__(64) CUtensorMap_st {
    uint64_t opaque[16];
}
CUtensorMap;

#include "../hip/warpsim/spellings.h"

/* Where any file asks for it, stream 0 is each thread's own in the whole program. */
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
__attribute__((weak)) char warpsim_per_thread_default_stream;
#endif

#ifdef WARPSIM_HAS_KERNELS
/* Clang turns <<< >>> into a call of one of these. The last two arguments let a launch that fails
 * name its line. */
#define WARPSIM_CONFIGURE(name)                                                                    \
    extern "C" int name(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0,   \
                        const char *file = __builtin_FILE(), unsigned line = __builtin_LINE());
WARPSIM_CONFIGURE(cudaConfigureCall)
WARPSIM_CONFIGURE(hipConfigureCall)
WARPSIM_CONFIGURE(__cudaPushCallConfiguration)
WARPSIM_CONFIGURE(__hipPushCallConfiguration)
#endif
