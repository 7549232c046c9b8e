/* Ranks GPUs on one workload, or on a weighted mix of several. */
#pragma once

#include "sim/run/trial.h"

typedef struct {
    Workload **workloads;
    double *weights; /* how often each runs */
    unsigned count;
    bool weights_are_shares; /* or rather its share of one second on the baseline GPU */
} Mix;

typedef struct {
    const GpuConfig *configs;
    const double *prices; /* of each one's whole card, in any unit; NaN where none is known */
    unsigned count;

} Candidates;

/* One GPU's result. Its figures are NaN where it cannot run the whole mix. */
typedef struct {
    unsigned gpu;       /* among the candidates */
    const Trial *trial; /* the first that failed, or else the one that takes most of its time */
    double time_us;     /* of the whole mix */
    double speedup;     /* over the baseline */
    double error;       /* as a share of the time */
    double per_price;   /* mixes each second for one unit of money, with the whole card at work */
    double most_joules; /* at the GPU's share of its card's full power; NaN where that is unknown */
    double simulated_us; /* `time_us` without library factors */
} Standing;

typedef struct {
    GArray *trials;    /* for each workload, each GPU */
    GArray *standings; /* Standing, the fastest first, and those that cannot run last */
    unsigned baseline; /* the first GPU that runs the whole mix */
} Comparison;

/* Fails only where a workload fails on every GPU, through a fault of its own. */
Comparison *compare_gpus(const Mix *mix, const Candidates *candidates, const StudyOptions *options,
                         GError **error);

/* The same of trials that have run, in the order of Comparison.trials. */
Comparison *compare_trials(GArray *trials, const Mix *mix, const Candidates *candidates,
                           GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

static inline const Standing *standing_at(const Comparison *comparison, unsigned rank) {
    return &g_array_index(comparison->standings, Standing, rank);
}

static inline const Trial *comparison_trial(const Comparison *comparison, unsigned workload,
                                            unsigned gpu) {
    return trial_at(comparison->trials, (size_t)workload * comparison->standings->len + gpu);
}

/* Its rank from 1 by `simulated_us`; NaN where it cannot run. */
double rank_without_library(const Comparison *comparison, const Standing *standing);

/* How much longer the slower of two takes, and the error of that figure; both are shares. */
double standings_gap(const Standing *one, const Standing *other);
double standings_error(const Standing *one, const Standing *other);

static inline bool too_close_to_call(const Standing *one, const Standing *other) {
    return one != other && standings_gap(one, other) < standings_error(one, other);
}
