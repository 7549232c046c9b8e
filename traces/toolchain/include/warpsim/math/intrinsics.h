/* The fast functions of floats, arithmetic with a chosen rounding, conversions and casts. */
#pragma once

#include "directed.h"
#include "exponential.h"

WARPSIM_FUNCTION(float, __expf, (float x), __warpsim::rough_exp2(x *float(__warpsim::base_e.log2)))
WARPSIM_FUNCTION(float, __exp10f, (float x),
                 __warpsim::rough_exp2(x *float(__warpsim::base_10.log2)))
WARPSIM_FUNCTION(float, __log2f, (float x), __warpsim::rough_log2(x))
WARPSIM_FUNCTION(float, __logf, (float x), __log2f(x) * float(__warpsim::base_e.step))
WARPSIM_FUNCTION(float, __log10f, (float x), __log2f(x) * float(__warpsim::base_10.step))
WARPSIM_FUNCTION(float, __powf, (float x, float y), __warpsim::rough_exp2(y *__log2f(x)))
WARPSIM_FUNCTION(float, __fdividef, (float x, float y),
                 WARPSIM_EITHER(__nvvm_div_approx_f(x, y), x / y))
WARPSIM_FUNCTION(float, __frsqrt_rn, (float x), __warpsim::rsqrt(x))
WARPSIM_FUNCTION(float, __saturatef, (float x),
                 WARPSIM_EITHER(__nvvm_saturate_f(x), __builtin_amdgcn_fmed3f(x, 0, 1)))

/* AMD's instructions take their angle in turns. */
WARPSIM_FUNCTION(float, __sinf, (float x),
                 WARPSIM_EITHER(__nvvm_sin_approx_f(x), __builtin_amdgcn_sinf(x * 0.15915494f)))
WARPSIM_FUNCTION(float, __cosf, (float x),
                 WARPSIM_EITHER(__nvvm_cos_approx_f(x), __builtin_amdgcn_cosf(x * 0.15915494f)))
WARPSIM_FUNCTION(float, __tanf, (float x), __fdividef(__sinf(x), __cosf(x)))
WARPSIM_FUNCTION(float, __tanhf, (float x), 1 - __fdividef(2, __expf(2 * x) + 1))
WARPSIM_FUNCTION(void, __sincosf, (float x, float *s, float *c), *s = __sinf(x), *c = __cosf(x),
                 void())

#define WARPSIM_ROUNDED(name, ours) __warpsim::rounded_##name<__warpsim::ROUND_##ours>
#define WARPSIM_ROUNDED_TO(T, ours, x) (__warpsim::rounded_to<__warpsim::ROUND_##ours, T>(x))

