/* From random bits to uniform and normal numbers. A uniform one is never 0, and may be 1. */
#pragma once

#include "../vectors.h"

#include <math.h>

WARPSIM_ANYWHERE float warpsim_uniform(uint32_t bits) {
    return (float)bits * 0x1p-32F + 0x1p-33F;
}

WARPSIM_ANYWHERE double warpsim_uniform_of_32_bits(uint32_t bits) {
    return bits * 0x1p-32 + 0x1p-32;
}

WARPSIM_ANYWHERE double warpsim_uniform_of_53_bits(uint32_t low, uint32_t high) {
    return (double)(low ^ (uint64_t)high << 21U) * 0x1p-53 + 0x1p-54;
}

/* Box and Muller's transform (1958) makes two normal numbers of two uniform ones. */
WARPSIM_ANYWHERE float2 warpsim_normals(float u, float v) {
    float radius = sqrtf(-2 * logf(u)), angle = v * 6.2831855F;
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    return make_float2(radius * __sinf(angle), radius * __cosf(angle));
#else
    return make_float2(radius * sinf(angle), radius * cosf(angle));
#endif
}

WARPSIM_ANYWHERE double2 warpsim_double_normals(double u, double v) {
    double radius = sqrt(-2 * log(u));
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    return make_double2(radius * sinpi(2 * v), radius * cospi(2 * v));
#else
    return make_double2(radius * sin(6.283185307179586 * v), radius * cos(6.283185307179586 * v));
#endif
}
