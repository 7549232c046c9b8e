#include "model/cache.h"

#include "model/support/byte_vector.h"

/* A set is two arrays of `width` bytes, with an item for each way. Both are searched as vectors.
 *
 *     fingerprints  a hash of the tag, which is compared before the tag itself
 *     freshness     `ways` for the line that was used last, one less for the one before, and so on
 *
 * Ways are taken in order, and an empty one has 0 in both. So zeroed memory is an empty set, and
 * pages of a large cache that no kernel reaches are never touched. */
enum { NARROW = VECTOR_BYTES / 2, NO_WAY = UINT8_MAX, TAG_BITS = 48 };

enum { LEAST_SETS_TO_SCATTER = 1024 };

void cache_init(Cache *cache, CacheShape shape, Arena *arena) {
    uint64_t lines = shape.size_bytes / shape.line_bytes;
    unsigned ways = (unsigned)MIN(shape.ways, lines);
    uint32_t sets = ways ? (uint32_t)(lines / ways) : 1;
    uint32_t unhashed = sets >= shape.unhashed_lines ? MAX(shape.unhashed_lines, 1) - 1 : 0;
    sets &= ~unhashed;
    /* A way's length is odd, or the ways of a set would fall in one set of the host's cache. */
    size_t way_length = sets | 1U;
    *cache = (Cache){.sets = spread_over(sets, shape.line_bytes, shape.evenness),
                     .ways = ways,
                     .width = ways > 0 && ways <= NARROW ? NARROW
                                                         : (unsigned)round_up(ways, VECTOR_BYTES),
                     .set_stride = shape.is_shared ? 1 : ways,
                     .way_stride = shape.is_shared ? way_length : 1};
    cache->sets.is_plain = shape.is_plain;
    cache->sets.unhashed = unhashed;
    if (!shape.is_plain && sets >= LEAST_SETS_TO_SCATTER)
        spread_scatter(&cache->sets);
    cache->line_count = MAX(way_length * ways, 1);
    cache->recency = arena_take(arena, (size_t)sets * 2 * cache->width);
    cache->lines = ARENA_NEW(arena, CacheLine, cache->line_count);
    cache->persisting = ARENA_NEW(arena, uint8_t, sets);
    if (shape.is_shared) {
        cache->marks = ARENA_NEW(arena, uint64_t, divide_up(sets, 64));
        cache->marked_sets = ARENA_NEW(arena, uint32_t, sets);
    }
}

static unsigned ways_in_use(const Cache *cache, uint32_t set) {
    return (unsigned)strnlen((const char *)cache_fingerprints(cache, set), cache->ways);
}

static CacheLine *line_at(const Cache *cache, uint32_t set, unsigned way) {
    return cache->lines + way * cache->way_stride + set * cache->set_stride;
}

static uint64_t tag_of(const Cache *cache, uint64_t address) {
    return address >> cache->sets.unit_shift & low_bits(TAG_BITS);
}

static uint8_t fingerprint_of(uint64_t tag) {
    uint8_t hash = (uint8_t)(quick_hash(tag) >> 56U);
    return MAX(hash, 1);
}

/* The first way with this fingerprint or freshness, or NO_WAY. */
static inline unsigned way_with(const uint8_t *items, unsigned width, unsigned value) {
    for (unsigned first = 0; first < width; first += VECTOR_BYTES) {
        unsigned found = bytes_equal_to(byte_vector_at(items + first, width), (uint8_t)value);
        if (found)
            return first + lowest_bit(found);
    }
    return NO_WAY;
}

/* It writes a whole vector, as that is what is read next. */
static inline void set_item(uint8_t *items, unsigned width, unsigned way, uint8_t value) {
    items += way / VECTOR_BYTES * (size_t)VECTOR_BYTES;
    ByteVector all = with_byte(byte_vector_at(items, width), way % VECTOR_BYTES, value);
    memcpy(items, &all, MIN(width, VECTOR_BYTES));
}

