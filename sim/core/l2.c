#include "sim/core/l2.h"

static unsigned line_bytes_of(const Gpu *gpu) {
    unsigned l1_line = MAX(gpu->l1.line_bytes, gpu->l1.sector_bytes);
    return MAX(MAX(l1_line, gpu->l2.line_bytes), MAX(gpu->l2.sector_bytes, gpu->dram.fetch_bytes));
}

void l2_init(L2 *l2, const Gpu *gpu, Counters *counters, Arena *arena) {
    unsigned partitions = gpu->l2.partitions, line_bytes = line_bytes_of(gpu);
    unsigned slices = (unsigned)divide_up(gpu->l2.slices, partitions);
    *l2 = (L2){.gpu = gpu,
               .counters = counters,
               .arena = arena,
               .partitions = ARENA_NEW(arena, Partition, partitions),
               .has_homes = gpu_has_l2_homes(gpu),
               .line_bytes = line_bytes,
               .home_spread = spread_over(partitions, gpu->l2.home_bytes, 1)};
    CacheShape shape = {(uint64_t)gpu->l2.size_kib * 1024 / partitions,
                        line_bytes,
                        gpu->l2.ways,
                        gpu->l2.evenness,
                        .unhashed_lines = gpu->l2.unhashed_bytes / line_bytes,
                        .is_shared = true};
    for (unsigned i = 0; i < partitions; i++) {
        cache_init(&l2->partitions[i].cache, shape, arena);
        Cache *cache = &l2->partitions[i].cache;
        cache->persisting_ways = (unsigned)(cache->ways * gpu->l2.persisting_share);
        l2->partitions[i].slices = ARENA_NEW(arena, Slice, slices);
    }
    if (gpu->l2.dirty_share < 1) {
        l2->most_dirty = (size_t)(gpu->l2.size_kib * 1024.0 / line_bytes * gpu->l2.dirty_share);
        l2->dirty_lines = ARENA_NEW(arena, uint64_t, l2->most_dirty);
    }
    l2->writes_back = gpu->l2.write_back && l2->partitions->cache.ways > 0;
    memory_side_init(&l2->behind, gpu, line_bytes, counters, arena);
    /* Where the slices do not divide evenly, each is slowed to keep the total rate. */
    double slowing = (double)(slices * partitions) / gpu->l2.slices;
    l2->slice_spread = spread_over(slices, gpu->l2.interleave_bytes, 1);
    l2->read_ticks = ticks_in(slowing / gpu->l2.read_bytes_per_cycle);
    l2->write_ticks = ticks_in(slowing / gpu->l2.write_bytes_per_cycle);
    l2->atomics = atomic_units_new(gpu, slices * partitions, arena);
    l2->request_ticks = ticks_in(slowing * gpu->l2.request_cycles);
    l2->link_ticks = ticks_in(1 / gpu->l2.link_bytes_per_cycle);
}

/* A request on its way through the partitions, in each of which it has the same set and slice. */
typedef struct {
    const LineRequest *request;
    Pieces pieces; /* in whole sectors */
    uint32_t set, slice;
} RoutedRequest;

/* One request's visit to one partition. */
typedef struct {
    Partition *partition;
    Slice *slice; /* null without timing */
    CacheLine *line;
    Cycle start; /* of the slice's work */
    Cycle room;  /* when the line that made way has been written back */
} Visit;

/* Returns when the slice starts on the request. */
static Cycle book_slice(L2 *l2, Slice *slice, const LineRequest *request, Ticks work, Cycle now) {
    Ticks inward = l2->request_ticks + (request->kind == REQUEST_WRITE ? work : 0);
    slice->inlet_busy += inward;
    l2->counters->busy[RESOURCE_L2_WRITE] += inward;
    Cycle start = serve(&slice->inlet, now, inward);
    if (request->kind != REQUEST_READ)
        return start;
    slice->port_busy += work;
    l2->counters->busy[RESOURCE_L2] += work;
    Cycle port_free = serve(&slice->port, now, work);
    return MAX(start, port_free);
}

G_ALWAYS_INLINE static inline Visit visit(L2 *l2, Partition *partition, const RoutedRequest *routed,
                                          Ticks work, Cycle now) {
    const LineRequest *request = routed->request;
    Slice *slice = NULL;
    Cycle start = now;
    if (l2->behind.timing == TIMED) {
        slice = &partition->slices[routed->slice];
        start = book_slice(l2, slice, request, work, now);
    }
    CacheLine evicted;
    Visit result = {partition, slice,
                    cache_claim_evicting(&partition->cache, routed->set, request->address,
                                         request->retention, &evicted),
                    start, now};
    if (evicted.dirty)
        result.room = memory_side_write(&l2->behind, cache_address_of(&partition->cache, &evicted),
                                        evicted.dirty, evicted.fresh, now);
    return result;
}

