/* The steps that work on registers alone. */
#include "traces/simt/exec/executor.h"

/* Much of machine code is scalar. False where an operand differs between lanes. */
G_ALWAYS_INLINE static inline bool run_if_uniform(Warp *warp, const Step *step) {
    const Lanes *a = operand_of(warp, step, 0), *b = operand_of(warp, step, 1),
                *c = operand_of(warp, step, 2);
    if (!lanes_are_uniform(a) || !lanes_are_uniform(b) || !lanes_are_uniform(c))
        return false;
    set_result(warp, step, 0, lanes_uniform(evaluate(step->code, a->base, b->base, c->base)));
    return true;
}

static bool run_function(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    if (!run_if_uniform(warp, step))
        set_result(warp, step, 0,
                   lanes_evaluate(&warp->launch->pool, step->code, operand_of(warp, step, 0),
                                  operand_of(warp, step, 1), operand_of(warp, step, 2)));
    return true;
}

/* For the codes that keep no formula, such as those of reals. */
static bool run_on_lanes(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    if (!run_if_uniform(warp, step))
        set_result(warp, step, 0,
                   (Lanes){.lanes = lanes_evaluate_each(
                               &warp->launch->pool, step->code, operand_of(warp, step, 0),
                               operand_of(warp, step, 1), operand_of(warp, step, 2))});
    return true;
}

/* In nearly every warp, all lanes are on one side of a bound. */
static bool run_less(Warp *warp, const Step *step, WarpOp *op) {
    const Lanes *bound = operand_of(warp, step, 1);
    int64_t least = 0, most = 0;
    if (!lanes_are_uniform(bound) ||
        !lanes_range(&warp->launch->pool, operand_of(warp, step, 0), &least, &most) ||
        (least < bound->base) != (most < bound->base))
        return run_function(warp, step, op);
    set_result(warp, step, 0, lanes_uniform(most < bound->base));
    return true;
}

/* Most index arithmetic scales and adds formulas, and needs none of the general machinery. */
static bool run_multiply_add(Warp *warp, const Step *step, WarpOp *op) {
    const Lanes *a = operand_of(warp, step, 0), *b = operand_of(warp, step, 1),
                *c = operand_of(warp, step, 2);
    if (a->lanes || c->lanes || !lanes_are_uniform(b))
        return run_function(warp, step, op);
    set_result(warp, step, 0, lanes_scale_and_add(a, b->base, c));
    return true;
}

static bool run_move(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    set_result(warp, step, 0, lanes_copy(&warp->launch->pool, operand_of(warp, step, 0)));
    return true;
}

static bool run_division(Warp *warp, const Step *step, WarpOp *op) {
    uint64_t by_zero =
        warp->path.mask & ~lanes_nonzero(&warp->launch->pool, operand_of(warp, step, 1));
    return by_zero ? executor_fail(warp, step, lowest_bit(by_zero),
                                   "divides by zero; guard the division with 'if'")
                   : run_function(warp, step, op);
}

static bool run_thread_index(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    Launch *launch = warp->launch;
    const Lanes *index = &launch->thread_index[warp->number][operand_of(warp, step, 0)->base];
    set_result(warp, step, 0, lanes_copy(&launch->pool, index));
    return true;
}

static bool run_block_index(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    uint64_t index = dim3_along(warp->block->position, (unsigned)operand_of(warp, step, 0)->base);
    set_result(warp, step, 0, lanes_uniform((int64_t)index));
    return true;
}

static bool run_table(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    LanePool *pool = &warp->launch->pool;
    const GArray *table = warp->launch->program->tables->pdata[operand_of(warp, step, 1)->base];
    const Lanes *position = operand_of(warp, step, 0);
    if (lanes_are_uniform(position)) {
        set_result(warp, step, 0, lanes_uniform(table_item(table, position->base)));
        return true;
    }
    int64_t scratch[MAX_WARP_WIDTH];
    const int64_t *positions = lanes_expand(pool, position, scratch);
    Lanes items = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++)
        items.lanes[lane] = table_item(table, positions[lane]);
    set_result(warp, step, 0, items);
    return true;
}

/* A lane that names one outside the warp keeps its own value. */
static bool run_plain_shuffle(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    LanePool *pool = &warp->launch->pool;
    const Lanes *named = operand_of(warp, step, 1);
    if (lanes_are_uniform(named) && (uint64_t)named->base < pool->width) {
        set_result(warp, step, 0, lanes_uniform(lane_value(warp, step, 0, (uint64_t)named->base)));
        return true;
    }
    int64_t scratch[2][MAX_WARP_WIDTH];
    const int64_t *values = lanes_expand(pool, operand_of(warp, step, 0), scratch[0]);
    const int64_t *sources = lanes_expand(pool, named, scratch[1]);
    Lanes result = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++)
        result.lanes[lane] = values[(uint64_t)sources[lane] < pool->width ? sources[lane] : lane];
    set_result(warp, step, 0, result);
    return true;
}

StepAction arithmetic_action(const Step *step) {
    switch (step->code) {
    case CODE_MOVE: return run_move;
    case CODE_MULTIPLY_ADD: return run_multiply_add;
    case CODE_LESS: return run_less;
    case CODE_DIVIDE:
    case CODE_REMAINDER: return run_division;
    case CODE_THREAD_INDEX: return run_thread_index;
    case CODE_BLOCK_INDEX: return run_block_index;
    case CODE_TABLE: return run_table;
    case CODE_SHUFFLE: return run_plain_shuffle;
    default: return step->code > CODE_SELECT ? run_on_lanes : run_function;
    }
}
