/* Arithmetic on reals. What PTX lets a GPU approximate is computed as well as the host can. */
#include "traces/simt/arithmetic/formats.h"
#include "traces/simt/arithmetic/loops.h"

#include <fenv.h>
#include <math.h>

typedef double (*Arithmetic)(double a, double b, double c);

/* Rounding twice in one direction is as good as rounding once. So is rounding twice to the nearest,
 * where the first keeps more than twice the digits; only a fused operation needs more care. */
static inline int64_t compute(const ScalarOp *op, const int64_t *in, Arithmetic arithmetic) {
    static const int HOST_ROUNDINGS[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    double x[3] = {0};
    for (unsigned i = 0; i < op->input_count; i++)
        x[i] = real_input(op, in, i);
    if (!has_any(op, WITH_RUN(RZ, RP)))
        return real_result(op, arithmetic(x[0], x[1], x[2]));
    /* Volatile, or the compiler may move the arithmetic out from between the two calls. */
    volatile double first = x[0], second = x[1], third = x[2];
    (void)fesetround(HOST_ROUNDINGS[rounding_of(op)]);
    volatile double result = arithmetic(first, second, third);
    (void)fesetround(FE_TONEAREST);
    return real_result(op, result);
}

#define ARITHMETIC(name, expression)                                                               \
    static double name##_doubles(double a, G_GNUC_UNUSED double b, G_GNUC_UNUSED double c) {       \
        return expression;                                                                         \
    }                                                                                              \
    static int64_t name(const ScalarOp *op, const int64_t *in) {                                   \
        return compute(op, in, name##_doubles);                                                    \
    }

/* With a loop beside it. */
#define USUAL_ARITHMETIC(name, expression)                                                         \
    ARITHMETIC(name, expression)                                                                   \
    SCALAR_LOOP(name##_loop, float_out((float)name##_doubles(a, b, c), flushed),                   \
                double_out(name##_doubles(a, b, c)))

/* The product of narrow reals is exact in a double. An inexact sum is made odd, so that the second
 * rounding never takes it for a tie. Knuth's two-sum gives the error. */
static double narrow_fma(double a, double b, double c) {
    double product = a * b, sum = product + c, share = sum - product;
    double error = (product - (sum - share)) + (c - share);
    if (error == 0 || !isfinite(sum))
        return sum;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    bits = (bits - ((error < 0) != (sum < 0))) | 1;
    memcpy(&sum, &bits, sizeof bits);
    return sum;
}

USUAL_ARITHMETIC(add, a + b)
USUAL_ARITHMETIC(subtract, a - b)
USUAL_ARITHMETIC(multiply, (a * b))
ARITHMETIC(fuse_directly, fma(a, b, c))
ARITHMETIC(fuse_narrow, narrow_fma(a, b, c))
USUAL_ARITHMETIC(divide, a / b)
USUAL_ARITHMETIC(divide_fast, fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b)
USUAL_ARITHMETIC(reciprocal, 1 / a)
USUAL_ARITHMETIC(root, sqrt(a))
USUAL_ARITHMETIC(reciprocal_root, 1 / sqrt(a))
USUAL_ARITHMETIC(absolute, fabs(a))
USUAL_ARITHMETIC(negate, -a)
USUAL_ARITHMETIC(copy_sign, copysign(b, a))
USUAL_ARITHMETIC(sine, sin(a))
USUAL_ARITHMETIC(cosine, cos(a))
USUAL_ARITHMETIC(logarithm, log2(a))
USUAL_ARITHMETIC(power_of_two, exp2(a < -200 ? -200 : a)) /* which spares the host an underflow */
USUAL_ARITHMETIC(hyperbolic_tangent, tanh(a))

static int64_t fuse(const ScalarOp *op, const int64_t *in) {
    bool rounds_once = op->result_type == PTX_F64 || has_any(op, WITH_RUN(RZ, RP));
    return rounds_once ? fuse_directly(op, in) : fuse_narrow(op, in);
}

SCALAR_LOOP(fuse_loop, float_out(fmaf(a, b, c), flushed), double_out(fma(a, b, c)))

/* A number wins over NaN unless .NaN is given, and -0 is less than +0. */
static double extreme_of(const ScalarOp *op, double a, double b, bool wants_least) {
    if (isnan(a) || isnan(b))
        return isnan(a) == has_any(op, WITH(KEEP_NAN)) ? a : b;
    bool is_less = a == b ? signbit(a) != 0 : a < b;
    return is_less == wants_least ? a : b;
}

static int64_t extreme(const ScalarOp *op, const int64_t *in, bool wants_least) {
    double result = 0;
    bool is_negative = false;
    for (unsigned i = 0; i < op->input_count; i++) {
        double value = real_input(op, in, i);
        is_negative ^= signbit(value) != 0;
        value = has_any(op, WITH(MAGNITUDE)) ? fabs(value) : value;
        result = i ? extreme_of(op, result, value, wants_least) : value;
    }
    return real_result(op, has_any(op, WITH(XORSIGN)) && is_negative ? -result : result);
}

static int64_t minimum(const ScalarOp *op, const int64_t *in) {
    return extreme(op, in, true);
}

static int64_t maximum(const ScalarOp *op, const int64_t *in) {
    return extreme(op, in, false);
}

/* The same without branches. Of equal numbers, only zeros differ in their bits. */
static inline double least_of(double a, double b) {
    double of_equals = real_of(bits_of(a) | bits_of(b)), of_others = a < b || isnan(b) ? a : b;
    return a == b ? of_equals : of_others;
}

SCALAR_LOOP(minimum_loop, float_out((float)least_of(a, b), flushed), double_out(least_of(a, b)))
SCALAR_LOOP(maximum_loop, float_out((float)-least_of(-a, -b), flushed),
            double_out(-least_of(-a, -b)))

static int64_t test_property(const ScalarOp *op, const int64_t *in) {
    double value = real_input(op, in, 0);
    switch (lowest_bit(op->modifiers)) {
    case MODIFIER_FINITE: return isfinite(value) != 0;
    case MODIFIER_INFINITE: return isinf(value) != 0;
    case MODIFIER_NUMBER: return !isnan(value);
    case MODIFIER_NOTANUMBER: return isnan(value) != 0;
    case MODIFIER_SUBNORMAL: return is_subnormal(op->input_types[0], value);
    default: return isfinite(value) && !is_subnormal(op->input_types[0], value); /* and zero */
    }
}

#define ALL_TYPES (REAL_TYPES | OF(F32X2))
#define MIXED_TYPES (OF(F16) | OF(BF16))
#define FINISHES (ROUNDINGS | WITH(FTZ) | WITH(SAT))
#define PRECISIONS (ROUNDINGS | WITH(APPROX))
#define EXTREMES (WITH(FTZ) | WITH_RUN(KEEP_NAN, XORSIGN))
#define APPROXIMATE .needs_one_of = WITH(APPROX), .may_have = WITH(FTZ)

const ScalarForm REAL_FORMS[] = {
    {"add", "ttt", ALL_TYPES, .may_have = FINISHES, .compute = add, .loop = add_loop, .flops = 1},
    {"add", "tst", OF(F32), MIXED_TYPES, .may_have = FINISHES, .compute = add, .flops = 1},
    {"sub", "ttt", ALL_TYPES, .may_have = FINISHES, .compute = subtract, .loop = subtract_loop,
     .flops = 1},
    {"sub", "tst", OF(F32), MIXED_TYPES, .may_have = FINISHES, .compute = subtract, .flops = 1},
    {"mul", "ttt", ALL_TYPES, .may_have = FINISHES, .compute = multiply, .loop = multiply_loop,
     .flops = 1},
    {"fma", "tttt", ALL_TYPES, .may_have = FINISHES | WITH(RELU), .compute = fuse,
     .loop = fuse_loop, .flops = 2},
    /* .oob acts on the NaN with which a bulk copy pads, and those bring no values here. */
    {"fma", "tttt", HALF_TYPES, .may_have = FINISHES | WITH(RELU) | WITH(OOB), .compute = fuse,
     .flops = 2},
    {"fma", "tsst", OF(F32), MIXED_TYPES, .may_have = FINISHES, .compute = fuse, .flops = 2},
    {"mad", "tttt", FULL_TYPES, .may_have = FINISHES, .compute = fuse, .loop = fuse_loop,
     .flops = 2},
    {"div", "ttt", FULL_TYPES, .needs_one_of = ROUNDINGS | WITH(FULL), .may_have = WITH(FTZ),
     .compute = divide, .loop = divide_loop},
    {"div", "ttt", OF(F32), APPROXIMATE, .compute = divide_fast, .loop = divide_fast_loop},
    {"rcp", "tt", FULL_TYPES, .needs_one_of = PRECISIONS, .may_have = WITH(FTZ),
     .compute = reciprocal, .loop = reciprocal_loop},
    {"sqrt", "tt", FULL_TYPES, .needs_one_of = PRECISIONS, .may_have = WITH(FTZ), .compute = root,
     .loop = root_loop},
    {"rsqrt", "tt", FULL_TYPES, APPROXIMATE, .compute = reciprocal_root,
     .loop = reciprocal_root_loop},
    {"abs", "tt", REAL_TYPES, .may_have = WITH(FTZ), .compute = absolute, .loop = absolute_loop},
    {"neg", "tt", REAL_TYPES, .may_have = WITH(FTZ), .compute = negate, .loop = negate_loop},
    {"min", "ttt", REAL_TYPES, .may_have = EXTREMES, .compute = minimum, .loop = minimum_loop},
    {"min", "tttt", OF(F32), .may_have = EXTREMES, .compute = minimum},
    {"max", "ttt", REAL_TYPES, .may_have = EXTREMES, .compute = maximum, .loop = maximum_loop},
    {"max", "tttt", OF(F32), .may_have = EXTREMES, .compute = maximum},
    {"copysign", "ttt", FULL_TYPES, .compute = copy_sign, .loop = copy_sign_loop},
    {"testp", "pt", FULL_TYPES, .needs_one_of = WITH_RUN(FINITE, SUBNORMAL),
     .compute = test_property},
    {"sin", "tt", OF(F32), APPROXIMATE, .compute = sine, .loop = sine_loop},
    {"cos", "tt", OF(F32), APPROXIMATE, .compute = cosine, .loop = cosine_loop},
    {"lg2", "tt", OF(F32), APPROXIMATE, .compute = logarithm, .loop = logarithm_loop},
    {"ex2", "tt", OF(F32) | HALF_TYPES, APPROXIMATE, .compute = power_of_two,
     .loop = power_of_two_loop},
    {"tanh", "tt", OF(F32) | HALF_TYPES, APPROXIMATE, .compute = hyperbolic_tangent,
     .loop = hyperbolic_tangent_loop},
    {0},
};
