/* A scheduler issues one instruction a cycle: that of the warp which has been ready for longest and
 * whose unit is free. Warps that wait for a load or a barrier are not in its queue at all. */
#include "sim/core/stages.h"

/* A queue entry is the ready time, the gate and the warp's slot, so that entries sort as numbers.
 */
enum { SLOT_BITS = 16, GATE_BITS = 8 };

static Cycle ready_of(uint64_t entry) {
    return entry >> (SLOT_BITS + GATE_BITS);
}

static unsigned gate_of(uint64_t entry) {
    return (uint8_t)(entry >> SLOT_BITS);
}

void scheduler_offer(Sm *sm, Warp *warp, Cycle ready) {
    Scheduler *scheduler = &sm->schedulers[warp->scheduler];
    OpClass op_class = warp->op.instruction->op_class;
    unsigned gate = op_class >= OP_SHUFFLE ? load_store_gate(&warp->op)
                                           : warp->scheduler * (unsigned)PIPE_COUNT +
                                                 sm->replay->pipelines[op_class].pipe;
    uint64_t entry = (ready << GATE_BITS | gate) << SLOT_BITS | warp->slot;
    unsigned place = scheduler->count++;
    for (; place > 0 && ready_of(scheduler->queue[place - 1]) > ready; place--)
        scheduler->queue[place] = scheduler->queue[place - 1];
    scheduler->queue[place] = entry;
    scheduler->wake = MIN(scheduler->wake, MAX(ready, scheduler->free_at));
    warp->state = WARP_QUEUED;
}

/* Why a warp that was ready at `ready` only issues now. */
static Stall reason_for_wait(const Sm *sm, unsigned gate, Cycle ready, Cycle now) {
    if (gate == GATE_L1 && sm->held_until > ready)
        return STALL_MISS_LIMIT;
    if (gate >= GATE_L1)
        return sm->gates[gate] > ready ? STALL_LOAD_STORE : STALL_NOT_SELECTED;
    return sm->gates[gate] == now ? STALL_PIPELINE : STALL_NOT_SELECTED;
}

static void issue(Sm *sm, Scheduler *scheduler, unsigned place, Cycle now) {
    Replay *replay = sm->replay;
    uint64_t entry = scheduler->queue[place];
    for (scheduler->count--; place < scheduler->count; place++)
        scheduler->queue[place] = scheduler->queue[place + 1];
    Warp *warp = &sm->warps[(uint16_t)entry];
    const Instruction *instruction = warp->op.instruction;
    unsigned gate = gate_of(entry);
    charge(replay, reason_for_wait(sm, gate, ready_of(entry), now), instruction->site,
           now - ready_of(entry));
    scheduler->free_at = now + 1;
    replay->counters->busy[RESOURCE_ISSUE] += TICKS_PER_CYCLE;
    if (gate >= GATE_L1) {
        sm->first_scheduler =
            warp->scheduler + 1U == replay->gpu->sm.schedulers ? 0 : warp->scheduler + 1U;
    } else {
        const PipelineUse *use = &replay->pipelines[instruction->op_class];
        serve(&sm->units[gate], now, use->work);
        sm->gates[gate] = server_ready(&sm->units[gate]);
        replay->counters->busy[use->resource] += use->work;
    }
    warp_execute(sm, warp, now);
}

void scheduler_issue(Sm *sm, unsigned number, Cycle now) {
    Scheduler *scheduler = &sm->schedulers[number];
    const uint64_t *queue = scheduler->queue;
    for (unsigned i = 0; i < scheduler->count && ready_of(queue[i]) <= now; i++) {
        if (sm->gates[gate_of(queue[i])] <= now) {
            issue(sm, scheduler, i, now);
            break;
        }
    }
    Cycle wake = NEVER;
    for (unsigned i = 0; i < scheduler->count && wake > now + 1 && ready_of(queue[i]) < wake; i++)
        wake = MIN(wake, MAX(ready_of(queue[i]), sm->gates[gate_of(queue[i])]));
    scheduler->wake = MAX(wake, now + 1);
}
