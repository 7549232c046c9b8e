/* Integer helpers for hot loops: masks, hashing, and division by a number fixed at start-up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 Wide;

static inline unsigned count_bits(uint64_t mask) {
    return (unsigned)__builtin_popcountll(mask);
}

/* `mask` must not be zero. */
static inline unsigned lowest_bit(uint64_t mask) {
    return (unsigned)__builtin_ctzll(mask);
}

/* `mask` must not be zero. For a power of two, this is its logarithm. */
static inline unsigned highest_bit(uint64_t mask) {
    return 63U - (unsigned)__builtin_clzll(mask);
}

static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* Whether the set bits, of which there must be some, are all adjacent. */
static inline bool is_one_run(uint64_t mask) {
    uint64_t run = mask >> lowest_bit(mask);
    return (run & (run + 1)) == 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `bit` is declared here
#define FOR_EACH_BIT(bit, mask)                                                                    \
    for (uint64_t bit##_rest = (mask), bit = 0; bit##_rest && ((bit) = lowest_bit(bit##_rest), 1); \
         bit##_rest &= bit##_rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline uint64_t divide_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit;
}

static inline uint64_t round_up(uint64_t value, uint64_t unit) {
    return divide_up(value, unit) * unit;
}

/* Every output bit depends on every input bit. The constants are those of SplitMix64. */
static inline uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30U)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27U)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31U);
}

/* Only the high bits are mixed. The factor is 2^64 over the golden ratio. */
static inline uint64_t quick_hash(uint64_t value) {
    return value * UINT64_C(0x9e3779b97f4a7c15);
}

/* Maps a well-mixed value evenly onto 0 .. count - 1, without dividing. */
static inline uint64_t scale_to(uint64_t mixed, uint64_t count) {
    return (uint64_t)(((Wide)mixed * count) >> 64U);
}

/* The same from products of 32 bits, for which there are vector instructions. */
static inline uint64_t scale_to_in_halves(uint64_t mixed, uint64_t count) {
    uint64_t low = (uint32_t)mixed, high = mixed >> 32U;
    uint64_t middle = high * (uint32_t)count + (low * (uint32_t)count >> 32U);
    return high * (count >> 32U) + (middle >> 32U) +
           ((low * (count >> 32U) + (uint32_t)middle) >> 32U);
}

/* Exact for dividends and divisors under 2^31. */
typedef struct {
    uint64_t reciprocal;
} Divisor;

static inline Divisor divisor_of(uint32_t value) {
    return (Divisor){(UINT64_C(1) << 63U) / value + 1};
}

static inline uint32_t divide_by(uint32_t value, Divisor divisor) {
    return (uint32_t)scale_to(divisor.reciprocal, (uint64_t)value * 2);
}
