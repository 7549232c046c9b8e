/* Loops in which a thread only waits for memory to change. */
#include "traces/simt/passes/reach.h"
#include "traces/simt/passes/waits.h"

static bool is_spin(const Flow *flow, const Loop *loop) {
    const Program *program = flow->program;
    g_autofree bool *moves_on = g_new0(bool, flow->register_count + 1);
    mark_passed_on(flow, loop, moves_on);
    for (unsigned i = loop->first; i < loop->end; i++)
        if (program_step(program, i)->reads_clock)
            mark_results(program_step(program, i), moves_on);
    mark_dependents(program, loop->first, loop->end, moves_on);
    for (unsigned i = loop->first; i < loop->end; i++) {
        const Step *step = program_step(program, i);
        bool steers = step->computed && (step_is_branch(step) || step_is_memory(step));
        if (step->code == CODE_ASYNC || (steers && reads_marked(step, moves_on)))
            return false;
    }
    return true;
}

/* Machine code has one program counter for the wave, so there a lock really hangs. */
static const Step *find_locking_atomic(const Program *program, const Loop *loop) {
    const Step *atomic = NULL;
    for (unsigned i = loop->first; i < loop->end; i++) {
        const Step *step = program_step(program, i);
        if (step->jumping != JUMPS_WITH_ITS_LANES)
            return NULL;
        atomic = step->code == CODE_ATOMIC && step->result_count ? step : atomic;
    }
    return atomic;
}

static bool needs_other_lanes(const Step *step) {
    bool is_fence = step->instruction.op_class == OP_FENCE;
    return (step->code == CODE_SHUFFLE && step->role != ROLE_PRINT && !step->reads_clock) ||
           step->code == CODE_ASYNC || (step->code == CODE_BARRIER && !is_fence);
}

/* The next write to the lock, if each lane can get there by itself. */
static Step *find_unlock(const Flow *flow, const Loop *loop, const Step *lock) {
    for (unsigned i = loop->end; i < flow->program->steps->len; i++) {
        Step *step = program_step(flow->program, i);
        int taken = flow->blocks[flow->block_of_step[i]].taken;
        if (needs_other_lanes(step) ||
            (step_is_branch(step) && taken != NO_BLOCK && taken <= (int)loop->latch))
            return NULL;
        if (step_writes_memory(step) && step->operands[POINTER] == lock->operands[POINTER] &&
            step->offset == lock->offset)
            return step;
    }
    return NULL;
}

void mark_spin(const Flow *flow, const Loop *loop) {
    Step *back = last_step(flow, loop->latch);
    back->is_spin = !loop->is_counted && is_spin(flow, loop);
    const Step *lock = loop->is_counted ? NULL : find_locking_atomic(flow->program, loop);
    Step *unlock = lock && !retried_cas(flow, loop) ? find_unlock(flow, loop, lock) : NULL;
    if (unlock && unlock->computed) {
        back->role = ROLE_LOCK;
        unlock->role = ROLE_UNLOCK;
    }
}
