/* The tags of a sectored set-associative cache that evicts the least recently used. It knows no
 * time: its owner decides what to fill, mark and write back. A TLB is such a cache
 * with one set, whose lines are pages. */
#pragma once

#include "model/sectors.h"
#include "model/spread.h"
#include "model/support/arena.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    uint64_t size_bytes; /* 0 gives a cache that holds nothing */
    uint64_t line_bytes;
    unsigned ways;
    double evenness; /* see spread.h */
    bool is_plain;   /* the set is the line's number modulo the sets */
    /* A power of two, or 0. Modulo this, the numbers of a line and of its set are equal. */
    unsigned unhashed_lines;
    bool is_shared; /* by the SMs, and so large. Only such a cache can be swept. */
} CacheShape;

/* No bit-fields: the host stalls where it reads a word of which it has just written a part. */
typedef struct {
    uint32_t tag_low;
    uint16_t tag_high;
    Pieces valid; /* present, or on the way */
    Pieces dirty;
    /* These two are the owner's. Most keep when `filling` arrives, in two parts (cache_fill.h). */
    union {
        uint32_t fill_low;
        uint32_t used_words; /* in an L1: a bit for each */
        uint32_t filling_sm; /* in a constant cache, which SMs share: the one that has `miss` */
    };
    union {
        uint16_t fill_high;
        uint16_t miss; /* in those two: the number of the line's latest */
    };
    Pieces filling;
    Pieces fresh; /* dirtied by the current launch */
} CacheLine;

static inline uint64_t line_tag(const CacheLine *line) {
    return (uint64_t)line->tag_high << 32U | line->tag_low;
}

static inline CacheLine empty_line(uint64_t tag) {
    return (CacheLine){.tag_low = (uint32_t)tag, .tag_high = (uint16_t)(tag >> 32U)};
}

typedef struct {
    Spread sets;
    unsigned ways, width; /* the second is the first, padded for vectors */
    /* The owner may set these two. Each is 0 for plain least-recently-used, and below `ways`. */
    unsigned persisting_ways;
    unsigned spare_victims; /* ways above the oldest that are as likely to be evicted */
    uint8_t *recency;       /* for each set, what its ways hold and their order; see cache.c */
    /* In a shared cache way by way, so that a stream through the sets reads them in order. In the
     * others set by set, so that a lookup's lines can be fetched before its way is known. */
    CacheLine *lines;
    size_t set_stride, way_stride, line_count;
    uint8_t *persisting; /* for each set, how many of its lines persist */
    bool has_persisting;
    /* Where cache_sweep has to look, as a list and as a bit for each set: */
    uint32_t marked_count, *marked_sets;
    uint64_t *marks;
    uint64_t fills; /* lines ever allocated */
    uint64_t held;  /* ways in use */
    /* Lines that are never used again, and take up room in ways that look empty: */
    uint64_t strangers;
    double strangers_dirty_share;
} Cache;

/* Lines that persist are only displaced by others that do, as long as they fit in their ways. */
typedef enum { KEEP_NORMALLY, EVICT_FIRST, PERSIST } Retention;

void cache_init(Cache *cache, CacheShape shape, Arena *arena);

static inline uint64_t cache_address_of(const Cache *cache, const CacheLine *line) {
    return line_tag(line) << cache->sets.unit_shift;
}

static inline uint32_t cache_set_of(const Cache *cache, uint64_t address) {
    return spread_place(&cache->sets, address);
}

/* The line that holds `address`, or null. The order of replacement does not change. */
CacheLine *cache_peek(const Cache *cache, uint64_t address);

/* The line for `address`, made the most recent. Where it is absent, an empty one takes the place
 * of the least recent. */
CacheLine *cache_claim_in(Cache *cache, uint32_t set, uint64_t address, Retention retention);

/* The same, and the only way for a shared cache. `evicted` is the line that made way, or zeroed. */
CacheLine *cache_claim_evicting(Cache *cache, uint32_t set, uint64_t address, Retention retention,
                                CacheLine *evicted);

/* Either of those. `evicted` may be null only where the cache is not shared. */
static inline CacheLine *cache_claim(Cache *cache, uint64_t address, Retention retention,
                                     CacheLine *evicted) {
    uint32_t set = cache_set_of(cache, address);
    return evicted ? cache_claim_evicting(cache, set, address, retention, evicted)
                   : cache_claim_in(cache, set, address, retention);
}

static inline uint8_t *cache_fingerprints(const Cache *cache, uint32_t set) {
    return cache->recency + (size_t)set * 2 * cache->width;
}

/* Tells the host that the set will soon be looked up. */
static inline void cache_prefetch_set(const Cache *cache, uint32_t set) {
    host_prefetch(cache_fingerprints(cache, set));
}

/* The same with the set's first lines, which in a narrow cache that is not shared are all. */
static inline void cache_prefetch_set_and_lines(const Cache *cache, uint32_t set) {
    cache_prefetch_set(cache, set);
    const char *lines = (const char *)(cache->lines + set * cache->set_stride);
    host_prefetch(lines);
    host_prefetch(lines + HOST_LINE_BYTES - sizeof(CacheLine));
}

/* All its tags, where it has so few sets that any lookup may need any of them. */
static inline void cache_prefetch_if_small(const Cache *cache) {
    enum { MOST_SETS = 8, MOST_LINES = 512 };
    if (cache->sets.count > MOST_SETS || cache->line_count > MOST_LINES)
        return;
    host_prefetch_bytes(cache->recency, (size_t)cache->sets.count * 2 * cache->width);
    host_prefetch_bytes(cache->lines, (size_t)cache->sets.count * cache->ways * sizeof(CacheLine));
}

/* The second step, a little later: the line that `address` will hit or evict. */
void cache_prefetch_line(const Cache *cache, uint32_t set, uint64_t address);

/* Fills the whole cache with lines that are never used again, in constant time. */
void cache_crowd(Cache *cache, double dirty_share);

/* The share of its set that was used more recently; 1 where the pieces are absent. */
double cache_age_of(const Cache *cache, uint64_t address, Pieces pieces);

/* Of its capacity, from a sample of the sets. */
double cache_dirty_share(const Cache *cache);

static inline uint64_t cache_capacity(const Cache *cache) {
    return (uint64_t)cache->sets.count * cache->ways;
}

/* Leaves the cache as if `lines` lines that are never used again had passed through it, of which
 * `dirty_share` were written. */
void cache_age(Cache *cache, uint64_t lines, double dirty_share);

/* Visits the dirty lines of every set used since the last sweep, and empties those sets if asked.
 * Its cost follows what a kernel touched, not the size of the cache. */
typedef void (*LineVisitor)(void *context, uint64_t address, CacheLine *line);
void cache_sweep(Cache *cache, bool empty, LineVisitor visit, void *context);

/* The share of a cache that data can fill before any set is likely to overflow. */
static inline double cache_easy_share(double evenness) {
    return 0.4 + 0.5 * evenness;
}
