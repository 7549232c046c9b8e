/* Where a thread is, and how it waits for others. */
#pragma once

#include "vectors.h"

#define WARPSIM_AXIS(name, axis, index)                                                            \
    __declspec(property(get = read_##axis)) unsigned axis;                                         \
    static WARPSIM_DEVICE unsigned read_##axis() {                                                 \
        return WARPSIM_##name(axis, index);                                                        \
    }

/* The variable holds nothing: to name a field is to call a function that reads a register. */
#define WARPSIM_BUILT_IN(name)                                                                     \
    struct __warpsim_##name {                                                                      \
        WARPSIM_AXIS(name, x, 0)                                                                   \
        WARPSIM_AXIS(name, y, 1)                                                                   \
        WARPSIM_AXIS(name, z, 2)                                                                   \
        WARPSIM_DEVICE operator dim3() const {                                                     \
            return {x, y, z};                                                                      \
        }                                                                                          \
        WARPSIM_DEVICE operator uint3() const {                                                    \
            return {x, y, z};                                                                      \
        }                                                                                          \
    };                                                                                             \
    extern const __device__ __warpsim_##name name;

WARPSIM_BUILT_IN(threadIdx)
WARPSIM_BUILT_IN(blockIdx)
WARPSIM_BUILT_IN(blockDim)
WARPSIM_BUILT_IN(gridDim)

WARPSIM_DEVICE int __syncthreads_count(int vote) {
    return __warpsim::sync_and_count(vote);
}

WARPSIM_DEVICE int __syncthreads_or(int vote) {
    return WARPSIM_EITHER(__nvvm_bar0_or(vote), __syncthreads_count(vote) != 0);
}

WARPSIM_DEVICE int __syncthreads_and(int vote) {
    return WARPSIM_EITHER(__nvvm_bar0_and(vote), __syncthreads_count(!vote) == 0);
}

WARPSIM_DEVICE void __syncwarp(unsigned long long members = ~0ull) {
    __warpsim::sync_warp(members);
}

#define WARPSIM_FENCE(name, level, scope)                                                          \
    WARPSIM_DEVICE void name() {                                                                   \
        WARPSIM_EITHER(__nvvm_membar_##level(), __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope));  \
    }

WARPSIM_FENCE(__threadfence_block, cta, "workgroup")
WARPSIM_FENCE(__threadfence, gl, "agent")
WARPSIM_FENCE(__threadfence_system, sys, "")

WARPSIM_DEVICE long long clock64() {
    return WARPSIM_EITHER(__nvvm_read_ptx_sreg_clock64(), __builtin_readcyclecounter());
}

WARPSIM_DEVICE long clock() {
    return clock64();
}

WARPSIM_DEVICE void __nanosleep(unsigned nanoseconds) {
    WARPSIM_EITHER(asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)),
                   __builtin_amdgcn_s_sleep(1));
}

WARPSIM_DEVICE void __trap() {
    __builtin_trap();
}

WARPSIM_DEVICE void __brkpt() {
    __builtin_trap();
}
