/* The advice of `run`, whose trials may cost little whatever the kernel. The budget counts work and
 * not seconds, so that the answer is the same on every computer. */
#include "model/support/scope.h"
#include "sim/run/families.h"
#include "sim/study/advice/advice.h"
#include "sim/study/advice/hazards.h"
#include "traces/workload/rewrite/rewrite.h"

/* Instructions and lines, for all trials together. */
static const double BUDGET = 4e6;

/* `--exact` asks for one reference time, often of many runs in a script. Its trials may add this
 * share of the run's own work, or as much as nobody notices. */
static const double SHARE_OF_EXACT = 0.1, UNNOTICED = 1e5;

/* A trial is given up once it has executed this many times its allowance. Sampling executes many
 * instructions without timing them, which costs far less. */
static const double PATIENCE = 2.5;

static double launch_effort(const TimedKernel *timed) {
    const KernelResult *kernel = &timed->result;
    double whole = (double)(kernel->counters.warp_instructions + kernel->counters.l1_lines);
    return timed->is_repeat ? 0 : kernel->plan.census_effort + kernel->replayed_share * whole;
}

double trial_effort(const Trial *trial) {
    double effort = 0;
    for (unsigned i = 0; i < trial->prediction->kernels->len; i++)
        effort += launch_effort(prediction_kernel(trial->prediction, i));
    return effort;
}

static double budget_for(const Trial *plain) {
    return plain->options.replay.exact
               ? CLAMP(SHARE_OF_EXACT * trial_effort(plain), UNNOTICED, BUDGET)
               : BUDGET;
}

static void limit_effort(Advice *piece, const char *kernel, double most) {
    if (!piece->changed->rewrite) {
        g_autoptr(Workload) unlimited = piece->changed;
        piece->changed = workload_rewritten(unlimited, kernel, &(Rewrite){.kind = REWRITE_NEEDS});
    }
    piece->changed->rewrite->most_effort = (uint64_t)most;
}

/* A sampled launch also executes much without timing it: the more, the less it replays. */
static double untimed_overhead(const KernelResult *kernel) {
    return fmin(1 / kernel->replayed_share, 4);
}

/* Runs the change out of what is left of the budget, with more sampling where it has to. False
 * where that was not enough. */
static bool try_change(Advice *piece, const Trial *plain, double *left, GArray *trials,
                       const StudyOptions *options) {
    const TimedKernel *changed =
        prediction_kernel(plain->prediction, main_launch_of(plain->prediction));
    double whole = trial_effort(plain), of_others = whole - launch_effort(changed);
    bool is_rough = whole * untimed_overhead(&changed->result) > *left;
    if (is_rough && (workload_has_trait(plain->workload, KERNEL_IS_STREAMED) ||
                     *left - of_others < BUDGET / 10))
        return false;
    limit_effort(piece, changed->result.name, PATIENCE * (*left - of_others));
    Trial *trial = trials_add(trials, piece->changed, &plain->config, options);
    if (is_rough) {
        trial->options.replay.exact = false;
        trial->options.replay.is_hasty = true;
        replay_loosen_for_part(&trial->options.replay, 0);
    }
    trials_run(trials, options);
    if (!trial->prediction) {
        *left = 0;
        g_array_remove_index(trials, trials->len - 1);
        return false;
    }
    *left -= trial_effort(trial);
    piece->is_rough = is_rough;
    return true;
}

/* The advisers' order is that of a textbook, so the budget goes to the plainest fault first. What
 * cannot be tried is kept only where its line is costly. */
static GArray *advise_within_budget(const Trial *plain, const StudyOptions *options) {
    GArray *advice = find_advice(NULL, plain);
    StudyOptions quiet = {options->sim, options->predict, .jobs = options->jobs};
    g_autoptr(GArray) trials = trials_new();
    double left = budget_for(plain);
    for (unsigned i = 0; i < advice->len;) {
        Advice *piece = &g_array_index(advice, Advice, i);
        bool is_untried = piece->changed && !try_change(piece, plain, &left, trials, &quiet);
        if (is_untried)
            g_clear_pointer(&piece->changed, workload_free);
        if (is_untried && piece->stall_share < COSTLY_LINE && !piece->is_plain_waste)
            g_array_remove_index(advice, i);
        else
            i++;
    }
    settle_advice(advice, trials, plain, 0);
    return advice;
}

GArray *advise_on_run(const Trial *plain, const StudyOptions *options) {
    Prediction *prediction = plain->prediction;
    if (plain->workload->serving || plain->workload->is_of_operators ||
        prediction->kernels->len == 0)
        return NULL;
    warn_of_hazards(plain, &prediction->warnings);
    GArray *advice = advise_within_budget(plain, options);
    g_array_index(prediction->kernels, TimedKernel, main_launch_of(prediction)).advice =
        intern(advice->len ? g_array_index(advice, Advice, 0).remedy : "");
    return advice;
}
