#include "sim/core/prefetch.h"

#include "sim/core/misses.h"
#include "sim/core/warp_queue.h"

/* A set of an SM's warps. It holds only the first 64, which on most GPUs are all. */
static inline uint64_t seat_bit(unsigned seat) {
    return seat < 64 ? UINT64_C(1) << seat : 0;
}

/* The miss of the reply at that place, or null where none comes before the horizon. */
static inline const Miss *miss_answered(const Sm *sm, unsigned place, Cycle horizon) {
    if (place == sm->reply_count || *reply_at(sm, place) >> MISS_BITS >= horizon)
        return NULL;
    return miss_at(sm, (uint32_t)(*reply_at(sm, place) & low_bits(MISS_BITS)));
}

static void prefetch_misses(const Sm *sm, Cycle horizon) {
    const Miss *miss = NULL;
    for (unsigned place = 0; (miss = miss_answered(sm, place, horizon)); place++)
        host_prefetch(miss);
}

static void prefetch_accesses(const Sm *sm, Cycle horizon) {
    const Miss *miss = NULL;
    for (unsigned place = 0; (miss = miss_answered(sm, place, horizon)); place++) {
        host_prefetch(miss->line);
        host_prefetch(access_at(sm, miss->access));
        for (unsigned i = 0; i < miss->waiter_count; i++)
            host_prefetch(access_at(sm, miss->first_waiters[i]));
    }
}

static uint64_t seats_answered(const Sm *sm, Cycle horizon) {
    uint64_t seats = 0;
    const Miss *miss = NULL;
    for (unsigned place = 0; (miss = miss_answered(sm, place, horizon)); place++) {
        seats |= seat_bit(access_at(sm, miss->access)->seat);
        for (unsigned i = 0; i < miss->waiter_count; i++)
            seats |= seat_bit(access_at(sm, miss->first_waiters[i])->seat);
    }
    return seats;
}

/* The warps that may issue before the horizon. */
static uint64_t seats_due(const Scheduler *scheduler, Cycle horizon) {
    uint64_t seats = 0, end = horizon * TICKS_PER_CYCLE;
    FOR_EACH_BIT (gate, scheduler->waiting) {
        const WarpQueue *queue = &scheduler->queues[gate];
        for (const uint64_t *entry = queue->first;
             *queue->opens < end && entry < queue->end && *entry < end; entry++)
            seats |= seat_bit(entry_seat(*entry));
    }
    return seats;
}

static void prefetch_schedulers(const Sm *sm) {
    for (unsigned i = 0; sm->schedulers && i < sm->replay->gpu->sm.schedulers; i++) {
        const Scheduler *scheduler = &sm->schedulers[i];
        host_prefetch(scheduler);
        FOR_EACH_BIT (gate, sm->replay->used_gates)
            host_prefetch(&scheduler->queues[gate]);
    }
}

static void prefetch_queue_ends(const Sm *sm) {
    for (unsigned i = 0; sm->schedulers && i < sm->replay->gpu->sm.schedulers; i++)
        FOR_EACH_BIT (gate, sm->replay->used_gates)
            host_prefetch(sm->schedulers[i].queues[gate].end);
}

G_GNUC_NO_INLINE static void prefetch_from_sm(const Replay *replay, const Sm *sm,
                                              const Event *event) {
    prefetch_schedulers(sm);
    if (event_kind(event) == EVENT_SM)
        prefetch_misses(sm, replay->events.now + replay->lookahead);
    if (event_kind(event) == EVENT_BLOCK_DONE)
        host_prefetch_bytes(&sm->blocks[event->subject], offsetof(Block, swapped));
}

G_GNUC_NO_INLINE static void prefetch_from_its_lists(const Replay *replay, const Sm *sm,
                                                     const Event *event) {
    prefetch_queue_ends(sm);
    if (event_kind(event) == EVENT_SM) {
        prefetch_accesses(sm, replay->events.now + replay->lookahead);
        if (sm->misses_in_flight > 0)
            cache_prefetch_if_small(&sm->l1);
    }
    if (event_kind(event) == EVENT_BLOCK_DONE)
        prefetch_for_start(&sm->blocks[event->subject]);
}

/* A request's set; an SM's schedulers and the misses that it will end; a block that ends. */
static inline void take_first_step(const void *context, const Event *event) {
    const Replay *replay = context;
    if (event_kind(event) == EVENT_REQUEST)
        l2_prefetch_sets(&replay->device->l2, event_sm(replay, event)->partition, event->place,
                         event->subject);
    else if (event_kind(event) != EVENT_REPLY)
        prefetch_from_sm(replay, event_sm(replay, event), event);
}

/* What those point to: the set's line; the queues, lines and accesses; the block's warps. */
static inline void take_second_step(const void *context, const Event *event) {
    const Replay *replay = context;
    if (event_kind(event) == EVENT_REQUEST)
        l2_prefetch_lines(&replay->device->l2, event_sm(replay, event)->partition, event->place,
                          event->subject);
    else if (event_kind(event) != EVENT_REPLY)
        prefetch_from_its_lists(replay, event_sm(replay, event), event);
}

void prefetch_for_events(const Replay *replay) {
    event_preview(&replay->events, replay->events.now + PREVIEW_CYCLES, take_first_step, replay);
    event_preview(&replay->events, replay->events.now + 1, take_second_step, replay);
}

static inline void prefetch_registers(const KernelSource *source, const Warp *warp) {
    host_prefetch_bytes(warp->stream, (size_t)2 * HOST_LINE_BYTES);
    host_prefetch(warp->counters);
    host_prefetch_bytes(warp->op.upcoming, source->upcoming_bytes);
    host_prefetch_bytes(warp->scoreboard, source->register_count * sizeof(Stamp));
}

void prefetch_for_run(const Sm *sm, Cycle horizon) {
    uint64_t seats = seats_answered(sm, horizon);
    for (unsigned i = 0; i < sm->replay->gpu->sm.schedulers; i++)
        seats |= seats_due(&sm->schedulers[i], horizon);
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
