#include "traces/isa/amdgcn/functions.h"

#include "traces/simt/arithmetic/formats.h"
#include "traces/simt/arithmetic/loops.h"

#include <math.h>
#include <string.h>

static double real_at(const ScalarOp *op, const int64_t *in, unsigned index) {
    return scalar_real_of(op->input_types[0], in[index]);
}

static int64_t result_of(const ScalarOp *op, double value) {
    return scalar_bits_of(op->result_type, value);
}

static bool is_double(const ScalarOp *op) {
    return op->input_types[0] == PTX_F64;
}

static unsigned fraction_bits(const ScalarOp *op) {
    return is_double(op) ? 52 : op->input_types[0] == PTX_F32 ? 23 : 10;
}

/* As it is stored: with its bias, and 0 for a subnormal. */
static int exponent_field(const ScalarOp *op, int64_t bits) {
    uint64_t magnitude = (uint64_t)bits & low_bits(PTX_TYPES[op->input_types[0]].bits - 1);
    return (int)(magnitude >> fraction_bits(op));
}

/* The classes are two of NaN, then those from minus to plus infinity. */
static int64_t is_in_class(const ScalarOp *op, const int64_t *in) {
    enum { NEGATIVE_ZERO = 5, POSITIVE_ZERO };
    double x = real_at(op, in, 0);
    int size = isinf(x) ? 3 : x == 0 ? 0 : is_subnormal(op->input_types[0], x) ? 1 : 2;
    int bit = signbit(x) ? NEGATIVE_ZERO - size : POSITIVE_ZERO + size;
    return in[1] >> (isnan(x) ? in[0] >> (fraction_bits(op) - 1) & 1 : bit) & 1;
}

static int64_t scaled_by_power(const ScalarOp *op, const int64_t *in) {
    return result_of(op, ldexp(real_at(op, in, 0), (int32_t)in[1]));
}

static int64_t mantissa(const ScalarOp *op, const int64_t *in) {
    return result_of(op, frexp(real_at(op, in, 0), &(int){0}));
}

static int64_t exponent(const ScalarOp *op, const int64_t *in) {
    double x = real_at(op, in, 0);
    return isfinite(x) && x != 0 ? ilogb(x) + 1 : 0;
}

/* It stays below 1, also for a tiny negative number. */
static int64_t fraction(const ScalarOp *op, const int64_t *in) {
    double x = real_at(op, in, 0);
    int64_t bits = result_of(op, x - floor(x));
    return bits - (bits == result_of(op, 1));
}

static int64_t median(const ScalarOp *op, const int64_t *in) {
    double a = real_at(op, in, 0), b = real_at(op, in, 1), c = real_at(op, in, 2);
    if (isnan(a) || isnan(b) || isnan(c))
        return result_of(op, fmin(fmin(a, b), c));
    return result_of(op, fmax(fmin(a, b), fmin(fmax(a, b), c)));
}

static int64_t sine_of_turns(const ScalarOp *op, const int64_t *in) {
    return result_of(op, sin(2 * M_PI * remainder(real_at(op, in, 0), 1)));
}

static int64_t cosine_of_turns(const ScalarOp *op, const int64_t *in) {
    return result_of(op, cos(2 * M_PI * remainder(real_at(op, in, 0), 1)));
}

/* A division's operands are scaled by a power of two where its steps would overflow or underflow.
 */
typedef struct {
    int numerator, denominator; /* -1, 0 or 1 times the type's step */
} Scaling;

static int scaling_step(const ScalarOp *op) {
    return is_double(op) ? 128 : 64;
}

static Scaling division_scaling(const ScalarOp *op, int64_t denominator_bits,
                                int64_t numerator_bits) {
    PtxType type = op->input_types[0];
    double denominator = scalar_real_of(type, denominator_bits),
           least = is_double(op) ? DBL_MIN : FLT_MIN;
    int top = exponent_field(op, numerator_bits);
    bool has_tiny_quotient = fabs(scalar_real_of(type, numerator_bits) / denominator) < least;
    if (top - exponent_field(op, denominator_bits) >= (is_double(op) ? 768 : 96))
        return (Scaling){0, 1};
    if (is_subnormal(type, denominator))
        return (Scaling){1, 1};
    if (fabs(1 / denominator) < least)
        return (Scaling){has_tiny_quotient ? 0 : -1, -1};
    if (has_tiny_quotient)
        return (Scaling){1, 0};
    return top <= (is_double(op) ? 53 : 23) ? (Scaling){1, 1} : (Scaling){0, 0};
}

/* The first input is the one to scale: the denominator or the numerator, which follow. */
static int64_t division_scaled(const ScalarOp *op, const int64_t *in) {
    Scaling scaling = division_scaling(op, in[1], in[2]);
    double x = real_at(op, in, 0);
    if (real_at(op, in, 1) == 0 || real_at(op, in, 2) == 0)
        return result_of(op, NAN);
    int steps = x == real_at(op, in, 1) ? scaling.denominator : scaling.numerator;
    return result_of(op, ldexp(x, steps * scaling_step(op)));
}

