/* The probes of caches and DRAM. Where a kernel does not name `m`, that is a zero which keeps the
 * compiler from moving loads out of a loop. */
#pragma once

#include "kernel.cuh"

/* Loads from global memory by name: a plain pointer would be looked up as a generic one. */
__device__ inline unsigned long long next_node(unsigned long long node) {
#ifdef __AMDGCN__
    return *reinterpret_cast<unsigned long long __attribute__((address_space(1))) *>(node);
#else
    asm volatile("ld.global.u64 %0, [%0];" : "+l"(node));
    return node;
#endif
}

/* The start depends on the thread, or AMD's compiler would go through the scalar cache. */
__global__ void pchase(PROBE_PARAMETERS) {
    unsigned long long node = reinterpret_cast<unsigned long long>(a) + threadIdx.x * m;
#pragma unroll 1
    for (unsigned trip = 0; trip < n / 32; trip++) {
#pragma unroll
        for (int i = 0; i < 32; i++)
            node = next_node(node);
    }
    keep(node, a);
}

template <int STEPS> __global__ void __launch_bounds__(512) l1_sweep(PROBE_PARAMETERS) {
    constexpr int PASSES_AT_ONCE = STEPS < 32 ? 32 / STEPS : 1,
                  STEPS_AT_ONCE = STEPS < 64 ? 64 : 32;
    const float *data = static_cast<float *>(a) + threadIdx.x;
    float sum = 0;
#pragma unroll PASSES_AT_ONCE
    for (unsigned pass = 0; pass < n; pass++, data += m) {
#pragma unroll STEPS_AT_ONCE
        for (int i = 0; i < STEPS; i++)
            sum += data[512 * i] * data[512 * (STEPS + i)];
        sum *= 1.3F;
    }
    keep(sum, a);
}

/* `n` slices are interleaved, and a block reads one. */
__global__ void __launch_bounds__(1024) l2_sweep(PROBE_PARAMETERS) {
    const double *data = static_cast<double *>(a) + blockIdx.x % n * 2048 + threadIdx.x;
    double sum = 0;
#pragma unroll 2
    for (int i = 0; i < 32; i++, data += n * 2048)
        sum += data[0] * data[1024];
    keep(sum, a);
}

/* With 0 arrays it writes one, and with 1 it reads one. A LENGTH wraps the grid round short ones.
 */
template <int ARRAYS, unsigned LENGTH> __global__ void stream(PROBE_PARAMETERS) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, i = thread;
    if constexpr (LENGTH > 0)
        i %= LENGTH;
    if (thread >= n)
        return;
    double *out = static_cast<double *>(a);
    const double *first = static_cast<double *>(b);
    if (ARRAYS == 0)
        out[i] = 0.23;
    else if (ARRAYS == 1)
        keep(first[i], a);
    else if (ARRAYS == 2)
        out[i] = first[i] * 1.2;
    else
        out[i] = first[i] * static_cast<double *>(d)[i] + static_cast<double *>(c)[i];
}

/* `n` is the stride. */
__global__ void __launch_bounds__(1024) strides(PROBE_PARAMETERS) {
    const float *data = static_cast<float *>(a) + threadIdx.x % 64 * n;
    float sum = 0;
#pragma unroll 1
    for (int trip = 0; trip < 147456; trip++, data += m)
        for (int i = 0; i < 32; i += 8)
            sum += data[i] * data[i + 4];
    keep(sum, a);
}

template <int FMAS> __global__ void __launch_bounds__(256) roofline(PROBE_PARAMETERS) {
    size_t first = size_t(blockIdx.x) * 256 * 4000 + threadIdx.x;
    const float *x = static_cast<float *>(a) + first, *y = static_cast<float *>(b) + first;
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < 256 * 4000; i += 512) {
        float x0 = x[i], y0 = y[i], x1 = x[i + 256], y1 = y[i + 256], u = x0 - y0, v = x1 - y1;
#pragma unroll
        for (int k = 0; k < FMAS; k++) {
            u = u * x0 - y0;
            v = v * x1 - y1;
        }
        sum += u + v;
    }
    keep(sum, a);
}
