#include "model/cache.h"

#include <string.h>

/* A set's bookkeeping is a few bytes, so that a miss reads one line of the host's cache. Zeroed
 * memory is an empty set, so pages of a large cache that no kernel reaches are never touched. */
typedef struct {
    uint8_t used;
    bool marked;
    struct Rank {
        uint8_t print; /* a hash of the tag, compared before the tag itself */
        uint8_t way;
    } ranks[]; /* most recent first */
} Set;

void cache_init(Cache *cache, CacheShape shape) {
    uint64_t lines = shape.size_bytes / shape.line_bytes;
    unsigned ways = (unsigned)MIN(shape.ways, lines);
    uint32_t sets = ways ? (uint32_t)(lines / ways) : 1;
    *cache = (Cache){.sets = spread_over(sets, shape.line_bytes, shape.evenness),
                     .ways = ways,
                     .set_bytes = (unsigned)(sizeof(Set) + ways * sizeof(struct Rank)),
                     .line_count = MAX((size_t)sets * ways, 1),
                     .marked_sets = g_array_new(false, false, sizeof(uint32_t))};
    cache->recency = g_malloc0_n(sets, cache->set_bytes);
    cache->lines = g_new(CacheLine, cache->line_count);
}

void cache_destroy(Cache *cache) {
    g_free(cache->recency);
    g_free(cache->lines);
    g_array_unref(cache->marked_sets);
}

static Set *set_at(const Cache *cache, uint32_t index) {
    return (Set *)(cache->recency + (size_t)index * cache->set_bytes);
}

static CacheLine *lines_at(const Cache *cache, uint32_t index) {
    return cache->lines + (size_t)index * cache->ways;
}

static uint64_t tag_of(const Cache *cache, uint64_t address) {
    return (address >> cache->sets.unit_shift) & LOW_48_BITS;
}

static uint8_t print_of(uint64_t tag) {
    return (uint8_t)((tag * UINT64_C(0x9e3779b97f4a7c15)) >> 56U);
}

/* The tag's place in the order of recency, or `set->used` where it is absent. */
static inline unsigned rank_of(const Set *set, const CacheLine *lines, uint64_t tag) {
    uint8_t print = print_of(tag);
    unsigned rank = 0;
    while (rank < set->used &&
           (set->ranks[rank].print != print || lines[set->ranks[rank].way].tag != tag))
        rank++;
    return rank;
}

CacheLine *cache_peek(const Cache *cache, uint64_t address) {
    uint32_t index = spread_place(&cache->sets, address);
    const Set *set = set_at(cache, index);
    CacheLine *lines = lines_at(cache, index);
    unsigned rank = rank_of(set, lines, tag_of(cache, address));
    return rank < set->used ? &lines[set->ranks[rank].way] : NULL;
}

CacheLine *cache_claim(Cache *cache, uint64_t address, Retention retention, CacheLine *evicted) {
    uint64_t tag = tag_of(cache, address);
    CacheLine empty = {.tag = tag & LOW_48_BITS};
    *evicted = (CacheLine){0};
    if (cache->ways == 0) {
        *cache->lines = empty;
        return cache->lines;
    }
    uint32_t index = spread_place(&cache->sets, address);
    Set *set = set_at(cache, index);
    CacheLine *lines = lines_at(cache, index);
    if (!set->marked) {
        set->marked = true;
        g_array_append_val(cache->marked_sets, index);
    }
    unsigned rank = rank_of(set, lines, tag);
    if (rank == set->used) {
        if (set->used == cache->ways)
            *evicted = lines[set->ranks[--rank].way];
        else
            set->ranks[rank].way = set->used++;
        set->ranks[rank].print = print_of(tag);
        lines[set->ranks[rank].way] = empty;
    }
    struct Rank found = set->ranks[rank];
    if (retention == KEEP_NORMALLY && rank > 0) {
        memmove(set->ranks + 1, set->ranks, rank * sizeof found);
        set->ranks[0] = found;
    }
    return &lines[found.way];
}

void cache_sweep(Cache *cache, bool empty, LineVisitor visit, void *context) {
    for (unsigned i = 0; i < cache->marked_sets->len; i++) {
        uint32_t index = g_array_index(cache->marked_sets, uint32_t, i);
        Set *set = set_at(cache, index);
        CacheLine *lines = lines_at(cache, index);
        for (unsigned way = 0; visit && way < set->used; way++)
            visit(context, cache_address_of(cache, &lines[way]), &lines[way]);
        set->marked = false;
        if (empty)
            set->used = 0;
    }
    g_array_set_size(cache->marked_sets, 0);
}
