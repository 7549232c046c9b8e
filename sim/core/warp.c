/* A warp pulls its next operation as soon as the last has issued, waits for the operands, and then
 * joins its scheduler's queue. */
#include "sim/core/async/async.h"
#include "sim/core/offer.h"
#include "sim/core/sampling/sampler.h"
#include "sim/core/warp_log.h"

/* Holds the warp back until the stamp's time, and charges the wait to the stamp's cause. */
static inline void wait_for(Replay *replay, Warp *warp, Stamp stamp) {
    Cycle time = stamp_time(stamp);
    if (time <= warp->earliest)
        return;
    charge(replay, stamp_reason(stamp), (uint32_t)(stamp & low_bits(STAMP_SITE_BITS)),
           time - warp->earliest);
    if (G_UNLIKELY(replay->warp_log))
        warp_log_stall(warp, stamp_reason(stamp), warp->earliest, time);
    warp->earliest = time;
}

/* Results count as well as sources: a register is not written while an earlier write is due. */
static Stamp latest_operand(const Warp *warp) {
    const Instruction *instruction = warp->op.instruction;
    Stamp latest = 0;
    for (size_t i = instruction->register_count; i > 0; i--)
        latest = MAX(latest, warp->scoreboard[instruction->registers[i - 1]]);
    return latest;
}

void warp_set_results(Warp *warp, const Instruction *instruction, Stamp stamp) {
    for (size_t i = instruction->result_count; i > 0; i--)
        warp->scoreboard[instruction->registers[i - 1]] = stamp;
}

static Stamp counters_allow(const Sm *sm, Warp *warp) {
    return wait_counters_allow(warp->counters, sm->replay->gpu, warp->op.instruction,
                               warp->earliest);
}

G_ALWAYS_INLINE static inline void await_operands(Sm *sm, Warp *warp) {
    if (G_UNLIKELY(sm->replay->exceeds_instruction_cache))
        wait_for(sm->replay, warp, fetch_instruction(sm, warp));
    Stamp latest = latest_operand(warp);
    if (warp->counters && warp->op.instruction->op_class >= OP_SHUFFLE) {
        Stamp room = counters_allow(sm, warp);
        latest = MAX(latest, room);
    }
    if (latest == IN_FLIGHT) {
        warp->state = WARP_NEEDS_LOAD;
        return;
    }
    wait_for(sm->replay, warp, latest);
    scheduler_offer(sm, warp, warp->earliest);
}

static void try_to_retire(Sm *sm, Warp *warp) {
    Replay *replay = sm->replay;
    if (warp->loads_in_flight || warp->copies_in_flight ||
        (warp->stores_in_flight && replay->gpu->dispatch.waits_for_stores))
        return;
    wait_for(replay, warp, warp->last_access);
    warp->state = WARP_VACANT;
    Block *block = warp->block;
    block->finish = MAX(block->finish, warp->earliest);
    if (--block->resident > 0)
        return;
    tmem_check_freed(block);
    if (block->cluster)
        cluster_block_ends(block);
    else
        dispatch_post_end(block, block->finish);
}

G_GNUC_NO_INLINE static bool pull_with_time(const Replay *replay, Warp *warp) {
    replay->source->cycle = warp->earliest + 1;
    bool has_next = replay->next(warp->stream, &warp->op);
    replay->source->cycle = 0;
    return has_next;
}

G_GNUC_NO_INLINE static void end_warp(Sm *sm, Warp *warp) {
    warp->state = WARP_DRAINING;
    barrier_leave(sm, warp->block, warp->earliest);
    try_to_retire(sm, warp);
}

/* False where the warp has ended. */
G_ALWAYS_INLINE static inline bool pull(Sm *sm, Warp *warp) {
    if (G_UNLIKELY(sm->replay->source->reads_clock) ? pull_with_time(sm->replay, warp)
                                                    : sm->replay->next(warp->stream, &warp->op))
        return true;
    end_warp(sm, warp);
    return false;
}

void warp_resume(Sm *sm, Warp *warp, Stamp until) {
    wait_for(sm->replay, warp, until);
    if (pull(sm, warp))
        await_operands(sm, warp);
}

