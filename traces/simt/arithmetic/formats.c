#include "traces/simt/arithmetic/formats.h"

#include "traces/simt/arithmetic/loops.h"

#include <math.h>

typedef struct {
    int exponent_bits, fraction_bits;
    int padding_bits; /* below the fraction */
    bool lacks_infinity, lacks_nan;
} Format;

static Format format_of(PtxType type) {
    switch (type) {
    case PTX_F16:
    case PTX_F16X2: return (Format){5, 10, .padding_bits = 0};
    case PTX_BF16:
    case PTX_BF16X2: return (Format){8, 7, .padding_bits = 0};
    case PTX_TF32: return (Format){8, 10, .padding_bits = 13};
    case PTX_E4M3X2:
    case PTX_E4M3X4: return (Format){4, 3, .lacks_infinity = true};
    case PTX_E5M2X2:
    case PTX_E5M2X4: return (Format){5, 2, .padding_bits = 0};
    case PTX_E2M1X2:
    case PTX_E2M1X4: return (Format){2, 1, .lacks_infinity = true, .lacks_nan = true};
    case PTX_E2M3X2:
    case PTX_E2M3X4: return (Format){2, 3, .lacks_infinity = true, .lacks_nan = true};
    case PTX_E3M2X2:
    case PTX_E3M2X4: return (Format){3, 2, .lacks_infinity = true, .lacks_nan = true};
    case PTX_F64: return (Format){11, 52, .padding_bits = 0};
    default: return (Format){8, 23, .padding_bits = 0};
    }
}

static int least_exponent(Format format) {
    return 2 - (1 << (format.exponent_bits - 1));
}

/* Without their sign, the codes of reals are in the order of their values. In a format without
 * NaN, the largest number stands in for it. */
static int64_t nan_code(Format format) {
    return (int64_t)low_bits((unsigned)(format.exponent_bits + format.fraction_bits));
}

static int64_t largest_code(Format format) {
    return nan_code(format) -
           (format.lacks_infinity ? !format.lacks_nan : INT64_C(1) << format.fraction_bits);
}

static bool is_single(PtxType type) {
    return type == PTX_F32 || type == PTX_F32X2;
}

typedef union {
    int64_t bits;
    float narrow;
    double wide;
} View;

double scalar_real_of(PtxType type, int64_t bits) {
    if (type == PTX_F64)
        return (View){bits}.wide;
    if (is_single(type))
        return (View){bits}.narrow;
    Format format = format_of(type);
    bits >>= format.padding_bits;
    int64_t code = bits & nan_code(format), largest = largest_code(format);
    double sign = bits & (nan_code(format) + 1) ? -1 : 1;
    if (code > largest)
        return code == largest + 1 && !format.lacks_infinity ? sign * INFINITY : NAN;
    int binade = MAX((int)(code >> format.fraction_bits) - 1, 0);
    return sign * (double)(code - ((int64_t)binade << format.fraction_bits)) *
           two_to_the(least_exponent(format) + binade - format.fraction_bits);
}

static bool shrinks(Rounding rounding, bool is_negative) {
    return rounding == TOWARD_ZERO || rounding == (is_negative ? UPWARD : DOWNWARD);
}

static double rounded_magnitude(double magnitude, Rounding rounding, bool is_negative) {
    if (rounding == TO_NEAREST_EVEN)
        return rint(magnitude);
    if (rounding == TO_NEAREST_AWAY)
        return round(magnitude);
    return shrinks(rounding, is_negative) ? floor(magnitude) : ceil(magnitude);
}

/* Of a finite value. A fraction that rounds up carries into the exponent, as it should. */
static int64_t code_of(Format format, double value, Rounding rounding) {
    int exponent = MAX((int)(bits_of(fabs(value)) >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 1),
                       least_exponent(format));
    double units = fabs(value) * two_to_the(format.fraction_bits - exponent);
    int64_t code = (exponent - least_exponent(format)) * (INT64_C(1) << format.fraction_bits) +
                   (int64_t)rounded_magnitude(units, rounding, value < 0);
    return MIN(code, largest_code(format) + !shrinks(rounding, value < 0));
}

