/* The functions that CUDA and HIP have beyond C's, for the host and the device alike. They are
 * built from C's, so this comes after math.h. As templates, they give way to a file's own, and to
 * those of a newer C library. */
#pragma once

#include "names.h"

#include <math.h>

#define WARPSIM_DERIVED template <class T> WARPSIM_ANYWHERE T

namespace __warpsim::derived {

constexpr double half_root_of_pi = 0.886226925452758, root_of_two = 1.4142135623730951;

/* A step of Halley's method, from a y at which erf is `excess` too large. */
WARPSIM_DERIVED refined(T y, T excess) {
    T step = excess * T(half_root_of_pi) * ::exp(y * y / 2) * ::exp(y * y / 2);
    return y - step / (1 + y * step);
}

/* For |x| up to 1/2. */
WARPSIM_DERIVED central_erfinv(T x) {
    T y = x * T(half_root_of_pi) * (1 + x * x * (T(0.2618) + x * x * T(0.17)));
    for (int step = 0; step < (is_float<T> ? 1 : 2); step++)
        y = refined(y, ::erf(y) - x);
    return y;
}

/* The guess for the tails is formula 26.2.23 of Abramowitz and Stegun. */
WARPSIM_DERIVED erfcinv(T x) {
    T tail = x > 1 ? 2 - x : x;
    if (tail >= T(0.5))
        return central_erfinv(1 - x);
    T t = ::sqrt(-2 * ::log(tail / 2));
    T y = (t - (T(2.515517) + t * (T(0.802853) + t * T(0.010328))) /
                   (1 + t * (T(1.432788) + t * (T(0.189269) + t * T(0.001308))))) /
          T(root_of_two);
    for (int step = 0; step < (is_float<T> ? 1 : 2); step++)
        y = refined(y, tail - ::erfc(y));
    return ::copysign(tail == 0 ? infinity<T> : y, 1 - x);
}

WARPSIM_DERIVED erfinv(T x) {
    return ::fabs(x) <= T(0.5) ? central_erfinv(x) : ::copysign(erfcinv(1 - ::fabs(x)), x);
}

WARPSIM_DERIVED normcdfinv(T x) {
    return -T(root_of_two) * erfcinv(2 * x);
}

/* Before erfc underflows, Laplace's continued fraction takes over. */
WARPSIM_DERIVED erfcx(T x) {
    if (x < 8)
        return ::exp(x * x) * ::erfc(x) * (1 + ::fma(x, x, -(x * x)));
    T fraction = x;
    for (int k = 12; k > 0; k--)
        fraction = x + k / (2 * fraction);
    return 1 / (2 * T(half_root_of_pi) * fraction);
}

/* All terms of the series are positive, so none cancel. */
WARPSIM_DERIVED bessel_i(int order, T x) {
    T term = order ? x / 2 : 1, sum = 0;
    for (int k = 1; sum + term != sum && sum == sum; k++) {
        sum += term;
        term *= x * x / (4 * k * (k + order));
    }
    return sum;
}

WARPSIM_DERIVED norm(int count, const T *parts) {
    T length = 0;
    for (int i = 0; i < count; i++)
        length = ::hypot(length, parts[i]);
    return length;
}

/* The angle is first brought to within a quarter turn of 0, which is exact. */
WARPSIM_DERIVED sinpi(T x) {
    T whole = ::rint(x), sine = ::sin(pi<T> * (x - whole));
    return ::fmod(whole, T(2)) == 0 ? sine : -sine;
}

} // namespace __warpsim::derived

/* `Result` and `parameters` are macros of the type, from the list that follows. */
#define WARPSIM_FOR_TYPE(Real, Result, name, parameters, ...)                                      \
    template <class = void> WARPSIM_ON_BOTH(Result(Real), name, parameters(Real), __VA_ARGS__)
#define WARPSIM_REAL(T) T
#define WARPSIM_NOTHING(T) void
#define WARPSIM_X(T) (T x)
#define WARPSIM_XY(T) (T x, T y)
#define WARPSIM_XYZ(T) (T x, T y, T z)
#define WARPSIM_XYZW(T) (T x, T y, T z, T w)
#define WARPSIM_X_AND_PAIR(T) (T x, T * s, T * c)
#define WARPSIM_PARTS(T) (int count, const T *parts)

