/* Sampling along the grid. Windows of consecutive blocks are replayed, and the gaps between them
 * are priced by the windows on either side. Gaps are whole waves, so the last partial wave is kept.
 */
#include "sim/core/sampling/block_sampling.h"

#include "sim/core/sampling/miniature.h"

enum {
    LEAST_WAVES = 6,          /* with fewer, there is nothing to leave out */
    MOST_WORK_PER_TOUCH = 40, /* for each line */
    LEAST_WINDOWS = 3,
    MOST_WINDOWS = 24
};

static void begin_window(BlockSampling *sampling) {
    Stretch stretch = {
        .first = sampling->next, .gap_first = sampling->blocks, .gap_end = sampling->blocks};
    g_array_append_val(sampling->stretches, stretch);
    window_restart(&sampling->window, sampling->sampler);
    sampling->round_end = sampling->started + sampling->round_blocks;
}

BlockSampling *block_sampling_new(Sampler *sampler) {
    const Replay *replay = sampler->replay;
    uint64_t blocks = dim3_volume(replay->source->grid);
    uint64_t real_wave = (uint64_t)replay->gpu->sm.count * replay->occupancy.blocks_per_sm;
    BlockSampling *sampling = g_new(BlockSampling, 1);
    *sampling = (BlockSampling){.sampler = sampler,
                                .is_active = blocks >= LEAST_WAVES * real_wave,
                                .blocks = blocks,
                                .stretches = g_array_new(false, false, sizeof(Stretch)),
                                .endings = g_array_new(false, false, sizeof(Ending))};
    sampling->sm_count = sampling->is_active ? miniature_for_many_waves(replay, &sampler->survey)
                                             : miniature_for_few_waves(replay, &sampler->survey);
    if (!sampling->is_active)
        sampling->blocks = blocks * sampling->sm_count / replay->gpu->sm.count;
    uint64_t wave = sampling->wave = (uint64_t)sampling->sm_count * replay->occupancy.blocks_per_sm;
    uint64_t last_wave = divide_up(blocks % real_wave * wave, real_wave);
    sampling->misalignment = (blocks - last_wave) % wave;
    sampling->round_blocks =
        wave * (uint64_t)ceil(ROUND_WORK / (sampler->survey.mean_work * (double)wave));
    /* Where a wave is much of a lap, a gap disturbs the caches for a whole lap. */
    uint64_t lap = sampler->survey.laps > 3 ? (uint64_t)((double)blocks / sampler->survey.laps) : 0;
    if (lap < 4 * wave && sampling->sm_count == replay->gpu->sm.count)
        sampling->round_blocks = MAX(sampling->round_blocks, round_up(lap, wave));
    begin_window(sampling);
    sampling->round_end++; /* the start of the first block that had to wait for a slot */
    return sampling;
}

void block_sampling_free(BlockSampling *sampling) {
    for (unsigned i = 0; i < sampling->stretches->len; i++)
        g_free(stretch_at(sampling, i)->mean);
    g_array_unref(sampling->stretches);
    g_array_unref(sampling->endings);
    g_free(sampling->window.start);
    g_free(sampling);
}

unsigned sampler_sm_count(const Sampler *sampler) {
    return sampler->blocks->sm_count;
}

Ticks sampler_stagger(const Sampler *sampler) {
    const BlockSampling *sampling = sampler->blocks;
    const Replay *replay = sampler->replay;
    if (sampling->started >= sampling->wave || !blocks_drift_apart(replay, &sampler->survey))
        return 0;
    const Gpu *gpu = replay->gpu;
    double l2_rate = gpu->l2.read_bytes_per_cycle * gpu->l2.slices * replay_share(replay);
    return ticks_in(sampler->survey.block_bytes / l2_rate);
}

bool block_sampling_has_more(const BlockSampling *sampling) {
    return sampling->next < sampling->blocks;
}

/* A straggler that lies in a gap is replayed all the same, as soon as the gap has been passed. */
BlockStream *sampler_open_block(Sampler *sampler) {
    BlockSampling *sampling = sampler->blocks;
    KernelSource *source = sampler->replay->source;
    const GArray *stragglers = sampler->survey.stragglers;
    uint64_t index = sampling->next;
    if (sampling->next_straggler < stragglers->len &&
        g_array_index(stragglers, Probe, sampling->next_straggler).index <= index)
        index = g_array_index(stragglers, Probe, sampling->next_straggler++).index;
    if (index == sampling->blocks)
        return NULL;
    sampling->next += index == sampling->next;
    source->skipping->seek_block(source, index);
    return source->methods->open_block(source);
}

