/* An SM's copy engine (TMA) takes one box at a time, and asks the L2 for its lines past the L1. It
 * shares the L1's places for misses in flight, and its ports. */
#include "sim/core/async/async.h"

#include "sim/core/stages.h"

enum { WIDEST_LANE_BYTES = 16 };

typedef struct {
    uint32_t next;   /* in the engine's queue */
    uint32_t access; /* that waits for its lines */
    uint32_t group, row_done, site;
    AsyncOperands operands; /* the box is what is left of it */
    Warp *warp;
    Cycle start;
    bool is_store;
} Bulk;

static Bulk *bulk_at(const Sm *sm, uint32_t number) {
    return POOL_AT(&sm->bulks, Bulk, number);
}

static void enqueue(Sm *sm, Warp *warp, const AsyncOperands *operands, Cycle start) {
    uint32_t number = pool_take(&sm->bulks, sizeof(Bulk));
    Access access = {.warp = warp,
                     .instruction = warp->op.instruction,
                     .ready = start,
                     .skips_l1 = true,
                     .ticket = number};
    *bulk_at(sm, number) = (Bulk){.access = l1_open_access(sm, &access),
                                  .group = operands->arrivals ? 0 : group_join(warp, QUEUE_BULK),
                                  .site = access.instruction->site,
                                  .operands = *operands,
                                  .warp = warp,
                                  .start = start,
                                  .is_store = warp->op.instruction->async == ASYNC_BULK_STORE};
    Chain *queue = &sm->bulk_queue;
    *(queue->first == NONE ? &queue->first : &bulk_at(sm, queue->last)->next) = number;
    queue->last = number;
    sm->replay->counters->l1_accesses++;
    sm->replay->sites[access.instruction->site].accesses++;
}

uint64_t bulk_instructions_by_hand(const Gpu *gpu, uint32_t bytes) {
    return gpu->async.bulk ? 0
                           : 2 * divide_up(bytes, (uint64_t)WIDEST_LANE_BYTES * gpu->sm.warp_width);
}

static Cycle copy_by_hand(Sm *sm, Warp *warp, uint32_t bytes, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    uint64_t instructions = bulk_instructions_by_hand(gpu, bytes);
    warp->instructions += instructions;
    sm->replay->counters->warp_instructions += instructions;
    sm->replay->counters->thread_instructions += instructions * gpu->sm.warp_width;
    load_store_pass_through(sm, bytes, now);
    return now + instructions * gpu->sm.warp_issue_cycles;
}

Cycle bulk_start(Sm *sm, Warp *warp, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    AsyncOperands operands = *warp->op.async;
    uint32_t receivers = operands.peers;
    Cycle start = now + (gpu->async.bulk ? gpu->async.bulk_latency_cycles : 0), next = now;
    if (operands.is_between_blocks)
        start = cluster_send(sm, operands.amount, start);
    do { /* without multicast, each block gets a copy of its own */
        operands.peers = gpu->cluster.multicasts ? receivers : receivers & -receivers;
        receivers &= ~operands.peers;
        enqueue(sm, warp, &operands, start);
        next = gpu->async.bulk ? next + gpu->async.bulk_issue_cycles
                               : copy_by_hand(sm, warp, operands.amount, next);
    } while (receivers);
    bulk_send_lines(sm, now);
    return next;
}

static void send_line(Sm *sm, const Bulk *bulk, LineAccess line, Cycle now) {
    Replay *replay = sm->replay;
    LineRequest request = {.address = line.address, .pieces = pieces_touched(line.words)};
    if (bulk->is_store) {
        request.kind = REQUEST_WRITE;
        request.covered = pieces_covered(line.words);
    }
    Ticks work = ticks_in(replay->l1_line_bytes / replay->gpu->async.bulk_bytes_per_cycle);
    replay->counters->busy[RESOURCE_BULK] += work;
    replay->counters->l1_lines++;
    bulk->warp->lines++;
    replay->sites[bulk->site].lines++;
    replay->counters->bulk_bytes += bytes_in(request.pieces);
    l1_send_for(sm, bulk->access, request, serve(&sm->bulk_engine, MAX(now, bulk->start), work));
}

void bulk_send_lines(Sm *sm, Cycle now) {
    while (sm->bulk_queue.first != NONE && sm->misses_in_flight < sm->replay->gpu->l1.max_misses) {
        Bulk *bulk = bulk_at(sm, sm->bulk_queue.first);
        LineAccess line;
        if (box_take_line(&bulk->operands.box, &bulk->row_done, sm->replay->l1_line_bytes, &line))
            send_line(sm, bulk, line, now);
        if (bulk->operands.box.rows == 0) {
            sm->bulk_queue.first = bulk->next;
            l1_close_access(sm, bulk->access, now);
        }
    }
}

void bulk_done(Sm *sm, uint32_t number, Cycle time) {
    Bulk bulk = *bulk_at(sm, number);
    pool_give_back(&sm->bulks, number);
    const Gpu *gpu = sm->replay->gpu;
    double landed = (double)bulk.operands.amount * MAX(count_bits(bulk.operands.peers), 1);
    sm->replay->counters->busy[RESOURCE_SHARED] +=
        ticks_in(landed / (gpu->shared.banks * WORD_BYTES));
    if (bulk.operands.arrivals)
        barrier_report(bulk.warp, &bulk.operands, 0, -(int64_t)bulk.operands.amount, time);
    else
        group_report(bulk.warp, QUEUE_BULK, bulk.group, time);
}