/* `ours` is CUDA's word for a rounding, and `ptx` is PTX's. */
#define WARPSIM_ROUNDED_ARITHMETIC(T, t, fma_name, ours, ptx)                                      \
    WARPSIM_FUNCTION(                                                                              \
        T, __##t##add_##ours, (T a, T b),                                                          \
        WARPSIM_EITHER(__nvvm_add_##ptx##_##t(a, b), WARPSIM_ROUNDED(add, ours)(a, b)))            \
    WARPSIM_FUNCTION(T, __##t##sub_##ours, (T a, T b), __##t##add_##ours(a, -b))                   \
    WARPSIM_FUNCTION(                                                                              \
        T, __##t##mul_##ours, (T a, T b),                                                          \
        WARPSIM_EITHER(__nvvm_mul_##ptx##_##t(a, b), WARPSIM_ROUNDED(mul, ours)(a, b)))            \
    WARPSIM_FUNCTION(                                                                              \
        T, __##t##div_##ours, (T a, T b),                                                          \
        WARPSIM_EITHER(__nvvm_div_##ptx##_##t(a, b), WARPSIM_ROUNDED(div, ours)(a, b)))            \
    WARPSIM_FUNCTION(                                                                              \
        T, __##t##rcp_##ours, (T a),                                                               \
        WARPSIM_EITHER(__nvvm_rcp_##ptx##_##t(a), WARPSIM_ROUNDED(div, ours)(T(1), a)))            \
    WARPSIM_FUNCTION(T, __##t##sqrt_##ours, (T a),                                                 \
                     WARPSIM_EITHER(__nvvm_sqrt_##ptx##_##t(a), WARPSIM_ROUNDED(sqrt, ours)(a)))   \
    WARPSIM_FUNCTION(                                                                              \
        T, fma_name##ours, (T a, T b, T c),                                                        \
        WARPSIM_EITHER(__nvvm_fma_##ptx##_##t(a, b, c), WARPSIM_ROUNDED(fma, ours)(a, b, c)))

#define WARPSIM_CONVERSIONS(Real, r, name, Integer, i, ours, ptx, to_whole)                        \
    WARPSIM_FUNCTION(Integer, __##Real##2##name##_##ours, (Real x),                                \
                     WARPSIM_EITHER(__nvvm_##r##2##i##_##ptx(x), __warpsim::to_whole(x)))          \
    WARPSIM_FUNCTION(                                                                              \
        Real, __##name##2##Real##_##ours, (Integer x),                                             \
        WARPSIM_EITHER(__nvvm_##i##2##r##_##ptx(x), WARPSIM_ROUNDED_TO(Real, ours, x)))

#define WARPSIM_INTEGER_CONVERSIONS(...)                                                           \
    WARPSIM_CONVERSIONS(float, f, __VA_ARGS__)                                                     \
    WARPSIM_CONVERSIONS(double, d, __VA_ARGS__)

#define WARPSIM_ROUNDING(ours, ptx, to_whole)                                                      \
    WARPSIM_ROUNDED_ARITHMETIC(float, f, __fmaf_, ours, ptx)                                       \
    WARPSIM_ROUNDED_ARITHMETIC(double, d, __fma_, ours, ptx)                                       \
    WARPSIM_FUNCTION(float, __fmaf_ieee_##ours, (float a, float b, float c),                       \
                     __fmaf_##ours(a, b, c))                                                       \
    WARPSIM_INTEGER_CONVERSIONS(int, int, i, ours, ptx, to_whole)                                  \
    WARPSIM_INTEGER_CONVERSIONS(uint, unsigned, ui, ours, ptx, to_whole)                           \
    WARPSIM_INTEGER_CONVERSIONS(ll, long long, ll, ours, ptx, to_whole)                            \
    WARPSIM_INTEGER_CONVERSIONS(ull, unsigned long long, ull, ours, ptx, to_whole)                 \
    WARPSIM_FUNCTION(float, __double2float_##ours, (double x),                                     \
                     WARPSIM_EITHER(__nvvm_d2f_##ptx(x), WARPSIM_ROUNDED_TO(float, ours, x)))

WARPSIM_ROUNDING(rn, rn, rint)
WARPSIM_ROUNDING(rz, rz, trunc)
WARPSIM_ROUNDING(ru, rp, ceil)
WARPSIM_ROUNDING(rd, rm, floor)

WARPSIM_FUNCTION(int, __float_as_int, (float x), __warpsim::bits_as<int>(x))
WARPSIM_FUNCTION(unsigned, __float_as_uint, (float x), __warpsim::bits_as<unsigned>(x))
WARPSIM_FUNCTION(float, __int_as_float, (int x), __warpsim::bits_as<float>(x))
WARPSIM_FUNCTION(float, __uint_as_float, (unsigned x), __warpsim::bits_as<float>(x))
WARPSIM_FUNCTION(long long, __double_as_longlong, (double x), __warpsim::bits_as<long long>(x))
WARPSIM_FUNCTION(double, __longlong_as_double, (long long x), __warpsim::bits_as<double>(x))
WARPSIM_FUNCTION(int, __double2hiint, (double x), __double_as_longlong(x) >> 32)
WARPSIM_FUNCTION(int, __double2loint, (double x), __double_as_longlong(x))
WARPSIM_FUNCTION(double, __hiloint2double, (int high, int low),
                 __longlong_as_double(uint64_t(high) << 32 | unsigned(low)))
