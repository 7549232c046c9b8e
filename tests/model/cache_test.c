#include "model/cache.h"
#include "tests/support/expect.h"

static const uint64_t LINE = 128, BASE = UINT64_C(1) << 32U;

static Arena arena;

static void free_arena(void) {
    arena_destroy(&arena);
}

TestSuite(cache, .fini = free_arena);

static Cache cache_of(uint64_t sets, unsigned ways) {
    Cache cache;
    cache_init(
        &cache,
        (CacheShape){
            .size_bytes = sets * ways * LINE, .line_bytes = LINE, .ways = ways, .evenness = 1},
        &arena);
    return cache;
}

static bool hits(Cache *cache, uint64_t number, Retention retention) {
    CacheLine evicted;
    CacheLine *line = cache_claim(cache, BASE + number * LINE, retention, &evicted);
    bool was_there = line->valid != 0;
    line->valid = 1;
    return was_there;
}

static unsigned hits_in_sweep(Cache *cache, uint64_t lines) {
    unsigned count = 0;
    for (uint64_t line = 0; line < lines; line++)
        count += hits(cache, line, KEEP_NORMALLY);
    return count;
}

Test(cache, any_number_of_sets_holds_its_whole_capacity) {
    const uint64_t sets[] = {1, 3, 48, 64, 50 * 1024 * 1024 / 128 / 16};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        Cache cache = cache_of(sets[i], 16);
        EXPECT_EQ(hits_in_sweep(&cache, sets[i] * 16), 0);
        EXPECT_EQ(hits_in_sweep(&cache, sets[i] * 16), sets[i] * 16);
    }
}

/* Of the second pass over the first 8 lines of every 16, which would fill `share` of the cache. */
static double hit_rate_of_half_rows(unsigned unhashed_lines, double share) {
    enum { LINES = 2048 * 16 };
    Cache cache;
    cache_init(&cache, (CacheShape){LINES * LINE, LINE, 16, 1, .unhashed_lines = unhashed_lines},
               &arena);
    unsigned count = (unsigned)(LINES * share), found = 0;
    for (uint64_t i = 0; i < UINT64_C(2) * count; i++)
        found += hits(&cache, i % count / 8 * 16 + i % 8, KEEP_NORMALLY);
    return (double)found / count;
}

Test(cache, lines_at_half_of_the_unhashed_places_have_half_of_the_sets) {
    EXPECT_NEAR(hit_rate_of_half_rows(16, 0.5), 1, 0);
    EXPECT_NEAR(hit_rate_of_half_rows(16, 0.625), 0, 0);
    EXPECT_LESS(0.8, hit_rate_of_half_rows(0, 0.625));
}

Test(cache, a_cycle_one_line_longer_than_a_set_always_misses) {
    Cache cache = cache_of(1, 4);
    hits_in_sweep(&cache, 5);
    EXPECT_EQ(hits_in_sweep(&cache, 5), 0);
}

Test(cache, a_line_hits_while_fewer_others_than_ways_came_between) {
    const unsigned ways[] = {1, 3, 16, 64, 128};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        Cache cache = cache_of(1, ways[i]);
        unsigned last_use[256] = {0};
        for (unsigned time = 1; time < 2000; time++) {
            unsigned line = g_rand_int(random) % (2 * ways[i]), between = 0;
            for (unsigned other = 0; other < 2 * ways[i]; other++)
                between += last_use[other] > last_use[line];
            EXPECT_EQ(hits(&cache, line, KEEP_NORMALLY), last_use[line] && between < ways[i]);
            last_use[line] = time;
        }
    }
}

Test(cache, a_stream_marked_evict_first_displaces_one_line) {
    Cache cache = cache_of(1, 4);
    hits_in_sweep(&cache, 3);
    for (uint64_t line = 100; line < 120; line++)
        hits(&cache, line, EVICT_FIRST);
    EXPECT_EQ(hits_in_sweep(&cache, 3), 3);
}

