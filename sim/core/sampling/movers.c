#include "sim/core/sampling/movers.h"

#include "sim/core/async/async.h"

typedef struct {
    const Sampler *sampler;
    const Mark *marks;
    unsigned scale;
    Movers *movers;
} Search;

static const Track *track_at(const Search *search, unsigned mark, const Warp *warp,
                             unsigned depth) {
    return &search->marks[mark].tracks[slot_on_gpu(warp) * search->sampler->depths + depth];
}

/* Of the outermost loop that the warp has been going round, or -1. At the window's own scale, one
 * that was starved counts too. */
static int depth_to_move_at(const Search *search, const Warp *warp) {
    for (unsigned depth = 0; depth < search->sampler->depths; depth++) {
        const Track *first = track_at(search, 0, warp, depth),
                    *last = track_at(search, 2, warp, depth);
        if (last->visit && first->visit == last->visit &&
            (last->iterations >= first->iterations + 2 || 1 + depth == search->scale))
            return (int)depth;
    }
    return -1;
}

/* Whole iterations are timed from end to end, unless the warp stood still at an edge for long. */
static double rate_between(const Search *search, const Warp *warp, unsigned depth, unsigned from,
                           unsigned to) {
    const Track *first = track_at(search, from, warp, depth),
                *last = track_at(search, to, warp, depth);
    double start = search->marks[from].totals->cycles, end = search->marks[to].totals->cycles;
    double iterations = (double)(last->iterations - first->iterations);
    if (iterations == 0)
        return 0;
    double pause = 2 * (end - start) / iterations;
    return iterations / fmax(fmax(last->time, end - pause) - fmax(first->time, start - pause), 1);
}

static void add_warp(const Search *search, Mover *mover, Warp *warp, unsigned depth) {
    const Sampler *sampler = search->sampler;
    const KernelSource *source = sampler->replay->source;
    const Track *first = track_at(search, 0, warp, depth), *last = track_at(search, 2, warp, depth);
    double iterations = (double)(last->iterations - first->iterations);
    const WorkMap *map = &sampler->census->loops[mover->loop].map;
    Signature iteration = work_map_mean(map, (double)first->iterations,
                                        (double)first->iterations + fmax(iterations, 1));
    double mapped = signature_effort(&iteration);
    if (iterations > 0)
        signature_fit(&iteration, (double)(last->instructions - first->instructions) / iterations,
                      (double)(last->lines - first->lines) / iterations);
    if (mapped > 0) /* the map blurs the edges of a phase */
        iteration.of[DEMAND_LATENCY] *= signature_effort(&iteration) / mapped;
    signature_add(&mover->iteration, 1, &iteration);
    if (sampler->census->is_racy && mapped > 0 && source->loops[mover->loop].holds_loop)
        mover->retrying = fmax(mover->retrying, signature_effort(&iteration) / mapped);
    double rate = rate_between(search, warp, depth, 0, 2);
    double change =
        (rate_between(search, warp, depth, 1, 2) - rate_between(search, warp, depth, 0, 1)) / 2;
    mover->halves[0] += rate - change;
    mover->halves[1] += rate + change;

    /* A pipeline has to be full before a jump, and to drain after it. */
    uint64_t period = source->loops[mover->loop].period, kept = MAX(2 * period, 1);
    uint64_t left =
        last->iterations < period ? 0 : source->skipping->trips_left(warp->stream, mover->loop);
    /* The pace of a warp that has just entered another phase is not known yet. */
    Signature next = work_map_mean(map, (double)last->iterations, (double)last->iterations + 1);
    bool is_new_phase =
        fmax(signature_effort(&next), mapped) > 2 * fmin(signature_effort(&next), mapped);
    mover->spare = is_new_phase ? 0 : MIN(mover->spare, left - MIN(left, kept));
    mover->position = MAX(mover->position, last->iterations);
    size_t slot = slot_on_gpu(warp);
    search->movers->instructions +=
        (double)(warp->instructions - search->marks[0].issued[slot].instructions);
    search->movers->lines += (double)(warp->lines - search->marks[0].issued[slot].lines);
}

