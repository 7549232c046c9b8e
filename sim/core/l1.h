/* An SM's caches and their way to the L2: tags, misses in flight, the TLB and the two ports. */
#pragma once

#include "model/coalesce.h"
#include "sim/core/state.h"

/* One warp instruction that waits for some misses. */
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    Cycle ready; /* as far as its hits are concerned */
    unsigned misses;
    uint32_t number; /* in the pool, once it has a miss to wait for */
    bool skips_l1;
} Access;

static inline Retention retention_of(const Instruction *instruction) {
    return instruction->hint == HINT_STREAMING    ? EVICT_FIRST
           : instruction->hint == HINT_PERSISTING ? PERSIST
                                                  : KEEP_NORMALLY;
}

void l1_init(Sm *sm);

/* Looks up one line of an access at `time`, and sends what it needs to the L2. */
void l1_load(Sm *sm, Access *access, LineAccess touched, Cycle time);
void l1_load_constant(Sm *sm, Access *access, uint64_t address, Cycle time);
void l1_store(Sm *sm, Access *access, LineAccess touched, Cycle time);
void l1_atomic(Sm *sm, Access *access, LineAccess touched, unsigned rounds, Cycle time);

/* After its last line: completes the access, or leaves that to its last reply. */
void l1_commit(Sm *sm, const Access *access, Stall reason);

/* A miss reaches the L2; its reply reaches the SM's port; the SM takes it. */
void l1_request_arrives(Sm *sm, const Event *event);
void l1_reply_arrives(Sm *sm, const Event *event);
void l1_take_reply(Sm *sm, Cycle now);

/* Tells the host what the replies before `horizon` will touch. */
void l1_prefetch_replies(const Sm *sm, Cycle horizon);