Test(cache, a_victim_keeps_its_address_and_dirty_sectors) {
    Cache cache = cache_of(1, 1);
    CacheLine evicted;
    cache_claim(&cache, BASE + LINE, KEEP_NORMALLY, &evicted)->dirty = 0x30;
    cache_claim(&cache, BASE, KEEP_NORMALLY, &evicted);
    EXPECT_EQ(evicted.dirty, 0x30);
    EXPECT_EQ(cache_address_of(&cache, &evicted), BASE + LINE);
}

Test(cache, a_cache_of_no_size_never_hits) {
    Cache cache = cache_of(0, 4);
    hits_in_sweep(&cache, 1);
    EXPECT_EQ(hits_in_sweep(&cache, 1), 0);
}

Test(cache, ageing_evicts_the_oldest_lines_once_the_room_is_gone) {
    Cache cache = cache_of(1, 16);
    hits_in_sweep(&cache, 12);
    cache_age(&cache, 4 + 5, 0);
    for (uint64_t line = 0; line < 12; line++)
        EXPECT_EQ(cache_peek(&cache, BASE + line * LINE) != NULL, line >= 5);
    EXPECT_EQ(cache.fills, 12 + 4 + 5);
}

Test(cache, ageing_by_its_capacity_or_more_leaves_nothing_to_hit) {
    const uint64_t held[] = {100, 256}, passing[] = {256, UINT64_C(1) << 40U};
    for (size_t i = 0; i < 4; i++) {
        Cache cache = cache_of(64, 4);
        hits_in_sweep(&cache, held[i / 2]);
        cache_age(&cache, passing[i % 2], 0);
        EXPECT_EQ(hits_in_sweep(&cache, 256), 0);
        EXPECT_EQ(hits_in_sweep(&cache, 256), 256);
    }
}

Test(cache, ageing_dirties_a_share_of_the_lines_that_find_room) {
    Cache cache = cache_of(512, 16);
    unsigned dirty = 0;
    cache_age(&cache, 4096, 0.25);
    for (uint64_t line = 0; line < 2 * cache_capacity(&cache); line++) {
        CacheLine evicted;
        cache_claim(&cache, BASE + line * LINE, KEEP_NORMALLY, &evicted);
        dirty += evicted.dirty != 0;
    }
    EXPECT_NEAR(dirty, 1024, 0.14); /* about five standard deviations */
}

Test(spread, a_linear_sweep_is_even_over_any_number_of_channels) {
    const uint32_t counts[] = {1, 3, 5, 48, 80};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        Spread spread = spread_over(counts[i], 512, 1);
        unsigned visits[80] = {0};
        for (uint64_t unit = 0; unit < UINT64_C(100) * counts[i]; unit++)
            visits[spread_place(&spread, BASE + unit * 512)]++;
        for (unsigned place = 0; place < counts[i]; place++)
            EXPECT_EQ(visits[place], 100);
    }
}

Test(spread, a_power_of_two_stride_does_not_camp_on_one_channel) {
    Spread spread = spread_over(32, 512, 1);
    unsigned visits[32] = {0};
    for (uint64_t i = 0; i < 32000; i++)
        visits[spread_place(&spread, BASE + i * 65536)]++;
    for (unsigned place = 0; place < 32; place++)
        EXPECT_NEAR(visits[place], 1000, 0.15); /* about five standard deviations */
}

Test(cache, persisting_lines_outlast_a_stream_as_far_as_their_ways_go) {
    Cache cache = cache_of(1, 8);
    cache.persisting_ways = 3;
    for (uint64_t line = 100; line < 104; line++)
        hits(&cache, line, PERSIST);
    hits_in_sweep(&cache, 50);
    for (uint64_t line = 104; line-- > 100;)
        EXPECT_EQ(hits(&cache, line, PERSIST), line > 100);
}

