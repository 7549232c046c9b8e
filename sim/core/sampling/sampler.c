#include "sim/core/sampling/sampling.h"

enum { LEAST_JUMPED_ITERATIONS = 12 }; /* a shorter loop is over before its window is */

Sampler *sampler_new(Replay *replay, const Census *census, const ScaleModel *model,
                     SamplingPlan *plan, Budget budget) {
    Sampler *sampler = g_new(Sampler, 1);
    *sampler = (Sampler){replay,
                         census,
                         model,
                         plan,
                         budget,
                         .blocks = model ? model->choice.blocks : census->blocks,
                         .slots = (size_t)replay->sm_count * replay->occupancy.warp_slots,
                         .jumped = tally_new(replay),
                         .at_start = tally_new(replay),
                         .warmer = {replay, census, model, .effort = 0}};
    for (unsigned loop = 1; loop <= replay->source->loop_count; loop++)
        sampler->depths = MAX(sampler->depths, replay->source->loops[loop].depth + 1);
    sampler->tracks = g_new0(Track, sampler->slots * sampler->depths);
    sampler->lags = g_new0(double, sampler->slots);
    for (unsigned scale = 0; scale < SCALE_COUNT; scale++)
        window_init(&sampler->windows[scale]);
    sampler_read(sampler, sampler->at_start);
    return sampler;
}

void sampler_free(Sampler *sampler) {
    for (unsigned scale = 0; scale < SCALE_COUNT; scale++)
        window_destroy(&sampler->windows[scale]);
    g_free(sampler->tracks);
    g_free(sampler->lags);
    g_free(sampler->jumped);
    g_free(sampler->at_start);
    g_free(sampler);
}

Signature sampler_grid_work(const Sampler *sampler, uint64_t first, uint64_t end) {
    double stretch = (double)sampler->census->blocks / (double)sampler->blocks;
    Signature work =
        work_map_sum(&sampler->census->grid, (double)first * stretch, (double)end * stretch);
    return signature_times(&work, 1 / stretch);
}

void sampler_read(const Sampler *sampler, Tally *totals) {
    tally_clear(totals);
    tally_add_replay(totals, 1, sampler->replay);
    tally_add(totals, 1, sampler->jumped);
    totals->cycles += (double)sampler->replay->events.now;
}

BlockStream *sampler_open_block(Sampler *sampler) {
    KernelSource *source = sampler->replay->source;
    if (sampler->next_block == sampler->blocks)
        return NULL;
    source->skipping->seek_block(source, real_block(sampler->model, sampler->next_block++));
    return source->methods->open_block(source);
}

static void advance_round(Sampler *sampler, unsigned scale, double progress) {
    Window *window = &sampler->windows[scale];
    window->progress += progress;
    if (window->progress >= window->goal - 1e-9)
        sampler->due |= 1U << scale;
}

/* A loop with several exits may be left unseen. So this also happens when a loop round it goes on,
 * and when the warp's slot is taken anew. */
static void leave_loops(Sampler *sampler, const Warp *warp, unsigned first_depth) {
    for (unsigned depth = first_depth; depth < sampler->depths; depth++) {
        Track *track = &sampler->tracks[slot_on_gpu(warp) * sampler->depths + depth];
        sampler->windows[1 + depth].warps -= track->visit != 0;
        *track = (Track){0};
    }
}

/* Once a block has ended, the others start at the pace at which they end. */
void sampler_block_starts(Sampler *sampler, Block *block) {
    const Replay *replay = sampler->replay;
    block->start = (double)replay->events.now + sampler->jumped->cycles;
    for (unsigned i = 0; i < replay->occupancy.warps_per_block; i++) {
        sampler->lags[slot_on_gpu(&block->warps[i])] = 0;
        leave_loops(sampler, &block->warps[i], 0);
    }
    sampler->wave = MAX(sampler->wave, replay->dispatcher.resident);
    if (replay->counters->blocks > 0)
        advance_round(sampler, GRID_SCALE, 1 / (double)sampler->wave);
}

void sampler_block_ends(Sampler *sampler, const Block *block, Cycle now) {
    for (const Warp *warp = block->warps;
         warp < block->warps + sampler->replay->occupancy.warps_per_block; warp++) {
        double end = (double)(now - (block->finish - warp->earliest)) + sampler->jumped->cycles;
        sampler->last_end = fmax(sampler->last_end, end - sampler->lags[slot_on_gpu(warp)]);
    }
    sampler->last_replayed_end = (double)now;
}

void sampler_iteration_ends(Sampler *sampler, const Warp *warp, Cycle now) {
    const KernelSource *source = sampler->replay->source;
    unsigned loop = warp->op.instruction->loop, depth = source->loops[loop].depth;
    unsigned period = MAX(sampler->census->loops[loop].period, 1);
    Track *track = &sampler->tracks[slot_on_gpu(warp) * sampler->depths + depth];
    Window *window = &sampler->windows[1 + depth];
    bool goes_on = warp->op.access.mask != 0;
    leave_loops(sampler, warp, goes_on && track->loop == loop ? depth + 1 : depth);
    if (goes_on && !track->loop) {
        bool is_long = source->skipping->trips_left(warp->stream, loop) >= LEAST_JUMPED_ITERATIONS;
        *track = (Track){loop, is_long ? ++sampler->visits : 0, .iterations = 0};
        window->warps += is_long;
    }
    if (!track->visit)
        return;
    track->iterations++;
    track->instructions = warp->instructions;
    track->lines = warp->lines;
    track->time = (double)now + sampler->jumped->cycles;
    advance_round(sampler, 1 + depth, 1 / ((double)window->warps * MAX(period, 2)));
}

void sampler_read_arrives(const Sampler *sampler, unsigned partition, const LineRequest *request) {
    if (sampler->model)
        scale_model_prepare_read(sampler->model, sampler->replay, partition, request, AS_IF_IDLE);
}

void sampler_between_events(Sampler *sampler) {
    while (sampler->due) {
        unsigned scale = lowest_bit(sampler->due);
        sampler->due &= sampler->due - 1;
        window_end_round(sampler, scale);
    }
}

double sampler_progress(const Sampler *sampler) {
    double done = (double)sampler->replay->counters->warp_instructions +
                  TALLY_OF(sampler->jumped, warp_instructions);
    return fmin(
        done / fmax(sampler->census->mean.of[DEMAND_INSTRUCTIONS] * (double)sampler->blocks, 1), 1);
}
