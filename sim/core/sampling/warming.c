#include "sim/core/sampling/warming.h"

#include "sim/core/sampling/survey.h"

/* The least that is touched before a miss rate is read. */
enum { STRETCH_LINES = 8192 };

static L2 *l2_of(const Warmer *warmer) {
    return &warmer->replay->device->l2;
}

/* A scale model shrinks the data with the caches. */
static double lines_per_byte(const Warmer *warmer) {
    return l2_of(warmer)->l3_capacity_share / l2_of(warmer)->line_bytes;
}

static double l2_capacity(const Warmer *warmer) {
    return warmer->replay->gpu->l2.size_kib * 1024.0 / l2_of(warmer)->line_bytes *
           l2_of(warmer)->capacity_share;
}

static double l3_capacity(const Warmer *warmer) {
    return warmer->replay->gpu->l3.size_kib * 1024.0 * lines_per_byte(warmer);
}

static double array_lines(const Warmer *warmer) {
    return (double)warmer->replay->source->global_bytes * lines_per_byte(warmer);
}

void warmer_init(Warmer *warmer, Replay *replay, double total_lines) {
    *warmer = (Warmer){.replay = replay, .total_lines = total_lines};
    warmer->at_start = warmer_traffic(warmer);
}

Traffic warmer_traffic(const Warmer *warmer) {
    const L2 *l2 = l2_of(warmer);
    Traffic traffic = {
        (double)warmer->replay->counters->l1_lines + warmer->touched_lines + warmer->skipped_lines,
        0, (double)l2->behind.cache.fills, (double)l2->dirtied_bytes / l2->line_bytes};
    for (unsigned i = 0; i < l2->gpu->l2.partitions; i++)
        traffic.l2_fills += (double)l2->partitions[i].cache.fills;
    return traffic;
}

Traffic traffic_since(Traffic now, Traffic before) {
    return (Traffic){now.lines - before.lines, now.l2_fills - before.l2_fills,
                     now.l3_fills - before.l3_fills, now.written - before.written};
}

Traffic traffic_times(Traffic traffic, double factor) {
    return (Traffic){traffic.lines * factor, traffic.l2_fills * factor, traffic.l3_fills * factor,
                     traffic.written * factor};
}

double miss_level(Traffic traffic) {
    return (traffic.l2_fills + traffic.l3_fills) / fmax(traffic.lines, 1);
}

double fill_ratio(const Warmer *warmer, Traffic traffic) {
    return (l2_of(warmer)->behind.has_cache ? traffic.l3_fills : traffic.l2_fills) /
           fmax(traffic.lines, 1);
}

bool warmer_is_overrun(const Warmer *warmer) {
    return warmer->total_lines > 4 * fmax(l2_capacity(warmer), l3_capacity(warmer));
}

bool warmer_outlasts_filling(const Warmer *warmer) {
    double capacity = fmax(l2_capacity(warmer), l3_capacity(warmer));
    /* Loading what then stays is slow; filling up with what does not is hardly faster. */
    return array_lines(warmer) < capacity ? warmer->total_lines > 30 * array_lines(warmer)
                                          : warmer->total_lines > 25 * capacity;
}

bool warmer_never_hits(const Warmer *warmer) {
    return array_lines(warmer) > 2 * fmax(l2_capacity(warmer), l3_capacity(warmer));
}

bool warmer_sees_no_reuse(const Warmer *warmer, Traffic sample) {
    const L2 *l2 = l2_of(warmer);
    /* A line whose home is far is held twice. */
    double copies = l2->has_homes ? 2 - 1.0 / l2->gpu->l2.partitions : 1;
    double fills = sample.l2_fills / fmax(sample.lines, 1e-9) * warmer->total_lines;
    /* Neighbours that are used again after long make a few passes; laps make many. */
    double passes = fills / copies / array_lines(warmer);
    return (passes <= 1.15 || passes >= 0.85 * LEAST_LAPS) && warmer_never_hits(warmer);
}

