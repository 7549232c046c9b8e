#include "traces/simt/lanes.h"

Lanes lanes_take(LanePool *pool) {
    int64_t *buffer = pool->spare ? pool->spare : ARENA_NEW(pool->arena, int64_t, pool->width);
    memcpy(&pool->spare, buffer, sizeof pool->spare);
    return (Lanes){.lanes = buffer};
}

/* Every lane of the value, in its own buffer or in `scratch`. */
static const int64_t *expand(const LanePool *pool, const Lanes *value, int64_t *scratch) {
    if (value->lanes)
        return value->lanes;
    size_t row_lanes = (size_t)1 << pool->row_shift;
    uint64_t row_base = (uint64_t)value->base, step = (uint64_t)value->lane_step;
    for (size_t first = 0; first < pool->width; first += row_lanes) {
        uint64_t next = row_base;
        for (size_t lane = first; lane < first + row_lanes; lane++, next += step)
            scratch[lane] = (int64_t)next;
        row_base += (uint64_t)value->row_step;
    }
    return scratch;
}

void lanes_compact(LanePool *pool, Lanes *value) {
    const int64_t *lanes = value->lanes;
    size_t row_lanes = (size_t)1 << pool->row_shift;
    Lanes formula = {.base = lanes[0]};
    if (row_lanes > 1)
        formula.lane_step = multiply_add(lanes[0], -1, lanes[1]);
    if (row_lanes < pool->width)
        formula.row_step = multiply_add(lanes[0], -1, lanes[row_lanes]);
    int64_t scratch[MAX_WARP_WIDTH];
    if (memcmp(expand(pool, &formula, scratch), lanes, pool->width * sizeof *lanes) != 0)
        return;
    lanes_release(pool, value);
    *value = formula;
}

static bool is_modest(int64_t value) {
    const int64_t limit = INT64_C(1) << 52U;
    return value > -limit && value < limit;
}

bool lanes_range(const LanePool *pool, const Lanes *value, int64_t *least, int64_t *most) {
    if (value->lanes || !is_modest(value->base) || !is_modest(value->lane_step) ||
        !is_modest(value->row_step))
        return false;
    int64_t along = value->lane_step * (int64_t)low_bits(pool->row_shift);
    int64_t across = value->row_step * (int64_t)((pool->width - 1) >> pool->row_shift);
    *least = value->base + MIN(along, 0) + MIN(across, 0);
    *most = value->base + MAX(along, 0) + MAX(across, 0);
    return true;
}

void lanes_wrap_each(LanePool *pool, Lanes *value, unsigned bits) {
    int64_t least = 0, most = 0;
    if (lanes_are_uniform(value)) {
        value->base = wrap_to(value->base, bits);
    } else if (!lanes_range(pool, value, &least, &most) || wrap_to(least, bits) != least ||
               wrap_to(most, bits) != most) {
        Lanes wrapped = value->lanes ? *value : lanes_take(pool);
        for (unsigned lane = 0; lane < pool->width; lane++)
            wrapped.lanes[lane] = wrap_to(lanes_at(pool, value, lane), bits);
        *value = wrapped;
    }
}

uint64_t lanes_nonzero(const LanePool *pool, const Lanes *value) {
    if (lanes_are_uniform(value))
        return value->base ? UINT64_MAX : 0;
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < pool->width; lane++)
        mask |= (uint64_t)(lanes_at(pool, value, lane) != 0) << lane;
    return mask;
}

static Lanes scale_and_add(const Lanes *value, int64_t factor, const Lanes *addend) {
    return (Lanes){multiply_add(value->base, factor, addend->base),
                   multiply_add(value->lane_step, factor, addend->lane_step),
                   multiply_add(value->row_step, factor, addend->row_step), NULL};
}

/* Where every lane has the same quotient, the remainder is the formula shifted down. */
static bool divide_formula(const LanePool *pool, const Lanes *value, int64_t divisor,
                           bool wants_remainder, Lanes *result) {
    int64_t least = 0, most = 0;
    if (divisor <= 0 || !lanes_range(pool, value, &least, &most) || least < 0)
        return false;
    int64_t quotient = least / divisor;
    if (most - quotient * divisor >= divisor)
        return false;
    Lanes whole_part = lanes_uniform(-quotient * divisor);
    *result = wants_remainder ? scale_and_add(value, 1, &whole_part) : lanes_uniform(quotient);
    return true;
}

