/* Brain floats. */
#pragma once
#pragma GCC system_header

#define __CUDA_BF16_TYPES_EXIST__

#define WARPSIM_ONE __nv_bfloat16
#define WARPSIM_NATIVE_TYPE __bf16
#define WARPSIM_FRACTION_BITS 7
#define WARPSIM_SPELT(before, after) before##bfloat16##after
#include "warpsim/narrow_float.h"

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#ifdef WARPSIM_HAS_KERNELS
WARPSIM_DEVICE __nv_bfloat162 atomicAdd(__nv_bfloat162 *address, __nv_bfloat162 value) {
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 900
    unsigned bits = __warpsim::bits_as<unsigned>(value);
    asm volatile("atom.add.noftz.bf16x2 %0, [%1], %0;" : "+r"(bits) : "l"(address) : "memory");
    return __warpsim::bits_as<__nv_bfloat162>(bits);
#else
    return __warpsim::add_pair_by_swaps(address, value);
#endif
}

WARPSIM_FUNCTION(__nv_bfloat162, unsafeAtomicAdd, (__nv_bfloat162 * address, __nv_bfloat162 value),
                 atomicAdd(address, value))
#endif
