/* A warp pulls its next operation as soon as the last has issued, waits for the operands, and then
 * joins its scheduler's queue. */
#include "sim/core/async/async.h"
#include "sim/core/sampling/sampler.h"
#include "sim/core/warp_step.h"

static Stamp counters_allow(const Sm *sm, Warp *warp) {
    return wait_counters_allow(warp->counters, sm->replay->gpu, warp->op.instruction,
                               warp->earliest);
}

G_GNUC_NO_INLINE Stamp warp_latest_need(Sm *sm, Warp *warp) {
    if (sm->replay->exceeds_instruction_cache)
        wait_for(sm->replay, warp, fetch_instruction(sm, warp));
    bool is_counted = warp->counters && warp->op.instruction->op_class >= OP_SHUFFLE;
    Stamp room = is_counted ? counters_allow(sm, warp) : 0;
    return MAX(room, latest_operand(warp));
}

static void await_operands(Sm *sm, Warp *warp) {
    if (warp_await_operands(sm->replay, sm, warp))
        scheduler_offer(sm, warp);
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

G_GNUC_NO_INLINE bool warp_pull_with_time(const Replay *replay, Warp *warp) {
    replay->source->cycle = warp->earliest + 1;
    bool has_next = replay->next(warp->stream, &warp->op);
    replay->source->cycle = 0;
    return has_next;
}

G_GNUC_NO_INLINE void warp_end(Sm *sm, Warp *warp) {
    warp->state = WARP_DRAINING;
    barrier_leave(sm, warp->block, warp->earliest);
    try_to_retire(sm, warp);
}

void warp_resume(Sm *sm, Warp *warp, Stamp until) {
    wait_for(sm->replay, warp, until);
    if (warp_pull(sm->replay, sm, warp))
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

/* A second FP32 instruction that needs nothing from the first rides along with it. Returns whether
 * the warp has a next operation. */
static bool pull_after_pair(Sm *sm, Warp *warp, Cycle now) {
    const Instruction *first = warp->op.instruction;
    if (!warp_pull(sm->replay, sm, warp))
        return false;
    if (warp->op.instruction->op_class != OP_FP32 || stamp_time(latest_operand(warp)) > now)
        return true;
    scheduler_read_for_pair(sm, warp, first, now);
    account(sm->replay, warp, now);
    return warp_pull(sm->replay, sm, warp);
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
        if (!warp_pull(sm->replay, sm, warp))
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

G_GNUC_NO_INLINE bool warp_execute_and_pull(Sm *sm, Warp *warp, Cycle now) {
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
        return execute_with_lanes(sm, warp, now) && warp_pull(sm->replay, sm, warp);
    if (op_class >= OP_SHUFFLE) /* only its unit finds all lanes inactive */
        load_store_hold(sm, load_store_gate(&warp->op), TICKS_PER_CYCLE, now);
    return warp_pull(sm->replay, sm, warp);
}