/* Makes a mover of the warps from `first` on, which are in one loop at that depth. */
static void add_mover(const Search *search, unsigned first, unsigned depth) {
    Movers *movers = search->movers;
    Warp **warps = (Warp **)movers->warps->pdata + first;
    Mover mover = {
        first,           movers->warps->len - first, track_at(search, 2, *warps, depth)->loop,
        (*warps)->block, .spare = UINT64_MAX,        .retrying = 1};
    for (unsigned i = 0; i < mover.count; i++)
        add_warp(search, &mover, warps[i], depth);
    mover.halves[0] /= mover.count;
    mover.halves[1] /= mover.count;
    g_array_append_val(movers->all, mover);
}

static bool is_running(const Warp *warp) {
    return warp->state != WARP_VACANT && warp->state != WARP_DRAINING;
}

/* Warps that share barriers move together or not at all. */
static void add_together(const Search *search, Block *const *blocks, unsigned count,
                         unsigned loop) {
    const Replay *replay = search->sampler->replay;
    GPtrArray *warps = search->movers->warps;
    unsigned first = warps->len, depth = replay->source->loops[loop].depth,
             each = replay->occupancy.warps_per_block;
    for (unsigned i = 0; i < count * each; i++) {
        Warp *warp = &blocks[i / each]->warps[i % each];
        if (!is_running(warp))
            continue;
        const Track *last = track_at(search, 2, warp, depth);
        if (last->loop != loop || !last->visit ||
            last->visit != track_at(search, 0, warp, depth)->visit) {
            g_ptr_array_set_size(warps, (int)first);
            return;
        }
        g_ptr_array_add(warps, warp);
    }
    add_mover(search, first, depth);
}

/* The latency of a block is that of one of its movers. */
static void share_latency(Movers *movers, unsigned first_mover, unsigned first_warp,
                          unsigned blocks) {
    if (movers->all->len == first_mover)
        return;
    movers->blocks += blocks;
    for (unsigned i = first_mover; i < movers->all->len; i++) {
        Mover *mover = &g_array_index(movers->all, Mover, i);
        mover->latency_share = (double)blocks / (movers->warps->len - first_warp);
        mover->iteration.of[DEMAND_LATENCY] *= mover->latency_share;
    }
}

static void search_blocks(const Search *search, Block *const *blocks, unsigned count) {
    const Replay *replay = search->sampler->replay;
    Movers *movers = search->movers;
    unsigned first_mover = movers->all->len, first_warp = movers->warps->len,
             each = replay->occupancy.warps_per_block;
    for (unsigned i = 0; i < count * each; i++) {
        Warp *warp = &blocks[i / each]->warps[i % each];
        int depth = is_running(warp) ? depth_to_move_at(search, warp) : -1;
        unsigned loop = depth < 0 ? 0 : track_at(search, 2, warp, (unsigned)depth)->loop;
        if (loop && replay->source->loops[loop].holds_barrier) {
            if (movers->all->len == first_mover)
                add_together(search, blocks, count, loop);
            break;
        }
        if (loop) {
            g_ptr_array_add(movers->warps, warp);
            add_mover(search, movers->warps->len - 1, (unsigned)depth);
        }
    }
    share_latency(movers, first_mover, first_warp, count);
}

Movers movers_find(const Sampler *sampler, unsigned scale) {
    const Replay *replay = sampler->replay;
    Movers movers = {g_array_sized_new(false, false, sizeof(Mover), 1), g_ptr_array_new(),
                     .blocks = 0};
    Search search = {sampler, sampler->windows[scale].marks, scale, &movers};
    for (const Sm *sm = replay->sms; sampler->depths && sm < replay->sms + replay->sm_count; sm++) {
        for (unsigned i = 0; sm->blocks && i < replay->occupancy.blocks_per_sm; i++) {
            Block *block = &sm->blocks[i];
            if (block->stream && !block->cluster)
                search_blocks(&search, &block, 1);
            else if (block->stream && block->rank == 0)
                search_blocks(&search, block->cluster->blocks, replay->source->cluster_blocks);
        }
    }
    movers_settle_rates(&movers);
    return movers;
}

void movers_clear(Movers *movers) {
    g_array_unref(movers->all);
    g_ptr_array_unref(movers->warps);
}
