/* Which parts of a line are meant.
 *
 * Levels differ in line and sector size, so they share one currency: a bit for each 32-byte piece
 * of the aligned 256 bytes round the address. No mask is converted on the way down. */
#pragma once

#include "model/support/bits.h"

enum { PIECE_BYTES = 32, SPAN_BYTES = 256 };

typedef uint8_t Pieces;

static inline unsigned bytes_in(Pieces pieces) {
    return count_bits(pieces) * PIECE_BYTES;
}

/* Every piece of every sector that `pieces` touches. */
static inline Pieces whole_sectors(Pieces pieces, unsigned sector_bytes) {
    unsigned all = pieces;
    if (sector_bytes >= 64)
        all |= (all & 0x55U) << 1U | (all & 0xAAU) >> 1U;
    if (sector_bytes >= 128)
        all |= (all & 0x33U) << 2U | (all & 0xCCU) >> 2U;
    if (sector_bytes >= 256)
        all |= all << 4U | all >> 4U;
    return (Pieces)all;
}

/* The pieces that hold any word of a mask with a bit for each 4-byte word of the span. */
static inline Pieces pieces_touched(uint64_t words) {
    const uint64_t low_seven = UINT64_C(0x7F7F7F7F7F7F7F7F);
    uint64_t top_bits = (((words & low_seven) + low_seven) | words) & ~low_seven;
    return (Pieces)((top_bits * UINT64_C(0x0002040810204081)) >> 56U); /* gathers the eight */
}

static inline Pieces pieces_covered(uint64_t words) {
    return (Pieces)~pieces_touched(~words);
}
