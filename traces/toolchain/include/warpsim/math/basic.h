/* The means for the other functions, and those that need no series. All are templates of float or
 * double, and names.h gives them the names that users call. */
#pragma once

#include "../language.h"

#define WARPSIM_MATH template <class T> WARPSIM_DEVICE

namespace __warpsim {

template <class T> constexpr bool is_float = sizeof(T) == 4;
template <class T> constexpr int fraction_bits = is_float<T> ? 23 : 52;
template <class T> constexpr int largest_exponent = is_float<T> ? 127 : 1023;
template <class T> constexpr T smallest_normal = is_float<T> ? __FLT_MIN__ : __DBL_MIN__;
template <class T> constexpr T infinity = __builtin_inf();
template <class T> constexpr T not_a_number = __builtin_nan("");
template <class T> constexpr T pi = 3.141592653589793;
template <class T> using Bits = Either<is_float<T>, int, long long>;

#define WARPSIM_BY_WIDTH(for_float, for_double)                                                    \
    T(__builtin_choose_expr(is_float<T>, for_float, for_double))
#define WARPSIM_NATIVE(name)                                                                       \
    template <class T, class... More> WARPSIM_DEVICE T name(T x, More... more) {                   \
        return WARPSIM_BY_WIDTH(__builtin_##name##f(x, more...), __builtin_##name(x, more...));    \
    }

WARPSIM_NATIVE(fabs)
WARPSIM_NATIVE(sqrt)
WARPSIM_NATIVE(floor)
WARPSIM_NATIVE(ceil)
WARPSIM_NATIVE(trunc)
WARPSIM_NATIVE(round)
WARPSIM_NATIVE(rint)
WARPSIM_NATIVE(nearbyint)
WARPSIM_NATIVE(copysign)
WARPSIM_NATIVE(fma)

/* These give the same instructions either way. But in a loop that keeps an fmin, clang 21 and later
 * add a way out for NaN, which the vendors' compilers do not have. */
#if __has_builtin(__builtin_elementwise_minimumnum)
WARPSIM_MATH T fmin(T x, T y) {
    return __builtin_elementwise_minimumnum(x, y);
}

WARPSIM_MATH T fmax(T x, T y) {
    return __builtin_elementwise_maximumnum(x, y);
}
#else
WARPSIM_NATIVE(fmin)
WARPSIM_NATIVE(fmax)
#endif

WARPSIM_FUNCTION(float, rough_exp2, (float x),
                 WARPSIM_EITHER(__nvvm_ex2_approx_f(x), __builtin_amdgcn_exp2f(x)))
WARPSIM_FUNCTION(float, rough_log2, (float x),
                 WARPSIM_EITHER(__nvvm_lg2_approx_f(x), __builtin_amdgcn_logf(x)))
WARPSIM_FUNCTION(float, rough_reciprocal, (float x),
                 WARPSIM_EITHER(__nvvm_rcp_approx_ftz_f(x), __builtin_amdgcn_rcpf(x)))

/* Good to an ulp or so, for a finite x that is not zero. The instruction gives some 20 bits. */
WARPSIM_DEVICE double rough_reciprocal(double x) {
    double guess = WARPSIM_EITHER(__nvvm_rcp_approx_ftz_d(x), __builtin_amdgcn_rcp(x));
    double error = fma(-x, guess, 1.0);
    return fma(guess, fma(error, error, error), guess);
}

WARPSIM_MATH T rsqrt(T x) {
    return WARPSIM_BY_WIDTH(WARPSIM_EITHER(__nvvm_rsqrt_approx_f(x), __builtin_amdgcn_rsqf(x)),
                            WARPSIM_EITHER(__nvvm_rsqrt_approx_d(x), 1 / sqrt(x)));
}

/* Coefficients start from the constant one. Those in this folder make the polynomial meet its
 * function at the Chebyshev nodes of the stated range. */
WARPSIM_MATH T polynomial(T, Same<T> constant) {
    return constant;
}

template <class T, class... Higher>
WARPSIM_DEVICE T polynomial(T x, Same<T> constant, Same<T> linear, Higher... higher) {
    return fma(polynomial(x, linear, T(higher)...), x, constant);
}

/* The integer nearest to a product. Adding a large number rounds it and leaves it in the low bits,
 * which is faster than two conversions. */
template <class T> struct Nearest {
    T real;
    int whole;
};

WARPSIM_MATH Nearest<T> nearest_to_product(T a, Same<T> b) {
#pragma clang fp reassociate(off)
    T large = 3ll << (fraction_bits<T> - 1), sum = fma(a, b, large);
    return {sum - large, int(bits_as<Bits<T>>(sum) - bits_as<Bits<T>>(large))};
}

/* x times 2^n, where both x and the result are normal. */
WARPSIM_MATH T add_to_exponent(T x, int n) {
    return bits_as<T>(bits_as<Bits<T>>(x) + (Bits<T>(n) << fraction_bits<T>));
}

WARPSIM_MATH T ldexp(T x, int n) {
#ifdef __AMDGCN__
    return WARPSIM_BY_WIDTH(__builtin_ldexpf(x, n), __builtin_ldexp(x, n));
#else
    int limit = 3 * (largest_exponent<T> - 1);
    n = n < -limit ? -limit : n > limit ? limit : n;
    T third = add_to_exponent(T(1), n / 3);
    return x * third * third * add_to_exponent(T(1), n - 2 * (n / 3));
#endif
}

/* Scales a positive, finite x by a power of two, to at least `least` and under twice that. */
WARPSIM_MATH T significand_from(T least, T x, int *exponent) {
    bool subnormal = x < smallest_normal<T>;
    x = subnormal ? x * T(0x1p60) : x;
    int excess = (bits_as<Bits<T>>(x) - bits_as<Bits<T>>(least)) >> fraction_bits<T>;
    *exponent = subnormal ? excess - 60 : excess;
    return add_to_exponent(x, -excess);
}

WARPSIM_MATH bool is_positive_and_finite(T x) {
    return x > 0 && x < infinity<T>;
}

WARPSIM_MATH T frexp(T x, int *exponent) {
    *exponent = 0;
    return is_positive_and_finite(fabs(x))
               ? copysign(significand_from(T(0.5), fabs(x), exponent), x)
               : x;
}

WARPSIM_MATH T logb(T x) {
    int exponent;
    frexp(x, &exponent);
    return x == 0 ? -infinity<T> : __builtin_isfinite(x) ? exponent - 1 : fabs(x);
}

WARPSIM_MATH T modf(T x, T *whole) {
    *whole = trunc(x);
    return copysign(__builtin_isinf(x) ? 0 : x - *whole, x);
}

WARPSIM_MATH T fdim(T a, T b) {
    return a <= b ? 0 : a - b;
}

WARPSIM_MATH T nextafter(T x, T goal) {
    if (!(x < goal || x > goal))
        return x == goal ? goal : x + goal;
    if (x == 0)
        return copysign(bits_as<T>(Bits<T>(1)), goal);
    return bits_as<T>(bits_as<Bits<T>>(x) + ((x < goal) == (x > 0) ? 1 : -1));
}

/* Long division, with digits small enough for each step to be exact. */
WARPSIM_MATH T fmod(T x, T y) {
    T rest = fabs(x), radix = 1ll << (fraction_bits<T> - 1);
    if (!(rest < infinity<T> && fabs(y) > 0))
        return not_a_number<T>;
    while (rest >= fabs(y)) {
        T divisor = fabs(y);
        while (divisor * radix < rest)
            divisor *= radix;
        rest = fma(-trunc(rest / divisor), divisor, rest);
        rest = rest < 0 ? rest + divisor : rest;
    }
    return copysign(rest, x);
}

WARPSIM_MATH T remainder(T x, T y) {
    T size = fabs(y), rest = fmod(fabs(x), 2 * size);
    if (2 * rest > size) {
        rest -= size;
        rest = 2 * rest >= size ? rest - size : rest;
    }
    return __builtin_signbit(x) ? -rest : rest;
}

/* The quotient's sign and its lowest three bits are all that is asked for. */
WARPSIM_MATH T remquo(T x, T y, int *quotient) {
    T size = fabs(y), part = fmod(fabs(x), 8 * size);
    int count = rint((part - remainder(part, size)) / size);
    *quotient = __builtin_signbit(x) == __builtin_signbit(y) ? count % 8 : -(count % 8);
    return remainder(x, y);
}

WARPSIM_MATH T hypot(T a, T b) {
    T larger = fmax(fabs(a), fabs(b)), far = WARPSIM_BY_WIDTH(0x1p50, 0x1p450);
    T scale = larger > far ? 1 / (far * far) : larger < 1 / far ? far * far : 1;
    T unscale = larger > far ? far * far : larger < 1 / far ? 1 / (far * far) : 1;
    a *= scale;
    b *= scale;
    return larger == infinity<T> ? larger : sqrt(fma(a, a, b * b)) * unscale;
}

/* A guess in floats, then Newton's steps. */
WARPSIM_MATH T cbrt(T x) {
    int exponent = 0;
    T a = fabs(x);
    if constexpr (!is_float<T>) {
        a = significand_from(T(1), a, &exponent);
        a = add_to_exponent(a, exponent % 3);
    }
    T root = rough_exp2(rough_log2(a) * (1.0f / 3));
#pragma unroll
    for (int step = 0; step < (is_float<T> ? 1 : 2); step++)
        root = fma(fma(a, rough_reciprocal(root * root), -root), T(1) / 3, root);
    return is_positive_and_finite(fabs(x)) ? copysign(add_to_exponent(root, exponent / 3), x) : x;
}

} // namespace __warpsim