static int64_t division_is_scaled(const ScalarOp *op, const int64_t *in) {
    Scaling scaling = division_scaling(op, in[0], in[1]);
    return scaling.numerator != scaling.denominator;
}

/* The last FMA, which undoes the scaling of the quotient before it rounds. */
static int64_t division_sum(const ScalarOp *op, const int64_t *in) {
    double a = real_at(op, in, 0), b = real_at(op, in, 1), c = real_at(op, in, 2);
    int power = !in[3] ? 0 : fabs(c) >= 2 ? scaling_step(op) : -scaling_step(op);
    if (is_double(op))
        return result_of(op, power ? (double)ldexpl(fmal(a, b, c), power) : fma(a, b, c));
    return result_of(op, power ? ldexp(fma(a, b, c), power) : fmaf((float)a, (float)b, (float)c));
}

/* Gives the quotient its sign, and the special cases their values. */
static int64_t division_mended(const ScalarOp *op, const int64_t *in) {
    double quotient = real_at(op, in, 0), denominator = real_at(op, in, 1),
           numerator = real_at(op, in, 2);
    int distance = exponent_field(op, in[2]) - exponent_field(op, in[1]);
    bool is_ordinary =
        isfinite(denominator) && isfinite(numerator) && denominator != 0 && numerator != 0;
    if (!is_ordinary || distance < (is_double(op) ? -1075 : -150) || isnan(quotient))
        return result_of(op, numerator / denominator);
    return result_of(op, copysign(quotient, signbit(denominator) == signbit(numerator) ? 1 : -1));
}

/* 53 bits of 2/pi, from a place that suits the first input's exponent, for reducing a large angle.
 */
static int64_t piece_of_two_over_pi(const ScalarOp *op, const int64_t *in) {
    static const uint64_t FRACTION[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    enum { PIECE_BITS = 53, FIRST_LARGE = 1077, FIRST_HUGE = 1968, HUGE_SCALING = 128 };
    int field = exponent_field(op, in[0]);
    unsigned first = (unsigned)(in[1] & 31) * PIECE_BITS + (unsigned)MAX(field - FIRST_LARGE, 0);
    if (first / 64 + 1 >= G_N_ELEMENTS(FRACTION))
        return 0;
    Wide words = (Wide)FRACTION[first / 64] << 64U | FRACTION[first / 64 + 1];
    uint64_t piece = (uint64_t)(words << first % 64 >> (128U - PIECE_BITS));
    return result_of(op, ldexp((double)piece,
                               (field >= FIRST_HUGE ? HUGE_SCALING : 0) - PIECE_BITS - (int)first));
}

static int64_t dot_product_of_2(const ScalarOp *op, const int64_t *in) {
    double total = scalar_real_of(PTX_F32, in[2]);
    for (unsigned shift = 0; shift <= 16; shift += 16)
        total += scalar_real_of(op->input_types[0], in[0] >> shift) *
                 scalar_real_of(op->input_types[0], in[1] >> shift);
    return result_of(op, total);
}

/* Each byte of the last input names one of the others' eight, the sign of an odd one, or a
 * constant.
 */
static int64_t pick_bytes(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    enum { FIRST_SIGN = 8, ZEROS = 12 };
    uint64_t bytes = (uint64_t)in[0] << 32U | (uint32_t)in[1], picked = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned which = (uint8_t)(in[2] >> shift);
        uint64_t byte = which > ZEROS ? UINT8_MAX : 0;
        if (which < FIRST_SIGN)
            byte = (uint8_t)(bytes >> 8 * which);
        else if (which < ZEROS)
            byte = (bytes >> (16 * (which - FIRST_SIGN) + 15) & 1U) * UINT8_MAX;
        picked |= byte << shift;
    }
    return (int64_t)picked;
}

static int64_t sum_of_byte_differences(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    int64_t total = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        total += ABS((uint8_t)(in[0] >> shift) - (uint8_t)(in[1] >> shift));
    return total;
}

/* Bytes that are zero in the second input are left out. */
static int64_t masked_sum_of_byte_differences(const ScalarOp *op, const int64_t *in) {
    int64_t kept = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        kept |= (uint8_t)(in[1] >> shift) ? INT64_C(0xFF) << shift : 0;
    return sum_of_byte_differences(op, (int64_t[MAX_SCALAR_INPUTS]){in[0] & kept, in[1]});
}

/* The lowest bit of each byte of the last input rounds that mean up. */
static int64_t means_of_bytes(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    int64_t means = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        means |= ((uint8_t)(in[0] >> shift) + (uint8_t)(in[1] >> shift) + (in[2] >> shift & 1)) / 2
                 << shift;
    return means;
}

/* The last input has a bit for each of the others whose fields are signed. */
static int64_t dot_product_of_fields(const int64_t *in, unsigned bits) {
    int64_t total = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        int64_t product = 1;
        for (unsigned i = 0; i < 2; i++) {
            int64_t field = in[i] >> shift & (int64_t)low_bits(bits);
            product *= in[2] >> i & 1 ? wrap_to(field, bits) : field;
        }
        total += product;
    }
    return total;
}

