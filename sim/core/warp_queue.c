#include "sim/core/warp_queue.h"

enum { SPARE_ENTRIES = 7 };

/* The entries of a queue, with the zero before the first. Warps are dealt evenly to the schedulers.
 */
static size_t room_of(const Replay *replay) {
    uint64_t warps = (uint64_t)replay->occupancy.blocks_per_sm * replay->occupancy.warps_per_block;
    return 1 + divide_up(warps, replay->gpu->sm.schedulers) + SPARE_ENTRIES;
}

G_GNUC_NO_INLINE void warp_queue_make_room(WarpQueue *queue, Replay *replay) {
    size_t room = room_of(replay), count = 0;
    if (queue->limit) {
        count = (size_t)(queue->end - queue->first);
        memmove(queue->limit - room + 1, queue->first, count * sizeof *queue->first);
    } else {
        queue->limit = ARENA_NEW(&replay->arena, uint64_t, room) + room;
        replay->used_gates |= queue->bit;
    }
    queue->first = queue->limit - room + 1;
    queue->end = queue->first + count;
}

void warp_queue_promote_oldest(WarpQueue *queue, const uint64_t *births, Cycle now) {
    uint64_t *best = queue->first;
    for (uint64_t *entry = best + 1; entry < queue->end && entry_ready(*entry) <= now; entry++)
        if (births[entry_seat(*entry)] < births[entry_seat(*best)])
            best = entry;
    uint64_t chosen = *best;
    for (; best > queue->first; best--)
        *best = best[-1];
    *best = chosen;
}
