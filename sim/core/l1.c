#include "sim/core/l1.h"

#include "sim/core/async/async.h"
#include "sim/core/cache_fill.h"
#include "sim/core/sampling/sampler.h"
#include "sim/core/stages.h"
#include "sim/core/watch.h"

enum { CONSTANT_WAYS = 4, FIRST_WAITERS = 3 };

/* In an SM's caches, a line's `fill_high` is the number of its latest miss. In the L1, `fill_low`
 * has a bit for each word that has been used. In a constant cache, which SMs share, it is the
 * miss's SM. */
enum { NOTED_WORDS = 32 };

typedef struct {
    CacheLine *line; /* that it fills, if any */
    uint32_t access; /* that caused it */
    /* Later accesses that found it in flight. The rest are a chain, from the latest back. */
    uint32_t first_waiters[FIRST_WAITERS], more_waiters;
    uint8_t waiter_count;
    bool is_constant;
} Miss;

/* One over the limit, which leaves when another ends. */
typedef struct {
    uint32_t next;
    uint64_t address, packed;
    Cycle time;
} HeldMiss;

typedef struct {
    uint32_t next, access;
} Waiter;

static Miss *miss_at(const Sm *sm, uint32_t number) {
    return POOL_AT(&sm->misses, Miss, number);
}

/* A request travels inside its events, so that the L2 never has to reach into an SM's memory. */
enum { MISS_BITS = 13 };

/* An atomic covers nothing, so its steps and operands travel in that field. */
static inline uint64_t pack(const LineRequest *request, uint32_t miss) {
    const AtomicWork *atomic = &request->atomic;
    uint64_t detail = request->kind == REQUEST_ATOMIC
                          ? (atomic->steps - 1U) << 2U | atomic->operands
                          : request->covered;
    uint64_t fields = (uint64_t)atomic->rounds << 20U | (uint64_t)request->retention << 18U |
                      (uint64_t)request->kind << 16U | detail << 8U | request->pieces;
    return fields << MISS_BITS | miss;
}

static uint32_t miss_of(const Event *event) {
    return (uint32_t)(event->details >> EVENT_EXTRA_SHIFT & low_bits(MISS_BITS));
}

static inline LineRequest unpack(uint64_t address, uint64_t packed) {
    uint64_t fields = packed >> MISS_BITS;
    LineRequest request = {.address = address,
                           .pieces = (Pieces)fields,
                           .kind = fields >> 16U & 3U,
                           .retention = fields >> 18U & 3U};
    uint8_t detail = (uint8_t)(fields >> 8U);
    if (request.kind == REQUEST_ATOMIC)
        request.atomic = (AtomicWork){(detail >> 2U) + 1, (uint8_t)(fields >> 20U), detail & 3U};
    else
        request.covered = detail;
    return request;
}

void l1_init(Sm *sm) {
    Replay *replay = sm->replay;
    const Gpu *gpu = replay->gpu;
    unsigned line_bytes = replay->l1_line_bytes;
    cache_init(&sm->l1,
               (CacheShape){replay->occupancy.l1_bytes, line_bytes, gpu->l1.ways, 1,
                            .is_plain = !gpu->l1.hashed},
               &replay->arena);
    sm->l1.spare_victims = MIN(gpu->l1.victim_ways, MAX(sm->l1.ways, 1)) - 1;
    if (!sm->constant_cache->lines) /* else another SM that shares it has made it */
        cache_init(sm->constant_cache,
                   (CacheShape){(uint64_t)gpu->constant.size_kib * 1024,
                                gpu_constant_line_bytes(gpu), CONSTANT_WAYS, 1, .is_plain = false},
                   &replay->arena);
    if (line_bytes > NOTED_WORDS * WORD_BYTES)
        sm->used_words = ARENA_NEW(&replay->arena, uint32_t, sm->l1.line_count);
    sm->replies = ARENA_NEW(&replay->arena, uint64_t, gpu->l1.max_misses);
    sm->tlb = device_tlb(replay->device, sm->number);
    sm->next_reply = NEVER;
}

static Cycle translate(Sm *sm, uint64_t address, Cycle time) {
    Replay *replay = sm->replay;
    CacheLine *page = sm->latest_page;
    if (!page || line_tag(page) != address >> sm->tlb->sets.unit_shift)
        page = sm->latest_page = cache_claim(sm->tlb, address, KEEP_NORMALLY, NULL);
    if (!page->valid) {
        replay->counters->tlb_misses++;
        Cycle found = time + replay->gpu->tlb.miss_cycles;
        if (replay->exceeds_tlb_reach)
            found = shared_tlb_translate(device_shared_tlb(replay->device, sm->partition), address,
                                         found, replay->counters);
        line_expect(page, 1, found, time);
    }
    return line_ready(page, 1, time);
}