/* A comparison, minimum or maximum is settled where one side lies wholly below the other. */
static bool order_formulas(const LanePool *pool, Opcode code, const Lanes *a, const Lanes *b,
                           Lanes *result) {
    int64_t least = 0, most = 0;
    Lanes difference = scale_and_add(b, -1, a);
    if (!is_modest(a->base) || !lanes_range(pool, &difference, &least, &most))
        return false;
    bool same_sign = most < 0 || least > 0 || least == most;
    if (code == CODE_MIN || code == CODE_MAX)
        *result = (most < 0) == (code == CODE_MIN) ? *a : *b;
    else
        *result = lanes_uniform(evaluate(code, most, 0, 0));
    return same_sign || (code == CODE_LESS && least == 0) || (code == CODE_LESS_EQUAL && most == 0);
}

static bool evaluate_formulas(const LanePool *pool, Opcode code, const Lanes *a, const Lanes *b,
                              const Lanes *c, Lanes *result) {
    bool b_is_uniform = lanes_are_uniform(b);
    const Lanes zero = {0};
    switch (code) {
    case CODE_MOVE: *result = *a; return true;
    case CODE_MULTIPLY_ADD:
        *result = b_is_uniform ? scale_and_add(a, b->base, c) : scale_and_add(b, a->base, c);
        return b_is_uniform || lanes_are_uniform(a);
    case CODE_SHIFT_LEFT:
        *result = scale_and_add(a, evaluate(code, 1, b->base, 0), &zero);
        return b_is_uniform;
    case CODE_DIVIDE:
    case CODE_REMAINDER:
        return b_is_uniform && divide_formula(pool, a, b->base, code == CODE_REMAINDER, result);
    case CODE_SHIFT_RIGHT:
        return b_is_uniform &&
               divide_formula(pool, a, evaluate(CODE_SHIFT_LEFT, 1, b->base, 0), false, result);
    case CODE_AND:
        return b_is_uniform && is_modest(b->base) && (b->base & (b->base + 1)) == 0 &&
               divide_formula(pool, a, b->base + 1, true, result);
    case CODE_SELECT: *result = a->base ? *b : *c; return lanes_are_uniform(a);
    default:
        return code >= CODE_MIN && code <= CODE_NOT_EQUAL &&
               order_formulas(pool, code, a, b, result);
    }
}

/* Inlined with a constant opcode, this is a loop that the compiler can vectorise. */
static inline void each_lane(Opcode code, unsigned width, const int64_t *a, const int64_t *b,
                             const int64_t *c, int64_t *restrict result) {
    for (size_t lane = 0; lane < width; lane++)
        result[lane] = evaluate(code, a[lane], b[lane], c[lane]);
}

static Lanes evaluate_each_lane(LanePool *pool, Opcode code, const Lanes *a, const Lanes *b,
                                const Lanes *c) {
    int64_t scratch[3][MAX_WARP_WIDTH];
    const int64_t *x = expand(pool, a, scratch[0]), *y = expand(pool, b, scratch[1]),
                  *z = expand(pool, c, scratch[2]);
    Lanes result = lanes_take(pool);
    switch (code) {
    case CODE_MOVE: each_lane(CODE_MOVE, pool->width, x, y, z, result.lanes); break;
    case CODE_MULTIPLY_ADD: each_lane(CODE_MULTIPLY_ADD, pool->width, x, y, z, result.lanes); break;
    case CODE_LESS: each_lane(CODE_LESS, pool->width, x, y, z, result.lanes); break;
    default: each_lane(code, pool->width, x, y, z, result.lanes);
    }
    if (code >= CODE_DIVIDE && code <= CODE_OR)
        lanes_compact(pool, &result); /* such as a row and column taken from one index */
    return result;
}

Lanes lanes_evaluate(LanePool *pool, Opcode code, const Lanes *a, const Lanes *b, const Lanes *c) {
    if (lanes_are_uniform(a) && lanes_are_uniform(b) && lanes_are_uniform(c))
        return lanes_uniform(evaluate(code, a->base, b->base, c->base));
    Lanes result;
    if (!a->lanes && !b->lanes && !c->lanes && evaluate_formulas(pool, code, a, b, c, &result))
        return result;
    return evaluate_each_lane(pool, code, a, b, c);
}

void lanes_merge(LanePool *pool, Lanes *value, const Lanes *old, uint64_t mask) {
    Lanes merged = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++)
        merged.lanes[lane] = lanes_at(pool, mask >> lane & 1U ? value : old, lane);
    lanes_release(pool, value);
    *value = merged;
}
