/* The probes of an SM's units, and of atomics. Each makes `n` steps. */
#pragma once

#include "kernel.cuh"

#if !defined(__AMDGCN__) && __CUDA_ARCH__ >= 700
#include <mma.h>
#endif

enum { FP32, FP64, MULTIPLY, SPECIAL, SHARED, STEPS_AT_ONCE = 64 };

template <int OP> struct Operand { using Type = float; };
template <> struct Operand<FP64> { using Type = double; };
template <> struct Operand<MULTIPLY> { using Type = unsigned; };
template <> struct Operand<SHARED> { using Type = unsigned; };

/* The bare instruction, without the scaling of tiny values that rsqrtf adds. */
__device__ inline float bare_rsqrt(float x) {
#ifdef __AMDGCN__
    return __builtin_amdgcn_rsqf(x);
#else
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#endif
}

/* An address in shared memory, and a load from one that needs no arithmetic. */
#ifdef __AMDGCN__
using SharedWord = volatile unsigned __attribute__((address_space(3)));
__device__ inline unsigned address_of(unsigned *word) {
    return unsigned(size_t((SharedWord *)word));
}
__device__ inline unsigned word_at(unsigned address) {
    return *(SharedWord *)size_t(address);
}
#else
__device__ inline unsigned address_of(unsigned *word) {
    return unsigned(__cvta_generic_to_shared(word));
}
__device__ inline unsigned word_at(unsigned address) {
    asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(address));
    return address;
}
#endif

/* The kernel language's special functions have one multiplication too. */
template <int OP, class T> __device__ T one_step(T x) {
    if constexpr (OP == SPECIAL)
        return bare_rsqrt(1.5F * x);
    else if constexpr (OP == SHARED)
        return word_at(x);
    else if constexpr (OP == MULTIPLY)
        return x * x;
    else
        return x * x + x;
}

template <int OP, int CHAINS>
__global__ void __launch_bounds__(1024) instruction(PROBE_PARAMETERS) {
    __shared__ unsigned words[1024];
    if (OP == SHARED) { /* each word holds its own address */
        words[threadIdx.x] = address_of(&words[threadIdx.x]);
        __syncthreads();
    }
    typename Operand<OP>::Type x[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++)
        x[chain] = (OP == SHARED ? address_of(&words[threadIdx.x]) : threadIdx.x) + chain * m;
#pragma unroll 1
    for (unsigned trip = 0; trip < n / STEPS_AT_ONCE; trip++) {
#pragma unroll
        for (int i = 0; i < STEPS_AT_ONCE * CHAINS; i++)
            x[i % CHAINS] = one_step<OP>(x[i % CHAINS]);
    }
    for (int chain = 0; chain < CHAINS; chain++)
        keep(x[chain], a);
}

/* `m` is the stride in words between neighbouring lanes. */
__global__ void __launch_bounds__(1024) shared_banks(PROBE_PARAMETERS) {
    __shared__ float words[64 * 64];
    for (unsigned i = threadIdx.x; i < 64 * 64; i += 1024)
        words[i] = 0;
    __syncthreads();
    const volatile float *word = &words[threadIdx.x % warpSize * m];
    float sum = 0;
#pragma unroll 16
    for (unsigned i = 0; i < n; i++)
        sum += *word;
    keep(sum, a);
}

/* `m` is the number of neighbouring words that all threads add to. */
template <int IN_SHARED> __global__ void __launch_bounds__(256) atomics(PROBE_PARAMETERS) {
    __shared__ unsigned own[256];
    unsigned *count = (IN_SHARED ? own : static_cast<unsigned *>(a)) + threadIdx.x % m;
    if (IN_SHARED) {
        own[threadIdx.x] = 0;
        __syncthreads();
    }
#pragma unroll 16
    for (unsigned i = 0; i < n; i++)
        atomicAdd(count, threadIdx.x);
    if (IN_SHARED)
        keep(own[threadIdx.x], a);
}

#ifdef __AMDGCN__
template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));
#endif

/* A warp's sums of 16 by 16, to which `add` adds an FP16 product of depth 16. */
#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
struct Product {
    Vector<_Float16, 4> factor;
    Vector<float, 4> sums;
    __device__ explicit Product(float start) : factor(_Float16(start)), sums(start) {
    }
    __device__ void add() {
        sums = __builtin_amdgcn_mfma_f32_16x16x16f16(factor, factor, sums, 0, 0, 0);
    }
    __device__ float total() const {
        return sums[0] + sums[1] + sums[2] + sums[3];
    }
};
#elif defined(__GFX11__) || defined(__GFX12__)
struct Product {
#ifdef __GFX11__
    Vector<_Float16, 16> factor;
    __device__ void add() {
        sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(factor, factor, sums);
    }
#else
    Vector<_Float16, 8> factor;
    __device__ void add() {
        sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(factor, factor, sums);
    }
#endif
    Vector<float, 8> sums;
    __device__ explicit Product(float start) : factor(_Float16(start)), sums(start) {
    }
    __device__ float total() const {
        return sums[0] + sums[7];
    }
};
#elif !defined(__AMDGCN__) && __CUDA_ARCH__ >= 700
struct Product {
    nvcuda::wmma::fragment<nvcuda::wmma::matrix_a, 16, 16, 16, half, nvcuda::wmma::row_major> left;
    nvcuda::wmma::fragment<nvcuda::wmma::matrix_b, 16, 16, 16, half, nvcuda::wmma::col_major> right;
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sums;
    __device__ explicit Product(float start) {
        nvcuda::wmma::fill_fragment(left, __float2half(start));
        nvcuda::wmma::fill_fragment(right, __float2half(start));
        for (int i = 0; i < sums.num_elements;
             i++) /* unlike, or both halves would be one product */
            sums.x[i] = start + float(i);
    }
    __device__ void add() {
        nvcuda::wmma::mma_sync(sums, left, right, sums);
    }
    __device__ float total() const {
        return sums.x[0] + sums.x[sums.num_elements - 1];
    }
};
#else
#define LACKS_PRODUCTS
#endif

template <int CHAINS> __global__ void __launch_bounds__(512) matrix_product(PROBE_PARAMETERS) {
#ifndef LACKS_PRODUCTS
    float start = float(threadIdx.x * m);
    Product products[] = {Product(start), Product(start + 1), Product(start + 2),
                          Product(start + 3)};
#pragma unroll 1
    for (unsigned trip = 0; trip < n / 16; trip++) {
#pragma unroll
        for (int i = 0; i < 16 * CHAINS; i++)
            products[i % CHAINS].add();
    }
    for (int chain = 0; chain < CHAINS; chain++)
        keep(products[chain].total(), a);
#endif
}

/* Keeps every SM busy for `n` cycles, so that its duration gives the clock. RDNA counts 20 bits. */
__global__ void count_cycles(PROBE_PARAMETERS) {
#if defined(__GFX10__) || defined(__GFX11__)
    const unsigned counted = (1U << 20) - 1;
#else
    const unsigned counted = ~0U;
#endif
    unsigned last = unsigned(clock64());
    for (unsigned spent = 0, now; spent < n; last = now) {
        now = unsigned(clock64());
        spent += (now - last) & counted;
    }
}

/* Tells whether this build has matrix products for the GPU that runs it. */
__global__ void has_products(PROBE_PARAMETERS) {
#ifndef LACKS_PRODUCTS
    *static_cast<unsigned *>(a) = 1;
#endif
}