/* Sets `*found` to its line, or returns NO_WAY. */
static inline unsigned way_holding(const Cache *cache, uint32_t set, unsigned width, uint64_t tag,
                                   CacheLine **found) {
    const uint8_t *fingerprints = cache_fingerprints(cache, set);
    for (unsigned first = 0; first < width; first += VECTOR_BYTES) {
        FOR_EACH_BIT (
            i, bytes_equal_to(byte_vector_at(fingerprints + first, width), fingerprint_of(tag))) {
            CacheLine *line = line_at(cache, set, first + (unsigned)i);
            if (line_tag(line) == tag) {
                *found = line;
                return first + (unsigned)i;
            }
        }
    }
    return NO_WAY;
}

CacheLine *cache_peek(const Cache *cache, uint64_t address) {
    CacheLine *line = NULL;
    way_holding(cache, cache_set_of(cache, address), cache->width, tag_of(cache, address), &line);
    return line;
}

void cache_prefetch_line(const Cache *cache, uint32_t set, uint64_t address) {
    const uint8_t *fingerprints = cache_fingerprints(cache, set);
    unsigned way = way_with(fingerprints, cache->width, fingerprint_of(tag_of(cache, address)));
    if (way == NO_WAY)
        way = way_with(fingerprints + cache->width, cache->width, 1);
    if (way == NO_WAY)
        way = way_with(fingerprints, cache->width, 0);
    if (way != NO_WAY)
        host_prefetch(line_at(cache, set, way));
}

static Pieces dirt_by_chance(const Cache *cache, uint64_t seed, double dirty_share) {
    bool is_dirty = (double)(scramble(seed) >> 11U) < dirty_share * 0x1p53;
    return is_dirty ? whole_sectors(1, 1U << cache->sets.unit_shift) : 0;
}

/* A stranger that has to make room lies in another region, at the place of the line that evicts it,
 * as in a stream. */
static void take_empty_way(Cache *cache, uint64_t tag, CacheLine *evicted) {
    if (++cache->held + cache->strangers <= cache_capacity(cache))
        return;
    cache->strangers--;
    uint64_t elsewhere = UINT64_C(1) << (47 - cache->sets.unit_shift);
    if (evicted) {
        *evicted = empty_line(tag ^ elsewhere);
        evicted->dirty = dirt_by_chance(cache, tag, cache->strangers_dirty_share);
    }
}

/* The way that a missing line takes: the first empty one, or else one of the least recent. */
static inline unsigned make_room(Cache *cache, uint32_t set, unsigned width, uint64_t tag,
                                 CacheLine *evicted) {
    uint8_t *fingerprints = cache_fingerprints(cache, set), *freshness = fingerprints + width;
    if (!fingerprints[cache->ways - 1]) {
        unsigned way = way_with(fingerprints, width, 0);
        set_item(freshness, width, way, (uint8_t)(cache->ways - way));
        take_empty_way(cache, tag, evicted);
        return way;
    }
    uint64_t spared =
        cache->spare_victims ? scale_to(scramble(cache->fills), cache->spare_victims + 1) : 0;
    unsigned way = way_with(freshness, width, 1 + (unsigned)spared);
    if (evicted)
        *evicted = *line_at(cache, set, way);
    return way;
}

/* Persisting lines are the freshest of their set, and the others only rise as far as below them. */
G_GNUC_NO_INLINE static uint8_t freshness_earned(Cache *cache, uint32_t set, uint8_t own,
                                                 Retention retention) {
    uint8_t *persisting = &cache->persisting[set];
    unsigned below_them = cache->ways - *persisting;
    if (retention != PERSIST)
        return retention == EVICT_FIRST ? own : (uint8_t)below_them;
    if (own <= below_them && *persisting < cache->persisting_ways)
        ++*persisting;
    cache->has_persisting |= *persisting > 0;
    return (uint8_t)cache->ways;
}

