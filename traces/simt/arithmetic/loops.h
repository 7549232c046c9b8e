/* Makes a ScalarLoop from an expression of its inputs a, b and c. */
#pragma once

#include "model/support/vector.h"
#include "traces/simt/arithmetic/forms.h"
#include "traces/simt/opcode.h"

#define FLOAT_SIGN UINT32_C(0x80000000)
#define FLOAT_EXPONENT UINT32_C(0x7f800000)

/* `flushed` has the bits that a subnormal loses: none, or with .ftz all but its sign. */
static inline uint32_t flush_float(uint32_t bits, uint32_t flushed) {
    return bits & FLOAT_EXPONENT ? bits : bits & ~flushed;
}

static inline float float_in(int64_t lane, uint32_t flushed) {
    uint32_t bits = flush_float((uint32_t)lane, flushed);
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Every NaN becomes the one that a GPU gives. The bits are extended by their sign, as a register
 * holds them. */
static inline int64_t float_out(float real, uint32_t flushed) {
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return isnan(real) ? INT32_MAX : (int32_t)flush_float(bits, flushed);
}

static inline int64_t double_out(double real) {
    return isnan(real) ? INT64_MAX : bits_of(real);
}

/* Each expression gives the bits of the result, for inputs of its type. */
#define SCALAR_LOOP(name, of_floats, of_doubles)                                                   \
    VECTORISED static uint64_t name(const ScalarOp *op, unsigned width,                            \
                                    const int64_t *const *inputs, int64_t *restrict results) {     \
        const int64_t *first = inputs[0], *second = inputs[1], *third = inputs[2];                 \
        G_GNUC_UNUSED const uint64_t modifiers = op->modifiers;                                    \
        const uint32_t flushed = has_any(op, WITH(FTZ)) ? ~FLOAT_SIGN : 0;                         \
        if (op->input_types[0] == PTX_F32) {                                                       \
            FOR_EACH_LANE (lane, width) {                                                          \
                G_GNUC_UNUSED float a = float_in(first[lane], flushed),                            \
                                    b = float_in(second[lane], flushed),                           \
                                    c = float_in(third[lane], flushed);                            \
                results[lane] = (of_floats);                                                       \
            }                                                                                      \
        } else {                                                                                   \
            FOR_EACH_LANE (lane, width) {                                                          \
                G_GNUC_UNUSED double a = real_of(first[lane]), b = real_of(second[lane]),          \
                                     c = real_of(third[lane]);                                     \
                results[lane] = (of_doubles);                                                      \
            }                                                                                      \
        }                                                                                          \
        return 0;                                                                                  \
    }

/* Here the inputs are bits, and the result is only right where `is_usual` holds. */
#define QUICK_LOOP(name, is_usual, result)                                                         \
    VECTORISED static uint64_t name(const ScalarOp *op, unsigned width,                            \
                                    const int64_t *const *inputs, int64_t *restrict results) {     \
        const int64_t *first = inputs[0], *second = inputs[1], *third = inputs[2];                 \
        G_GNUC_UNUSED const uint64_t modifiers = op->modifiers;                                    \
        G_GNUC_UNUSED const uint32_t flushed = has_any(op, WITH(FTZ)) ? ~FLOAT_SIGN : 0;           \
        uint64_t left = 0;                                                                         \
        FOR_EACH_LANE (lane, width) {                                                              \
            G_GNUC_UNUSED int64_t a = first[lane], b = second[lane], c = third[lane];              \
            results[lane] = (int64_t)(result);                                                     \
            left |= (uint64_t) !(is_usual) << lane;                                                \
        }                                                                                          \
        return left;                                                                               \
    }

/* 2^exponent, for one at which that is a normal double. */
static inline double two_to_the(int exponent) {
    return real_of((int64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1));
}
