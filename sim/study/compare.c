#include "sim/study/compare.h"

void comparison_free(Comparison *comparison) {
    g_array_unref(comparison->trials);
    g_array_unref(comparison->standings);
    g_free(comparison);
}

double standings_gap(const Standing *one, const Standing *other) {
    double ratio = one->time_us / other->time_us;
    return ratio > 1 ? ratio - 1 : 1 / ratio - 1;
}

double standings_error(const Standing *one, const Standing *other) {
    return hypot(one->error, other->error);
}

double rank_without_library(const Comparison *comparison, const Standing *standing) {
    double rank = isnan(standing->simulated_us) ? NAN : 1;
    for (unsigned i = 0; i < comparison->standings->len; i++) {
        const Standing *other = standing_at(comparison, i);
        rank += other->simulated_us < standing->simulated_us ||
                (other->simulated_us == standing->simulated_us && other < standing);
    }
    return rank;
}

/* A misspelt parameter is the user's to mend, and no reason to rank a GPU last. */
static bool check_workload(const Comparison *comparison, unsigned workload, GError **error) {
    for (unsigned gpu = 0; gpu < comparison->standings->len; gpu++) {
        const GError *cause = comparison_trial(comparison, workload, gpu)->error;
        if (!cause || is_misfit(cause))
            return true;
    }
    return fail(error, "%s", comparison_trial(comparison, workload, 0)->error->message);
}

static const Trial *first_failure(const Comparison *comparison, const Mix *mix, unsigned gpu) {
    for (unsigned workload = 0; workload < mix->count; workload++)
        if (comparison_trial(comparison, workload, gpu)->error)
            return comparison_trial(comparison, workload, gpu);
    return NULL;
}

static double times_run(const Comparison *comparison, const Mix *mix, unsigned workload) {
    if (!mix->weights_are_shares)
        return mix->weights[workload];
    return mix->weights[workload] * G_USEC_PER_SEC /
           trial_time_us(comparison_trial(comparison, workload, comparison->baseline));
}

static Standing standing_of(const Comparison *comparison, const Mix *mix,
                            const Candidates *candidates, unsigned gpu) {
    const Trial *failure = first_failure(comparison, mix, gpu);
    if (failure)
        return (Standing){gpu, failure, NAN, NAN, NAN, NAN, NAN, NAN};
    Standing standing = {.gpu = gpu, .trial = comparison_trial(comparison, 0, gpu)};
    double longest = -1;
    for (unsigned workload = 0; workload < mix->count; workload++) {
        const Trial *trial = comparison_trial(comparison, workload, gpu);
        double time_us = times_run(comparison, mix, workload) * trial_time_us(trial);
        standing.time_us += time_us;
        standing.simulated_us += time_us / prediction_library_factor(trial->prediction);
        standing.error += time_us * trial_expected_error(trial);
        standing.trial = time_us > longest ? trial : standing.trial;
        longest = fmax(longest, time_us);
    }
    standing.error /= standing.time_us;
    const Gpu *machine = &candidates->configs[gpu].gpu;
    double seconds = standing.time_us / G_USEC_PER_SEC;
    double gpus = standing.trial->workload->gpus;
    standing.per_price = machine->board.gpus / gpus / seconds / candidates->prices[gpu];
    standing.most_joules = machine->board.power_w > 0
                               ? seconds * gpus * machine->board.power_w / machine->board.gpus
                               : NAN;
    return standing;
}

static int by_time(gconstpointer a, gconstpointer b) {
    return times_order(((const Standing *)a)->time_us, ((const Standing *)b)->time_us);
}

static void rank(Comparison *comparison, const Mix *mix, const Candidates *candidates) {
    while (comparison->baseline + 1 < candidates->count &&
           first_failure(comparison, mix, comparison->baseline))
        comparison->baseline++;
    Standing *standings = &g_array_index(comparison->standings, Standing, 0);
    for (unsigned gpu = 0; gpu < candidates->count; gpu++)
        standings[gpu] = standing_of(comparison, mix, candidates, gpu);
    for (unsigned gpu = 0; gpu < candidates->count; gpu++)
        standings[gpu].speedup = standings[comparison->baseline].time_us / standings[gpu].time_us;
    g_array_sort(comparison->standings, by_time);
}

Comparison *compare_trials(GArray *trials, const Mix *mix, const Candidates *candidates,
                           GError **error) {
    g_autoptr(Comparison) comparison = g_new(Comparison, 1);
    *comparison = (Comparison){g_array_ref(trials), g_array_new(false, false, sizeof(Standing)), 0};
    g_array_set_size(comparison->standings, candidates->count);
    for (unsigned workload = 0; workload < mix->count; workload++)
        if (!check_workload(comparison, workload, error))
            return NULL;
    rank(comparison, mix, candidates);
    return g_steal_pointer(&comparison);
}

Comparison *compare_gpus(const Mix *mix, const Candidates *candidates, const StudyOptions *options,
                         GError **error) {
    g_autoptr(GArray) trials = trials_new();
    for (unsigned workload = 0; workload < mix->count; workload++)
        for (unsigned gpu = 0; gpu < candidates->count; gpu++)
            trials_add(trials, mix->workloads[workload], &candidates->configs[gpu], options);
    trials_run(trials, options);
    return compare_trials(trials, mix, candidates, error);
}
