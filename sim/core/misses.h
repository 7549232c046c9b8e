/* An SM's outstanding misses (MSHRs): their way to the L2 and back, and the accesses that wait. */
#pragma once

#include "sim/core/l1.h"
#include "sim/core/watch.h"

enum { MISS_BITS = 13, FIRST_WAITERS = 3 };

typedef struct {
    CacheLine *line; /* that it fills, if any */
    uint32_t access; /* that caused it */
    /* Later accesses that found it in flight. The rest are a chain, from the latest back. */
    uint32_t first_waiters[FIRST_WAITERS], more_waiters;
    uint8_t waiter_count;
    bool is_constant;
} Miss;

static inline Miss *miss_at(const Sm *sm, uint32_t number) {
    return POOL_AT(&sm->misses, Miss, number);
}

static inline Access *access_at(const Sm *sm, uint32_t number) {
    return POOL_AT(&sm->accesses, Access, number);
}

/* A reply is its time of arrival, above the number of its miss. The next to come is at place 0. */
static inline uint64_t *reply_at(const Sm *sm, unsigned place) {
    unsigned slot = sm->first_reply + place, slots = sm->replay->gpu->l1.max_misses;
    return &sm->replies[slot < slots ? slot : slot - slots];
}

/* A request travels inside its events, so that the L2 never has to reach into an SM's memory.
 * An atomic covers nothing, so its steps and operands travel in that field. */
static inline uint64_t pack_request(const LineRequest *request, uint32_t miss) {
    const AtomicWork *atomic = &request->atomic;
    uint64_t detail = request->kind == REQUEST_ATOMIC
                          ? (atomic->steps - 1U) << 2U | atomic->operands
                          : request->covered;
    uint64_t fields = (uint64_t)atomic->rounds << 20U | (uint64_t)request->retention << 18U |
                      (uint64_t)request->kind << 16U | detail << 8U | request->pieces;
    return fields << MISS_BITS | miss;
}

/* The access has one more miss to wait for. Returns its number. */
static inline uint32_t access_enlist(Sm *sm, Access *access) {
    if (access->misses++ == 0)
        access->number = pool_take(&sm->accesses, sizeof *access);
    return access->number;
}

/* Sends the request, or holds it where too many are in flight. */
void miss_leave(Sm *sm, uint64_t address, uint64_t packed, Cycle time);

/* Returns the miss's number. */
G_ALWAYS_INLINE static inline uint32_t miss_start(Sm *sm, Access *access, LineRequest request,
                                                  CacheLine *line, Cycle time) {
    uint32_t number = pool_take(&sm->misses, sizeof(Miss));
    *miss_at(sm, number) = (Miss){.line = line, .access = access_enlist(sm, access)};
    request.retention = (uint8_t)retention_of(access->instruction);
    if (access->is_watched)
        watch_miss_starts(sm, number, request);
    miss_leave(sm, request.address, pack_request(&request, number), time);
    return number;
}

void miss_chain_waiter(Sm *sm, Miss *miss, uint32_t access);

/* The access also waits for a miss that another has started. */
static inline void miss_join(Sm *sm, Access *access, uint32_t number) {
    Miss *miss = miss_at(sm, number);
    if (miss->waiter_count < FIRST_WAITERS)
        miss->first_waiters[miss->waiter_count++] = access_enlist(sm, access);
    else
        miss_chain_waiter(sm, miss, access_enlist(sm, access));
}
