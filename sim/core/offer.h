/* A warp whose operands have a time joins the queue at its gate. Every instruction comes this way,
 * so it is inlined. */
#pragma once

#include "sim/core/l1.h"
#include "sim/core/stages.h"

/* A queue entry is the ready time and the warp's place in `pair_warps`, so that entries sort as
 * numbers. */
enum { SLOT_BITS = 16 };

G_ALWAYS_INLINE static inline void scheduler_offer(Sm *sm, Warp *warp, Cycle ready) {
    Scheduler *scheduler = &sm->schedulers[warp->scheduler];
    OpClass op_class = warp->op.instruction->op_class;
    unsigned gate =
        op_class >= OP_SHUFFLE ? load_store_gate(&warp->op) : sm->replay->pipelines[op_class].pipe;
    if (gate == GATE_L1)
        l1_prefetch_lookup(sm, &warp->op.access);
    WarpQueue *queue = &scheduler->queues[gate];
    uint64_t *entries = queue->entries, later = (ready + 1) << SLOT_BITS;
    unsigned mask = scheduler->ring_mask, first = queue->first, place = queue->end++;
    for (; place != first && entries[(place - 1) & mask] >= later; place--)
        entries[place & mask] = entries[(place - 1) & mask];
    entries[place & mask] = ready << SLOT_BITS | warp->seat;
    if (place == first) {
        queue->head_ready = ready;
        scheduler->waiting |= 1U << gate;
    }
    scheduler_wake_by(scheduler, MAX(ready, server_ready(queue->slots)));
    warp->state = WARP_QUEUED;
}
