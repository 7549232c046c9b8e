/* In each of its issue slots, a scheduler takes the instruction of the warp which has been ready
 * for longest and whose unit is free. Warps queue by unit, so only the head of each queue has to be
 * looked at. Those that wait for a load or a barrier are in no queue at all.
 *
 * Where each kind of instruction has slots of its own, several warps issue in one cycle. */
#include "sim/core/offer.h"
#include "sim/core/warp_log.h"

static Cycle ready_of(uint64_t entry) {
    return entry >> SLOT_BITS;
}

static uint64_t *entry_at(const Scheduler *scheduler, const WarpQueue *queue, unsigned place) {
    return &queue->entries[place & scheduler->ring_mask];
}

static Warp *warp_of(const Sm *sm, uint64_t entry) {
    return &sm->pair_warps[(uint16_t)entry];
}

void scheduler_plan_issue(Replay *replay) {
    const Gpu *gpu = replay->gpu;
    Ticks turn = (Ticks)(gpu->sm.issues_by_kind ? gpu->sm.warp_issue_cycles : 1) * TICKS_PER_CYCLE;
    replay->slot_ticks = divide_up(turn, gpu->sm.issue_width);
    replay->issue_ticks = replay->slot_ticks / (gpu->sm.issues_by_kind ? KIND_COUNT : 1);
}

static IssueKind kind_at(unsigned gate) {
    switch (gate) {
    case OP_UNIFORM:
    case GATE_CONSTANT: return KIND_SCALAR;
    case GATE_L1: return KIND_MEMORY;
    case GATE_SHARED: return KIND_SHARED;
    case PIPE_NONE: return KIND_CONTROL;
    default: return KIND_VECTOR;
    }
}

void scheduler_init(Sm *sm, Scheduler *scheduler, unsigned warps) {
    Replay *replay = sm->replay;
    size_t capacity = 2U << highest_bit((warps - 1) | 1U);
    uint64_t *entries = ARENA_NEW(&replay->arena, uint64_t, GATE_COUNT * capacity);
    *scheduler = (Scheduler){.wake = NEVER, .ring_mask = (unsigned)capacity - 1};
    for (unsigned gate = 0; gate < GATE_COUNT; gate++) {
        WarpQueue *queue = &scheduler->queues[gate];
        queue->opens = gate < GATE_L1 ? &queue->pipeline_opens : &sm->unit_opens[gate - GATE_L1];
        queue->slots = &scheduler->slots[replay->gpu->sm.issues_by_kind ? kind_at(gate) : 0];
        queue->entries = entries + gate * capacity;
    }
}

uint64_t scheduler_seats_due(const Scheduler *scheduler, Cycle horizon) {
    uint64_t seats = 0;
    FOR_EACH_BIT (gate, scheduler->waiting) {
        const WarpQueue *queue = &scheduler->queues[gate];
        for (unsigned i = queue->first; i != queue->end && *queue->opens < horizon &&
                                        ready_of(*entry_at(scheduler, queue, i)) < horizon;
             i++)
            seats |= seat_bit((uint16_t)*entry_at(scheduler, queue, i));
    }
    return seats;
}

static bool is_older(const Warp *warp, const Warp *other) {
    return warp->block == other->block ? warp->slot < other->slot
                                       : warp->block_index < other->block_index;
}

/* Real schedulers favour the oldest warp. That only shows where warps wait long, for places among
 * the misses in flight: a few then run ahead and keep their lines, and blocks fall out of step. */
static void promote_oldest(const Sm *sm, const Scheduler *scheduler, WarpQueue *queue, Cycle now) {
    unsigned best = queue->first;
    for (unsigned i = best + 1; i != queue->end && ready_of(*entry_at(scheduler, queue, i)) <= now;
         i++)
        if (is_older(warp_of(sm, *entry_at(scheduler, queue, i)),
                     warp_of(sm, *entry_at(scheduler, queue, best))))
            best = i;
    uint64_t chosen = *entry_at(scheduler, queue, best);
    for (; best != queue->first; best--)
        *entry_at(scheduler, queue, best) = *entry_at(scheduler, queue, best - 1);
    *entry_at(scheduler, queue, best) = chosen;
    queue->head_ready = ready_of(chosen);
}

static Ticks work_of(const Replay *replay, const PipelineUse *use, unsigned register_reads) {
    return MAX(use->work, register_reads * replay->operand_ticks);
}

static inline void hold_pipeline(Counters *counters, WarpQueue *queue, Resource resource,
                                 Ticks work, Cycle now) {
    serve(&queue->pipeline, now, work);
    queue->pipeline_opens = server_ready(&queue->pipeline);
    queue->served += work;
    counters->busy[resource] += work;
}

