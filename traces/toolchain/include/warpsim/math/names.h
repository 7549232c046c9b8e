/* Each function under all the names that users call: expf, exp and std::exp. */
#pragma once

#include "intrinsics.h"
#include "special.h"

#if defined(__FAST_MATH__) || defined(__CLANG_GPU_APPROX_TRANSCENDENTALS__)
#define WARPSIM_IS_HURRIED
#endif

#ifdef WARPSIM_HAS_OCML
#include "ocml.h"
#endif

#define WARPSIM_IN_STD(name)                                                                       \
    namespace std {                                                                                \
    using ::name;                                                                                  \
    using ::name##f;                                                                               \
    }

/* SHAPE(T, name, implementation) defines the function for one type. */
#define WARPSIM_NAMES(SHAPE, name, implementation)                                                 \
    SHAPE(float, name##f, implementation)                                                          \
    SHAPE(float, name, implementation)                                                             \
    SHAPE(double, name, implementation)                                                            \
    WARPSIM_IN_STD(name)

#define WARPSIM_OF_ONE(T, name, f) WARPSIM_FUNCTION(T, name, (T x), __warpsim::f(x))
#define WARPSIM_OF_TWO(T, name, f) WARPSIM_FUNCTION(T, name, (T x, T y), __warpsim::f(x, y))
#define WARPSIM_OF_THREE(T, name, f)                                                               \
    WARPSIM_FUNCTION(T, name, (T x, T y, T z), __warpsim::f(x, y, z))
#define WARPSIM_OF_INT(T, name, f) WARPSIM_FUNCTION(T, name, (T x, int n), __warpsim::f(x, n))
#define WARPSIM_TO_INT(T, name, f) WARPSIM_FUNCTION(int, name, (T x), __warpsim::f(x))
#define WARPSIM_TO_LONG(T, name, f) WARPSIM_FUNCTION(long, name, (T x), __warpsim::f(x))
#define WARPSIM_TO_LONG_LONG(T, name, f) WARPSIM_FUNCTION(long long, name, (T x), __warpsim::f(x))
#define WARPSIM_ALSO_INT(T, name, f) WARPSIM_FUNCTION(T, name, (T x, int *n), __warpsim::f(x, n))
#define WARPSIM_ALSO_QUOTIENT(T, name, f)                                                          \
    WARPSIM_FUNCTION(T, name, (T x, T y, int *n), __warpsim::f(x, y, n))
#define WARPSIM_ALSO_REAL(T, name, f) WARPSIM_FUNCTION(T, name, (T x, T * y), __warpsim::f(x, y))
#define WARPSIM_TO_PAIR(T, name, f)                                                                \
    WARPSIM_FUNCTION(void, name, (T x, T * s, T * c), __warpsim::f(x, s, c))
#define WARPSIM_INVERSE(T, name, f) WARPSIM_FUNCTION(T, name, (T x), 1 / __warpsim::f(x))
#define WARPSIM_INVERSE_OF_TWO(T, name, f)                                                         \
    WARPSIM_FUNCTION(T, name, (T x, T y), 1 / __warpsim::f(x, y))

/* The C++ library's own template for integers would call the host's function. */
#define WARPSIM_UNARY(name)                                                                        \
    template <class T, __warpsim::If<__is_integral(T), int> = 0>                                   \
    WARPSIM_FUNCTION(double, name, (T x), __warpsim::name(double(x)))                              \
    WARPSIM_NAMES(WARPSIM_OF_ONE, name, name)
#define WARPSIM_BINARY(name) WARPSIM_NAMES(WARPSIM_OF_TWO, name, name)

/* With -ffast-math, as with nvcc's --use_fast_math, these functions of floats are the rough ones.
 */
#ifdef WARPSIM_IS_HURRIED
#define WARPSIM_HURRIED(name)                                                                      \
    namespace __warpsim {                                                                          \
    WARPSIM_FUNCTION(float, name, (float x), __##name##f(x))                                       \
    }
WARPSIM_HURRIED(exp)
WARPSIM_HURRIED(exp10)
WARPSIM_HURRIED(log)
WARPSIM_HURRIED(log2)
WARPSIM_HURRIED(log10)
WARPSIM_HURRIED(sin)
WARPSIM_HURRIED(cos)
WARPSIM_HURRIED(tan)

namespace __warpsim {
WARPSIM_FUNCTION(float, pow, (float x, float y), __powf(x, y))
WARPSIM_FUNCTION(void, sincos, (float x, float *s, float *c), __sincosf(x, s, c))
} // namespace __warpsim
#endif

WARPSIM_UNARY(fabs)
WARPSIM_UNARY(sqrt)
WARPSIM_UNARY(cbrt)
WARPSIM_UNARY(floor)
WARPSIM_UNARY(ceil)
WARPSIM_UNARY(trunc)
WARPSIM_UNARY(round)
WARPSIM_UNARY(rint)
WARPSIM_UNARY(nearbyint)
WARPSIM_UNARY(logb)
WARPSIM_UNARY(exp)
WARPSIM_UNARY(exp2)
WARPSIM_UNARY(expm1)
WARPSIM_UNARY(log)
WARPSIM_UNARY(log2)
WARPSIM_UNARY(log10)
WARPSIM_UNARY(log1p)
WARPSIM_UNARY(sin)
WARPSIM_UNARY(cos)
WARPSIM_UNARY(tan)
WARPSIM_UNARY(asin)
WARPSIM_UNARY(acos)
WARPSIM_UNARY(atan)
WARPSIM_UNARY(sinh)
WARPSIM_UNARY(cosh)
WARPSIM_UNARY(tanh)
WARPSIM_UNARY(asinh)
WARPSIM_UNARY(acosh)
WARPSIM_UNARY(atanh)
WARPSIM_UNARY(erf)
WARPSIM_UNARY(erfc)
WARPSIM_UNARY(lgamma)
WARPSIM_UNARY(tgamma)
WARPSIM_BINARY(fmin)
WARPSIM_BINARY(fmax)
WARPSIM_BINARY(fdim)
WARPSIM_BINARY(copysign)
WARPSIM_BINARY(nextafter)
WARPSIM_BINARY(fmod)
WARPSIM_BINARY(remainder)
WARPSIM_BINARY(hypot)
WARPSIM_BINARY(pow)
WARPSIM_BINARY(atan2)

WARPSIM_NAMES(WARPSIM_OF_THREE, fma, fma)
WARPSIM_NAMES(WARPSIM_OF_INT, ldexp, ldexp)
WARPSIM_NAMES(WARPSIM_OF_INT, scalbn, ldexp)
WARPSIM_NAMES(WARPSIM_ALSO_QUOTIENT, remquo, remquo)
WARPSIM_NAMES(WARPSIM_TO_INT, ilogb, logb)
WARPSIM_NAMES(WARPSIM_TO_LONG, lrint, rint)
WARPSIM_NAMES(WARPSIM_TO_LONG, lround, round)
WARPSIM_NAMES(WARPSIM_TO_LONG_LONG, llrint, rint)
WARPSIM_NAMES(WARPSIM_TO_LONG_LONG, llround, round)
WARPSIM_NAMES(WARPSIM_ALSO_INT, frexp, frexp)
WARPSIM_NAMES(WARPSIM_ALSO_REAL, modf, modf)

WARPSIM_FUNCTION(float, fdividef, (float x, float y), x / y)
WARPSIM_FUNCTION(float, nanf, (const char *), __warpsim::not_a_number<float>)
WARPSIM_FUNCTION(double, nan, (const char *), __warpsim::not_a_number<double>)
WARPSIM_FUNCTION(double, fdivide, (double x, double y), x / y)

/* The C library declares these for the host. */
#define WARPSIM_CLASSES(T, f)                                                                      \
    WARPSIM_FUNCTION(int, __isnan##f, (T x), __builtin_isnan(x))                                   \
    WARPSIM_FUNCTION(int, __isinf##f, (T x), __builtin_isinf(x))                                   \
    WARPSIM_FUNCTION(int, __finite##f, (T x), __builtin_isfinite(x))                               \
    WARPSIM_FUNCTION(int, __signbit##f, (T x), __builtin_signbit(x))
WARPSIM_CLASSES(float, f)
WARPSIM_CLASSES(double, )
WARPSIM_FUNCTION(int, isnanf, (float x), __isnanf(x))
WARPSIM_FUNCTION(int, isinff, (float x), __isinff(x))

/* The host's C library lacks these, or their overloads for floats. So in a function for both sides,
 * clang would choose them for the host too. It gets those of derived.h. */
#ifdef WARPSIM_FOR_DEVICE
WARPSIM_UNARY(rsqrt)
WARPSIM_UNARY(exp10)
WARPSIM_UNARY(sinpi)
WARPSIM_UNARY(cospi)
WARPSIM_UNARY(normcdf)
WARPSIM_NAMES(WARPSIM_TO_PAIR, sincos, sincos)
WARPSIM_NAMES(WARPSIM_TO_PAIR, sincospi, sincospi)
WARPSIM_NAMES(WARPSIM_INVERSE, rcbrt, cbrt)
WARPSIM_NAMES(WARPSIM_INVERSE_OF_TWO, rhypot, hypot)
WARPSIM_FUNCTION(float, norm3df, (float x, float y, float z), hypot(hypot(x, y), z))
WARPSIM_FUNCTION(double, norm3d, (double x, double y, double z), hypot(hypot(x, y), z))
WARPSIM_FUNCTION(float, rnorm3df, (float x, float y, float z), rsqrt(x *x + y * y + z * z))
WARPSIM_FUNCTION(double, rnorm3d, (double x, double y, double z), rsqrt(x *x + y * y + z * z))

/* Without these, the C++ library would make a double of a float. */
WARPSIM_FUNCTION(float, pow, (float x, int n), __warpsim::pow(x, float(n)))
WARPSIM_FUNCTION(double, pow, (double x, int n), __warpsim::pow(x, double(n)))
#endif
