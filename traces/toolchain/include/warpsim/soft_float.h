/* 16-bit floats for the host, whose compiler or run-time library may have none. They stand in for
 * clang's _Float16 and __bf16, and for its vectors of two. A float has more than twice their bits,
 * so arithmetic in floats that is then rounded again gives the correctly rounded result. */
#pragma once

#include "language.h"

namespace __warpsim {

template <int fraction_bits> struct SoftFloat {
    static constexpr int BIAS = (1 << (14 - fraction_bits)) - 1;
    static constexpr unsigned SIGN = 0x8000, INFINITE = SIGN - (1 << fraction_bits);
    uint16_t bits;

    SoftFloat() = default;
    WARPSIM_ANYWHERE constexpr SoftFloat(double x)
        : bits(x != x ? SIGN - 1 : encode(__builtin_bit_cast(uint64_t, x))) {
    }

    WARPSIM_ANYWHERE constexpr operator float() const {
        unsigned rest = bits & (SIGN - 1), moved = rest << (23 - fraction_bits);
        float scale = __builtin_bit_cast(float, (127u + 127 - BIAS) << 23);
        float size = rest < INFINITE ? __builtin_bit_cast(float, moved) * scale
                                     : __builtin_bit_cast(float, moved | 0x7f800000);
        return bits & SIGN ? -size : size;
    }

  private:
    /* Rounds to the nearest, and ties to even. A carry out of the fraction raises the exponent. */
    static WARPSIM_ANYWHERE constexpr unsigned encode(uint64_t wide) {
        int exponent = int(wide >> 52 & 0x7ff) - 1023 + BIAS, field = exponent < 1 ? 1 : exponent;
        int shift = 52 - fraction_bits + field - exponent;
        uint64_t significand = (wide & ((1ull << 52) - 1)) | 1ull << 52, code = 0;
        if (shift < 64)
            code = (significand + (1ull << (shift - 1)) - 1 + (significand >> shift & 1)) >> shift;
        code += uint64_t(field - 1) << fraction_bits;
        return unsigned(wide >> 48 & SIGN) | unsigned(code < INFINITE ? code : INFINITE);
    }
};

template <class Soft> struct SoftPair { Soft x, y; };

#define WARPSIM_OF_SOFT_PAIRS(name, parameters, ...)                                               \
    template <class Soft, class Pair = SoftPair<Soft>>                                             \
    WARPSIM_ON_BOTH(Pair, name, parameters, {__VA_ARGS__})
#define WARPSIM_SOFT_OPERATOR(op)                                                                  \
    WARPSIM_OF_SOFT_PAIRS(operator op, (SoftPair<Soft> a, SoftPair<Soft> b), a.x op b.x, a.y op b.y)

WARPSIM_SOFT_OPERATOR(+)
WARPSIM_SOFT_OPERATOR(-)
WARPSIM_SOFT_OPERATOR(*)
WARPSIM_SOFT_OPERATOR(/)
WARPSIM_OF_SOFT_PAIRS(operator-, (SoftPair<Soft> a), -a.x, -a.y)

/* For clang's __builtin_elementwise functions. */
WARPSIM_ON_BOTH(double, soft_abs, (double a), __builtin_fabs(a))
WARPSIM_ON_BOTH(double, soft_min, (double a, double b), __builtin_fmin(a, b))
WARPSIM_ON_BOTH(double, soft_max, (double a, double b), __builtin_fmax(a, b))
WARPSIM_ON_BOTH(double, soft_fma, (double a, double b, double c), (a * b + c))

#define WARPSIM_SOFT_PAIR_FUNCTION(name)                                                           \
    template <class Soft, class... More>                                                           \
    WARPSIM_ON_BOTH(SoftPair<Soft>, name, (SoftPair<Soft> a, More... more),                        \
                    {name(a.x, more.x...), name(a.y, more.y...)})

WARPSIM_SOFT_PAIR_FUNCTION(soft_abs)
WARPSIM_SOFT_PAIR_FUNCTION(soft_min)
WARPSIM_SOFT_PAIR_FUNCTION(soft_max)
WARPSIM_SOFT_PAIR_FUNCTION(soft_fma)

} // namespace __warpsim