/* Raises a way to `earned`. Those that it passes move down by one. */
static inline void refresh(uint8_t *freshness, unsigned width, unsigned way, uint8_t earned,
                           bool is_to_top) {
    uint8_t own = freshness[way];
    if (own >= earned)
        return;
    for (unsigned first = 0; first < width; first += VECTOR_BYTES) {
        ByteVector all = byte_vector_at(freshness + first, width);
        ByteVector raised = (ByteVector)(all == own) & (uint8_t)(earned - own);
        ByteVector passed = (ByteVector)(all > own);
        if (!is_to_top)
            passed &= (ByteVector)(all <= earned);
        all += raised + passed; /* true is -1 */
        memcpy(freshness + first, &all, MIN(width, VECTOR_BYTES));
    }
}

static inline void mark(Cache *cache, uint32_t set) {
    uint64_t *marks = &cache->marks[set / 64], bit = UINT64_C(1) << set % 64;
    if (!(*marks & bit)) {
        *marks |= bit;
        cache->marked_sets[cache->marked_count++] = set;
    }
}

G_ALWAYS_INLINE static inline CacheLine *claim(Cache *cache, uint32_t set, unsigned width,
                                               uint64_t tag, bool is_plain, Retention retention,
                                               CacheLine *evicted) {
    uint8_t *fingerprints = cache_fingerprints(cache, set), *freshness = fingerprints + width;
    CacheLine *line = NULL;
    unsigned way = way_holding(cache, set, width, tag, &line);
    if (way == NO_WAY) {
        way = make_room(cache, set, width, tag, evicted);
        cache->fills++;
        line = line_at(cache, set, way);
        *line = empty_line(tag);
        set_item(fingerprints, width, way, fingerprint_of(tag));
    }
    uint8_t earned =
        is_plain ? (uint8_t)cache->ways : freshness_earned(cache, set, freshness[way], retention);
    refresh(freshness, width, way, earned, is_plain);
    return line;
}

static inline bool is_plain_lru(const Cache *cache, Retention retention) {
    return retention == KEEP_NORMALLY && !cache->has_persisting;
}

G_GNUC_NO_INLINE static CacheLine *claim_in_any_cache(Cache *cache, uint32_t set, uint64_t tag,
                                                      Retention retention, CacheLine *evicted) {
    if (cache->ways == 0) {
        *cache->lines = empty_line(tag);
        return cache->lines;
    }
    if (cache->width == NARROW)
        return claim(cache, set, NARROW, tag, false, retention, evicted);
    unsigned width = cache->width / VECTOR_BYTES * VECTOR_BYTES; /* as the compiler then knows */
    if (is_plain_lru(cache, retention))
        return claim(cache, set, width, tag, true, retention, evicted);
    return claim(cache, set, width, tag, false, retention, evicted);
}

/* The usual L1, TLB and L2 each get a copy of `claim` that has no loops, and nothing that they
 * skip. */
CacheLine *cache_claim_in(Cache *cache, uint32_t set, uint64_t address, Retention retention) {
    uint64_t tag = tag_of(cache, address);
    bool is_plain = is_plain_lru(cache, retention);
    if (is_plain && cache->width == NARROW)
        return claim(cache, set, NARROW, tag, true, retention, NULL);
    if (is_plain && cache->width == VECTOR_BYTES)
        return claim(cache, set, VECTOR_BYTES, tag, true, retention, NULL);
    return claim_in_any_cache(cache, set, tag, retention, NULL);
}

CacheLine *cache_claim_evicting(Cache *cache, uint32_t set, uint64_t address, Retention retention,
                                CacheLine *evicted) {
    uint64_t tag = tag_of(cache, address);
    *evicted = (CacheLine){0};
    if (cache->marks && cache->ways)
        mark(cache, set);
    if (is_plain_lru(cache, retention) && cache->width == VECTOR_BYTES)
        return claim(cache, set, VECTOR_BYTES, tag, true, retention, evicted);
    return claim_in_any_cache(cache, set, tag, retention, evicted);
}

