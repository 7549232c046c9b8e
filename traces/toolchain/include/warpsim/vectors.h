/* float4 and its kin, and dim3. */
#pragma once

#include "language.h"

#ifdef __cplusplus
#define WARPSIM_MAKE_VECTOR(name, parameters, ...)                                                 \
    WARPSIM_ANYWHERE constexpr name make_##name parameters {                                       \
        return {__VA_ARGS__};                                                                      \
    }
#else
#define WARPSIM_MAKE_VECTOR(name, parameters, ...)                                                 \
    WARPSIM_ANYWHERE name make_##name parameters {                                                 \
        return (name){__VA_ARGS__};                                                                \
    }
#endif

#define WARPSIM_VECTOR(name, T, alignment, parameters, ...)                                        \
    typedef struct __align__((alignment) < 16 ? (alignment) : 16) name {                           \
        T __VA_ARGS__;                                                                             \
    }                                                                                              \
    name;                                                                                          \
    WARPSIM_MAKE_VECTOR(name, parameters, __VA_ARGS__)

#define WARPSIM_VECTORS(name, T)                                                                   \
    WARPSIM_VECTOR(name##1, T, sizeof(T), (T x), x)                                                \
    WARPSIM_VECTOR(name##2, T, 2 * sizeof(T), (T x, T y), x, y)                                    \
    WARPSIM_VECTOR(name##3, T, sizeof(T), (T x, T y, T z), x, y, z)                                \
    WARPSIM_VECTOR(name##4, T, 4 * sizeof(T), (T x, T y, T z, T w), x, y, z, w)

WARPSIM_VECTORS(char, signed char)
WARPSIM_VECTORS(uchar, unsigned char)
WARPSIM_VECTORS(short, short)
WARPSIM_VECTORS(ushort, unsigned short)
WARPSIM_VECTORS(int, int)
WARPSIM_VECTORS(uint, unsigned)
WARPSIM_VECTORS(long, long)
WARPSIM_VECTORS(ulong, unsigned long)
WARPSIM_VECTORS(longlong, long long)
WARPSIM_VECTORS(ulonglong, unsigned long long)
WARPSIM_VECTORS(float, float)
WARPSIM_VECTORS(double, double)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    WARPSIM_ANYWHERE constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
        : x(x), y(y), z(z) {
    }
    WARPSIM_ANYWHERE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {
    }
    WARPSIM_ANYWHERE constexpr operator uint3() const {
        return {x, y, z};
    }
#endif
} dim3;

#if defined(WARPSIM_HAS_KERNELS) || (defined(__cplusplus) && __cplusplus >= 201703L)
extern "C++" {
#include "../hip/warpsim/vector_operators.h"
}
#endif
