/* A watch records one warp access of an exact replay, and changes nothing. The L1's tags are read
 * when the access issues, and the lower levels' when each of its misses reaches them. */
#pragma once

#include "model/banks.h"
#include "sim/core/locate.h"
#include "traces/workload/source.h"

/* An access, named so that it is the same at any warp width. */
typedef struct {
    char where[32]; /* a part of a site's name: "line 14" or "PC 0x00a0" */
    uint64_t block, thread;
    uint64_t number; /* among those that the thread makes there, from 1 */
} AccessName;

/* What is asked of one line. A GPU that coalesces part of a warp at a time can ask for it again. */
typedef struct {
    uint64_t address, lanes;
    Pieces pieces; /* whole sectors */
    Whereabouts found;
    bool is_open; /* its miss has not yet reached the next level */
    uint32_t miss;
} WatchedRequest;

typedef struct {
    OpClass op_class;
    Space space;
    bool skips_l1, is_scalar;
    unsigned sm, warp; /* the warp's number in its block */
    Cycle cycle;       /* since the launch began */
    uint64_t mask, addresses[MAX_WARP_WIDTH];
    unsigned lane_bytes, line_bytes, sector_bytes;
    unsigned cycles; /* of the L1 or constant cache, or passes through the banks */
    unsigned request_count;
    WatchedRequest requests[MAX_LINES_PER_ACCESS];
    BankPasses passes; /* of shared memory */
} WatchedAccess;

typedef struct Watch {
    AccessName name;
    /* Otherwise the replay stops once the access is recorded, or its block has ended without it.
     * Its result and what it leaves in the device then mean nothing. */
    bool lets_launch_finish;
    uint64_t accesses_seen;
    uint32_t site; /* of the latest of those, which spares naming it again */
    unsigned open_misses;
    WatchedAccess access;
} Watch;

static inline bool watch_has_caught(const Watch *watch) {
    return watch->accesses_seen == watch->name.number;
}

/* Whether the operation has addresses to follow. */
static inline bool is_access(const WarpOp *op) {
    return is_memory_class(op->instruction->op_class) && op->access.mask && op->access.bytes;
}

/* A recording's site can have two parts to its name: its line and its PC. */
bool site_name_has(const char *name, const char *part);
bool site_is_at(const KernelSource *source, uint32_t site, const char *where);

/* The lanes of `among` that touch any of these bytes. */
uint64_t watched_lanes_in(const WatchedAccess *access, uint64_t among, uint64_t address,
                          unsigned bytes);

/* The stages call these, and only where there is a watch. The three kinds of lookup come before the
 * tags change, and only for the access that it has caught. */
struct Sm;
struct Access;
bool watch_catches(struct Sm *sm, const struct Access *access, Cycle now);
void watch_l1_lookups(struct Sm *sm, const WarpAccess *lanes, const LineAccess *lines,
                      unsigned count, unsigned cycles);
void watch_constant_lookups(struct Sm *sm, uint64_t base, unsigned cycles);
void watch_scalar_lookups(struct Sm *sm, uint64_t address, const LineAccess *lines, unsigned count,
                          unsigned cycles);
void watch_miss_starts(struct Sm *sm, uint32_t miss, LineRequest request);
void watch_miss_arrives(struct Sm *sm, uint32_t miss, LineRequest request, Cycle now);
void watch_block_ends(struct Sm *sm, uint64_t block);