#define WARPSIM_FOR_BOTH_TYPES(Result, name, ...)                                                  \
    WARPSIM_FOR_TYPE(float, Result, name##f, __VA_ARGS__)                                          \
    WARPSIM_FOR_TYPE(float, Result, name, __VA_ARGS__)                                             \
    WARPSIM_FOR_TYPE(double, Result, name, __VA_ARGS__)
#define WARPSIM_EVERYWHERE(...) WARPSIM_FOR_BOTH_TYPES(WARPSIM_REAL, __VA_ARGS__)

WARPSIM_EVERYWHERE(erfinv, WARPSIM_X, __warpsim::derived::erfinv(x))
WARPSIM_EVERYWHERE(erfcinv, WARPSIM_X, __warpsim::derived::erfcinv(x))
WARPSIM_EVERYWHERE(erfcx, WARPSIM_X, __warpsim::derived::erfcx(x))
WARPSIM_EVERYWHERE(normcdfinv, WARPSIM_X, __warpsim::derived::normcdfinv(x))
WARPSIM_EVERYWHERE(cyl_bessel_i0, WARPSIM_X, __warpsim::derived::bessel_i(0, x))
WARPSIM_EVERYWHERE(cyl_bessel_i1, WARPSIM_X, __warpsim::derived::bessel_i(1, x))
WARPSIM_EVERYWHERE(norm, WARPSIM_PARTS, __warpsim::derived::norm(count, parts))
WARPSIM_EVERYWHERE(rnorm, WARPSIM_PARTS, 1 / __warpsim::derived::norm(count, parts))
WARPSIM_EVERYWHERE(norm4d, WARPSIM_XYZW, hypot(hypot(x, y), hypot(z, w)))
WARPSIM_EVERYWHERE(rnorm4d, WARPSIM_XYZW, 1 / hypot(hypot(x, y), hypot(z, w)))

/* The device has its own of these. */
#ifndef WARPSIM_FOR_DEVICE
WARPSIM_EVERYWHERE(rsqrt, WARPSIM_X, 1 / sqrt(x))
WARPSIM_EVERYWHERE(rcbrt, WARPSIM_X, 1 / cbrt(x))
WARPSIM_EVERYWHERE(rhypot, WARPSIM_XY, 1 / hypot(x, y))
WARPSIM_EVERYWHERE(norm3d, WARPSIM_XYZ, hypot(hypot(x, y), z))
WARPSIM_EVERYWHERE(rnorm3d, WARPSIM_XYZ, 1 / hypot(hypot(x, y), z))
WARPSIM_EVERYWHERE(normcdf, WARPSIM_X, erfc(-x / __warpsim::derived::root_of_two) / 2)
WARPSIM_EVERYWHERE(sinpi, WARPSIM_X, __warpsim::derived::sinpi(x))
WARPSIM_EVERYWHERE(cospi, WARPSIM_X, __warpsim::derived::sinpi(0.5 - fabs(remainder(x, 2.0))))
WARPSIM_EVERYWHERE(exp10, WARPSIM_X, __builtin_exp10(x))
WARPSIM_FOR_BOTH_TYPES(WARPSIM_NOTHING, sincospi, WARPSIM_X_AND_PAIR, *s = sinpi(x), *c = cospi(x),
                       void())
WARPSIM_FOR_BOTH_TYPES(WARPSIM_NOTHING, sincos, WARPSIM_X_AND_PAIR, *s = sin(x), *c = cos(x),
                       void())
template <class T, __warpsim::If<__is_integral(T), int> = 0>
WARPSIM_ON_BOTH(double, rsqrt, (T x), rsqrt(double(x)))
template <class T, __warpsim::If<__is_integral(T), int> = 0>
WARPSIM_ON_BOTH(double, exp10, (T x), exp10(double(x)))
WARPSIM_ON_BOTH(float, pow, (float x, int n), powf(x, n))
#endif
