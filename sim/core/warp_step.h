/* What a warp does for every instruction: it is counted, the next is pulled, and that one waits for
 * its operands. This is inlined into the scheduler's loop. All that is rarer is in warp.c. */
#pragma once

#include "sim/core/stages.h"
#include "sim/core/warp_log.h"

/* All that an instruction does beyond its pipeline, and then the pull of the next. Returns whether
 * that one now has to wait for its operands. */
bool warp_execute_and_pull(Sm *sm, Warp *warp, Cycle now);
bool warp_pull_with_time(const Replay *replay, Warp *warp);
void warp_end(Sm *sm, Warp *warp);
/* Waits for the instruction's fetch, and returns the latest of its operands and wait counters. */
Stamp warp_latest_need(Sm *sm, Warp *warp);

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
static inline Stamp latest_operand(const Warp *warp) {
    const Instruction *instruction = warp->op.instruction;
    Stamp latest = 0;
    for (size_t i = instruction->register_count; i > 0; i--)
        latest = MAX(latest, warp->scoreboard[instruction->registers[i - 1]]);
    return latest;
}

static inline void warp_set_results(Warp *warp, const Instruction *instruction, Stamp stamp) {
    for (size_t i = instruction->result_count; i > 0; i--)
        warp->scoreboard[instruction->registers[i - 1]] = stamp;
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

/* False where the warp has ended. */
G_ALWAYS_INLINE static inline bool warp_pull(const Replay *replay, Sm *sm, Warp *warp) {
    if (take_plain_op(&warp->op.run, &warp->op))
        return true;
    if (G_UNLIKELY(replay->source->reads_clock) ? warp_pull_with_time(replay, warp)
                                                : replay->next(warp->stream, &warp->op))
        return true;
    warp_end(sm, warp);
    return false;
}

/* Returns whether the warp has a next operation, which the caller has to see to. */
G_ALWAYS_INLINE static inline bool warp_execute(Replay *replay, Sm *sm, Warp *warp, Cycle now) {
    const Instruction *instruction = warp->op.instruction;
    account(replay, warp, now);
    warp->earliest = now + replay->warp_issue_cycles;
    bool is_plain = replay->pipelines[instruction->op_class].is_plain &&
                    !(instruction->loop | instruction->idle_turns);
    return is_plain ? warp_pull(replay, sm, warp) : warp_execute_and_pull(sm, warp, now);
}

/* Moves `earliest` to when the operands are there. False where that is not known yet. */
G_ALWAYS_INLINE static inline bool warp_await_operands(Replay *replay, Sm *sm, Warp *warp) {
    bool needs_more = replay->exceeds_instruction_cache ||
                      (warp->op.instruction->op_class >= OP_SHUFFLE && warp->counters);
    Stamp latest = G_UNLIKELY(needs_more) ? warp_latest_need(sm, warp) : latest_operand(warp);
    if (latest == IN_FLIGHT) {
        warp->state = WARP_NEEDS_LOAD;
        return false;
    }
    wait_for(replay, warp, latest);
    return true;
}
