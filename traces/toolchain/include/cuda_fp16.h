/* Half precision. */
#pragma once
#pragma GCC system_header

#define __CUDA_FP16_TYPES_EXIST__

#define WARPSIM_ONE __half
#define WARPSIM_NATIVE_TYPE _Float16
#define WARPSIM_FRACTION_BITS 10
#define WARPSIM_SPELT(before, after) before##half##after
#include "warpsim/narrow_float.h"

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

#ifdef WARPSIM_HAS_KERNELS
/* Clang has no atomics of vectors. */
WARPSIM_DEVICE __half2 atomicAdd(__half2 *address, __half2 value) {
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 600
    unsigned bits = __warpsim::bits_as<unsigned>(value);
    asm volatile("atom.add.noftz.f16x2 %0, [%1], %0;" : "+r"(bits) : "l"(address) : "memory");
    return __warpsim::bits_as<__half2>(bits);
#elif defined(__HIP_DEVICE_COMPILE__) && __has_builtin(__builtin_amdgcn_flat_atomic_fadd_v2f16)
    return __half2::of(
        __builtin_amdgcn_flat_atomic_fadd_v2f16((__half2::Native *)address, value.native()));
#else
    return __warpsim::add_pair_by_swaps(address, value);
#endif
}

WARPSIM_FUNCTION(__half2, unsafeAtomicAdd, (__half2 * address, __half2 value),
                 atomicAdd(address, value))
#endif