void warp_start(Sm *sm, Warp *warp, Cycle time) {
    warp->earliest = time;
    if (warp->counters)
        wait_counters_reset(warp->counters);
    warp_resume(sm, warp, 0);
}

static void try_to_pass_fence(Sm *sm, Warp *warp) {
    FenceScope scope = warp->op.instruction->fence;
    if ((scope <= FENCE_BLOCK && warp->loads_in_flight) ||
        (scope == FENCE_DEVICE && warp->stores_in_flight))
        return;
    Stamp latest = 0;
    for (; scope < FENCE_SCOPE_COUNT; scope++)
        latest = MAX(latest, warp->fenced[scope]);
    warp_resume(sm, warp, latest);
}

static void try_to_pass_wait(Sm *sm, Warp *warp) {
    Stamp latest = counters_allow(sm, warp);
    if (latest != IN_FLIGHT)
        warp_resume(sm, warp, latest);
}

static void note_for_fences(Warp *warp, const Instruction *instruction, Stamp done) {
    FenceScope scope = is_posted(instruction) ? FENCE_DEVICE : FENCE_BLOCK;
    if (stamp_reason(done) == STALL_ON_CHIP)
        scope = FENCE_SHARED;
    if (!instruction->async || scope == FENCE_SHARED)
        warp->fenced[scope] = MAX(warp->fenced[scope], done);
}

void warp_access_done(Sm *sm, Warp *warp, const Instruction *instruction, WaitTicket ticket,
                      Stamp done) {
    warp_set_results(warp, instruction, done);
    if (warp->counters)
        wait_counters_report(warp->counters, ticket, done);
    note_for_fences(warp, instruction, done);
    if (!is_posted(instruction) || instruction->async || sm->replay->gpu->dispatch.waits_for_stores)
        warp->last_access = MAX(warp->last_access, done);
    if (warp->state == WARP_NEEDS_LOAD)
        await_operands(sm, warp);
    else if (warp->state == WARP_AT_FENCE)
        try_to_pass_fence(sm, warp);
    else if (warp->state == WARP_AT_COUNTERS)
        try_to_pass_wait(sm, warp);
    else if (warp->state == WARP_DRAINING)
        try_to_retire(sm, warp);
}

_Static_assert(COUNTER_INDEX_fp16_flops - COUNTER_INDEX_fp32_flops == OP_FP16 && OP_FP32 == 0,
               "the counts of flops are listed in the order of their classes");

/* Counts the operation, and marks its results as due after its pipeline's latency. */
G_ALWAYS_INLINE static inline void account(Replay *replay, Warp *warp, Cycle now) {
    const Instruction *instruction = warp->op.instruction;
    replay->counters->warp_instructions++;
    warp->instructions++;
    uint64_t lanes = count_bits(warp->op.access.mask);
    replay->counters->thread_instructions += lanes;
    if (instruction->flops)
        replay->counters->all[COUNTER_INDEX_fp32_flops + instruction->op_class] +=
            lanes * instruction->flops;
    Cycle ready = now + replay->pipelines[instruction->op_class].latency;
    warp_set_results(warp, instruction, stamp_of(ready, STALL_DEPENDENCY, instruction->site));
}

/* A second FP32 instruction that needs nothing from the first rides along with it. Returns whether
 * the warp has a next operation. */
static bool pull_after_pair(Sm *sm, Warp *warp, Cycle now) {
    const Instruction *first = warp->op.instruction;
    if (!pull(sm, warp))
        return false;
    if (warp->op.instruction->op_class != OP_FP32 || stamp_time(latest_operand(warp)) > now)
        return true;
    scheduler_read_for_pair(sm, warp, first, now);
    account(sm->replay, warp, now);
    return pull(sm, warp);
}

