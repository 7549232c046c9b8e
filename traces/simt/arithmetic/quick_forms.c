/* Vector loops for the commonest conversions and integer instructions. Each leaves the lanes that
 * need more care to its instruction's own function. */
#include "traces/simt/arithmetic/decode.h"
#include "traces/simt/arithmetic/loops.h"

#define ALWAYS true
#define U32(x) ((uint64_t)(uint32_t)(x))
#define S32(x) ((int64_t)(int32_t)(x))
#define F32(x) float_in(x, flushed)
#define AS_F32(x) float_out(x, flushed)
#define IS_LESS(x, y) (modifiers & (WITH(LT) | WITH(LO)) ? (x) < (y) : (x) <= (y))
#define IS_MORE(x, y) (modifiers & (WITH(GT) | WITH(HI)) ? (x) > (y) : (x) >= (y))

QUICK_LOOP(shift_word_right, U32(b) < 32, U32(a) >> (b & 31))
QUICK_LOOP(shift_signed_word_right, U32(b) < 32, S32(a) >> (b & 31))
QUICK_LOOP(shift_word_left, U32(b) < 32, U32((uint64_t)a << (b & 31)))
QUICK_LOOP(shift_long_right, U32(b) < 64, (uint64_t)a >> (b & 63))
QUICK_LOOP(shift_long_left, U32(b) < 64, (uint64_t)a << (b & 63))
QUICK_LOOP(funnel_left, U32(c) < 32, (U32(b) << 32U | U32(a)) << (c & 31) >> 32U)
QUICK_LOOP(funnel_right, U32(c) < 32, U32((U32(b) << 32U | U32(a)) >> (c & 31)))
QUICK_LOOP(extract_field, (U32(b) | U32(c)) < 32, U32(a) >> (b & 31) & ((1U << (c & 31)) - 1))
QUICK_LOOP(wide_product, ALWAYS, U32(a) * U32(b))
QUICK_LOOP(wide_product_and_sum, ALWAYS, U32(a) * U32(b) + (uint64_t)c)
QUICK_LOOP(high_product, ALWAYS, U32(a) * U32(b) >> 32U)
QUICK_LOOP(high_signed_product, ALWAYS, S32(a) * S32(b) >> 32)
QUICK_LOOP(word_is_less, ALWAYS, IS_LESS(U32(a), U32(b)))
QUICK_LOOP(word_is_more, ALWAYS, IS_MORE(U32(a), U32(b)))
QUICK_LOOP(long_is_less, ALWAYS, IS_LESS((uint64_t)a, (uint64_t)b))
QUICK_LOOP(long_is_more, ALWAYS, IS_MORE((uint64_t)a, (uint64_t)b))
QUICK_LOOP(magnitude, S32(a) != INT32_MIN, ABS(S32(a)))
QUICK_LOOP(widen_word, ALWAYS, U32(a))

/* The fraction of a half moves up into a float's, and a product corrects the exponent. */
static inline float half_in(int64_t lane) {
    uint64_t sign = U32(lane) >> 15U & 1U, rest = U32(lane) & 0x7fffU;
    return float_in((int64_t)(sign << 31U | rest << 13U), 0) * 0x1p112F;
}

/* Drops that many bits of a float's fraction, to the nearest and in a tie to the even. */
static inline uint64_t rounded_off(uint64_t bits, unsigned dropped) {
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1U)) >> dropped;
}

static inline bool is_normal_as_half(float real) {
    return fabsf(real) >= 0x1p-14F && fabsf(real) < 65504;
}

static inline uint64_t half_out(float real) {
    uint64_t bits = U32(float_out(real, 0));
    uint64_t rest = real == 0 ? 0 : rounded_off((bits & INT32_MAX) - (112U << 23U), 13);
    return bits >> 31U << 15U | rest;
}

/* A double holds every word, so its own rounding to a float is the only one. */
QUICK_LOOP(float_of_signed, ALWAYS, AS_F32((float)(int32_t)a))
QUICK_LOOP(float_of_unsigned, ALWAYS, AS_F32((float)(double)(uint32_t)a))
QUICK_LOOP(double_of_signed, ALWAYS, bits_of((double)(int32_t)a))
QUICK_LOOP(double_of_unsigned, ALWAYS, bits_of((double)(uint32_t)a))
QUICK_LOOP(double_of_float, ALWAYS, double_out(F32(a)))
QUICK_LOOP(float_of_double, ALWAYS, AS_F32((float)real_of(a)))
QUICK_LOOP(float_of_half, (a & 0x7c00) != 0x7c00, AS_F32(half_in(a)))
QUICK_LOOP(half_of_float, F32(a) == 0 || is_normal_as_half(F32(a)), half_out(F32(a)))
QUICK_LOOP(float_of_brain, ALWAYS, AS_F32(F32((int64_t)(U32(a) << 16U))))
QUICK_LOOP(brain_of_float, !isnan(F32(a)), rounded_off(U32(a), 16))

#define FITS(real) ((real) > -1 + -0x1p31 && (real) < 0x1p31)
#define TRUNCATED(real) ((int32_t)(FITS(real) ? (real) : 0))
QUICK_LOOP(signed_of_float, FITS(F32(a)), TRUNCATED(F32(a)))
QUICK_LOOP(unsigned_of_float, FITS(F32(a)) && F32(a) >= 0, TRUNCATED(F32(a)))
QUICK_LOOP(signed_of_double, FITS(real_of(a)), TRUNCATED(real_of(a)))