static int64_t dot_product_of_bytes(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return dot_product_of_fields(in, 8);
}

static int64_t dot_product_of_nibbles(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return dot_product_of_fields(in, 4);
}

/* Reals from -1 or 0 to 1 are spread over the integers of 16 bits. */
static int64_t signed_normalised(const ScalarOp *op, const int64_t *in) {
    double x = real_at(op, in, 0);
    return isnan(x) ? 0 : llrint(CLAMP(x, -1, 1) * INT16_MAX);
}

static int64_t unsigned_normalised(const ScalarOp *op, const int64_t *in) {
    return llrint(fmin(fmax(real_at(op, in, 0), 0), 1) * UINT16_MAX);
}

/* One step of a linear-feedback shift register. */
static int64_t next_random(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    enum { TAPS = 197 };
    return (uint32_t)in[0] << 1U ^ ((int32_t)in[0] < 0 ? TAPS : 0);
}

/* Every root, exponential and logarithm has these, mostly of normal numbers and small powers. */
#define IS_SMALL(power) ((uint32_t)(power) + 1000 < 2000)
#define SCALE(power) two_to_the(IS_SMALL(power) ? (int32_t)(power) : 0)
#define CLASS_IF_NORMAL(real) (b >> ((real) < 0 ? 3 : 8) & 1)
QUICK_LOOP(scale_floats, true,
           float_out((float)(float_in(a, 0) * SCALE(CLAMP((int32_t)b, -300, 300))), 0))
QUICK_LOOP(scale_doubles, IS_SMALL(b), double_out(real_of(a) * SCALE(b)))
QUICK_LOOP(classify_floats, isnormal(float_in(a, 0)), CLASS_IF_NORMAL(float_in(a, 0)))
QUICK_LOOP(classify_doubles, isnormal(real_of(a)), CLASS_IF_NORMAL(real_of(a)))

static ScalarLoop loop_for(ScalarFunction function, PtxType type) {
    if (type != PTX_F32 && type != PTX_F64)
        return NULL;
    if (function == scaled_by_power)
        return type == PTX_F32 ? scale_floats : scale_doubles;
    if (function == is_in_class)
        return type == PTX_F32 ? classify_floats : classify_doubles;
    return NULL;
}

bool amd_ends_division(const ScalarOp *last, const ScalarOp *before) {
    return last->evaluate == division_mended && before->evaluate == division_sum &&
           last->result_type == before->result_type;
}

static const struct {
    const char *name;
    ScalarFunction function;
    unsigned input_count;
    PtxType result; /* none where it is the type of the inputs */
} FUNCTIONS[] = {{"is_in_class", is_in_class, 2, PTX_PRED},
                 {"ldexp", scaled_by_power, 2, PTX_NO_TYPE},
                 {"mantissa", mantissa, 1, PTX_NO_TYPE},
                 {"exponent", exponent, 1, PTX_S32},
                 {"fraction", fraction, 1, PTX_NO_TYPE},
                 {"median", median, 3, PTX_NO_TYPE},
                 {"sine_of_turns", sine_of_turns, 1, PTX_NO_TYPE},
                 {"cosine_of_turns", cosine_of_turns, 1, PTX_NO_TYPE},
                 {"division_scaled", division_scaled, 3, PTX_NO_TYPE},
                 {"division_is_scaled", division_is_scaled, 2, PTX_PRED},
                 {"division_sum", division_sum, 4, PTX_NO_TYPE},
                 {"division_mended", division_mended, 3, PTX_NO_TYPE},
                 {"piece_of_two_over_pi", piece_of_two_over_pi, 2, PTX_NO_TYPE},
                 {"dot2", dot_product_of_2, 3, PTX_F32},
                 {"pick_bytes", pick_bytes, 3, PTX_B32},
                 {"masked_sad_bytes", masked_sum_of_byte_differences, 2, PTX_B32},
                 {"mean_bytes", means_of_bytes, 3, PTX_B32},
                 {"dot_bytes", dot_product_of_bytes, 3, PTX_S32},
                 {"dot_nibbles", dot_product_of_nibbles, 3, PTX_S32},
                 {"snorm", signed_normalised, 1, PTX_S32},
                 {"unorm", unsigned_normalised, 1, PTX_S32},
                 {"next_random", next_random, 1, PTX_B32},
                 {"sad_bytes", sum_of_byte_differences, 2, PTX_B32}};

bool amd_function_decode(const char *name, unsigned input_count, ScalarOp *op) {
    size_t length = strcspn(name, ".");
    PtxType type = name[length] ? ptx_type_named(name + length + 1) : PTX_B32;
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (strncmp(FUNCTIONS[i].name, name, length) != 0 || FUNCTIONS[i].name[length] ||
            FUNCTIONS[i].input_count != input_count)
            continue;
        *op = (ScalarOp){.evaluate = FUNCTIONS[i].function,
                         .loop = loop_for(FUNCTIONS[i].function, type),
                         .input_count = input_count,
                         .input_types = {type},
                         .result_type = FUNCTIONS[i].result ? FUNCTIONS[i].result : type};
        return true;
    }
    return false;
}