static int64_t encoded(PtxType type, double value, Rounding rounding, bool stays_finite) {
    Format format = format_of(type);
    if (isnan(value))
        return nan_code(format) << format.padding_bits;
    if (type == PTX_F64)
        return (View){.wide = value}.bits;
    if (is_single(type) && rounding == TO_NEAREST_EVEN)
        return (uint32_t)(View){.narrow = (float)value}.bits;
    int64_t code = isinf(value) ? largest_code(format) + 1 : code_of(format, value, rounding);
    if (stays_finite || format.lacks_nan)
        code = MIN(code, largest_code(format));
    return (code | (signbit(value) ? nan_code(format) + 1 : 0)) << format.padding_bits;
}

int64_t scalar_bits_of(PtxType type, double real) {
    return encoded(type, real, TO_NEAREST_EVEN, false);
}

Rounding rounding_of(const ScalarOp *op) {
    if (has_any(op, WITH(RZ) | WITH(RZI)))
        return TOWARD_ZERO;
    if (has_any(op, WITH(RM) | WITH(RMI)))
        return DOWNWARD;
    if (has_any(op, WITH(RP) | WITH(RPI)))
        return UPWARD;
    return has_any(op, WITH(RNA)) ? TO_NEAREST_AWAY : TO_NEAREST_EVEN;
}

double rounded_stochastically(PtxType type, double value, double chance) {
    if (!isfinite(value) || value == 0)
        return value;
    Format format = format_of(type);
    int unit = MAX(ilogb(value), least_exponent(format)) - format.fraction_bits;
    return copysign(ldexp(floor(ldexp(fabs(value), -unit) + chance), unit), value);
}

bool is_subnormal(PtxType type, double value) {
    return value != 0 && fabs(value) < two_to_the(least_exponent(format_of(type)));
}

/* Between .f32 and another type, .ftz concerns only the .f32. */
static bool flushes(const ScalarOp *op, PtxType type, double value) {
    bool has_single = op->result_type == PTX_F32 || op->input_types[0] == PTX_F32;
    return (type == PTX_F32 || !has_single) && is_subnormal(type, value);
}

double real_input(const ScalarOp *op, const int64_t *in, unsigned index) {
    PtxType type = op->input_types[index];
    double value = scalar_real_of(type, in[index]);
    return has_any(op, WITH(FTZ)) && flushes(op, type, value) ? copysign(0, value) : value;
}

int64_t real_result(const ScalarOp *op, double value) {
    PtxType type = op->result_type;
    if (has_any(op, WITH(SAT)))
        value = value > 0 ? MIN(value, 1) : 0;
    if (has_any(op, WITH(RELU)) && value <= 0)
        value = 0;
    int64_t bits = encoded(type, value, rounding_of(op), has_any(op, WITH(SATFINITE)));
    if (has_any(op, WITH(FTZ)) && flushes(op, type, scalar_real_of(type, bits)))
        return scalar_bits_of(type, copysign(0, value));
    return bits;
}

/* For a narrower result, the bits that are lost leave a mark in the last one that is kept. */
double real_of_integer(const ScalarOp *op, Exact value) {
    uint64_t magnitude = (uint64_t)ABS(value);
    unsigned excess = MAX(highest_bit(magnitude | 1), 52) - 52;
    uint64_t kept = magnitude >> excess, lost = magnitude & low_bits(excess);
    Rounding rounding = rounding_of(op);
    if (op->result_type != PTX_F64)
        kept |= lost != 0;
    else if (rounding == TO_NEAREST_EVEN)
        return (double)value;
    else
        kept += lost && !shrinks(rounding, value < 0);
    return copysign((double)kept * two_to_the((int)excess), value < 0 ? -1 : 1);
}
