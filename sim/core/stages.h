/* The stages of the core, in the order that a block and its instructions pass through them. */
#pragma once

#include "model/coalesce.h"
#include "sim/core/state.h"

/* events.c: the replay as a whole */
Replay *replay_new(Device *device, KernelSource *source);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)
void replay_make_room_for_sites(Replay *replay);
/* Takes events until the launch is over, and moves the device's clock to then. */
bool replay_run(Replay *replay, const ReplayOptions *options, GError **error);
/* The same, for a replay that leaves nothing out. */
bool replay_whole(Replay *replay, const ReplayOptions *options, KernelResult *result,
                  GError **error);

/* summary.c: the result of a launch that took `cycles` on `whole`. Where the replay's GPU is a part
 * of that, the launch did `scale` times what it has counted. */
void summarise(Replay *replay, const Gpu *whole, double scale, Cycle cycles, KernelResult *result);

/* dispatch.c: deals blocks to SMs */
void dispatcher_init(Replay *replay);
void dispatcher_destroy(Replay *replay);
void dispatch_blocks(Replay *replay, Cycle now);
/* The next block, or null. */
BlockStream *dispatch_open_block(Replay *replay);
Block *dispatch_start_block(Replay *replay, Sm *sm, BlockStream *stream, Cycle now);
void dispatch_post_end(Block *block, Cycle time);
void dispatch_block_done(Replay *replay, Block *block, Cycle now);

/* sm.c: an SM's storage, and its run from one event to the next */
/* The partner too, where it has one. */
void sm_power_up(Sm *sm);
void sm_power_down(Sm *sm);
void sm_wake_by(Sm *sm, Cycle time);
void sm_run(Sm *sm, Cycle now);

/* warp.c: a warp's life. What it does for every instruction is in warp_step.h. */
void warp_start(Sm *sm, Warp *warp, Cycle time);
void warp_resume(Sm *sm, Warp *warp, Stamp until);
void warp_access_done(Sm *sm, Warp *warp, const Instruction *instruction, WaitTicket ticket,
                      Stamp done);

/* fetch.c: the instruction cache */
bool exceeds_instruction_cache(const Gpu *gpu, const KernelSource *source);
/* When the warp's next instruction is there. */
Stamp fetch_instruction(Sm *sm, Warp *warp);

/* scheduler.c: picks the warp that issues */
void scheduler_plan_issue(Replay *replay);
void schedulers_init(Sm *sm);
void scheduler_offer(Sm *sm, Warp *warp);
/* Something other than its own issue may let it issue then, or change its choice. */
static inline void scheduler_wake_by(Sm *sm, Scheduler *scheduler, Cycle time) {
    sm->next_issue = MIN(sm->next_issue, time);
    scheduler->wake = MIN(scheduler->wake, time);
    scheduler->choice = NULL;
}
/* The warp's operation rides along with `first`, and only adds its operands. */
void scheduler_read_for_pair(Sm *sm, const Warp *warp, const Instruction *first, Cycle now);
/* Books a pipeline for that much work. */
void scheduler_hold(Replay *replay, Scheduler *scheduler, const PipelineUse *use, Ticks work,
                    Cycle now);
/* Gives each scheduler that is awake one turn. */
void schedulers_issue(Sm *sm, Cycle now);

/* barrier.c */
void barrier_arrive(Sm *sm, Block *block, const Instruction *instruction, Cycle now);
void barrier_leave(Sm *sm, Block *block, Cycle now);
/* Sets an error that says which warps are left, and what each waits for. */
void explain_deadlock(const Replay *replay, GError **error);

/* shared_memory.c: the cost of the warp's operation, which is issued now */
typedef struct {
    Ticks work;
    Cycle latency; /* after the work */
} SharedAccess;
SharedAccess shared_memory_access(Sm *sm, Warp *warp, Cycle now);

static inline Cycle added_by_passes(uint64_t passes, double each) {
    return passes > 1 ? (Cycle)((double)(passes - 1) * each) : 0;
}

/* load_store.c: shared, constant, local and global accesses */
/* Books the unit behind a gate for work that moves no data. */
void load_store_hold(Sm *sm, unsigned gate, Ticks work, Cycle now);
static inline unsigned load_store_gate(const WarpOp *op) {
    if (op->instruction->op_class == OP_SHUFFLE || op->space == SPACE_SHARED)
        return GATE_SHARED;
    return op->space == SPACE_CONSTANT || op->instruction->is_scalar ? GATE_CONSTANT : GATE_L1;
}
/* The lines that a global or local access asks for, from the warp in that slot of the GPU. */
unsigned load_store_lines(const Replay *replay, const WarpOp *op, uint64_t slot, LineAccess *lines);
void load_store_execute(Sm *sm, Warp *warp, WaitTicket ticket, Cycle now);
/* Data on its way between global and shared memory, where it has to pass through registers. */
void load_store_pass_through(Sm *sm, uint64_t bytes, Cycle now);
void load_store_update_gates(Sm *sm);
