#include "sim/core/prefetch.h"

#include "sim/core/l1.h"
#include "sim/core/stages.h"

static void prefetch_schedulers(const Sm *sm) {
    for (unsigned i = 0; sm->schedulers && i < sm->replay->gpu->sm.schedulers; i++) {
        const Scheduler *scheduler = &sm->schedulers[i];
        host_prefetch(scheduler);
        FOR_EACH_BIT (gate, sm->replay->used_gates)
            host_prefetch(&scheduler->queues[gate]);
    }
}

static void prefetch_rings(const Sm *sm) {
    for (unsigned i = 0; sm->schedulers && i < sm->replay->gpu->sm.schedulers; i++)
        FOR_EACH_BIT (gate, sm->replay->used_gates)
            host_prefetch(sm->schedulers[i].queues[gate].end);
}

G_GNUC_NO_INLINE static void prefetch_first_level(const Replay *replay, const Sm *sm,
                                                  const Event *event) {
    prefetch_schedulers(sm);
    if (event_kind(event) == EVENT_SM)
        l1_prefetch_misses(sm, replay->events.now + replay->lookahead);
    if (event_kind(event) == EVENT_BLOCK_DONE)
        host_prefetch_bytes(&sm->blocks[event->subject], offsetof(Block, swapped));
}

G_GNUC_NO_INLINE static void prefetch_second_level(const Replay *replay, const Sm *sm,
                                                   const Event *event) {
    prefetch_rings(sm);
    if (event_kind(event) == EVENT_SM) {
        l1_prefetch_accesses(sm, replay->events.now + replay->lookahead);
        if (sm->misses_in_flight > 0)
            cache_prefetch_if_small(&sm->l1);
    }
    if (event_kind(event) == EVENT_BLOCK_DONE)
        prefetch_for_start(&sm->blocks[event->subject]);
}

/* What can be found without waiting for anything. */
static inline void take_first_step(const void *context, const Event *event) {
    const Replay *replay = context;
    if (event_kind(event) == EVENT_REQUEST)
        l2_prefetch_sets(&replay->device->l2, event_sm(replay, event)->partition, event->place,
                         event->subject);
    else if (event_kind(event) != EVENT_REPLY)
        prefetch_first_level(replay, event_sm(replay, event), event);
}

/* What that leads to. */
static inline void take_second_step(const void *context, const Event *event) {
    const Replay *replay = context;
    if (event_kind(event) == EVENT_REQUEST)
        l2_prefetch_lines(&replay->device->l2, event_sm(replay, event)->partition, event->place,
                          event->subject);
    else if (event_kind(event) != EVENT_REPLY)
        prefetch_second_level(replay, event_sm(replay, event), event);
}

void prefetch_for_events(const Replay *replay) {
    event_preview(&replay->events, replay->events.now + PREVIEW_CYCLES, take_first_step, replay);
    event_preview(&replay->events, replay->events.now + 1, take_second_step, replay);
}

static inline void prefetch_registers(const KernelSource *source, const Warp *warp) {
    host_prefetch_bytes(warp->stream, 2 * HOST_LINE_BYTES);
    host_prefetch(warp->counters);
    host_prefetch_bytes(warp->op.upcoming, source->upcoming_bytes);
    host_prefetch_bytes(warp->scoreboard, source->register_count * sizeof(Stamp));
}

void prefetch_for_run(const Sm *sm, Cycle horizon) {
    uint64_t seats = l1_seats_answered(sm, horizon);
    for (unsigned i = 0; i < sm->replay->gpu->sm.schedulers; i++)
        seats |= scheduler_seats_due(&sm->schedulers[i], horizon);
    FOR_EACH_BIT (seat, seats)
        host_prefetch_bytes(&sm->pair_warps[seat], sizeof(Warp));
    FOR_EACH_BIT (seat, seats)
        prefetch_registers(sm->replay->source, &sm->pair_warps[seat]);
}

void prefetch_for_start(const Block *block) {
    unsigned warps = block->sm->replay->occupancy.warps_per_block;
    host_prefetch_bytes(block->warps, warps * sizeof(Warp));
    for (unsigned i = 0; i < warps; i++) {
        host_prefetch(block->scoreboards + (size_t)i * block->scoreboard_slots);
        host_prefetch(block->stream->warps[i]);
    }
}