static Cycle use_link(L2 *l2, Partition *receiver, Pieces pieces, Cycle now) {
    Ticks work = bytes_in(pieces) * l2->link_ticks;
    l2->counters->busy[RESOURCE_L2_LINK] += work;
    return l2->behind.timing != TIMED ? now : serve(&receiver->link, now, work);
}

/* A miss takes the place of the slice's oldest, and cannot set off until that one has ended. */
static Cycle fetch(L2 *l2, Slice *slice, uint64_t address, Pieces pieces, Cycle now) {
    if (!slice)
        return memory_side_read(&l2->behind, address, pieces, now);
    unsigned limit = l2->gpu->l2.max_misses;
    if (!slice->miss_ends)
        slice->miss_ends = ARENA_NEW(l2->arena, Cycle, limit);
    Cycle *place = &slice->miss_ends[slice->oldest_miss];
    slice->oldest_miss = slice->oldest_miss + 1 == limit ? 0 : slice->oldest_miss + 1;
    host_prefetch(place + 1);
    Cycle arrival = memory_side_read(&l2->behind, address, pieces, now);
    Cycle idle_latency = l2->behind.has_cache ? l2->behind.latency : l2->behind.dram.latency;
    *place = MAX(arrival, *place + idle_latency);
    return *place;
}

/* Brings what is missing from memory, and returns when all of `pieces` can be read. */
static Cycle read_at_home(L2 *l2, Visit *home, uint64_t address, Pieces pieces, Cycle now) {
    CacheLine *line = home->line;
    Pieces absent = (Pieces)~line->valid;
    if (l2_fetches_again(l2, line, pieces, now) && !(pieces & absent))
        return fetch(l2, home->slice, address, pieces, now);
    l2->counters->l2_hit_bytes += bytes_in(pieces & line->valid);
    if (pieces & absent) {
        Pieces fetched = whole_sectors(pieces & absent, l2->gpu->dram.fetch_bytes) & absent;
        line_expect(line, fetched, fetch(l2, home->slice, address, fetched, now), now);
    }
    return line_ready(line, pieces, home->start);
}

/* What comes from a far home leaves a copy in the near partition. */
static Cycle read_through(L2 *l2, Partition *near, Partition *home, const RoutedRequest *routed,
                          Cycle now) {
    const LineRequest *request = routed->request;
    Pieces pieces = routed->pieces;
    Visit first = visit(l2, near, routed, bytes_in(pieces) * l2->read_ticks, now);
    if (near == home)
        return read_at_home(l2, &first, request->address, pieces, now);
    Pieces missing = pieces & (Pieces)~first.line->valid;
    l2->counters->l2_hit_bytes += bytes_in(pieces & first.line->valid);
    if (missing) {
        Visit second = visit(l2, home, routed, bytes_in(missing) * l2->read_ticks, now);
        l2->counters->l2_far_hit_bytes += bytes_in(missing & second.line->valid);
        Cycle found = read_at_home(l2, &second, request->address, missing, now);
        Cycle sent = use_link(l2, near, missing, now);
        line_expect(first.line, missing, MAX(found, sent) + l2->gpu->l2.far_latency_cycles, now);
    }
    return line_ready(first.line, pieces, first.start);
}

/* Notes a line that is about to become dirty. Returns the oldest such line where that is now one
 * too many, with its address in `*address`. A ring entry holds the partition in its low bits. */
static CacheLine *displace_dirty(L2 *l2, const Partition *partition, uint64_t *address) {
    if (l2->most_dirty == 0)
        return NULL;
    uint64_t *place = &l2->dirty_lines[l2->oldest_dirty], oldest = *place;
    l2->oldest_dirty = l2->oldest_dirty + 1 == l2->most_dirty ? 0 : l2->oldest_dirty + 1;
    *place = *address | (uint64_t)(partition - l2->partitions);
    *address = oldest - oldest % PIECE_BYTES;
    Cache *cache = &l2->partitions[oldest % PIECE_BYTES].cache;
    CacheLine *line = cache_peek(cache, *address);
    if (line) /* so all that is older has been written back */
        cache->strangers_dirty_share = 0;
    return line && line->dirty ? line : NULL;
}

