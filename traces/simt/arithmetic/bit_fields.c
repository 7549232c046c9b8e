/* Logic, shifts, and the instructions that count, find and move bits. */
#include "traces/simt/arithmetic/forms.h"

static unsigned width_of(const ScalarOp *op) {
    return PTX_TYPES[op->input_types[0]].bits;
}

static int64_t both(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return in[0] & in[1];
}

static int64_t either(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return in[0] | in[1];
}

static int64_t differing(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return in[0] ^ in[1];
}

static int64_t complement(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return ~in[0];
}

static int64_t is_zero(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return !in[0];
}

static int64_t look_up(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    int64_t result = 0;
    FOR_EACH_BIT (row, (uint64_t)in[3] & 0xff)
        result |=
            (row & 4 ? in[0] : ~in[0]) & (row & 2 ? in[1] : ~in[1]) & (row & 1 ? in[2] : ~in[2]);
    return result;
}

static int64_t shift_left(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return in[1] < 64 ? (int64_t)((uint64_t)in[0] << in[1]) : 0;
}

static int64_t shift_right(const ScalarOp *op, const int64_t *in) {
    return (int64_t)(exact_value(op->result_type, in[0]) >> MIN(in[1], 64));
}

static unsigned clamped_or_wrapped(const ScalarOp *op, int64_t count) {
    return (unsigned)(has_any(op, WITH(CLAMP)) ? MIN(count, 32) : count & 31);
}

static uint64_t joined(int64_t low, int64_t high) {
    return (uint64_t)high << 32 | (uint64_t)low;
}

static int64_t funnel_shift(const ScalarOp *op, const int64_t *in) {
    unsigned count = clamped_or_wrapped(op, in[2]);
    return (int64_t)(joined(in[0], in[1]) >> (has_any(op, WITH(LEFT)) ? 32 - count : count));
}

static int64_t count_ones(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    return count_bits((uint64_t)in[0]);
}

static int64_t count_leading_zeros(const ScalarOp *op, const int64_t *in) {
    return width_of(op) - (in[0] ? highest_bit((uint64_t)in[0]) + 1 : 0);
}

static int64_t find_highest(const ScalarOp *op, const int64_t *in) {
    uint64_t bits = (uint64_t)(is_signed_type(op->input_types[0]) && in[0] < 0 ? ~in[0] : in[0]);
    if (!bits)
        return -1;
    return has_any(op, WITH(SHIFTAMT)) ? width_of(op) - 1 - highest_bit(bits) : highest_bit(bits);
}

static int64_t find_nth(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    int64_t mask = in[0], base = in[1], left = ABS(in[2]);
    if (!left)
        return base < 32 && (mask >> base & 1) ? base : -1;
    for (int64_t at = base; at >= 0 && at<32; at += in[2]> 0 ? 1 : -1)
        if ((mask >> at & 1) && --left == 0)
            return at;
    return -1;
}

/* First the bytes, and then the halves of each byte, of each half and so on. */
static int64_t reverse(const ScalarOp *op, const int64_t *in) {
    uint64_t bits = GUINT64_SWAP_LE_BE((uint64_t)in[0]), lower = UINT64_C(0x0f0f0f0f0f0f0f0f);
    for (unsigned size = 4; size > 0; size /= 2, lower ^= lower << size)
        bits = (bits >> size & lower) | (bits & lower) << size;
    return (int64_t)(bits >> (64 - width_of(op)));
}

static int64_t extract_field(const ScalarOp *op, const int64_t *in) {
    unsigned start = in[1] & 0xff, length = in[2] & 0xff;
    int64_t lowered = (int64_t)(exact_value(op->result_type, in[0]) >> MIN(start, 64));
    return length ? extended(lowered, MIN(length, 64), is_signed_type(op->result_type)) : 0;
}