/* One without an active lane holds its place in the counters, and is done at once. */
static void start_counted_access(Sm *sm, Warp *warp, Cycle now) {
    const Instruction *instruction = warp->op.instruction;
    WaitTicket ticket = wait_counters_join(warp->counters, instruction, &sm->replay->arena);
    if (warp->op.access.mask) {
        warp_set_results(warp, instruction, IN_FLIGHT);
        load_store_execute(sm, warp, ticket, now);
    } else {
        wait_counters_report(warp->counters, ticket,
                             stamp_of(now + 1, STALL_MEMORY, instruction->site));
    }
}

/* An access of machine code, with those that continue it. */
static bool pull_after_counted_access(Sm *sm, Warp *warp, Cycle now) {
    do {
        start_counted_access(sm, warp, now);
        if (!pull(sm, warp))
            return false;
    } while (warp->op.instruction->is_continuation);
    return true;
}

/* Returns whether the warp goes on. If not, something else resumes it, or has done so. */
static bool execute_with_lanes(Sm *sm, Warp *warp, Cycle now) {
    const Instruction *instruction = warp->op.instruction;
    switch (instruction->op_class) {
    case OP_MATRIX:
        warp_set_results(
            warp, instruction,
            stamp_of(matrix_execute(sm, warp, now), STALL_DEPENDENCY, instruction->site));
        return true;
    case OP_ASYNC: async_execute(sm, warp, now); return false;
    case OP_BRANCH:
        wait_for(sm->replay, warp,
                 stamp_of(now + sm->replay->gpu->sm.branch_latency_cycles, STALL_BRANCH,
                          instruction->site));
        return true;
    case OP_BARRIER:
        warp->state = WARP_AT_BARRIER;
        barrier_arrive(sm, warp->block, instruction, now);
        return false;
    case OP_ARRIVE: barrier_arrive(sm, warp->block, instruction, now); return true;
    case OP_FENCE:
        warp->state = WARP_AT_FENCE;
        try_to_pass_fence(sm, warp);
        return false;
    case OP_SHUFFLE:
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
        warp_set_results(warp, instruction, IN_FLIGHT);
        load_store_execute(sm, warp, 0, now);
        return true;
    default: return true;
    }
}

/* All that an instruction does beyond its pipeline, and then the pull of the next. Returns whether
 * that one now waits for its operands. */
G_GNUC_NO_INLINE static bool execute_and_pull(Sm *sm, Warp *warp, Cycle now) {
    Replay *replay = sm->replay;
    const Instruction *instruction = warp->op.instruction;
    OpClass op_class = instruction->op_class;
    replay->counters->branches += op_class == OP_BRANCH;
    if (warp->counters) {
        Cycle idle = (Cycle)instruction->idle_turns * replay->gpu->sm.warp_issue_cycles;
        wait_for(replay, warp,
                 stamp_of(warp->earliest + idle, STALL_DEPENDENCY, instruction->site));
        if (op_class >= OP_SHUFFLE)
            return pull_after_counted_access(sm, warp, now);
        if (op_class == OP_WAIT) {
            warp->state = WARP_AT_COUNTERS;
            try_to_pass_wait(sm, warp);
            return false;
        }
    } else if (op_class == OP_FP32 && replay->gpu->fp32.paired) {
        return pull_after_pair(sm, warp, now);
    }
    if (instruction->loop && replay->sampler)
        sampler_iteration_ends(replay->sampler, warp, now);
    if (warp->op.access.mask)
        return execute_with_lanes(sm, warp, now) && pull(sm, warp);
    if (op_class >= OP_SHUFFLE) /* only its unit finds all lanes inactive */
        load_store_hold(sm, load_store_gate(&warp->op), TICKS_PER_CYCLE, now);
    return pull(sm, warp);
}

void warp_execute(Sm *sm, Warp *warp, Cycle now) {
    Replay *replay = sm->replay;
    const Instruction *instruction = warp->op.instruction;
    account(replay, warp, now);
    warp->earliest = now + replay->gpu->sm.warp_issue_cycles;
    bool is_plain = (replay->plain_classes >> instruction->op_class & 1U) &&
                    !(instruction->loop | instruction->idle_turns);
    if (is_plain ? pull(sm, warp) : execute_and_pull(sm, warp, now))
        await_operands(sm, warp);
}
