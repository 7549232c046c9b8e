#include "sim/runtime/library/blas/elements.h"

#include <math.h>
#include <string.h>

/* Sums of 8-bit products are exact in a double. */
const ElementFacts BLAS_ELEMENTS[TYPE_X] = {
    [TYPE_S] = {4, TYPE_S, TYPE_S, "fp32"},         [TYPE_D] = {8, TYPE_D, TYPE_D, "fp64"},
    [TYPE_C] = {8, TYPE_S, TYPE_C, "fp32"},         [TYPE_Z] = {16, TYPE_D, TYPE_Z, "fp64"},
    [TYPE_H] = {2, TYPE_H, TYPE_S, "fp16"},         [TYPE_BF16] = {2, TYPE_BF16, TYPE_S, "bf16"},
    [TYPE_INT8] = {1, TYPE_INT8, TYPE_D, "int8"},   [TYPE_INT32] = {4, TYPE_INT32, TYPE_D, "int32"},
    [TYPE_INT64] = {8, TYPE_INT64, TYPE_D, "int64"}};

enum { SIGN = 0x8000, HALF_FRACTION_BITS = 10, BF16_FRACTION_BITS = 7 };

static float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* With its fields in a float's places, a half only differs by the exponent's bias. */
static float widen_half(uint16_t bits) {
    uint32_t sign = (uint32_t)(bits & SIGN) << 16U, fields = (bits & 0x7fffU) << 13U;
    bool is_finite = (bits & 0x7c00U) != 0x7c00U;
    return is_finite ? float_of_bits(sign | fields) * 0x1p112F
                     : float_of_bits(sign | 0x7f800000U | fields);
}

/* Rounds to the nearest float of 16 bits. A fraction that rounds up carries into the exponent. */
static uint16_t narrow(double value, int fraction_bits) {
    int bias = (1 << (14 - fraction_bits)) - 1, infinity = (2 * bias + 1) << fraction_bits;
    int sign = signbit(value) ? SIGN : 0;
    if (!isfinite(value))
        return (uint16_t)(isnan(value) ? SIGN - 1 : sign | infinity);
    int exponent = value == 0 || ilogb(value) < 1 - bias ? 1 - bias : ilogb(value);
    int significand = (int)lrint(ldexp(fabs(value), fraction_bits - exponent));
    int bits = ((exponent + bias - 1) << fraction_bits) + significand;
    return (uint16_t)(sign | (bits < infinity ? bits : infinity));
}

Number blas_load(ElementType type, const void *array, int64_t index) {
    switch (type) {
    case TYPE_S: return ((const float *)array)[index];
    case TYPE_D: return ((const double *)array)[index];
    case TYPE_C: return ((const float complex *)array)[index];
    case TYPE_Z: return ((const double complex *)array)[index];
    case TYPE_H: return widen_half(((const uint16_t *)array)[index]);
    case TYPE_BF16: return float_of_bits((uint32_t)((const uint16_t *)array)[index] << 16U);
    case TYPE_INT8: return ((const int8_t *)array)[index];
    default: return ((const int32_t *)array)[index];
    }
}

void blas_store(ElementType type, void *array, int64_t index, Number value) {
    double real = creal(value);
    switch (type) {
    case TYPE_S: ((float *)array)[index] = (float)real; break;
    case TYPE_D: ((double *)array)[index] = real; break;
    case TYPE_C: ((float complex *)array)[index] = (float complex)value; break;
    case TYPE_Z: ((double complex *)array)[index] = value; break;
    case TYPE_H: ((uint16_t *)array)[index] = narrow(real, HALF_FRACTION_BITS); break;
    case TYPE_BF16: ((uint16_t *)array)[index] = narrow(real, BF16_FRACTION_BITS); break;
    case TYPE_INT64: ((int64_t *)array)[index] = (int64_t)real; break;
    default: ((int32_t *)array)[index] = (int32_t)(int64_t)real;
    }
}
