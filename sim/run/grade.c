#include "sim/run/grade.h"

#include "sim/run/evidence.h"

#include <limits.h>
#include <string.h>

typedef enum { DATASHEET, INHERITED, VALIDATED } Rank;
static const char *const NAMES[] = {"datasheet", "inherited", "validated"};

/* Sets of rows from which a kind has a range of its own, and whole kernels that validate it. One
 * library operator or collective is enough, since its rows are of many shapes. */
enum { LEAST_SETS_FOR_RANGE = 6, LEAST_KERNELS_TO_VALIDATE = 2 };

/* The GPUs of the largest node whose links were measured. */
enum { MOST_MEASURED_PEERS = 8 };

/* Of a normal distribution, 80% lies within 1.28 standard deviations or 1.6 mean errors. */
static const double DEVIATIONS_IN_RANGE = 1.28, MEAN_ERRORS_IN_RANGE = 1.6;

/* Of the time. Less does not decide a grade. */
static const double LEAST_NAMED_SHARE = 0.1;

static Rank rank_of(const Grade *grade) {
    Rank rank = DATASHEET;
    while (rank < VALIDATED && grade->name != NAMES[rank])
        rank++;
    return rank;
}

/* By an independent error, which reaches this far to either side. */
static void widen(Grade *grade, double half_width) {
    double middle = sqrt(grade->low * grade->high);
    double spread = exp(hypot(log1p(grade_half_width(grade)), log1p(half_width)));
    grade->low = middle / spread;
    grade->high = middle * spread;
}

/* A range that left out the prediction itself would only puzzle. */
static Grade grade_with_range(Rank rank, const Score *score) {
    return (Grade){NAMES[rank], score->mean_error, fmin(score->low, 1), fmax(score->high, 1), ""};
}

static Grade unmeasured(const Evidence *evidence, const Score *range, const char *work) {
    Grade grade = grade_with_range(DATASHEET, range);
    grade.mean_error = NAN;
    if (range->sets < LEAST_SETS_FOR_RANGE) { /* so few say little of other GPUs */
        grade.low = fmin(grade.low, evidence->of_all.low);
        grade.high = fmax(grade.high, evidence->of_all.high);
    }
    widen(&grade, MEAN_ERRORS_IN_RANGE * evidence->left_out.mean_error);
    g_snprintf(grade.evidence, sizeof grade.evidence, "datasheet: %s unmeasured on this GPU", work);
    return grade;
}

Grade grade_of(const GpuConfig *config, WorkKind kind) {
    Evidence evidence = evidence_for(config, kind);
    bool is_of_library = kind >= WORK_GEMM && kind != WORK_ANY;
    const Score *range = evidence.of_kind.sets >= (is_of_library ? 1 : LEAST_SETS_FOR_RANGE)
                             ? &evidence.of_kind
                             : &evidence.of_all;
    if (!*evidence.sibling.device)
        return unmeasured(&evidence, range, WORK_KINDS[kind].words);
    bool is_validated =
        config->is_stock && evidence.own.sets >= (is_of_library ? 1 : LEAST_KERNELS_TO_VALIDATE);
    Grade grade = grade_with_range(is_validated ? VALIDATED : INHERITED, range);
    if (is_validated) {
        /* A model's own rows say how it fares without this GPU in the fit, which it now is in. */
        if (kind != WORK_SERVING && kind != WORK_TRAINING)
            grade.mean_error = evidence.own.mean_error;
        g_snprintf(grade.evidence, sizeof grade.evidence, "validated on %s, %.0f%% mean error",
                   WORK_KINDS[kind].words, 100 * grade.mean_error);
    } else {
        g_snprintf(grade.evidence, sizeof grade.evidence, "inherited: such work is %.0f%% off",
                   100 * grade.mean_error);
    }
    return grade;
}

static bool crosses_nodes(const Timeline *timeline) {
    for (unsigned i = 0; i < timeline->links->len; i++)
        if (g_array_index(timeline->links, LinkUse, i).link.kind == LINK_TO_NETWORK)
            return true;
    return false;
}

/* Of the time that answers "how long?". What the kernels leave of it goes to the transfers as far
 * as those ran alone, and otherwise to launching. */
static void share_out(const Prediction *prediction, double shares[WORK_KIND_COUNT]) {
    const Timeline *timeline = prediction->timeline;
    double rest_us = fmax(prediction_answer_us(prediction) - prediction->kernel_time_us, 0);
    double all_us = prediction->kernel_time_us + rest_us;
    for (unsigned i = 0; i < prediction->kernels->len; i++) {
        const TimedKernel *kernel = prediction_kernel(prediction, i);
        shares[work_kind_of(&kernel->result)] += kernel->runs * kernel->result.time_us / all_us;
    }
    double moving_us =
        fmin(fmax(timeline->exposed_us, timeline_repeated_us(timeline, UINT_MAX, true)), rest_us);
    shares[timeline->gpus > 1 ? WORK_LINKS : WORK_COPIES] += moving_us / all_us;
    shares[WORK_LAUNCH] += (rest_us - moving_us) / all_us;
}

