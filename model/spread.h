/* How addresses are spread over any number of sets, slices, channels or partitions.
 *
 * A run of consecutive units takes consecutive places, and each run starts at a hashed place. With
 * runs as long as the count, a linear sweep is exactly even and strides do not camp on one place.
 * Shorter runs pile up by chance, as scattered physical pages do. */
#pragma once

#include "model/support/bits.h"

typedef struct {
    uint32_t count, run;
    Divisor by_run;
    unsigned unit_shift;
    bool is_plain;   /* every run starts at place 0 */
    uint32_t chunks; /* 0, or each run takes the places in so many pieces, in an order of its own */
    unsigned chunk_shift;
    uint32_t unhashed; /* a mask of the low bits that are 0 in the place where a run starts */
} Spread;

/* Runs are counted from the start of each region, so an aligned buffer starts on a whole run. */
enum { SPREAD_REGION_SHIFT = 32 };

/* `unit_bytes` is a power of two, at least 2. `evenness` is the run's share of the count. */
static inline Spread spread_over(uint32_t count, uint64_t unit_bytes, double evenness) {
    uint32_t run = (uint32_t)(count * evenness);
    run = run ? run : 1;
    return (Spread){.count = count,
                    .run = run,
                    .by_run = divisor_of(run),
                    .unit_shift = lowest_bit(unit_bytes)};
}

/* Where a buffer is a little too large for a cache, some sets overflow. Without this, their lines
 * would lie in a few long stretches of the buffer instead of all through it. */
static inline void spread_scatter(Spread *spread) {
    spread->chunk_shift = lowest_bit(spread->count | 16U);
    spread->chunks = spread->count >> spread->chunk_shift;
}

/* Multiplying by a prime above the number of chunks reorders them, whatever that number is. */
static inline uint32_t scattered(const Spread *spread, uint32_t offset, uint64_t hash) {
    static const uint32_t PRIMES[] = {1000000007, 1111111121, 1234567891, 1357911199,
                                      1500000001, 1618033999, 1800000011, 2000000011};
    uint64_t product = (uint64_t)(offset >> spread->chunk_shift) * PRIMES[hash % 8];
    return (uint32_t)(product % spread->chunks << spread->chunk_shift |
                      (offset & low_bits(spread->chunk_shift)));
}

static inline uint32_t spread_unit(const Spread *spread, uint64_t address) {
    return (uint32_t)((address & low_bits(SPREAD_REGION_SHIFT)) >> spread->unit_shift);
}

/* A number that only the addresses of one run share. */
static inline uint64_t spread_run(const Spread *spread, uint64_t address) {
    return (address & ~low_bits(SPREAD_REGION_SHIFT)) |
           divide_by(spread_unit(spread, address), spread->by_run);
}

/* Where a run starts, and the hash that chose that. Zeroed, it is no run. */
typedef struct {
    uint64_t number; /* plus one */
    uint64_t hash;
    uint32_t start;
} SpreadRun;

static inline SpreadRun spread_run_numbered(const Spread *spread, uint64_t run) {
    /* Mixing in the count keeps the choice of a set apart from that of a slice or channel. */
    uint64_t hash = scramble(run * 0x10001 + spread->count);
    uint32_t start = spread->is_plain ? 0 : (uint32_t)scale_to(hash, spread->count);
    return (SpreadRun){run + 1, hash, start & ~spread->unhashed};
}

static inline uint32_t spread_place_in(const Spread *spread, const SpreadRun *run,
                                       uint64_t address) {
    uint32_t offset = spread_unit(spread, address) - (uint32_t)(run->number - 1) * spread->run;
    uint32_t place = run->start + (spread->chunks ? scattered(spread, offset, run->hash) : offset);
    return place >= spread->count ? place - spread->count : place;
}

static inline uint32_t spread_place(const Spread *spread, uint64_t address) {
    if (spread->count == 1)
        return 0;
    SpreadRun run = spread_run_numbered(spread, spread_run(spread, address));
    return spread_place_in(spread, &run, address);
}

/* The same for an address that is likely to lie in the run of the one before. */
static inline uint32_t spread_place_again(const Spread *spread, SpreadRun *latest,
                                          uint64_t address) {
    uint64_t run = spread_run(spread, address);
    if (latest->number != run + 1)
        *latest = spread_run_numbered(spread, run);
    return spread_place_in(spread, latest, address);
}
