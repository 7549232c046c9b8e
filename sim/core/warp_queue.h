/* The warps that wait at one gate of a scheduler, as a sorted array that slides through its room.
 *
 * An entry is the tick in which a warp is ready, with its seat in place of the fraction of a cycle.
 * A zero always lies before the first, and ends the search for a new one's place. */
#pragma once

#include "sim/core/state.h"

static inline Cycle entry_ready(uint64_t entry) {
    return entry / TICKS_PER_CYCLE;
}

static inline unsigned entry_seat(uint64_t entry) {
    return entry % TICKS_PER_CYCLE;
}

/* Moves the entries back to the start of the room, or makes that room. */
void warp_queue_make_room(WarpQueue *queue, Replay *replay);

/* Behind those that are ready as early. */
static inline void warp_queue_add(WarpQueue *queue, Replay *replay, Cycle ready, unsigned seat) {
    if (G_UNLIKELY(queue->end == queue->limit))
        warp_queue_make_room(queue, replay);
    uint64_t *place = queue->end++, tick = ready * TICKS_PER_CYCLE;
    for (; place[-1] >= tick + TICKS_PER_CYCLE; place--)
        *place = place[-1];
    *place = tick + seat;
}

static inline uint64_t warp_queue_take(WarpQueue *queue) {
    uint64_t entry = *queue->first;
    *queue->first++ = 0;
    return entry;
}

/* Of the warps that are ready by `now`, the one that started first goes to the front. */
void warp_queue_promote_oldest(WarpQueue *queue, const uint64_t *births, Cycle now);