static void unmark_all(Cache *cache) {
    for (; cache->marked_count > 0; cache->marked_count--)
        cache->marks[cache->marked_sets[cache->marked_count - 1] / 64] = 0;
}

static void empty_sets(Cache *cache, uint32_t first, size_t count) {
    memset(cache_fingerprints(cache, first), 0, count * 2 * cache->width);
    if (cache->has_persisting)
        memset(cache->persisting + first, 0, count);
}

void cache_crowd(Cache *cache, double dirty_share) {
    empty_sets(cache, 0, cache->sets.count);
    unmark_all(cache);
    cache->held = 0;
    cache->strangers = cache_capacity(cache);
    cache->strangers_dirty_share = dirty_share;
}

double cache_age_of(const Cache *cache, uint64_t address, Pieces pieces) {
    uint32_t set = cache_set_of(cache, address);
    CacheLine *line = NULL;
    unsigned way = way_holding(cache, set, cache->width, tag_of(cache, address), &line);
    if (!line || (pieces & ~line->valid))
        return 1;
    unsigned more_recent = cache->ways - cache_fingerprints(cache, set)[cache->width + way];
    return (more_recent + 0.5) / cache->ways;
}

double cache_dirty_share(const Cache *cache) {
    enum { SAMPLED_SETS = 256 };
    double dirty = 0, ways = 0;
    for (uint32_t set = 0; set < cache->sets.count; set += cache->sets.count / SAMPLED_SETS + 1) {
        for (unsigned way = 0, used = ways_in_use(cache, set); way < used; way++)
            dirty +=
                (double)bytes_in(line_at(cache, set, way)->dirty) / (1U << cache->sets.unit_shift);
        ways += cache->ways;
    }
    return ways > 0 ? dirty / ways + (double)cache->strangers / (double)cache_capacity(cache) *
                                         cache->strangers_dirty_share
                    : 0;
}

void cache_age(Cache *cache, uint64_t lines, double dirty_share) {
    uint64_t capacity = cache_capacity(cache), fills = cache->fills + lines;
    if (lines >= capacity - capacity / 10 && cache->held + lines > capacity) {
        cache_crowd(cache, dirty_share);
        lines = 0;
    } else if (lines > 0 && cache->held + lines <= capacity) { /* no line of its own has to go */
        uint64_t older = MIN(cache->strangers, capacity - cache->held - lines);
        cache->strangers = older + lines;
        cache->strangers_dirty_share +=
            (dirty_share - cache->strangers_dirty_share) * (double)lines / (double)cache->strangers;
        lines = 0;
    }
    uint64_t line_bytes = UINT64_C(1) << cache->sets.unit_shift;
    uint64_t address = scramble(fills) >> 16U << SPREAD_REGION_SHIFT;
    for (uint64_t i = 0; i < lines; i++, address += line_bytes) {
        CacheLine evicted;
        CacheLine *line = cache_claim(cache, address, KEEP_NORMALLY, &evicted);
        Pieces whole = line_tag(&evicted) ? 0 : dirt_by_chance(cache, address, dirty_share);
        line->dirty = evicted.dirty | whole;
        line->fresh = evicted.fresh | whole;
    }
    cache->fills = fills;
}

void cache_sweep(Cache *cache, bool empty, LineVisitor visit, void *context) {
    for (uint32_t i = 0; i < cache->marked_count; i++) {
        uint32_t set = cache->marked_sets[i];
        for (unsigned way = 0, used = ways_in_use(cache, set); way < used; way++) {
            CacheLine *line = line_at(cache, set, way);
            if (line->dirty)
                visit(context, cache_address_of(cache, line), line);
        }
        if (empty)
            empty_sets(cache, set, 1);
    }
    unmark_all(cache);
    if (empty)
        cache->held = cache->strangers = 0;
}