Test(cache, a_crowd_is_evicted_once_with_its_share_of_dirt) {
    Cache cache = cache_of(1024, 4);
    hits_in_sweep(&cache, 100);
    cache_crowd(&cache, 0.25);
    unsigned dirty = 0;
    for (uint64_t line = 0; line < 3 * UINT64_C(4096); line++) {
        CacheLine evicted;
        EXPECT_EQ(cache_claim(&cache, BASE + line * LINE, KEEP_NORMALLY, &evicted)->valid, 0);
        dirty += evicted.dirty != 0;
    }
    EXPECT_NEAR(dirty, 1024, 0.1);
    EXPECT_EQ(cache.strangers, 0);
}

/* Three lines go round two ways. Half the misses evict the line that is wanted next, and the others
 * leave it to hit, so there is one hit for every two misses. */
Test(cache, a_victim_by_chance_keeps_some_of_a_cycle_that_is_too_long) {
    Cache cache = cache_of(1, 2);
    cache.spare_victims = 1;
    unsigned count = 0;
    for (unsigned lap = 0; lap < 3000; lap++)
        count += hits_in_sweep(&cache, 3);
    EXPECT_NEAR(count, 3000, 0.05);
}

/* 1,024 sets of 4 ways overflow by 256 lines, so a quarter of the sets hold five lines. */
Test(cache, the_lines_of_sets_that_overflow_lie_all_through_the_buffer) {
    Cache cache = cache_of(1024, 4);
    hits_in_sweep(&cache, 4352);
    unsigned misses = 0, even_stretches = 0;
    for (uint64_t first = 0; first < 4352; first += 256) {
        unsigned here = 0;
        for (uint64_t line = first; line < first + 256; line++)
            here += !hits(&cache, line, KEEP_NORMALLY);
        misses += here;
        even_stretches += here > 0 && here < 256;
    }
    EXPECT_EQ(misses, 256 * 5);
    EXPECT_LESS(12, even_stretches);
}

/* The same policy on a plain list of one set's lines, the most recent first. */
typedef struct {
    uint64_t lines[128];
    unsigned used, persisting, ways, persisting_ways;
} Recency;

static unsigned rank_in(const Recency *list, uint64_t line) {
    unsigned rank = 0;
    while (rank < list->used && list->lines[rank] != line)
        rank++;
    return rank;
}

static bool hits_list(Recency *list, uint64_t line, Retention retention) {
    unsigned rank = rank_in(list, line), top = retention == PERSIST ? 0 : list->persisting;
    bool was_there = rank < list->used;
    rank = MIN(rank, list->ways - 1);
    list->used = MAX(list->used, rank + 1);
    list->persisting += retention == PERSIST && rank >= list->persisting &&
                        list->persisting < list->persisting_ways;
    for (; retention != EVICT_FIRST && rank > top; rank--)
        list->lines[rank] = list->lines[rank - 1];
    list->lines[rank] = line;
    return was_there;
}

Test(cache, a_set_of_any_width_keeps_the_order_of_a_plain_list) {
    const unsigned widths[] = {1, 3, 15, 16, 17, 64, 100, 128};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(widths); i++) {
        unsigned ways = widths[i / 2], differences = 0;
        Cache cache = cache_of(1, ways);
        cache.persisting_ways = i % 2 ? ways / 3 : 0;
        Recency list = {.ways = ways, .persisting_ways = cache.persisting_ways};
        for (unsigned step = 0; step < 5000; step++) {
            uint64_t line = scramble(g_rand_int(random) % (2 * ways + 1)) >> 40U;
            Retention retention = step % 5 ? KEEP_NORMALLY : g_rand_int(random) % (PERSIST + 1);
            unsigned rank = rank_in(&list, line);
            double age = rank < list.used ? (rank + 0.5) / ways : 1;
            differences += cache_age_of(&cache, BASE + line * LINE, 1) != age;
            differences += hits(&cache, line, retention) != hits_list(&list, line, retention);
        }
        now_checking("for %u ways, of which %u persist", ways, cache.persisting_ways);
        EXPECT_EQ(differences, 0);
    }
}