/* Blocks that can still be left out, in whole waves, keeping `kept` for the end. */
static uint64_t room_before(const BlockSampling *sampling, uint64_t kept) {
    uint64_t left = sampling->blocks - sampling->next;
    return left > kept ? (left - kept) / sampling->wave * sampling->wave : 0;
}

static double round_work(const BlockSampling *sampling) {
    return sampling->sampler->survey.mean_work * (double)sampling->round_blocks;
}

static uint64_t one_window(const BlockSampling *sampling) {
    bool is_dear = round_work(sampling) > SAMPLING_WORK / 3.0;
    return (is_dear ? 2 : 3) * sampling->round_blocks + 1;
}

static void touch_block(BlockSampling *sampling) {
    warmer_touch_block(&sampling->sampler->warmer, sampling->next++, INFINITY);
}

static bool touch_wave(void *context) {
    BlockSampling *sampling = context;
    if (room_before(sampling, one_window(sampling)) == 0)
        return false;
    for (uint64_t i = 0; i < sampling->wave; i++)
        touch_block(sampling);
    return true;
}

/* Touching costs too much where blocks mostly compute, or one wave is more than the caches hold. */
static bool can_touch(const BlockSampling *sampling) {
    const Survey *survey = &sampling->sampler->survey;
    return survey->mean_work * (double)sampling->wave < 4 * SAMPLING_WORK &&
           survey->mean_work < MOST_WORK_PER_TOUCH * survey->mean_lines;
}

/* A regular launch keeps its pace once the caches have settled. Where looking at it again would
 * cost much, and nothing follows, one window prices all the rest. */
static bool ends_unseen(const BlockSampling *sampling) {
    const Sampler *sampler = sampling->sampler;
    return sampler->survey.is_regular && sampler->replay->is_last && sampling->has_settled_window &&
           sampling->blocks >= MANY_WAVES * sampling->wave &&
           sampler_work_done(sampler) > sampler->budget;
}

static uint64_t kept_for_the_end(const BlockSampling *sampling) {
    bool is_dear = round_work(sampling) >= 4 * SAMPLING_WORK || ends_unseen(sampling);
    return is_dear ? sampling->wave : one_window(sampling) + sampling->recovery_blocks;
}

static void skip_and_recover(BlockSampling *sampling, uint64_t count, Traffic each) {
    if (count == 0)
        return;
    warmer_age(&sampling->sampler->warmer, traffic_times(each, (double)count));
    uint64_t landing = sampling->next += count;
    if (can_touch(sampling))
        warmer_recover(&sampling->sampler->warmer, each, touch_wave, sampling);
    sampling->recovery_blocks = sampling->next - landing;
}

static void settle_caches(BlockSampling *sampling, Stretch *stretch) {
    Warmer *warmer = &sampling->sampler->warmer;
    Traffic before = warmer_traffic(warmer), each = stretch->mean->traffic;
    double lines = can_touch(sampling) && !sampling->streams
                       ? warmer_settle(warmer, touch_wave, sampling)
                       : warmer_presume(warmer, each);
    stretch->gap_settles = true;
    stretch->gap_fills = miss_level(traffic_since(warmer_traffic(warmer), before));
    /* Until a recovery has shown how long one takes, leave room for the L2 to fill again. */
    sampling->recovery_blocks =
        lines > 0 ? sampling->wave : MIN(sampling->next, (sampling->blocks - sampling->next) / 4);
    if (lines == 0)
        return;
    stretch->gap_fills = miss_level(each);
    uint64_t count = (uint64_t)fmin(lines / fmax(each.lines, 1e-3), (double)sampling->blocks) /
                     sampling->wave * sampling->wave;
    skip_and_recover(sampling, MIN(count, room_before(sampling, kept_for_the_end(sampling))), each);
}

/* Where a regular launch goes round its data so often that its start does not count, the caches are
 * settled in one go, and half-way through the grid: the first laps may be better aligned. */
static bool settle_far_in(BlockSampling *sampling, Stretch *stretch) {
    Warmer *warmer = &sampling->sampler->warmer;
    const Survey *survey = &sampling->sampler->survey;
    if (!survey->is_regular || survey->laps < 3 || sampling->blocks < MANY_WAVES * sampling->wave ||
        !warmer_outlasts_filling(warmer) || !(sampling->streams || can_touch(sampling)))
        return false;
    uint64_t half = room_before(sampling, sampling->blocks / 2), start = sampling->next += half;
    warmer_crowd(warmer, sampling->streams ? stretch->mean->traffic : (Traffic){0});
    warmer->is_settled = sampling->streams;
    while (!warmer->is_settled && room_before(sampling, one_window(sampling)) > 0)
        warmer_settle(warmer, touch_wave, sampling);
    if (sampling->streams && can_touch(sampling))
        warmer_recover(warmer, stretch->mean->traffic, touch_wave, sampling);
    sampling->recovery_blocks = sampling->next - start;
    stretch->gap_settles = stretch->gap_is_like_next = true;
    return true;
}

