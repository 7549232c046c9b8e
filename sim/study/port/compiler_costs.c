#include "sim/study/port/compiler_costs.h"

static const char *const COST_NAMES[] = {
    [COST_SPILLS] = "register spills", [COST_SWAP_LOOPS] = "compare-and-swap atomics"};

static unsigned costs_of(const Prediction *prediction) {
    unsigned costs = 0;
    for (unsigned i = 0; i < prediction->kernels->len; i++)
        costs |= compiler_costs_of(&prediction_kernel(prediction, i)->compiled);
    return costs;
}

double slowdown_from(const GArray *trials, unsigned from) {
    const Prediction *before = trial_at(trials, from)->prediction;
    const Prediction *after = trial_at(trials, from + 1)->prediction;
    return before && after ? after->kernel_time_us / before->kernel_time_us : NAN;
}

CompilerCauses find_compiler_causes(GArray *trials, unsigned from, const StudyOptions *options) {
    const Trial sides[] = {*trial_at(trials, from), *trial_at(trials, from + 1)};
    CompilerCauses found = {.bare = from};
    const Workload *workload = sides->workload;
    unsigned first = trials->len;
    FOR_EACH_BIT (cost, costs_of(sides[0].prediction) | costs_of(sides[1].prediction)) {
        found.costs[found.count] = (CompilerCost)cost;
        workload = found.workloads[found.count++] = workload_without(workload, 1U << cost);
        for (unsigned i = 0; i < G_N_ELEMENTS(sides); i++)
            trials_add(trials, workload, &sides[i].config, options);
    }
    if (found.count > 0)
        trials_run(trials, options);
    for (unsigned i = 0, without = first; i < found.count; i++, without += 2) {
        found.factors[i] = slowdown_from(trials, found.bare) / slowdown_from(trials, without);
        if (isnan(found.factors[i])) /* the cost then stays with the hardware's causes */
            found.count = i;
        else
            found.bare = without;
    }
    return found;
}

void append_compiler_causes(GArray *causes, const CompilerCauses *found) {
    for (unsigned i = 0; i < found->count; i++) {
        double factor = found->factors[i];
        Cause cause = {g_strdup(COST_NAMES[found->costs[i]]), 0, factor, factor, factor};
        g_array_append_val(causes, cause);
    }
}

void compiler_causes_clear(CompilerCauses *found) {
    for (unsigned i = 0; i < COMPILER_COST_COUNT; i++)
        g_clear_pointer(&found->workloads[i], workload_free);
}