static Ticks store_port_ticks(const Replay *replay, const LineRequest *request) {
    if (request->kind == REQUEST_ATOMIC && replay->gpu->l1.atomic_cycles > 0)
        return ticks_in(atomic_port_cycles(replay->gpu, request->atomic));
    return bytes_in(request->pieces) * replay->store_ticks;
}

static void send(Sm *sm, uint64_t address, uint64_t packed, Cycle time) {
    Replay *replay = sm->replay;
    LineRequest request = unpack(address, packed);
    sm->misses_in_flight++;
    if (request.kind != REQUEST_READ) {
        Ticks work = store_port_ticks(replay, &request);
        replay->counters->busy[RESOURCE_STORE_PORT] += work;
        time = serve(&sm->store_port, time, work);
    }
    Event event = event_for(sm, EVENT_REQUEST, address, packed);
    event.place = l2_place_of(&replay->device->l2, sm->partition, &request);
    event_post(&replay->events, translate(sm, address, time), event);
}

static HeldMiss *held_at(const Sm *sm, uint32_t number) {
    return POOL_AT(&sm->held, HeldMiss, number);
}

static void hold(Sm *sm, uint64_t address, uint64_t packed, Cycle time) {
    uint32_t number = pool_take(&sm->held, sizeof(HeldMiss));
    *held_at(sm, number) = (HeldMiss){NONE, address, packed, time};
    Chain *held = &sm->held_misses;
    *(held->first == NONE ? &held->first : &held_at(sm, held->last)->next) = number;
    held->last = number;
}

/* The access has one more miss to wait for. Returns its number. */
static uint32_t enlist(Sm *sm, Access *access) {
    if (access->misses++ == 0)
        access->number = pool_take(&sm->accesses, sizeof *access);
    return access->number;
}

G_ALWAYS_INLINE static inline uint32_t start_miss(Sm *sm, Access *access, LineRequest request,
                                                  CacheLine *line, Cycle time) {
    uint32_t number = pool_take(&sm->misses, sizeof(Miss));
    Miss *miss = miss_at(sm, number);
    miss->access = enlist(sm, access);
    miss->waiter_count = 0;
    miss->more_waiters = NONE;
    miss->line = line;
    miss->is_constant = false;
    request.retention = (uint8_t)retention_of(access->instruction);
    if (access->is_watched)
        watch_miss_starts(sm, number, request);
    if (sm->misses_in_flight < sm->replay->gpu->l1.max_misses)
        send(sm, request.address, pack(&request, number), time);
    else
        hold(sm, request.address, pack(&request, number), time);
    return number;
}

static inline void wait_for_miss(Sm *sm, Access *access, Miss *miss) {
    uint32_t waiter = enlist(sm, access);
    if (miss->waiter_count < FIRST_WAITERS) {
        miss->first_waiters[miss->waiter_count++] = waiter;
        return;
    }
    uint32_t number = pool_take(&sm->waiters, sizeof(Waiter));
    *POOL_AT(&sm->waiters, Waiter, number) = (Waiter){miss->more_waiters, waiter};
    miss->more_waiters = number;
}

/* Fetches the sectors that are neither there nor on their way. Returns whether there were any. */
G_ALWAYS_INLINE static inline bool fetch_absent(Sm *sm, Access *access, CacheLine *line,
                                                LineRequest request, Cycle time) {
    request.pieces &= (Pieces)~line->valid;
    if (!request.pieces)
        return false;
    line->valid |= request.pieces;
    line->filling |= request.pieces;
    line->fill_high = (uint16_t)start_miss(sm, access, request, line, time);
    return true;
}

/* Marks words of a line as used, and returns how many were not yet. A line that was just made has
 * none, and no valid sector. */
static inline unsigned use_words(Sm *sm, CacheLine *line, uint64_t words) {
    uint32_t low = (uint32_t)words, high = (uint32_t)(words >> NOTED_WORDS), known = line->fill_low;
    unsigned fresh = 0;
    if (G_UNLIKELY(sm->used_words)) {
        uint32_t *used = &sm->used_words[line - sm->l1.lines];
        *used = line->valid ? *used : 0;
        fresh = count_bits(high & ~*used);
        *used |= high;
    } else {
        low |= high; /* the line lies in one half of its span */
    }
    line->fill_low = known | low;
    return fresh + count_bits(low & ~known);
}

