/* What clang calls for the product and quotient of complex numbers, as in std::complex. It only
 * asks for a product after its own has given NaN. Infinities are not told from NaN, as C's annex G
 * would. */
#pragma once

#include "basic.h"

#define WARPSIM_COMPLEX_ARITHMETIC(T, letter)                                                      \
    __device__ inline _Complex T __mul##letter##c3(T a, T b, T c, T d) {                           \
        return {a * c - b * d, a * d + b * c};                                                     \
    }                                                                                              \
    __device__ inline _Complex T __div##letter##c3(T a, T b, T c, T d) {                           \
        T shrink = 1 / __warpsim::fmax(__warpsim::fabs(c), __warpsim::fabs(d));                    \
        T x = c * shrink, y = d * shrink, divisor = c * x + d * y;                                 \
        return {(a * x + b * y) / divisor, (b * x - a * y) / divisor};                             \
    }

extern "C" {
WARPSIM_COMPLEX_ARITHMETIC(float, s)
WARPSIM_COMPLEX_ARITHMETIC(double, d)
}