void scheduler_hold(Replay *replay, Scheduler *scheduler, const PipelineUse *use, Ticks work,
                    Cycle now) {
    hold_pipeline(replay->counters, &scheduler->queues[use->pipe], use->resource, work, now);
}

void scheduler_read_for_pair(Sm *sm, const Warp *warp, const Instruction *first, Cycle now) {
    Replay *replay = sm->replay;
    const PipelineUse *use = &replay->pipelines[OP_FP32];
    Ticks both = work_of(replay, use, first->register_reads + warp->op.instruction->register_reads);
    scheduler_hold(replay, &sm->schedulers[warp->scheduler], use,
                   both - work_of(replay, use, first->register_reads), now);
}

static inline Warp *take_first(const Sm *sm, Scheduler *scheduler, WarpQueue *queue) {
    Warp *warp = warp_of(sm, *entry_at(scheduler, queue, queue->first++));
    queue->head_ready = ready_of(*entry_at(scheduler, queue, queue->first));
    if (queue->first == queue->end) {
        scheduler->waiting &= ~(1U << (queue - scheduler->queues));
        sm->replay->used_gates |= 1U << (queue - scheduler->queues);
        queue->first = queue->end = 0; /* so that a short queue keeps to one line of the host */
    }
    return warp;
}

/* Why the first warp at one of the SM's units only issues now. It may pick another to be first. */
static Stall arbitrate_for_unit(const Sm *sm, const Scheduler *scheduler, WarpQueue *queue,
                                Cycle now) {
    if (queue == &scheduler->queues[GATE_L1] && sm->held_until > queue->head_ready) {
        promote_oldest(sm, scheduler, queue, now);
        if (sm->held_until > queue->head_ready)
            return STALL_MISS_LIMIT;
    }
    return *queue->opens > queue->head_ready ? STALL_LOAD_STORE : STALL_NOT_SELECTED;
}

static inline void issue(Sm *sm, Scheduler *scheduler, WarpQueue *queue, Cycle now) {
    Replay *replay = sm->replay;
    bool is_for_unit = queue >= &scheduler->queues[GATE_L1];
    Stall reason = is_for_unit                    ? arbitrate_for_unit(sm, scheduler, queue, now)
                   : queue->pipeline_opens == now ? STALL_PIPELINE
                                                  : STALL_NOT_SELECTED;
    Cycle ready = queue->head_ready;
    Warp *warp = take_first(sm, scheduler, queue);
    const Instruction *instruction = warp->op.instruction;
    charge(replay, reason, instruction->site, now - ready);
    serve(queue->slots, now, replay->slot_ticks);
    scheduler->issued += replay->issue_ticks;
    replay->counters->busy[RESOURCE_ISSUE] += replay->issue_ticks;
    if (is_for_unit) {
        sm->first_scheduler =
            warp->scheduler + 1U == replay->gpu->sm.schedulers ? 0 : warp->scheduler + 1U;
    } else {
        const PipelineUse *use = &replay->pipelines[instruction->op_class];
        hold_pipeline(replay->counters, queue, use->resource,
                      work_of(replay, use, instruction->register_reads), now);
    }
    if (G_UNLIKELY(replay->warp_log)) {
        warp_log_stall(warp, reason, ready, now);
        warp->earliest = now; /* its stalls are logged up to here */
        warp_log_issue(warp, now);
    }
    warp_execute(sm, warp, now);
}

/* Finds the first cycle from `now` in which a warp can issue, and the queue that wins it. */
static inline void choose(Scheduler *scheduler, Cycle now) {
    WarpQueue *choice = NULL;
    Wide best = (Wide)NEVER << 64U;
    FOR_EACH_BIT (gate, scheduler->waiting) {
        WarpQueue *queue = &scheduler->queues[gate];
        Cycle time =
            MAX(MAX(queue->head_ready, now), MAX(*queue->opens, server_ready(queue->slots)));
        Wide rank = (Wide)time << 64U | queue->head_ready;
        choice = rank < best ? queue : choice;
        best = MIN(rank, best);
    }
    scheduler->wake = (Cycle)(best >> 64U);
    scheduler->choice = choice;
}

void scheduler_issue(Sm *sm, Scheduler *scheduler, Cycle now) {
    if (!scheduler->choice || scheduler->wake != now || *scheduler->choice->opens > now) {
        choose(scheduler, now);
        if (scheduler->wake != now)
            return;
    }
    issue(sm, scheduler, scheduler->choice, now);
    choose(scheduler, now);
}