SCALAR_LOOP(to_nearest, AS_F32(rintf(a)), double_out(rint(a)))
SCALAR_LOOP(toward_zero, AS_F32(truncf(a)), double_out(trunc(a)))
SCALAR_LOOP(downward, AS_F32(floorf(a)), double_out(floor(a)))
SCALAR_LOOP(upward, AS_F32(ceilf(a)), double_out(ceil(a)))

#define WORDS (OF(B32) | OF(U32))
#define LONGS (OF(B64) | OF(U64))
#define LESS (WITH(LT) | WITH(LE) | WITH(LO) | WITH(LS))
#define MORE (WITH(GT) | WITH(GE) | WITH(HI) | WITH(HS))
#define NEAREST (WITH(RN) | WITH(FTZ))
#define TO_WHOLE(rounding, loop)                                                                   \
    {"cvt", OF(F32), OF(F32), WITH(rounding), WITH(FTZ), loop}, {                                  \
        "cvt", OF(F64), OF(F64), WITH(rounding), 0, loop                                           \
    }

/* The fields are those of a ScalarForm, and pick some of its opcodes. */
static const struct {
    const char *name;
    uint64_t types, second_types, needs_one_of, may_have;
    ScalarLoop loop;
} QUICK_FORMS[] = {{"shr", WORDS, 0, 0, 0, shift_word_right},
                   {"shr", OF(S32), 0, 0, 0, shift_signed_word_right},
                   {"shr", LONGS, 0, 0, 0, shift_long_right},
                   {"shl", WORDS, 0, 0, 0, shift_word_left},
                   {"shl", LONGS, 0, 0, 0, shift_long_left},
                   {"shf", WORDS, 0, WITH(LEFT), WITH_RUN(CLAMP, WRAP), funnel_left},
                   {"shf", WORDS, 0, WITH(RIGHT), WITH_RUN(CLAMP, WRAP), funnel_right},
                   {"bfe", WORDS, 0, 0, 0, extract_field},
                   {"mul", WORDS, 0, WITH(WIDE), 0, wide_product},
                   {"mad", WORDS, 0, WITH(WIDE), 0, wide_product_and_sum},
                   {"mul", WORDS, 0, WITH(HI), 0, high_product},
                   {"mul", OF(S32), 0, WITH(HI), 0, high_signed_product},
                   {"setp", WORDS, 0, LESS, 0, word_is_less},
                   {"setp", WORDS, 0, MORE, 0, word_is_more},
                   {"setp", LONGS, 0, LESS, 0, long_is_less},
                   {"setp", LONGS, 0, MORE, 0, long_is_more},
                   {"abs", OF(S32), 0, 0, 0, magnitude},
                   {"cvt", LONGS, WORDS, 0, 0, widen_word},
                   {"cvt", OF(F32), OF(S32), WITH(RN), NEAREST, float_of_signed},
                   {"cvt", OF(F32), OF(U32), WITH(RN), NEAREST, float_of_unsigned},
                   {"cvt", OF(F64), OF(S32), WITH(RN), 0, double_of_signed},
                   {"cvt", OF(F64), OF(U32), WITH(RN), 0, double_of_unsigned},
                   {"cvt", OF(F64), OF(F32), 0, NEAREST, double_of_float},
                   {"cvt", OF(F32), OF(F64), 0, NEAREST, float_of_double},
                   {"cvt", OF(F32), OF(F16), 0, 0, float_of_half},
                   {"cvt", OF(F16), OF(F32), WITH(RN), 0, half_of_float},
                   {"cvt", OF(F32), OF(BF16), 0, 0, float_of_brain},
                   {"cvt", OF(BF16), OF(F32), WITH(RN), 0, brain_of_float},
                   {"cvt", OF(S32), OF(F32), WITH(RZI), WITH(FTZ), signed_of_float},
                   {"cvt", OF(U32), OF(F32), WITH(RZI), WITH(FTZ), unsigned_of_float},
                   {"cvt", OF(S32), OF(F64), WITH(RZI), 0, signed_of_double},
                   TO_WHOLE(RNI, to_nearest),
                   TO_WHOLE(RZI, toward_zero),
                   TO_WHOLE(RMI, downward),
                   TO_WHOLE(RPI, upward)};

ScalarLoop scalar_quick_loop(const ScalarOpcode *opcode) {
    for (size_t i = 0; i < G_N_ELEMENTS(QUICK_FORMS); i++) {
        uint64_t needed = QUICK_FORMS[i].needs_one_of, second = QUICK_FORMS[i].second_types;
        if (QUICK_FORMS[i].types >> opcode->types[0] & 1U &&
            (!second || second >> opcode->types[1] & 1U) &&
            (!needed || opcode->modifiers & needed) &&
            !(opcode->modifiers & ~(needed | QUICK_FORMS[i].may_have)) &&
            g_str_equal(QUICK_FORMS[i].name, opcode->name))
            return QUICK_FORMS[i].loop;
    }
    return NULL;
}
