/* The L2: one cache, partitions in which each address has a home, or a private cache for each die.
 *
 * A request books every resource on its way at the moment that it arrives, and waits for the
 * slowest. Requests arrive in order of time, so no resource is ever booked out of order, and a hit
 * never waits behind a miss. */
#pragma once

#include "sim/core/atomic_units.h"
#include "sim/core/cache_fill.h"
#include "sim/core/memory_side.h"

typedef enum { REQUEST_READ, REQUEST_WRITE, REQUEST_ATOMIC } LineRequestKind;

typedef struct {
    uint64_t address;
    uint8_t kind, retention;
    Pieces pieces;
    Pieces covered; /* of a write: the pieces that it fills completely */
    AtomicWork atomic;
} LineRequest;

typedef struct {
    Server port;                 /* for data that is read */
    Server inlet;                /* for every request, and data that is written */
    Ticks port_busy, inlet_busy; /* in this launch */
    Cycle *miss_ends;            /* a ring of when the latest misses end; made on first use */
    unsigned oldest_miss;
} Slice;

typedef struct {
    Cache cache;
    Slice *slices;
    Server link; /* inward, from the other partitions */
} Partition;

typedef struct {
    const Gpu *gpu;
    Counters *counters;
    Arena *arena;
    Partition *partitions;
    bool has_homes, writes_back;
    unsigned line_bytes;
    Spread slice_spread, home_spread;
    Ticks read_ticks, write_ticks, link_ticks; /* per byte */
    Ticks request_ticks;
    AtomicUnits atomics;
    uint64_t *dirty_lines; /* a ring of the latest to become dirty, where their number is limited */
    size_t most_dirty, oldest_dirty;
    uint64_t dirtied_bytes; /* ever */
    MemorySide behind;
} L2;

void l2_init(L2 *l2, const Gpu *gpu, Counters *counters, Arena *arena);

/* Fills every partition with strangers; see cache_crowd. */
void l2_crowd(L2 *l2, double dirty_share);

/* From now on, as many strangers are written back as lines become dirty at that share of the fills,
 * until the limit on dirty lines does the same. */
void l2_reach_dirty_limit(L2 *l2, double dirty_share);

/* Where a request goes: the set, which is the same in every partition, and the partition that
 * serves it. Hashing these is costly, so a request takes the answer along. */
typedef uint32_t L2Place;
L2Place l2_place_of(const L2 *l2, unsigned partition, const LineRequest *request);

/* Returns when the reply sets off. The latency of a near hit is not included. */
Cycle l2_access_at(L2 *l2, unsigned partition, L2Place place, const LineRequest *from_sm,
                   Cycle now);

static inline Cycle l2_access(L2 *l2, unsigned partition, const LineRequest *from_sm, Cycle now) {
    return l2_access_at(l2, partition, l2_place_of(l2, partition, from_sm), from_sm, now);
}

typedef struct {
    Cycle now;
    AccessTiming timing;
    bool is_from_afar; /* a read by another partition, which leaves the line a step further away */
    Counters *counters;
} Warming;

/* Functional warming: the same access, but it books nothing, and has counters of its own. */
void l2_warm(L2 *l2, unsigned partition, const LineRequest *request, Warming warming);

/* How long the slice with the longest queue needs for what it has been sent. */
Cycle l2_backlog_cycles(const L2 *l2, Cycle now);

/* The two steps in which the host is told that this access will come soon; see cache.h. */
void l2_prefetch_sets(const L2 *l2, unsigned partition, L2Place place, uint64_t address);
void l2_prefetch_lines(const L2 *l2, unsigned partition, L2Place place, uint64_t address);

/* Flushes the L2 where the GPU does, and ends the launch's claim to what is dirty. Returns when
 * that is done. */
Cycle l2_end_launch(L2 *l2, Cycle now);

/* How many times busier than the mean the busiest slice has been since the last call. */
double l2_take_imbalance(L2 *l2);

static inline Partition *l2_home_of(const L2 *l2, unsigned partition, uint64_t address) {
    return &l2->partitions[l2->has_homes ? spread_place(&l2->home_spread, address) : partition];
}

/* An atomic has to meet all others on its address, so it has a home even where each die has its own
 * L2. That slice stands for the place beyond the L2s in which such a GPU carries it out. */
static inline unsigned l2_server_number(const L2 *l2, unsigned partition,
                                        const LineRequest *request) {
    bool has_home = l2->has_homes || request->kind == REQUEST_ATOMIC;
    return has_home ? spread_place(&l2->home_spread, request->address) : partition;
}

/* Whether a read asks once more for what is already on its way to this line. */
static inline bool l2_fetches_again(const L2 *l2, const CacheLine *line, Pieces pieces, Cycle now) {
    return !l2->gpu->l2.merges_misses && line_ready(line, pieces, now) > now;
}

static inline unsigned l2_slice_count(const L2 *l2) {
    return l2->slice_spread.count * l2->gpu->l2.partitions;
}
