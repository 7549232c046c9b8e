/* Block i belongs to die i mod N, and goes to the next of its SMs that has a free slot. */
#include "sim/core/async/async.h"
#include "sim/core/prefetch.h"
#include "sim/core/sampling/sampler.h"
#include "sim/core/stages.h"

/* How far one die can fall behind before the others have to wait for it. */
enum { MOST_QUEUED_BLOCKS = 32 };

static Die *die_of(const Dispatcher *dispatcher, const Sm *sm) {
    return &dispatcher->dies[sm->partition % dispatcher->die_count];
}

void dispatcher_init(Replay *replay) {
    const Gpu *gpu = replay->gpu;
    unsigned dies = MIN(gpu_dies(gpu), replay->sm_count);
    Cycle turnaround = whole_cycles(gpu_cycles_in_ns(gpu, gpu->dispatch.turnaround_ns));
    double block_cycles = fmax(1 / gpu->dispatch.blocks_per_cycle,
                               replay->occupancy.warps_per_block / gpu->dispatch.warps_per_cycle);
    replay->dispatcher = (Dispatcher){.dies = ARENA_NEW(&replay->arena, Die, dies),
                                      .die_count = dies,
                                      .waves = (double)dim3_volume(replay->source->grid) /
                                               replay->sm_count / replay->occupancy.blocks_per_sm,
                                      .block_ticks = ticks_in(block_cycles / dies),
                                      .warp_ticks = ticks_in(gpu->dispatch.warp_cycles),
                                      .turnaround = MAX(turnaround, 1)};
    for (Sm *sm = replay->sms; sm < replay->sms + replay->sm_count; sm++)
        if (sm->free_blocks > 0)
            g_queue_push_tail(&die_of(&replay->dispatcher, sm)->sms, sm);
}

void dispatcher_destroy(Replay *replay) {
    Dispatcher *dispatcher = &replay->dispatcher;
    for (Die *die = dispatcher->dies; die < dispatcher->dies + dispatcher->die_count; die++) {
        for (BlockStream *stream; (stream = g_queue_pop_head(&die->blocks));)
            replay->source->methods->close_block(replay->source, stream);
        g_queue_clear(&die->sms);
    }
    for (Sm *sm = replay->sms; sm < replay->sms + replay->sm_count; sm++)
        for (unsigned i = 0; sm->blocks && i < replay->occupancy.blocks_per_sm; i++)
            if (sm->blocks[i].stream)
                replay->source->methods->close_block(replay->source, sm->blocks[i].stream);
}

static bool some_die_is_behind(const Dispatcher *dispatcher) {
    for (unsigned i = 0; i < dispatcher->die_count; i++)
        if (dispatcher->dies[i].blocks.length >= MOST_QUEUED_BLOCKS)
            return true;
    return false;
}

BlockStream *dispatch_open_block(Replay *replay) {
    BlockStream *stream = replay->sampler ? sampler_open_block(replay->sampler)
                                          : replay->source->methods->open_block(replay->source);
    replay->dispatcher.is_exhausted = !stream;
    return stream;
}

/* Sources only go forward, so the blocks of other dies that come first are queued for them. */
static BlockStream *next_block_of(Replay *replay, Die *die) {
    Dispatcher *dispatcher = &replay->dispatcher;
    while (!die->blocks.length && !dispatcher->is_exhausted && !some_die_is_behind(dispatcher)) {
        BlockStream *stream = dispatch_open_block(replay);
        if (stream)
            g_queue_push_tail(&dispatcher->dies[stream->index % dispatcher->die_count].blocks,
                              stream);
    }
    return g_queue_pop_head(&die->blocks);
}

static void make_room_for_counters(Replay *replay, Block *block) {
    const KernelSource *source = replay->source;
    replay_make_room_for_sites(replay);
    if (source->register_count > block->scoreboard_slots || !block->scoreboards) {
        block->scoreboard_slots = MAX(source->register_count, 2 * block->scoreboard_slots);
        block->scoreboards = ARENA_NEW(&replay->arena, Stamp,
                                       replay->occupancy.warps_per_block * block->scoreboard_slots);
    }
}