/* The rest of the grid is shared out among the windows that the budget still allows. */
static uint64_t plan_gap(const BlockSampling *sampling, const Stretch *stretch,
                         double window_work) {
    const Sampler *sampler = sampling->sampler;
    unsigned done = 0;
    for (unsigned i = 0; i < sampling->stretches->len; i++)
        done += !stretch_at(sampling, i)->gap_settles;
    double affordable = (sampler->budget - sampler_work_done(sampler)) / window_work;
    double recovery_work =
        (double)sampling->recovery_blocks * sampler->survey.mean_work / TOUCH_SPEEDUP;
    bool is_cheap = round_work(sampling) < SAMPLING_WORK / 6.0 && recovery_work < SAMPLING_WORK;
    double wanted = is_cheap && !sampler->survey.is_regular ? LEAST_WINDOWS + 1.0 - done : 0;
    uint64_t windows =
        (uint64_t)fmax(fmin(fmax(affordable, wanted), (double)MOST_WINDOWS - done), 1);
    uint64_t kept = kept_for_the_end(sampling);
    uint64_t room = room_before(sampling, kept);
    uint64_t gap = room / windows - MIN(room / windows, (windows - 1) * kept / windows);
    /* The caches now evict what the start left, which is not typical. */
    if (done == 1 && windows > 1)
        gap = MIN(gap, sampling->next / 4);
    if (done < MOST_WINDOWS) {
        uint64_t change = survey_next_change(&sampler->survey, sampling->next, sampling->next + gap,
                                             tally_work(stretch->mean));
        gap = MIN(gap,
                  change - sampling->next + (change < sampling->next + gap ? sampling->wave : 0));
    }
    return gap / sampling->wave * sampling->wave;
}

static void open_gap(BlockSampling *sampling, Stretch *stretch) {
    Sampler *sampler = sampling->sampler;
    double window_work = sampler_work_done(sampler) - sampling->window.work_at_start;
    stretch->gap_first = sampling->next;
    for (; sampling->misalignment > 0 && sampling->next < sampling->blocks;
         sampling->misalignment--)
        touch_block(sampling);
    warmer_flush(&sampler->warmer);
    if (sampling->stretches->len == 1) {
        sampling->streams = sampler->survey.is_regular &&
                            warmer_sees_no_reuse(&sampler->warmer, stretch->mean->traffic);
        sampler->warmer.is_settled |=
            sampling->streams && warmer_is_as_left_by(&sampler->warmer, stretch->mean->traffic);
    }
    sampling->has_settled_window = sampler->warmer.is_settled;
    if (!sampler->warmer.is_settled && round_work(sampling) < 4 * SAMPLING_WORK) {
        if (!settle_far_in(sampling, stretch))
            settle_caches(sampling, stretch);
    } else {
        skip_and_recover(sampling, plan_gap(sampling, stretch, window_work),
                         stretch->mean->traffic);
    }
    stretch->gap_end = sampling->next;
    begin_window(sampling);
}

/* Once every slot has been filled, blocks start at the pace at which they end. */
void block_sampling_count_start(BlockSampling *sampling, Cycle now) {
    Sampler *sampler = sampling->sampler;
    double time = (double)now + sampler->jumped->cycles, elapsed = time - sampling->round_start;
    if (++sampling->started == sampling->wave + 1)
        sampling->all_slots_filled = time;
    if (sampling->started != sampling->round_end || !sampling->is_active)
        return;
    sampling->round_start = time;
    sampling->round_end += sampling->round_blocks;
    /* Enough for two measured rounds where they are affordable, and more only where they are cheap.
     */
    double most_work = CLAMP(2.5 * round_work(sampling), SAMPLING_WORK / 5.0, SAMPLING_WORK / 2.0);
    bool is_over = window_end_round(&sampling->window, sampler, (double)sampling->round_blocks,
                                    elapsed, most_work, now);
    if (sampling->window.units == 0)
        return;
    Stretch *stretch = last_stretch(sampling);
    g_free(stretch->mean);
    stretch->mean = window_mean(&sampling->window, sampler, now);
    /* While a queue of writes is still growing, blocks end faster than memory can keep up with. */
    stretch->mean->cycles =
        fmax(stretch->mean->cycles, tally_busy_cycles(stretch->mean, sampler->replay, RESOURCE_L3));
    stretch->unrest = sampling->window.unrest;
    if (is_over && (sampling->misalignment || room_before(sampling, sampling->wave) > 0))
        open_gap(sampling, stretch);
}
