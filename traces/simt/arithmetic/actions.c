#include "traces/simt/arithmetic/actions.h"

int64_t scalar_step_value(const Step *step, const int64_t operands[MAX_SCALAR_INPUTS]) {
    const ScalarDetail *detail = step->detail;
    const int64_t inputs[MAX_SCALAR_INPUTS] = {
        operands[detail->is_swapped], operands[!detail->is_swapped], operands[2], operands[3]};
    return detail->function(&detail->op, inputs);
}

/* `is_wrapped` is set where the results are already as their register holds them. */
static int64_t *evaluate_lanes(Warp *warp, const Step *step, bool *is_wrapped) {
    const ScalarDetail *detail = step->detail;
    LanePool *pool = &warp->launch->pool;
    int64_t scratch[MAX_SCALAR_INPUTS][MAX_WARP_WIDTH];
    const int64_t *listed[MAX_SCALAR_INPUTS];
    for (unsigned i = 0; i < MAX_SCALAR_INPUTS; i++)
        listed[i] = i == 0 || i < step->operand_count
                        ? lanes_expand(pool, operand_of(warp, step, i), scratch[i])
                        : listed[0];
    int64_t *result = lanes_take(pool).lanes;
    const int64_t *inputs[] = {listed[detail->is_swapped], listed[!detail->is_swapped], listed[2],
                               listed[3]};
    uint64_t left = warp->path.mask;
    bool is_main_result = detail->function == detail->op.evaluate;
    if (detail->op.loop && is_main_result && left & (left - 1))
        left &= detail->op.loop(&detail->op, pool->width, inputs, result);
    else
        memset(result, 0, pool->width * sizeof *result);
    *is_wrapped = !left && detail->op.result_type == PTX_F32 && step->wrap_bits == 32;
    if (is_main_result && left)
        scalar_evaluate_lanes(&detail->op, left, inputs, result);
    FOR_EACH_BIT (lane, is_main_result ? 0 : left)
        result[lane] = scalar_step_value(
            step, (int64_t[]){listed[0][lane], listed[1][lane], listed[2][lane], listed[3][lane]});
    return result;
}

bool run_scalar(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    int64_t inputs[MAX_SCALAR_INPUTS] = {0};
    bool are_uniform = true;
    for (unsigned i = 0; are_uniform && i < MIN(step->operand_count, MAX_SCALAR_INPUTS); i++) {
        are_uniform = lanes_are_uniform(operand_of(warp, step, i));
        inputs[i] = operand_of(warp, step, i)->base;
    }
    if (are_uniform) {
        set_result(warp, step, 0, lanes_uniform(scalar_step_value(step, inputs)));
        return true;
    }
    bool is_wrapped = false;
    int64_t *lanes = evaluate_lanes(warp, step, &is_wrapped);
    set_result_of_bits(warp, step, 0, (Lanes){.lanes = lanes}, is_wrapped ? 0 : step->wrap_bits);
    lanes_compact(&warp->launch->pool, result_of(warp, step, 0));
    return true;
}

static bool lies_within(const Warp *warp, const Lanes *value, int64_t highest) {
    const LanePool *pool = &warp->launch->pool;
    int64_t least = 0, most = 0;
    if (lanes_range(pool, value, &least, &most) && least >= 0 && most <= highest)
        return true;
    return !(warp->path.mask & ~lanes_at_most(pool, value, 1, 0, (uint64_t)highest));
}

bool run_natural(Warp *warp, const Step *step, WarpOp *op) {
    const Lanes *a = operand_of(warp, step, 0), *b = operand_of(warp, step, 1);
    bool divides = step->code == CODE_DIVIDE || step->code == CODE_REMAINDER;
    bool shifts = step->code == CODE_SHIFT_LEFT || step->code == CODE_SHIFT_RIGHT;
    if (!lies_within(warp, a, INT64_MAX) || !lies_within(warp, b, shifts ? 63 : INT64_MAX) ||
        (divides && warp->path.mask & ~lanes_nonzero(&warp->launch->pool, b)))
        return run_scalar(warp, step, op);
    return arithmetic_action(step)(warp, step, op);
}

bool run_trap(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    return executor_fault(warp, step, lowest_bit(warp->path.mask), ERROR_KERNEL_FAULT, "%s",
                          (const char *)step->detail);
}

/* Without the core there is no time. A clock that moves on by a short loop's iteration at least
 * lets a loop that watches it end. */
bool run_clock(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    enum { CYCLES_BETWEEN_READINGS = 32 };
    Launch *launch = warp->launch;
    if (launch->latest_cycle == 0)
        add_warning(&launch->warnings, 0,
                    "%s reads the clock. A loop that watches it takes the right time, but readings "
                    "that it stores mean nothing",
                    launch->program->name);
    uint64_t cycle = launch->source.cycle ? launch->source.cycle
                                          : launch->latest_cycle + CYCLES_BETWEEN_READINGS;
    launch->latest_cycle = MAX(launch->latest_cycle, cycle);
    const double *ticks_per_cycle = step->detail;
    set_result(warp, step, 0,
               lanes_uniform((int64_t)((double)cycle * (ticks_per_cycle ? *ticks_per_cycle : 1))));
    return true;
}