/* While the L2 has room, it keeps what is written; in the long run that reaches the L3. */
static double l3_fills_to_come(Traffic traffic) {
    return fmin(traffic.l2_fills, traffic.l3_fills + traffic.written);
}

static double l2_dirty_share(Traffic traffic) {
    return traffic.written / fmax(traffic.l2_fills, 1e-9);
}

static double l3_dirty_share(Traffic traffic) {
    return traffic.written / fmax(l3_fills_to_come(traffic), 1e-9);
}

static bool has_crowd_like(const Cache *cache, double dirty_share) {
    return cache->ways == 0 ||
           (cache->is_crowded && fabs(cache->crowd_dirty_share - dirty_share) < 0.1);
}

bool warmer_is_as_left_by(const Warmer *warmer, Traffic steady) {
    const L2 *l2 = l2_of(warmer);
    return has_crowd_like(&l2->partitions->cache, l2_dirty_share(steady)) &&
           has_crowd_like(&l2->behind.cache, l3_dirty_share(steady));
}

/* False where the work ran out. */
static bool touch_stretch(Warmer *warmer, TouchMore touch_more, void *context, Traffic *stretch) {
    Traffic before = warmer_traffic(warmer);
    uint64_t work = warmer->work;
    do {
        if (!touch_more(context))
            return false;
        warmer_flush(warmer);
        *stretch = traffic_since(warmer_traffic(warmer), before);
    } while (stretch->lines < STRETCH_LINES && warmer->work - work < UINT64_C(64) * STRETCH_LINES);
    return true;
}

/* Whether the L3 will only see first uses, so that it does not matter which lines it holds. For a
 * later launch it does matter, unless they will all have been evicted. */
static bool only_streams_through_l3(const Warmer *warmer, Traffic so_far, Traffic stretch) {
    double fills =
        so_far.l3_fills + fill_ratio(warmer, stretch) * (warmer->total_lines - so_far.lines);
    return fills <= 1.15 * array_lines(warmer) &&
           (warmer->replay->is_last || fills >= 1.5 * l3_capacity(warmer));
}

static bool has_settled(const Warmer *warmer, Traffic so_far, Traffic stretch) {
    double capacity = fmax(l2_capacity(warmer), l3_capacity(warmer));
    /* By then every 32-byte piece that can stay in the caches may have been asked for. */
    double pieces = array_lines(warmer) * l2_of(warmer)->line_bytes / PIECE_BYTES;
    bool is_sparse = fill_ratio(warmer, stretch) < SPARSE_FILLS;
    /* Dies that all read the same data each need their own copy. */
    if (warmer->replay->gpu->l2.per_die)
        pieces *= warmer->replay->gpu->l2.partitions;
    return (warmer->l2_is_full && so_far.l3_fills >= 1.1 * l3_capacity(warmer)) ||
           (is_sparse && so_far.lines >= fmin(pieces, 2 * l2_capacity(warmer))) ||
           so_far.lines >= 10 * capacity;
}

double warmer_settle(Warmer *warmer, TouchMore touch_more, void *context) {
    bool l2_was_full = warmer->l2_is_full;
    Traffic stretch, start = warmer_traffic(warmer);
    while (touch_stretch(warmer, touch_more, context, &stretch)) {
        Traffic so_far = traffic_since(warmer_traffic(warmer), warmer->at_start);
        warmer->l2_is_full = so_far.l2_fills >= 1.15 * l2_capacity(warmer);
        warmer->is_settled = has_settled(warmer, so_far, stretch);
        /* Once the L2 evicts, the pace changes, and has to be measured again. */
        if (warmer->is_settled || warmer->l2_is_full != l2_was_full)
            return 0;
        if (l2_was_full && only_streams_through_l3(warmer, so_far, stretch)) {
            Traffic touched = traffic_since(warmer_traffic(warmer), start);
            double fills = fmax(l3_fills_to_come(touched), 1);
            warmer->is_settled = true;
            return fmax(l3_capacity(warmer) - so_far.l3_fills, 1) * touched.lines / fills;
        }
    }
    return 0;
}

