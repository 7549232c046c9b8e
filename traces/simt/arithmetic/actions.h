/* What steps of scalar arithmetic, traps and readings of the clock do when a warp executes them.
 * Each run_ function is a StepAction. */
#pragma once

#include "traces/simt/arithmetic/scalar.h"
#include "traces/simt/exec/access.h"

/* The detail of a step that scalar.h evaluates. */
typedef struct {
    ScalarOp op;
    ScalarFunction function;
    bool is_swapped; /* its first two operands are the instruction's in reverse */
} ScalarDetail;

/* Both have a ScalarDetail. The second belongs to a step whose code gives the same result as long
 * as no operand is negative, which keeps lanes a formula. */
bool run_scalar(Warp *warp, const Step *step, WarpOp *op);
bool run_natural(Warp *warp, const Step *step, WarpOp *op);
int64_t scalar_step_value(const Step *step, const int64_t operands[MAX_SCALAR_INPUTS]);

/* Fails the launch with the text that is its detail. */
bool run_trap(Warp *warp, const Step *step, WarpOp *op);

/* Its detail is a double, the clock's ticks in a cycle; or null for a clock of cycles. */
bool run_clock(Warp *warp, const Step *step, WarpOp *op);
