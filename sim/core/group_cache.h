/* The way from the SMs to the L2. On some GPUs it leads through a read-only cache that a group of
 * SMs shares, and that starts each launch empty. */
#pragma once

#include "sim/core/l2.h"

typedef struct {
    Cache cache;
    Server port;
} GroupCache;

typedef struct {
    L2 *l2;
    GroupCache *caches;
    unsigned count; /* 0 where the GPU has none */
    Ticks byte_ticks;
    Cycle reply_cycles; /* the least latency of anything that leaves an SM */
} GroupCaches;

void group_caches_init(GroupCaches *groups, L2 *l2, unsigned sms, Arena *arena);

static inline GroupCache *group_cache_of(const GroupCaches *groups, unsigned sm) {
    return &groups->caches[sm % groups->count];
}

/* Returns when the reply sets off; `reply_cycles` are not included. */
Cycle group_caches_access(GroupCaches *groups, unsigned sm, unsigned partition, L2Place place,
                          const LineRequest *request, Cycle now);