G_ALWAYS_INLINE static inline void load_lines(Sm *sm, Access *access, const LineAccess *lines,
                                              unsigned count, Cycle start) {
    const Gpu *gpu = sm->replay->gpu;
    unsigned sector_bytes = load_sector_bytes(gpu, access->skips_l1);
    Retention retention = retention_of(access->instruction);
    uint32_t sets[MAX_LINES_PER_ACCESS];
    for (unsigned i = 0; i < count; i++) {
        sets[i] = spread_place_again(&sm->l1.sets, &sm->latest_run, lines[i].address);
        if (count > 1)
            cache_prefetch_set_and_lines(&sm->l1, sets[i]);
    }
    uint16_t awaited[MAX_LINES_PER_ACCESS]; /* joined last, when the host has fetched them */
    unsigned awaited_count = 0;
    uint64_t read_bytes = 0, hit_bytes = 0, used_words = 0;
    for (unsigned i = 0; i < count; i++) {
        Pieces pieces = whole_sectors(pieces_touched(lines[i].words), sector_bytes);
        LineRequest request = {.address = lines[i].address, .pieces = pieces};
        read_bytes += bytes_in(pieces);
        if (access->skips_l1) {
            used_words += count_bits(lines[i].words);
            start_miss(sm, access, request, NULL, lookup_time(gpu, start, i));
            continue;
        }
        CacheLine *line = cache_claim_in(&sm->l1, sets[i], request.address, retention);
        used_words += use_words(sm, line, lines[i].words);
        hit_bytes += bytes_in(pieces & line->valid);
        if (pieces & line->filling) {
            awaited[awaited_count++] = line->fill_high;
            host_prefetch(miss_at(sm, line->fill_high));
        }
        fetch_absent(sm, access, line, request, lookup_time(gpu, start, i));
    }
    for (unsigned i = 0; i < awaited_count; i++)
        wait_for_miss(sm, access, miss_at(sm, awaited[i]));
    Counters *counters = sm->replay->counters;
    counters->l1_read_bytes += read_bytes;
    counters->l1_hit_bytes += hit_bytes;
    counters->l1_used_bytes += used_words * WORD_BYTES;
}

void l1_load(Sm *sm, Access *access, const LineAccess *lines, unsigned count, Cycle start) {
    if (count == 1) /* most loads, for which the compiler then leaves no loops */
        load_lines(sm, access, lines, 1, start);
    else
        load_lines(sm, access, lines, count, start);
}

void l1_load_constant(Sm *sm, Access *access, uint64_t address, Cycle time) {
    unsigned line_bytes = gpu_constant_line_bytes(sm->replay->gpu);
    Pieces piece = (Pieces)(1U << (address % SPAN_BYTES / PIECE_BYTES));
    LineRequest request = {.address = address & ~(line_bytes - UINT64_C(1)),
                           .pieces = whole_sectors(piece, line_bytes)};
    CacheLine *line = cache_claim(sm->constant_cache, address, KEEP_NORMALLY, NULL);
    /* A reply only reaches the SM that asked, so another that finds the line on its way asks too.
     */
    if (line->filling && line->fill_low != sm->number) {
        if (line_tag(&sm->awaited_constants) != line_tag(line))
            sm->awaited_constants = empty_line(line_tag(line));
        line = &sm->awaited_constants;
    }
    if (request.pieces & line->filling)
        wait_for_miss(sm, access, miss_at(sm, line->fill_high));
    if (fetch_absent(sm, access, line, request, time)) {
        line->fill_low = sm->number;
        miss_at(sm, line->fill_high)->is_constant = true;
    }
}

/* The L1 writes through. With write allocation it also keeps the sectors that a store fills. */
void l1_store(Sm *sm, Access *access, LineAccess touched, Cycle time) {
    const Gpu *gpu = sm->replay->gpu;
    LineRequest request = {.address = touched.address,
                           .kind = REQUEST_WRITE,
                           .pieces = pieces_touched(touched.words),
                           .covered = pieces_covered(touched.words)};
    sm->replay->counters->l1_write_bytes += bytes_in(request.pieces);
    Pieces filled = (Pieces)~whole_sectors((Pieces)~request.covered, gpu->l1.sector_bytes);
    if (filled && gpu->l1.write_allocate && !access->skips_l1) {
        CacheLine *line =
            cache_claim(&sm->l1, touched.address, retention_of(access->instruction), NULL);
        use_words(sm, line, touched.words);
        line->valid |= filled;
    }
    start_miss(sm, access, request, NULL, time);
}