/* Returns when the write is safe: at once in a write-back cache. */
static Cycle make_dirty(L2 *l2, const Visit *home, const RoutedRequest *routed, Cycle now) {
    const LineRequest *request = routed->request;
    l2->counters->l2_write_bytes += bytes_in(routed->pieces);
    memory_side_owe(&l2->behind, request->address, routed->pieces & (Pieces)~home->line->fresh);
    if (!l2->writes_back)
        return memory_side_write(&l2->behind, request->address, routed->pieces, routed->pieces,
                                 now);
    uint64_t address = request->address;
    CacheLine *oldest = home->line->dirty ? NULL : displace_dirty(l2, home->partition, &address);
    Cycle room = home->room;
    if (oldest) {
        Cycle taken = memory_side_write(&l2->behind, address, oldest->dirty, oldest->fresh, now);
        room = MAX(room, taken);
        oldest->dirty = 0;
    }
    l2->dirtied_bytes += bytes_in(routed->pieces & (Pieces)~home->line->dirty);
    home->line->dirty |= routed->pieces;
    home->line->fresh |= routed->pieces;
    return room;
}

/* A write fetches nothing. A piece that it only partly fills stays invalid until a read fetches it.
 */
static Cycle write_in(L2 *l2, Partition *partition, bool is_home, const RoutedRequest *routed,
                      Cycle now) {
    const LineRequest *request = routed->request;
    Visit here = visit(l2, partition, routed, bytes_in(routed->pieces) * l2->write_ticks, now);
    here.line->valid |= request->covered;
    Cycle safe = is_home ? make_dirty(l2, &here, routed, now) : here.room;
    return MAX(here.start, safe);
}

static Cycle update_at_home(L2 *l2, Partition *home, const RoutedRequest *routed, Cycle now) {
    const LineRequest *request = routed->request;
    Visit here = visit(l2, home, routed, 0, now);
    Cycle found = read_at_home(l2, &here, request->address, routed->pieces, now);
    Cycle safe = make_dirty(l2, &here, routed, now);
    if (!here.slice)
        return now;
    uint64_t first = (request->address & ~(SPAN_BYTES - UINT64_C(1))) +
                     (uint64_t)lowest_bit(routed->pieces) * PIECE_BYTES;
    Cycle updated = atomic_units_update(&l2->atomics, first, request->atomic, now,
                                        &l2->counters->busy[RESOURCE_ATOMIC]);
    return MAX(MAX(found, safe), updated);
}

void l2_crowd(L2 *l2, double dirty_share) {
    for (unsigned i = 0; i < l2->gpu->l2.partitions; i++)
        cache_crowd(&l2->partitions[i].cache, dirty_share);
    for (size_t i = 0; i < l2->most_dirty; i++)
        l2->dirty_lines[i] = 0;
}

void l2_reach_dirty_limit(L2 *l2, double dirty_share) {
    for (unsigned i = 0; i < l2->gpu->l2.partitions; i++) {
        Cache *cache = &l2->partitions[i].cache;
        cache->strangers = cache_capacity(cache) - cache->held;
        cache->strangers_dirty_share = dirty_share;
    }
}

enum { MOST_PARTITIONS = 32 }; /* as l2.partitions allows */

L2Place l2_place_of(const L2 *l2, unsigned partition, const LineRequest *request) {
    return cache_set_of(&l2->partitions->cache, request->address) * MOST_PARTITIONS +
           l2_server_number(l2, partition, request);
}

void l2_prefetch_sets(const L2 *l2, unsigned partition, L2Place place, uint64_t address) {
    cache_prefetch_set(&l2->partitions[partition].cache, place / MOST_PARTITIONS);
    cache_prefetch_set(&l2->partitions[place % MOST_PARTITIONS].cache, place / MOST_PARTITIONS);
    if (l2->behind.has_cache)
        cache_prefetch_set(&l2->behind.cache, cache_set_of(&l2->behind.cache, address));
}

void l2_prefetch_lines(const L2 *l2, unsigned partition, L2Place place, uint64_t address) {
    uint32_t set = place / MOST_PARTITIONS, server = place % MOST_PARTITIONS;
    cache_prefetch_line(&l2->partitions[partition].cache, set, address);
    if (server != partition)
        cache_prefetch_line(&l2->partitions[server].cache, set, address);
    if (l2->behind.has_cache)
        cache_prefetch_line(&l2->behind.cache, cache_set_of(&l2->behind.cache, address), address);
}

