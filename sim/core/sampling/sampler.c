#include "sim/core/sampling/sampling.h"

#include "sim/core/sampling/miniature.h"

static const double STEADY = 0.02;
/* Warps drift apart over trips that are skipped, which no window shows. See docs/sampling.md. */
static const double DRIFT_ERROR = 0.02;
enum { MOST_ROUNDS = 6 };

Sampler *sampler_new(Replay *replay, bool is_rough) {
    if (!replay->source->skipping)
        return NULL;
    Survey survey;
    double work = survey_launch(&survey, replay, (double)EXACT_WORK / REGULAR_SAVING);
    double saving = survey.is_regular ? REGULAR_SAVING : 1;
    if (work < EXACT_WORK / saving || replay->source->error) {
        survey_destroy(&survey);
        return NULL;
    }
    Sampler *sampler = g_new(Sampler, 1);
    *sampler = (Sampler){.replay = replay,
                         .survey = survey,
                         .model = scale_model_of(replay, &survey),
                         .budget = SAMPLING_WORK / saving,
                         .jumped = tally_new(replay)};
    uint64_t blocks =
        sampler->model.sm_count ? sampler->model.blocks : dim3_volume(replay->source->grid);
    warmer_init(&sampler->warmer, replay, survey.mean_lines * (double)blocks);
    sampler->blocks = block_sampling_new(sampler, is_rough);
    sampler->loops = loop_sampling_new(sampler);
    return sampler;
}

void sampler_free(Sampler *sampler) {
    block_sampling_free(sampler->blocks);
    loop_sampling_free(sampler->loops);
    survey_destroy(&sampler->survey);
    g_free(sampler->jumped);
    g_free(sampler);
}

double sampler_rate_share(const Sampler *sampler) {
    return sampler->model.sm_count
               ? sampler->model.rate_share
               : (double)sampler_sm_count(sampler) / sampler->replay->gpu->sm.count;
}

CacheShares sampler_cache_shares(const Sampler *sampler) {
    if (sampler->model.sm_count)
        return (CacheShares){sampler->model.capacity_share, sampler->model.capacity_share};
    bool shrinks = passes_outlast_l2(sampler->replay, &sampler->survey);
    return (CacheShares){shrinks ? sampler_rate_share(sampler) : 1, 1};
}

void sampler_read_arrives(const Sampler *sampler, unsigned partition, const Request *request) {
    if (sampler->model.sm_count)
        scale_model_fetch_for(&sampler->model, &sampler->replay->device->l2, partition, request);
}

bool sampler_has_hot_lines(const Sampler *sampler) {
    return sampler->survey.atomic_share > 0.02;
}

void sampler_block_starts(Sampler *sampler, Block *block, Cycle now) {
    block->start = (double)now + sampler->jumped->cycles;
    loop_sampling_forget(sampler->loops, block);
    block_sampling_count_start(sampler->blocks, now);
}

Extrapolation sampler_finish(Sampler *sampler) {
    Replay *replay = sampler->replay;
    Counters *counters = replay->counters;
    uint64_t replayed = counters->warp_instructions;
    g_autofree Tally *skipped = tally_new(replay);
    double cycles = block_sampling_finish(sampler->blocks, skipped) + sampler->jumped->cycles;
    sampler->variance += pow(sampler->jumped->cycles * DRIFT_ERROR, 2);
    sampler->variance += pow(cycles * sampler->survey.outlier_share / 2, 2);
    tally_add(skipped, 1, sampler->jumped);
    tally_deposit(skipped, replay);
    block_sampling_add_thinned(sampler->blocks);
    counters->blocks = dim3_volume(replay->source->grid);
    return (Extrapolation){cycles, sqrt(sampler->variance),
                           share_of(replayed, counters->warp_instructions)};
}

double sampler_work_done(const Sampler *sampler) {
    const Counters *counters = sampler->replay->counters;
    return (double)(counters->warp_instructions + LINE_WORK * counters->l1_lines) +
           (double)sampler->warmer.work / TOUCH_SPEEDUP;
}

/* Sets a tally to the totals so far, jumps over loops included. */
static void sampler_read(const Sampler *sampler, Tally *tally, Cycle now) {
    tally_read(tally, sampler->replay, sampler->jumped);
    tally->cycles = (double)now + sampler->jumped->cycles;
    tally->traffic = warmer_traffic(&sampler->warmer);
}

void window_restart(Window *window, const Sampler *sampler) {
    *window = (Window){.work_at_start = sampler_work_done(sampler),
                       .unrest = STEADY,
                       .start = window->start ? window->start : tally_new(sampler->replay)};
}

bool window_end_round(Window *window, const Sampler *sampler, double units, double rate,
                      double most_work, Cycle now) {
    if (window->rounds++ == 0) {
        sampler_read(sampler, window->start, now);
        return false;
    }
    window->units += units;
    bool can_compare = window->rounds > 2;
    if (can_compare)
        window->unrest = fabs(rate - window->last_rate) / fmax(rate, window->last_rate);
    window->last_rate = rate;
    return (window->rounds > 2 + window->patience && window->unrest < STEADY) ||
           window->rounds > MOST_ROUNDS ||
           sampler_work_done(sampler) - window->work_at_start >= most_work;
}

Tally *window_mean(const Window *window, const Sampler *sampler, Cycle now) {
    g_autofree Tally *span = tally_new(sampler->replay);
    sampler_read(sampler, span, now);
    tally_add(span, -1, window->start);
    Tally *mean = tally_new(sampler->replay);
    tally_set(mean, 1 / window->units, span);
    return mean;
}

double likeness(double before, double middle, double after, double otherwise) {
    if (fabs(before - after) <= 0.1 * fmax(before, after))
        return otherwise;
    return CLAMP((middle - after) / (before - after), 0, 1);
}