void l1_atomic(Sm *sm, Access *access, LineAccess touched, AtomicWork work, Cycle time) {
    LineRequest request = {.address = touched.address,
                           .kind = REQUEST_ATOMIC,
                           .pieces = pieces_touched(touched.words),
                           .atomic = work};
    sm->replay->counters->l1_write_bytes += bytes_in(request.pieces);
    start_miss(sm, access, request, NULL, time);
}

static uint32_t *in_flight_count(const Access *access) {
    Warp *warp = access->warp;
    if (access->instruction->async)
        return &warp->copies_in_flight;
    return is_posted(access->instruction) ? &warp->stores_in_flight : &warp->loads_in_flight;
}

static void report_done(Sm *sm, const Access *access, Stall reason) {
    if (access->instruction->async)
        async_access_done(sm, access);
    warp_access_done(sm, access->warp, access->instruction, access->wait_ticket,
                     stamp_of(access->ready, reason, access->instruction->site));
}

void l1_commit(Sm *sm, const Access *access, Stall reason) {
    if (access->misses == 0) {
        report_done(sm, access, reason);
        return;
    }
    *POOL_AT(&sm->accesses, Access, access->number) = *access;
    POOL_AT(&sm->accesses, Access, access->number)->seat = (uint8_t)access->warp->seat;
    ++*in_flight_count(access);
}

/* Replies from slices and channels with different delays merge at the SM's port, so that port is
 * only booked by a second event, when the reply really is on its way. */
void l1_request_arrives(Sm *sm, const Event *event, Cycle now) {
    LineRequest request = unpack(event->subject, event->details >> EVENT_EXTRA_SHIFT);
    if (sm->replay->watch)
        watch_miss_arrives(sm, miss_of(event), request, now);
    if (sm->replay->sampler && request.kind == REQUEST_READ)
        sampler_read_arrives(sm->replay->sampler, sm->partition, &request);
    Cycle reply = group_caches_access(&sm->replay->groups, sm->number, sm->partition, event->place,
                                      &request, now);
    if (reply == now)
        l1_reply_arrives(sm, event, now);
    else
        post(sm, EVENT_REPLY, reply, 0, event->details >> EVENT_EXTRA_SHIFT);
}

static uint64_t *reply_at(const Sm *sm, unsigned place) {
    unsigned slot = sm->first_reply + place, slots = sm->replay->gpu->l1.max_misses;
    return &sm->replies[slot < slots ? slot : slot - slots];
}

void l1_reply_arrives(Sm *sm, const Event *event, Cycle now) {
    Replay *replay = sm->replay;
    LineRequest request = unpack(event->subject, event->details >> EVENT_EXTRA_SHIFT);
    Ticks work = request.kind == REQUEST_WRITE ? 0 : bytes_in(request.pieces) * replay->fill_ticks;
    replay->counters->busy[RESOURCE_FILL_PORT] += work;
    Cycle arrival = serve(&sm->fill_port, now, work) + replay->groups.reply_cycles;
    *reply_at(sm, sm->reply_count++) = arrival << MISS_BITS | miss_of(event);
    sm->next_reply = MIN(sm->next_reply, arrival);
    sm_wake_by(sm, arrival);
    replay->end = MAX(replay->end, arrival);
}

G_GNUC_NO_INLINE static void complete_access(Sm *sm, uint32_t number, Cycle now) {
    Access access = *POOL_AT(&sm->accesses, Access, number);
    pool_give_back(&sm->accesses, number);
    --*in_flight_count(&access);
    access.ready = MAX(access.ready, now);
    report_done(sm, &access, STALL_MEMORY);
}

static inline void count_down(Sm *sm, uint32_t number, Cycle now) {
    Access *access = POOL_AT(&sm->accesses, Access, number);
    if (access->misses > 1)
        access->misses--;
    else
        complete_access(sm, number, now);
}

uint32_t l1_open_access(Sm *sm, Access *access) {
    enlist(sm, access);
    l1_commit(sm, access, STALL_MEMORY);
    return access->number;
}

void l1_send_for(Sm *sm, uint32_t access, LineRequest request, Cycle time) {
    start_miss(sm, POOL_AT(&sm->accesses, Access, access), request, NULL, time);
}

