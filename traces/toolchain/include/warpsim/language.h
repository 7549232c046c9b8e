/* The qualifiers and predefined macros of CUDA and HIP, and what the other headers build on. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Otherwise this is a plain C or C++ file, which only calls the runtime. */
#if defined(__CUDA__) || defined(__HIP__)
#define WARPSIM_HAS_KERNELS 1
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDACC_VER_BUILD__ 0

/* Clang goes over such a file twice, and the other time is for the host. */
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define WARPSIM_FOR_DEVICE 1
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
/* As an overload, even an extern "C" kernel gets a mangled name, which tells its parameters' types.
 * Clang's code only tells their sizes. */
#define __global__ __attribute__((global, overloadable))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

/* The runtime keeps the host's variables in this section the same as the device's. */
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define __managed__ __device__
#else
#define __managed__ __attribute__((device, section("warpsim_managed")))
#endif

#ifndef WARPSIM_WARP_SIZE
#define WARPSIM_WARP_SIZE 32
#endif
constexpr int warpSize = WARPSIM_WARP_SIZE;

/* With no debug information of their own, these functions' instructions get the caller's line. */
#define WARPSIM_INLINE inline __attribute__((always_inline, nodebug))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#ifdef __cplusplus
#define WARPSIM_INLINE inline
#else
#define WARPSIM_INLINE static __inline__
#endif
#endif

#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#define WARPSIM_PASTE(a, b) a##b
#define WARPSIM_JOIN(a, b) WARPSIM_PASTE(a, b)

/* Clang has neither attribute, and to drop one would change the prediction. */
#define WARPSIM_REFUSED(message) _Pragma(WARPSIM_TEXT(GCC error message))
#define WARPSIM_TEXT(words) #words
#ifndef __cluster_dims__
#define __cluster_dims__(...)                                                                      \
    WARPSIM_REFUSED("use --compiler nvcc; or give --cluster and -D '__cluster_dims__(...)='")
#endif
#ifndef __maxnreg__
#define __maxnreg__(count)                                                                         \
    WARPSIM_REFUSED("use --compiler nvcc; or give --regs and -D '__maxnreg__(n)='")
#endif

#define CUDA_VERSION 12040
#define CUDART_VERSION CUDA_VERSION

/* The helpers of NVIDIA's samples define their checks only after these headers. */
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
/* Without this, Thrust undefines __host__ and __device__, to have them defined anew. */
#define __HOST_DEFINES_H__

#define WARPSIM_DEVICE __device__ WARPSIM_INLINE
#define WARPSIM_ANYWHERE __host__ __device__ WARPSIM_INLINE

/* A device function that is one expression. */
#define WARPSIM_FUNCTION(Result, name, parameters, ...)                                            \
    WARPSIM_DEVICE Result name parameters {                                                        \
        return __VA_ARGS__;                                                                        \
    }

/* The same, for the host too. */
#define WARPSIM_ON_BOTH(Result, name, parameters, ...)                                             \
    WARPSIM_ANYWHERE Result name parameters {                                                      \
        return __VA_ARGS__;                                                                        \
    }

#ifdef __cplusplus
extern "C++" {
namespace __warpsim {

template <bool condition, class T> struct Enable {};
template <class T> struct Enable<true, T> { using Type = T; };
template <bool condition, class T> using If = typename Enable<condition, T>::Type;

template <bool condition, class A, class B> struct Choice : Enable<true, B> {};
template <class A, class B> struct Choice<true, A, B> : Enable<true, A> {};
template <bool condition, class A, class B> using Either = typename Choice<condition, A, B>::Type;

/* A parameter of this type takes no part in deducing T, so its argument is converted. */
template <class T> using Same = If<sizeof(T) != 0, T>;

template <class To, class From> WARPSIM_ANYWHERE To bits_as(From from) {
    return __builtin_bit_cast(To, from);
}

/* How a shuffle finds the lane that it reads. */
enum Route { INDEX, UP, DOWN, BUTTERFLY };

/* The lanes that exchange values: 32 of them, or a whole wave. Each machine defines it. */
template <int lanes> struct Warp;

} // namespace __warpsim
}
#endif