static double room_in(const Warmer *warmer, double capacity, double filled) {
    return fmax(fmin(capacity, 2 * array_lines(warmer)) - filled, 0);
}

double warmer_presume(Warmer *warmer, Traffic steady) {
    const L2 *l2 = l2_of(warmer);
    Traffic so_far = traffic_since(warmer_traffic(warmer), warmer->at_start);
    double room = has_crowd_like(&l2->partitions->cache, l2_dirty_share(steady))
                      ? 0
                      : room_in(warmer, l2_capacity(warmer), so_far.l2_fills);
    double l3_room = has_crowd_like(&l2->behind.cache, l3_dirty_share(steady))
                         ? 0
                         : room_in(warmer, l3_capacity(warmer), so_far.l3_fills);
    double fills = steady.l2_fills;
    /* Once the L2 evicts what was written, the pace changes, and has to be measured again. */
    bool stops_at_l2 = !warmer->l2_is_full && room > 0 && steady.written > 0;
    if (l3_room > 0 && !stops_at_l2) {
        room = l3_room;
        fills = l3_fills_to_come(steady);
    }
    warmer->l2_is_full = true;
    warmer->is_settled = !stops_at_l2 || l3_room == 0;
    return fills > 0 ? room / fills * steady.lines : 0;
}

/* A cache that easily holds all of the kernel's arrays evicts none of them. */
static void age_cache(const Warmer *warmer, Cache *cache, double fills, double dirty_share) {
    double evenness = (double)cache->sets.run / cache->sets.count;
    if (array_lines(warmer) > (double)cache->line_count * cache_easy_share(evenness))
        cache_age(cache, (uint64_t)fills, dirty_share);
}

void warmer_age(Warmer *warmer, Traffic skipped) {
    L2 *l2 = l2_of(warmer);
    for (unsigned i = 0; i < l2->gpu->l2.partitions; i++)
        age_cache(warmer, &l2->partitions[i].cache, skipped.l2_fills / l2->gpu->l2.partitions,
                  l2_dirty_share(skipped));
    double l3_fills = warmer_never_hits(warmer) ? l3_fills_to_come(skipped) : skipped.l3_fills;
    age_cache(warmer, &l2->behind.cache, l3_fills, l3_dirty_share(skipped));
    warmer->skipped_lines += skipped.lines;
}

void warmer_crowd(Warmer *warmer, Traffic traffic) {
    L2 *l2 = l2_of(warmer);
    l2_crowd(l2, l2_dirty_share(traffic));
    cache_crowd(&l2->behind.cache, l3_dirty_share(traffic));
    warmer->at_start = warmer_traffic(warmer);
}

static bool is_as_good(double fills, double lines, double steady_fills, double steady_lines) {
    return fills / fmax(lines, 1) <= 1.05 * steady_fills / fmax(steady_lines, 1) + 0.003;
}

void warmer_recover(Warmer *warmer, Traffic steady, TouchMore touch_more, void *context) {
    Traffic start = warmer_traffic(warmer), stretch;
    while (steady.l2_fills > 0 && touch_stretch(warmer, touch_more, context, &stretch)) {
        Traffic so_far = traffic_since(warmer_traffic(warmer), start);
        bool l2_is_back =
            so_far.l2_fills >= l2_capacity(warmer) ||
            is_as_good(stretch.l2_fills, stretch.lines, steady.l2_fills, steady.lines);
        bool l3_is_back =
            so_far.l3_fills >= l3_capacity(warmer) ||
            is_as_good(stretch.l3_fills, stretch.lines, l3_fills_to_come(steady), steady.lines);
        if ((l2_is_back && l3_is_back) ||
            so_far.lines > 2 * fmax(l2_capacity(warmer), l3_capacity(warmer)))
            return;
    }
}
