/* How many blocks an SM holds at once, and what that leaves for the L1. */
#pragma once

#include "model/gpu.h"
#include "model/support/error.h"

typedef struct {
    unsigned threads;
    unsigned registers;    /* per thread */
    uint64_t shared_bytes; /* without what the driver reserves */
    unsigned max_resident; /* a cap on blocks per SM that the kernel asks for, or 0 */
} BlockNeeds;

typedef enum {
    LIMITER_THREADS,
    LIMITER_BLOCKS,
    LIMITER_REGISTERS,
    LIMITER_SHARED_MEMORY,
    LIMITER_KERNEL,
    LIMITER_COUNT
} Limiter;

typedef struct {
    unsigned blocks_per_sm; /* 0 where the block cannot launch */
    Limiter limiter;
    unsigned warps_per_block;
    unsigned warp_slots;
    uint64_t l1_bytes; /* what caches data beside the resident blocks' shared memory */
} Occupancy;

Occupancy occupancy_of(const Gpu *gpu, const BlockNeeds *block);
const char *limiter_name(Limiter limiter);

/* Fails, naming the limit and the remedy, where not even one block fits. */
bool occupancy_check_launch(const Gpu *gpu, const BlockNeeds *block, GError **error);

/* The most registers per thread with which a block of this size still launches. */
unsigned occupancy_register_limit(const Gpu *gpu, unsigned threads);
