/* An SM's caches and their way to the L2. l1.c has the lookups, and misses.c the misses in flight,
 * the TLB and the two ports. */
#pragma once

#include "model/coalesce.h"
#include "sim/core/state.h"

/* One warp instruction that waits for some misses. */
typedef struct Access {
    Warp *warp;
    const Instruction *instruction;
    Cycle ready;     /* as far as its hits are concerned */
    uint32_t number; /* in the pool, once it has a miss to wait for */
    uint32_t ticket; /* of an asynchronous copy: its group, or its place in the engine's pool */
    WaitTicket wait_ticket;
    uint16_t misses;
    bool skips_l1, is_watched;
    uint8_t seat; /* of its warp, as a hint for the host */
} Access;

static inline Retention retention_of(const Instruction *instruction) {
    return instruction->hint & HINT_STREAMING    ? EVICT_FIRST
           : instruction->hint & HINT_PERSISTING ? PERSIST
                                                 : KEEP_NORMALLY;
}

static inline BankSharing bank_sharing_of(const Gpu *gpu, OpClass op_class) {
    if (op_class == OP_ATOMIC)
        return SHARES_NOTHING;
    bool merges = op_class == OP_LOAD && gpu->shared.merges_pairs;
    return merges ? SHARES_WORDS_AND_MERGES_PAIRS : SHARES_WORDS;
}

static inline bool skips_l1(const Gpu *gpu, const WarpOp *op) {
    if (op->instruction->is_scalar)
        return false; /* the scalar cache stands in its place */
    return (op->instruction->hint & HINT_BYPASS_L1) ||
           (op->space == SPACE_GLOBAL && !gpu->l1.caches_global);
}

/* The least that a load fetches. */
static inline unsigned load_sector_bytes(const Gpu *gpu, bool bypasses) {
    return bypasses ? MIN(gpu->l1.sector_bytes, gpu->l2.sector_bytes) : gpu->l1.sector_bytes;
}

/* The same for this operation, which may go through the scalar cache. */
static inline unsigned fetched_bytes(const Gpu *gpu, const WarpOp *op) {
    return op->instruction->is_scalar ? gpu_constant_line_bytes(gpu)
                                      : load_sector_bytes(gpu, skips_l1(gpu, op));
}

void l1_init(Sm *sm);

/* Of an access's line with this index: each tag bank takes one in a cycle. */
static inline Cycle lookup_time(const Gpu *gpu, Cycle start, unsigned index) {
    return start + (index >> lowest_bit(gpu->l1.tag_banks));
}

/* Looks up the lines of an access, and sends what they need to the L2. */
void l1_load(Sm *sm, Access *access, const LineAccess *lines, unsigned count, Cycle start);
/* Other accesses come a line at a time. */
void l1_load_constant(Sm *sm, Access *access, uint64_t address, Cycle time);
void l1_store(Sm *sm, Access *access, LineAccess touched, Cycle time);
void l1_atomic(Sm *sm, Access *access, LineAccess touched, AtomicWork work, Cycle time);

/* After its last line: completes the access, or leaves that to its last reply. */
void l1_commit(Sm *sm, const Access *access, Stall reason);

/* For an access whose lines leave over a long time. It cannot end between opening and closing. */
uint32_t l1_open_access(Sm *sm, Access *access);
void l1_send_for(Sm *sm, uint32_t access, LineRequest request, Cycle time);
void l1_close_access(Sm *sm, uint32_t access, Cycle now);

/* A miss reaches the L2; its reply reaches the SM's port; the SM takes it. */
void l1_request_arrives(Sm *sm, const Event *event, Cycle now);
void l1_reply_arrives(Sm *sm, const Event *event, Cycle now);
void l1_take_reply(Sm *sm, Cycle now);

/* Tells the host of the first lines of an access that is about to issue. */
void l1_prefetch_lookup(Sm *sm, const WarpAccess *lanes);