WorkKind main_work_of(const Prediction *prediction) {
    if (!prediction->has_counters)
        return WORK_ANY;
    for (WorkKind kind = WORK_SERVING; kind <= WORK_TRAINING; kind++)
        if (g_strcmp0(prediction->likeness.scored_as, WORK_KINDS[kind].key) == 0)
            return kind;
    double shares[WORK_KIND_COUNT] = {0};
    share_out(prediction, shares);
    WorkKind main = 0;
    for (WorkKind kind = 0; kind < WORK_KIND_COUNT; kind++)
        main = shares[kind] > shares[main] ? kind : main;
    return main;
}

/* The errors of different kinds are taken to fall on the same side, as they mostly do. */
static Grade grade_of_mix(const GpuConfig *config, const double shares[WORK_KIND_COUNT]) {
    Grade named = {0};
    double low = 0, high = 0, error = 0, known_share = 0, named_share = 0, most = 0;
    for (WorkKind kind = 0; kind < WORK_KIND_COUNT; kind++)
        most = fmax(most, shares[kind]);
    for (WorkKind kind = 0; kind < WORK_KIND_COUNT; kind++) {
        if (shares[kind] == 0)
            continue;
        Grade part = grade_of(config, kind);
        low += shares[kind] * part.low;
        high += shares[kind] * part.high;
        if (!isnan(part.mean_error)) {
            error += shares[kind] * part.mean_error;
            known_share += shares[kind];
        }
        if (shares[kind] >= fmin(LEAST_NAMED_SHARE, most) &&
            (!named.name || rank_of(&part) < rank_of(&named) ||
             (part.name == named.name && shares[kind] > named_share))) {
            named = part;
            named_share = shares[kind];
        }
    }
    named.low = fmin(low, 1);
    named.high = fmax(high, 1);
    named.mean_error = isnan(named.mean_error) ? NAN : error / known_share;
    return named;
}

/* In words; or null. */
static char *unscored_links_of(const Timeline *timeline) {
    if (crosses_nodes(timeline))
        return g_strdup("the network between nodes");
    return timeline->gpus > MOST_MEASURED_PEERS
               ? g_strdup_printf("links among more than %d GPUs", MOST_MEASURED_PEERS)
               : NULL;
}

/* In words, the part of it for which no measurement speaks on any GPU; or null. */
static char *unscored_work_of(const Prediction *prediction, bool needs_links) {
    Format emulated = prediction_emulated_format(prediction);
    if (emulated != FORMAT_NONE)
        return g_strconcat("emulated ", format_name(emulated), NULL);
    return needs_links ? unscored_links_of(prediction->timeline) : NULL;
}

static Grade grade_of_simulation(const GpuConfig *config, const Prediction *prediction) {
    double shares[WORK_KIND_COUNT] = {0};
    share_out(prediction, shares);
    g_autofree char *unscored =
        unscored_work_of(prediction, shares[WORK_LINKS] >= LEAST_NAMED_SHARE);
    if (!unscored)
        return grade_of_mix(config, shares);
    Evidence evidence = evidence_for(config, WORK_ANY);
    return unmeasured(&evidence, &evidence.of_all, unscored);
}

/* Measured operators do not vouch for a whole model, which also has an engine's overheads. Its
 * range is drawn from GPUs that those were not fitted on, so it holds for any whose generation has
 * a fit. */
static Grade grade_of_model(const GpuConfig *config, const Prediction *prediction) {
    WorkKind kind = main_work_of(prediction);
    Evidence evidence = evidence_for(config, kind);
    const Likeness *likeness = &prediction->likeness;
    g_autofree char *unscored = !software_runs_on(likeness, config->target)
                                    ? g_strdup("this engine")
                                : likeness->approximated ? g_strdup(likeness->approximated)
                                                         : unscored_work_of(prediction, true);
    return unscored ? unmeasured(&evidence, &evidence.of_kind, unscored) : grade_of(config, kind);
}

/* The measured rows were sampled too, so their range already holds an ordinary sampling error. */
static void widen_by_sampling(Grade *grade, double error) {
    if (error <= VALIDATION_TOLERANCE)
        return;
    widen(grade, DEVIATIONS_IN_RANGE * sqrt(pow(error, 2) - pow(VALIDATION_TOLERANCE, 2)));
    size_t length = strlen(grade->evidence);
    g_snprintf(grade->evidence + length, sizeof grade->evidence - length, "; sampling adds %.0f%%",
               100 * error);
}

Grade grade_of_prediction(const GpuConfig *config, const Prediction *prediction) {
    if (prediction->high_us > 0)
        return (Grade){NAMES[DATASHEET], NAN, prediction->low_us / prediction->time_us,
                       prediction->high_us / prediction->time_us, "carried over from a profile"};
    if (prediction->likeness.scored_as)
        return grade_of_model(config, prediction);
    Grade grade = prediction_answer_us(prediction) > 0 ? grade_of_simulation(config, prediction)
                                                       : grade_of(config, WORK_LAUNCH);
    widen_by_sampling(&grade, prediction_sampling_error(prediction));
    return grade;
}