Cycle l2_access_at(L2 *l2, unsigned partition, L2Place place, const LineRequest *from_sm,
                   Cycle now) {
    Pieces pieces = whole_sectors(from_sm->pieces, l2->gpu->l2.sector_bytes);
    RoutedRequest routed = {
        from_sm, pieces, place / MOST_PARTITIONS,
        l2->behind.timing == TIMED ? spread_place(&l2->slice_spread, from_sm->address) : 0};
    Partition *near = &l2->partitions[partition], *home = &l2->partitions[place % MOST_PARTITIONS];
    if (from_sm->kind != REQUEST_WRITE)
        l2->counters->l2_read_bytes += bytes_in(pieces);
    if (from_sm->kind == REQUEST_READ)
        return read_through(l2, near, home, &routed, now);

    bool is_write = from_sm->kind == REQUEST_WRITE;
    Cycle done =
        is_write ? write_in(l2, home, true, &routed, now) : update_at_home(l2, home, &routed, now);
    Cycle acknowledging = is_write ? l2->gpu->l2.write_ack_cycles : 0;
    if (near == home)
        return done + acknowledging;
    Cycle passed = is_write ? write_in(l2, near, false, &routed, now) : now;
    Cycle sent = use_link(l2, home, pieces, now);
    return MAX(done, MAX(passed, sent)) + l2->gpu->l2.far_latency_cycles + acknowledging;
}

static void set_timing(L2 *l2, AccessTiming timing, Counters *counters) {
    l2->behind.timing = timing;
    l2->counters = l2->behind.counters = counters;
}

void l2_warm(L2 *l2, unsigned partition, const LineRequest *request, Warming warming) {
    Counters *timed = l2->counters;
    set_timing(l2, warming.timing, warming.counters);
    if (!warming.is_from_afar)
        l2_access(l2, partition, request, warming.now);
    else if (l2->has_homes || !l2->behind.has_cache)
        l2_access(l2, (unsigned)(l2_home_of(l2, partition, request->address) - l2->partitions),
                  request, warming.now);
    else
        memory_side_read(&l2->behind, request->address,
                         whole_sectors(request->pieces,
                                       MAX(l2->gpu->l2.sector_bytes, l2->gpu->dram.fetch_bytes)),
                         warming.now);
    set_timing(l2, TIMED, timed);
}

typedef struct {
    L2 *l2;
    Cycle now, done;
} Sweep;

static void settle_line(void *context, uint64_t address, CacheLine *line) {
    Sweep *sweep = context;
    MemorySide *behind = &sweep->l2->behind;
    if (sweep->l2->gpu->l2.flush_between_kernels) {
        Cycle taken = memory_side_write(behind, address, line->dirty, 0, sweep->now);
        sweep->done = MAX(sweep->done, taken);
    }
    line->fresh = 0;
}

Cycle l2_end_launch(L2 *l2, Cycle now) {
    Sweep sweep = {l2, now, now};
    bool flushes = l2->gpu->l2.flush_between_kernels;
    double crowd_bytes = 0;
    for (unsigned i = 0; i < l2->gpu->l2.partitions; i++) {
        Cache *cache = &l2->partitions[i].cache;
        crowd_bytes += (double)cache->strangers * cache->strangers_dirty_share * l2->line_bytes;
        cache_sweep(cache, flushes, settle_line, &sweep);
    }
    memory_side_end_launch(&l2->behind);
    return sweep.done + (flushes ? memory_side_drain_cycles(&l2->behind, crowd_bytes) : 0);
}

Cycle l2_backlog_cycles(const L2 *l2, Cycle now) {
    Ticks latest = MAX(now * TICKS_PER_CYCLE, atomic_units_free_at(&l2->atomics));
    for (unsigned i = 0; i < l2->gpu->l2.partitions; i++) {
        for (unsigned k = 0; k < l2->slice_spread.count; k++) {
            const Slice *slice = &l2->partitions[i].slices[k];
            latest = MAX(latest, MAX(slice->port.free_at, slice->inlet.free_at));
        }
    }
    return latest / TICKS_PER_CYCLE - now;
}

double l2_take_imbalance(L2 *l2) {
    Ticks sum = 0, most = 0;
    for (unsigned i = 0; i < l2->gpu->l2.partitions; i++) {
        for (unsigned k = 0; k < l2->slice_spread.count; k++) {
            Slice *slice = &l2->partitions[i].slices[k];
            sum += slice->port_busy;
            most = MAX(most, slice->port_busy);
            slice->port_busy = slice->inlet_busy = 0;
        }
    }
    return share_of(most, sum) * l2_slice_count(l2);
}
