/* In each of its issue slots, a scheduler takes the instruction of the warp which has been ready
 * for longest and whose unit is free. Warps queue by unit, so only the head of each queue has to be
 * looked at. Those that wait for a load or a barrier are in no queue at all.
 *
 * Where each kind of instruction has slots of its own, several warps issue in one cycle. */
#include "sim/core/l1.h"
#include "sim/core/warp_queue.h"
#include "sim/core/warp_step.h"

void scheduler_plan_issue(Replay *replay) {
    const Gpu *gpu = replay->gpu;
    Ticks turn = (Ticks)(gpu->sm.issues_by_kind ? gpu->sm.warp_issue_cycles : 1) * TICKS_PER_CYCLE;
    replay->warp_issue_cycles = gpu->sm.warp_issue_cycles;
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

void schedulers_init(Sm *sm) {
    const Gpu *gpu = sm->replay->gpu;
    sm->schedulers = ARENA_NEW(&sm->replay->arena, Scheduler, gpu->sm.schedulers);
    sm->first_scheduler = sm->schedulers;
    sm->next_issue = NEVER;
    for (unsigned i = 0; i < gpu->sm.schedulers; i++) {
        Scheduler *scheduler = &sm->schedulers[i];
        scheduler->wake = NEVER;
        scheduler->next = &sm->schedulers[(i + 1) % gpu->sm.schedulers];
        for (unsigned gate = 0; gate < GATE_COUNT; gate++) {
            WarpQueue *queue = &scheduler->queues[gate];
            queue->opens =
                gate < GATE_L1 ? &queue->pipeline_opens : &sm->unit_opens[gate - GATE_L1];
            queue->bit = (uint16_t)(1U << gate);
            queue->kind = (uint8_t)(gpu->sm.issues_by_kind ? kind_at(gate) : 0);
        }
    }
}

G_ALWAYS_INLINE static inline WarpQueue *join_queue(Replay *replay, Sm *sm, Scheduler *scheduler,
                                                    Warp *warp) {
    OpClass op_class = warp->op.instruction->op_class;
    size_t gate = replay->pipelines[op_class].pipe;
    if (op_class >= OP_SHUFFLE && (gate = load_store_gate(&warp->op)) == GATE_L1)
        l1_prefetch_lookup(sm, &warp->op.access);
    WarpQueue *queue = &scheduler->queues[gate];
    warp_queue_add(queue, replay, warp->earliest, warp->seat);
    scheduler->waiting |= queue->bit;
    warp->state = WARP_QUEUED;
    return queue;
}

void scheduler_offer(Sm *sm, Warp *warp) {
    Scheduler *scheduler = &sm->schedulers[warp->scheduler];
    const WarpQueue *queue = join_queue(sm->replay, sm, scheduler, warp);
    scheduler_wake_by(sm, scheduler,
                      MAX(warp->earliest, server_ready(&scheduler->slots[queue->kind])));
}

static Ticks work_of(const Replay *replay, const PipelineUse *use, unsigned register_reads) {
    return MAX(use->work, register_reads * replay->operand_ticks);
}

static inline void hold_pipeline(Counters *counters, WarpQueue *queue, Resource resource,
                                 Ticks work, Cycle now) {
    serve(&queue->pipeline, now, work);
    queue->pipeline_opens = queue->pipeline.free_at;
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

/* Why the first warp at one of the SM's units only issues now.
 *
 * Real schedulers favour the oldest warp. That only shows where warps wait long, for places among
 * the misses in flight: a few then run ahead and keep their lines, and blocks fall out of step. */
static Stall arbitrate_for_unit(const Sm *sm, WarpQueue *queue, Cycle now) {
    if (queue->bit == 1U << GATE_L1 && sm->held_until > entry_ready(*queue->first)) {
        warp_queue_promote_oldest(queue, sm->births, now);
        if (sm->held_until > entry_ready(*queue->first))
            return STALL_MISS_LIMIT;
    }
    return *queue->opens / TICKS_PER_CYCLE > entry_ready(*queue->first) ? STALL_LOAD_STORE
                                                                        : STALL_NOT_SELECTED;
}

/* The first warp leaves its queue and takes an issue slot. Its wait is charged to the reason. */
G_ALWAYS_INLINE static inline Warp *take_turn(Replay *replay, const Sm *sm, Scheduler *scheduler,
                                              WarpQueue *queue, Stall reason, Cycle now) {
    uint64_t entry = warp_queue_take(queue);
    if (queue->first == queue->end)
        scheduler->waiting ^= queue->bit;
    Warp *warp = &sm->pair_warps[entry_seat(entry)];
    charge(replay, reason, warp->op.instruction->site, now - entry_ready(entry));
    serve(&scheduler->slots[queue->kind], now, replay->slot_ticks);
    scheduler->issued += replay->issue_ticks;
    replay->counters->busy[RESOURCE_ISSUE] += replay->issue_ticks;
    if (G_UNLIKELY(replay->warp_log)) {
        warp_log_stall(warp, reason, entry_ready(entry), now);
        warp->earliest = now; /* its stalls are logged up to here */
        warp_log_issue(warp, now);
    }
    return warp;
}

G_ALWAYS_INLINE static inline void issue(Replay *replay, Sm *sm, Scheduler *scheduler, Cycle now) {
    WarpQueue *queue = scheduler->choice;
    Warp *warp = NULL;
    if (queue->bit >= 1U << GATE_L1) {
        warp = take_turn(replay, sm, scheduler, queue, arbitrate_for_unit(sm, queue, now), now);
        sm->first_scheduler = scheduler->next;
    } else {
        bool was_held = queue->pipeline_opens / TICKS_PER_CYCLE == now;
        warp = take_turn(replay, sm, scheduler, queue,
                         was_held ? STALL_PIPELINE : STALL_NOT_SELECTED, now);
        const Instruction *instruction = warp->op.instruction;
        const PipelineUse *use = &replay->pipelines[instruction->op_class];
        hold_pipeline(replay->counters, queue, use->resource,
                      work_of(replay, use, instruction->register_reads), now);
    }
    if (warp_execute(replay, sm, warp, now) && warp_await_operands(replay, sm, warp))
        join_queue(replay, sm, scheduler, warp);
}

/* Finds the first cycle from `now` in which a warp can issue, and the queue that wins it. */
G_ALWAYS_INLINE static inline void choose(Scheduler *scheduler, Cycle now) {
    WarpQueue *choice = NULL;
    Cycle wake = NEVER, longest_ready = 0;
    FOR_EACH_BIT (gate, scheduler->waiting) {
        WarpQueue *queue = &scheduler->queues[gate];
        Ticks free = MAX(*queue->opens, scheduler->slots[queue->kind].free_at);
        Cycle ready = entry_ready(*queue->first),
              time = MAX(MAX(ready, now), free / TICKS_PER_CYCLE);
        if (time < wake || (time == wake && ready < longest_ready)) {
            wake = time;
            longest_ready = ready;
            choice = queue;
        }
    }
    scheduler->wake = wake;
    scheduler->choice = choice;
}

static inline bool has_choice(Scheduler *scheduler, Cycle now) {
    if (scheduler->choice && *scheduler->choice->opens / TICKS_PER_CYCLE <= now)
        return true;
    choose(scheduler, now);
    return scheduler->choice && scheduler->wake == now;
}

void schedulers_issue(Sm *sm, Cycle now) {
    Replay *replay = sm->replay;
    Scheduler *first = sm->first_scheduler, *scheduler = first;
    sm->next_issue = NEVER;
    do {
        if (scheduler->wake <= now && has_choice(scheduler, now)) {
            issue(replay, sm, scheduler, now);
            choose(scheduler, now);
        }
        sm->next_issue = MIN(sm->next_issue, scheduler->wake);
        scheduler = scheduler->next;
    } while (scheduler != first);
}
