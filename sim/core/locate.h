/* Where a request that has left an SM will be served. It reads the tags and changes nothing. */
#pragma once

#include "sim/core/group_cache.h"

/* Nearest first. For constants, the constant cache stands in the place of the L1. */
typedef enum {
    PLACE_L1,
    PLACE_GROUP_CACHE,
    PLACE_L2,
    PLACE_FAR_L2,
    PLACE_L3,
    PLACE_DRAM,
    PLACE_COUNT
} Place;

typedef struct {
    Pieces at[PLACE_COUNT]; /* where each piece is found, or where a write leaves it */
    Pieces arriving;        /* those that count as hits, though an earlier miss is still open */
} Whereabouts;

/* Adds what group_caches_access would find if it were called now. */
void locate_request(const GroupCaches *groups, unsigned sm, unsigned partition,
                    const LineRequest *request, Cycle now, Whereabouts *found);