void l1_close_access(Sm *sm, uint32_t access, Cycle now) {
    count_down(sm, access, now);
}

static void send_held_miss(Sm *sm, Cycle now) {
    const HeldMiss *held = held_at(sm, sm->held_misses.first);
    send(sm, held->address, held->packed, MAX(now, held->time));
    pool_give_back(&sm->held, sm->held_misses.first);
    sm->held_misses.first = held->next;
    if (sm->held_misses.first != NONE)
        return;
    sm->held_until = now;
    load_store_update_gates(sm);
    for (unsigned i = 0; i < sm->replay->gpu->sm.schedulers; i++)
        scheduler_wake_by(sm, &sm->schedulers[i], now);
}

static uint32_t pop_reply(Sm *sm) {
    uint32_t number = (uint32_t)(*reply_at(sm, 0) & low_bits(MISS_BITS));
    sm->first_reply = (unsigned)(reply_at(sm, 1) - sm->replies);
    sm->next_reply = --sm->reply_count ? *reply_at(sm, 0) >> MISS_BITS : NEVER;
    return number;
}

void l1_take_reply(Sm *sm, Cycle now) {
    uint32_t number = pop_reply(sm);
    const Miss *miss = miss_at(sm, number);
    /* Otherwise the line has been evicted, or waits for a later miss. */
    if (miss->line && miss->line->fill_high == number &&
        (!miss->is_constant || miss->line->fill_low == sm->number))
        miss->line->filling = 0;
    count_down(sm, miss->access, now);
    for (uint32_t next = miss->more_waiters; next != NONE;) {
        Waiter waiter = *POOL_AT(&sm->waiters, Waiter, next);
        pool_give_back(&sm->waiters, next);
        count_down(sm, waiter.access, now);
        next = waiter.next;
    }
    for (unsigned i = miss->waiter_count; i-- > 0;)
        count_down(sm, miss->first_waiters[i], now);
    pool_give_back(&sm->misses, number);
    sm->misses_in_flight--;
    if (sm->held_misses.first != NONE)
        send_held_miss(sm, now);
    else if (sm->bulk_queue.first != NONE)
        bulk_send_lines(sm, now);
}

/* The miss of the reply at that place, or null where none comes before the horizon. */
static inline const Miss *miss_answered(const Sm *sm, unsigned place, Cycle horizon) {
    if (place == sm->reply_count || *reply_at(sm, place) >> MISS_BITS >= horizon)
        return NULL;
    return miss_at(sm, (uint32_t)(*reply_at(sm, place) & low_bits(MISS_BITS)));
}

void l1_prefetch_misses(const Sm *sm, Cycle horizon) {
    const Miss *miss = NULL;
    for (unsigned place = 0; (miss = miss_answered(sm, place, horizon)); place++)
        host_prefetch(miss);
}

void l1_prefetch_accesses(const Sm *sm, Cycle horizon) {
    const Miss *miss = NULL;
    for (unsigned place = 0; (miss = miss_answered(sm, place, horizon)); place++) {
        host_prefetch(miss->line);
        host_prefetch(POOL_AT(&sm->accesses, Access, miss->access));
        for (unsigned i = 0; i < miss->waiter_count; i++)
            host_prefetch(POOL_AT(&sm->accesses, Access, miss->first_waiters[i]));
    }
}

uint64_t l1_seats_answered(const Sm *sm, Cycle horizon) {
    uint64_t seats = 0;
    const Miss *miss = NULL;
    for (unsigned place = 0; (miss = miss_answered(sm, place, horizon)); place++) {
        seats |= seat_bit(POOL_AT(&sm->accesses, Access, miss->access)->seat);
        for (unsigned i = 0; i < miss->waiter_count; i++)
            seats |= seat_bit(POOL_AT(&sm->accesses, Access, miss->first_waiters[i])->seat);
    }
    return seats;
}

void l1_prefetch_lookup(Sm *sm, const WarpAccess *lanes) {
    if (!lanes->mask || !lanes->bytes)
        return;
    uint32_t set = spread_place_again(&sm->l1.sets, &sm->latest_run,
                                      lane_address(lanes, lowest_bit(lanes->mask)));
    cache_prefetch_set_and_lines(&sm->l1, set);
    cache_prefetch_set_and_lines(&sm->l1, set + 1 < sm->l1.sets.count ? set + 1 : 0);
}
