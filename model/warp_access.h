/* The addresses that the lanes of one warp instruction touch. */
#pragma once

#include "model/gpu.h"
#include "model/support/bits.h"

enum { MAX_LANE_BYTES = 32, WORD_BYTES = 4 };

/* Most accesses are regular, so they stay a formula: rows of 2^row_shift lanes, `stride` apart
 * within a row and `row_stride` from row to row. The others list every lane. */
typedef struct {
    uint64_t mask; /* active lanes */
    uint64_t base;
    int64_t stride, row_stride;
    const uint64_t *lanes; /* null where the formula holds */
    uint8_t row_shift;
    uint8_t bytes; /* per lane; 0 where a recording has no addresses */
} WarpAccess;

static inline uint64_t lane_address(const WarpAccess *access, uint64_t lane) {
    if (access->lanes)
        return access->lanes[lane];
    return access->base + (uint64_t)access->stride * (lane & low_bits(access->row_shift)) +
           (uint64_t)access->row_stride * (lane >> access->row_shift);
}

/* Whether `stride` alone spaces the active lanes, of which there must be some. */
static inline bool is_evenly_spaced(const WarpAccess *access) {
    return !access->lanes && highest_bit(access->mask) >> access->row_shift == 0;
}

/* The same lanes and size, at other addresses. */
static inline WarpAccess evenly_spaced(const WarpAccess *access, uint64_t base, int64_t stride) {
    return (WarpAccess){.mask = access->mask,
                        .base = base,
                        .stride = stride,
                        .row_shift = (uint8_t)highest_bit(MAX_WARP_WIDTH),
                        .bytes = access->bytes};
}
