/* A seeded random order of 0 .. count - 1 that costs no memory and can be read in both directions.
 *
 * Multiplying by an odd number and folding the high half of the bits into the low half are both
 * reversible. A result of `count` or more is mixed again until it is in range. */
#pragma once

#include "model/support/bits.h"

typedef struct {
    uint64_t count, mask, key;
    unsigned fold;
} Shuffle;

#define SHUFFLE_FACTOR UINT64_C(0x9e3779b97f4a7c15)
#define SHUFFLE_INVERSE UINT64_C(0xf1de83e19937733d) /* of the factor, modulo 2^64 */
enum { SHUFFLE_ROUNDS = 3 };

static inline Shuffle shuffle_of(uint64_t count, uint64_t seed) {
    unsigned bits = highest_bit((count - 1) | 1U) + 1;
    return (Shuffle){count, low_bits(bits), scramble(seed + 1), (bits + 1) / 2};
}

static inline uint64_t shuffle_item(const Shuffle *order, uint64_t position) {
    uint64_t value = position;
    do {
        for (unsigned round = 0; round < SHUFFLE_ROUNDS; round++) {
            value = ((value + order->key) * SHUFFLE_FACTOR) & order->mask;
            value ^= value >> order->fold;
        }
    } while (value >= order->count);
    return value;
}

static inline uint64_t shuffle_position(const Shuffle *order, uint64_t item) {
    uint64_t value = item;
    do {
        for (unsigned round = 0; round < SHUFFLE_ROUNDS; round++) {
            value ^= value >> order->fold;
            value = (value * SHUFFLE_INVERSE - order->key) & order->mask;
        }
    } while (value >= order->count);
    return value;
}