Block *dispatch_start_block(Replay *replay, Sm *sm, BlockStream *stream, Cycle now) {
    Dispatcher *dispatcher = &replay->dispatcher;
    if (!sm->warps)
        sm_power_up(sm);
    Block *block = sm->blocks;
    while (block->stream)
        block++;
    make_room_for_counters(replay, block);
    unsigned warps = replay->occupancy.warps_per_block;
    block->stream = stream;
    prefetch_for_start(block);
    block->ordinal = replay->counters->blocks + dispatcher->resident;
    block->running = block->resident = warps;
    memset(block->arrivals, 0, sizeof block->arrivals);
    async_block_starts(block, warps);
    dispatcher->resident++;
    if (replay->sampler)
        sampler_block_starts(replay->sampler, block);
    for (unsigned i = 0; i < warps; i++) {
        Warp *warp = &block->warps[i];
        warp->stream = stream->warps[i];
        sm->births[warp->seat] = stream->index * MAX_BLOCK_THREADS + i;
        warp->scoreboard = block->scoreboards + (size_t)i * block->scoreboard_slots;
        Cycle set_up = serve(&warp->sm->warp_setup, now, dispatcher->warp_ticks);
        warp_start(warp->sm, warp, set_up + dispatcher->turnaround);
    }
    sm_wake_by(sm, now + dispatcher->turnaround);
    sm_wake_by(sm_partner(sm), now + dispatcher->turnaround);
    return block;
}

static bool place_one_block(Replay *replay, Cycle now) {
    Dispatcher *dispatcher = &replay->dispatcher;
    for (unsigned tried = 0; tried < dispatcher->die_count; tried++) {
        Die *die = &dispatcher->dies[dispatcher->next_die];
        dispatcher->next_die = (dispatcher->next_die + 1) % dispatcher->die_count;
        BlockStream *stream = die->sms.length ? next_block_of(replay, die) : NULL;
        if (!stream)
            continue;
        Sm *sm = g_queue_pop_head(&die->sms);
        if (--sm->free_blocks > 0)
            g_queue_push_tail(&die->sms, sm);
        dispatch_start_block(replay, sm, stream, now);
        return true;
    }
    return false;
}

void dispatch_blocks(Replay *replay, Cycle now) {
    Dispatcher *dispatcher = &replay->dispatcher;
    dispatcher->has_event = false;
    while (server_ready(&dispatcher->rate) <= now) {
        unsigned blocks = replay->source->cluster_blocks;
        if (replay->source->error || !(blocks ? cluster_place : place_one_block)(replay, now))
            return;
        serve(&dispatcher->rate, now, dispatcher->block_ticks * MAX(blocks, 1));
        replay->counters->busy[RESOURCE_DISPATCH] += dispatcher->block_ticks * MAX(blocks, 1);
    }
    dispatcher->has_event = true;
    post(replay->sms, EVENT_DISPATCH, server_ready(&dispatcher->rate), 0, 0);
}

/* Over hundreds of waves, small differences between real SMs take their blocks out of step, and
 * blocks then stop sharing lines by asking for them together. Simulated SMs are all alike, so the
 * slots of such a grid are spread out once, after the first wave. That costs under 0.2% of the
 * time. */
static Cycle drift_of(const Block *block, Cycle end) {
    enum { WAVES_IN_STEP = 100, WAVES_OUT_OF_STEP = 300 };
    const Replay *replay = block->sm->replay;
    uint64_t wave = (uint64_t)replay->sm_count * replay->occupancy.blocks_per_sm;
    if (block->ordinal >= wave)
        return 0;
    double spread = CLAMP(
        (replay->dispatcher.waves - WAVES_IN_STEP) / (WAVES_OUT_OF_STEP - WAVES_IN_STEP), 0, 1);
    return (Cycle)(spread * share_of(block->ordinal, wave) * (double)(end - replay->start));
}

void dispatch_post_end(Block *block, Cycle time) {
    post(block->sm, EVENT_BLOCK_DONE, time + drift_of(block, time),
         (uint64_t)(block - block->sm->blocks), 0);
}

void dispatch_block_done(Replay *replay, Block *block, Cycle now) {
    Dispatcher *dispatcher = &replay->dispatcher;
    replay->counters->blocks++;
    dispatcher->latest_done = MAX(dispatcher->latest_done, block->stream->index);
    if (replay->sampler)
        sampler_block_ends(replay->sampler, block, now);
    replay->source->methods->close_block(replay->source, g_steal_pointer(&block->stream));
    replay->end = MAX(replay->end, now);
    dispatcher->resident--;
    if (block->sm->free_blocks++ == 0 && !block->cluster)
        g_queue_push_tail(&die_of(dispatcher, block->sm)->sms, block->sm);
    if (!dispatcher->has_event)
        dispatch_blocks(replay, now);
}