static int64_t insert_field(G_GNUC_UNUSED const ScalarOp *op, const int64_t *in) {
    unsigned start = in[2] & 0xff, length = in[3] & 0xff;
    if (start >= 64)
        return in[1];
    uint64_t field = low_bits(length) << start;
    return (int64_t)(((uint64_t)in[0] << start & field) | ((uint64_t)in[1] & ~field));
}

static int64_t extend_field(const ScalarOp *op, const int64_t *in) {
    unsigned length = clamped_or_wrapped(op, in[1]);
    return length ? extended(in[0], length, is_signed_type(op->result_type)) : 0;
}

static int64_t make_mask(const ScalarOp *op, const int64_t *in) {
    return (int64_t)(low_bits(clamped_or_wrapped(op, in[1])) << clamped_or_wrapped(op, in[0]));
}

#define PERMUTATIONS WITH_RUN(F4E, RC16)

/* Each hex digit picks one of eight bytes. With 8 added, it picks that byte's sign. */
static int64_t permute(const ScalarOp *op, const int64_t *in) {
    static const uint16_t SELECTORS[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, /* .f4e */
        {0x5670, 0x6701, 0x7012, 0x0123}, /* .b4e */
        {0x0000, 0x1111, 0x2222, 0x3333}, /* .rc8 */
        {0x3210, 0x3211, 0x3222, 0x3333}, /* .ecl */
        {0x0000, 0x1110, 0x2210, 0x3210}, /* .ecr */
        {0x1010, 0x3232, 0x1010, 0x3232}, /* .rc16 */
    };
    int64_t selector = in[2], result = 0;
    if (op->modifiers)
        selector = SELECTORS[lowest_bit(op->modifiers) - MODIFIER_F4E][selector & 3];
    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        int64_t byte = extended((int64_t)(joined(in[0], in[1]) >> (selector & 7) * 8), 8, true);
        result |= ((selector & 8 ? byte >> 7 : byte) & 0xff) << (i * 8);
    }
    return result;
}

#define LOGIC_TYPES (OF(PRED) | BIT_TYPES)
#define FIELD_TYPES (OF(B32) | OF(B64))
#define NUMBER_TYPES (WORD_TYPES | OF(U64) | OF(S64))
#define LIMITS WITH_RUN(CLAMP, WRAP)

const ScalarForm BIT_FORMS[] = {
    {"and", "ttt", LOGIC_TYPES, .compute = both},
    {"or", "ttt", LOGIC_TYPES, .compute = either},
    {"xor", "ttt", LOGIC_TYPES, .compute = differing},
    {"not", "tt", LOGIC_TYPES, .compute = complement},
    {"cnot", "tt", BIT_TYPES, .compute = is_zero},
    {"lop3", "ttttu", OF(B32), .compute = look_up},
    {"shl", "ttu", BIT_TYPES, .compute = shift_left},
    {"shr", "ttu", BIT_TYPES | INTEGER_TYPES, .compute = shift_right},
    {"shf", "tttu", OF(B32), .needs_one_of = WITH_RUN(LEFT, RIGHT), .may_have = LIMITS,
     .compute = funnel_shift},
    {"popc", "ut", FIELD_TYPES, .compute = count_ones},
    {"clz", "ut", FIELD_TYPES, .compute = count_leading_zeros},
    {"bfind", "ut", NUMBER_TYPES, .may_have = WITH(SHIFTAMT), .compute = find_highest},
    {"fns", "ttui", OF(B32), .compute = find_nth},
    {"brev", "tt", FIELD_TYPES, .compute = reverse},
    {"bfe", "ttuu", NUMBER_TYPES, .compute = extract_field},
    {"bfi", "tttuu", FIELD_TYPES, .compute = insert_field},
    {"szext", "ttu", WORD_TYPES, .needs_one_of = LIMITS, .compute = extend_field},
    {"bmsk", "tuu", OF(B32), .needs_one_of = LIMITS, .compute = make_mask},
    {"prmt", "tttt", OF(B32), .may_have = PERMUTATIONS, .compute = permute},
    {0},
};
