/* The causes of a slowdown that lie in what each GPU's compiler adds to a user's kernel.
 *
 * They are taken away one after the other, on both GPUs. A cost's factor is by how much the
 * slowdown falls with it, and what is left after the last is the hardware's. */
#pragma once

#include "sim/study/port/causes.h"

typedef struct {
    unsigned count;
    CompilerCost costs[COMPILER_COST_COUNT];
    Workload *workloads[COMPILER_COST_COUNT]; /* each without that cost and those before it */
    double factors[COMPILER_COST_COUNT];
    unsigned bare; /* the trial of the first GPU without any; the second's comes next */
} CompilerCauses;

/* Runs the trials that it needs. The trial `from` and the next have run. */
CompilerCauses find_compiler_causes(GArray *trials, unsigned from, const StudyOptions *options);

/* After the hardware's. */
void append_compiler_causes(GArray *causes, const CompilerCauses *found);

/* The trials must not be run or described afterwards. */
void compiler_causes_clear(CompilerCauses *found);

/* Of the kernel time, from the trial `from` to the next. NaN where either has failed. */
double slowdown_from(const GArray *trials, unsigned from);
