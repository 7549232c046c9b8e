#include "sim/core/l1.h"

#include "sim/core/cache_fill.h"
#include "sim/core/stages.h"

enum { CONSTANT_WAYS = 4 };

typedef struct {
    uint32_t next;    /* among the held misses, or the replies */
    uint32_t access;  /* that caused it */
    uint32_t waiters; /* later accesses that found it in flight */
    Request request;
    CacheLine *line; /* that it fills, if any */
    Cycle time;      /* at which it could leave, or its reply arrives */
} Miss;

typedef struct {
    uint32_t next, access;
} Waiter;

static Miss *miss_at(const Replay *replay, uint32_t number) {
    return POOL_AT(&replay->misses, Miss, number);
}

void l1_init(Sm *sm) {
    Replay *replay = sm->replay;
    const Gpu *gpu = replay->gpu;
    unsigned line_bytes = replay->l1_line_bytes;
    cache_init(&sm->l1, (CacheShape){replay->occupancy.l1_bytes, line_bytes, gpu->l1.ways, 1});
    cache_init(&sm->constant_cache,
               (CacheShape){(uint64_t)gpu->constant.size_kib * 1024, line_bytes, CONSTANT_WAYS, 1});
    sm->used_words = g_new(uint64_t, sm->l1.line_count);
    sm->tlb = device_tlb(replay->device, sm->number);
    sm->next_reply = NEVER;
}

void l1_destroy(Sm *sm) {
    cache_destroy(&sm->l1);
    cache_destroy(&sm->constant_cache);
    g_free(sm->used_words);
}

static void chain_append(const Replay *replay, Chain *chain, uint32_t number) {
    miss_at(replay, number)->next = NONE;
    if (chain->first == NONE)
        chain->first = number;
    else
        miss_at(replay, chain->last)->next = number;
    chain->last = number;
}

static uint32_t chain_take(const Replay *replay, Chain *chain) {
    uint32_t number = chain->first;
    chain->first = miss_at(replay, number)->next;
    return number;
}

static Cycle translate(Sm *sm, uint64_t address, Cycle time) {
    CacheLine evicted;
    CacheLine *page = cache_claim(sm->tlb, address, KEEP_NORMALLY, &evicted);
    if (!page->valid) {
        sm->replay->counters->tlb_misses++;
        line_expect(page, 1, time + sm->replay->gpu->tlb.miss_cycles, time);
    }
    return line_ready(page, 1, time);
}

static void send(Sm *sm, uint32_t number, Cycle time) {
    Replay *replay = sm->replay;
    const Request *request = &miss_at(replay, number)->request;
    sm->misses_in_flight++;
    if (request->kind != REQUEST_READ) {
        Ticks work = bytes_in(request->pieces) * replay->store_ticks;
        replay->counters->busy[RESOURCE_STORE_PORT] += work;
        time = serve(&sm->store_port, time, work);
    }
    post(replay, EVENT_REQUEST, translate(sm, request->address, time), sm, number);
}

/* The access has one more miss to wait for. Returns its number. */
static uint32_t enlist(Replay *replay, Access *access) {
    if (access->misses++ == 0)
        access->number = pool_take(&replay->accesses, sizeof *access);
    return access->number;
}

static uint32_t start_miss(Sm *sm, Access *access, Request request, CacheLine *line, Cycle time) {
    Replay *replay = sm->replay;
    uint32_t number = pool_take(&replay->misses, sizeof(Miss));
    request.retention = access->instruction->hint == HINT_STREAMING ? EVICT_FIRST : KEEP_NORMALLY;
    *miss_at(replay, number) =
        (Miss){.access = enlist(replay, access), .request = request, .line = line, .time = time};
    if (sm->misses_in_flight < replay->gpu->l1.max_misses)
        send(sm, number, time);
    else
        chain_append(replay, &sm->held_misses, number);
    return number;
}

/* Waits for sectors that are on their way, and fetches those that are not. */
static void read_line(Sm *sm, Access *access, CacheLine *line, Request request, Cycle time) {
    Replay *replay = sm->replay;
    if (request.pieces & line->filling) {
        Miss *earlier = miss_at(replay, (uint32_t)line->fill);
        uint32_t number = pool_take(&replay->waiters, sizeof(Waiter));
        *POOL_AT(&replay->waiters, Waiter, number) =
            (Waiter){earlier->waiters, enlist(replay, access)};
        earlier->waiters = number;
    }
    request.pieces &= (Pieces)~line->valid;
    if (!request.pieces)
        return;
    line->valid |= request.pieces;
    line->filling |= request.pieces;
    line->fill = start_miss(sm, access, request, line, time);
}

/* Returns the line, and marks words of it as used; `*unused` receives those that were not yet. */
static CacheLine *use_line(Sm *sm, const Access *access, LineAccess touched, uint64_t *unused) {
    CacheLine evicted;
    Retention retention = access->instruction->hint == HINT_STREAMING ? EVICT_FIRST : KEEP_NORMALLY;
    CacheLine *line = cache_claim(&sm->l1, touched.address, retention, &evicted);
    uint64_t *used = &sm->used_words[line - sm->l1.lines];
    uint64_t before = line->valid ? *used : 0;
    *unused = touched.words & ~before;
    *used = before | touched.words;
    return line;
}

void l1_load(Sm *sm, Access *access, LineAccess touched, Cycle time) {
    Counters *counters = sm->replay->counters;
    Request request = {
        .address = touched.address,
        .pieces = whole_sectors(pieces_touched(touched.words), sm->replay->gpu->l1.sector_bytes)};
    uint64_t first_used = touched.words;
    counters->l1_read_bytes += bytes_in(request.pieces);
    if (access->instruction->hint == HINT_BYPASS_L1) {
        start_miss(sm, access, request, NULL, time);
    } else {
        CacheLine *line = use_line(sm, access, touched, &first_used);
        counters->l1_hit_bytes += bytes_in(request.pieces & line->valid);
        read_line(sm, access, line, request, time);
    }
    counters->l1_used_bytes += (uint64_t)count_bits(first_used) * WORD_BYTES;
}

void l1_load_constant(Sm *sm, Access *access, uint64_t address, Cycle time) {
    unsigned line_bytes = sm->replay->l1_line_bytes;
    Pieces piece = (Pieces)(1U << (address % SPAN_BYTES / PIECE_BYTES));
    Request request = {.address = address & ~(line_bytes - UINT64_C(1)),
                       .pieces = whole_sectors(piece, line_bytes)};
    CacheLine evicted;
    read_line(sm, access, cache_claim(&sm->constant_cache, address, KEEP_NORMALLY, &evicted),
              request, time);
}

/* The L1 writes through. With write allocation it also keeps the sectors that a store fills. */
void l1_store(Sm *sm, Access *access, LineAccess touched, Cycle time) {
    const Gpu *gpu = sm->replay->gpu;
    Request request = {.address = touched.address,
                       .kind = REQUEST_WRITE,
                       .pieces = pieces_touched(touched.words),
                       .covered = pieces_covered(touched.words)};
    sm->replay->counters->l1_write_bytes += bytes_in(request.pieces);
    Pieces filled = (Pieces)~whole_sectors((Pieces)~request.covered, gpu->l1.sector_bytes);
    if (filled && gpu->l1.write_allocate && access->instruction->hint != HINT_BYPASS_L1) {
        uint64_t unused = 0;
        use_line(sm, access, touched, &unused)->valid |= filled;
    }
    start_miss(sm, access, request, NULL, time);
}

void l1_atomic(Sm *sm, Access *access, LineAccess touched, unsigned rounds, Cycle time) {
    Request request = {.address = touched.address,
                       .kind = REQUEST_ATOMIC,
                       .pieces = pieces_touched(touched.words),
                       .rounds = (uint8_t)rounds};
    sm->replay->counters->l1_write_bytes += bytes_in(request.pieces);
    start_miss(sm, access, request, NULL, time);
}

static uint32_t *in_flight_count(const Access *access) {
    Warp *warp = access->warp;
    return is_posted(access->instruction) ? &warp->stores_in_flight : &warp->loads_in_flight;
}

void l1_commit(Sm *sm, const Access *access, Stall reason) {
    if (access->misses == 0) {
        warp_access_done(sm, access->warp, access->instruction,
                         stamp_of(access->ready, reason, access->instruction->site));
        return;
    }
    *POOL_AT(&sm->replay->accesses, Access, access->number) = *access;
    ++*in_flight_count(access);
}

/* Replies from slices and channels with different delays merge at the SM's port, so that port is
 * only booked by a second event, when the reply really is on its way. */
void l1_request_arrives(Sm *sm, uint32_t miss, Cycle now) {
    Replay *replay = sm->replay;
    Cycle reply =
        l2_access(&replay->device->l2, sm->partition, &miss_at(replay, miss)->request, now);
    if (reply == now)
        l1_reply_arrives(sm, miss, now);
    else
        post(replay, EVENT_REPLY, reply, sm, miss);
}

void l1_reply_arrives(Sm *sm, uint32_t number, Cycle now) {
    Replay *replay = sm->replay;
    Miss *miss = miss_at(replay, number);
    bool carries_data = miss->request.kind != REQUEST_WRITE;
    Ticks work = carries_data ? bytes_in(miss->request.pieces) * replay->fill_ticks : 0;
    replay->counters->busy[RESOURCE_FILL_PORT] += work;
    miss->time = serve(&sm->fill_port, now, work) + replay->gpu->l2.hit_latency_cycles;
    chain_append(replay, &sm->replies, number);
    sm->next_reply = MIN(sm->next_reply, miss->time);
    sm_wake_by(sm, miss->time);
    replay->end = MAX(replay->end, miss->time);
}

static void count_down(Sm *sm, uint32_t number, Cycle now) {
    Pool *accesses = &sm->replay->accesses;
    if (--POOL_AT(accesses, Access, number)->misses > 0)
        return;
    Access access = *POOL_AT(accesses, Access, number);
    pool_give_back(accesses, sizeof access, number);
    --*in_flight_count(&access);
    access.ready = MAX(access.ready, now);
    l1_commit(sm, &access, STALL_MEMORY);
}

static void send_held_miss(Sm *sm, Cycle now) {
    uint32_t number = chain_take(sm->replay, &sm->held_misses);
    send(sm, number, MAX(now, miss_at(sm->replay, number)->time));
    if (sm->held_misses.first != NONE)
        return;
    sm->held_until = now;
    load_store_update_gates(sm);
    for (unsigned i = 0; i < sm->replay->gpu->sm.schedulers; i++)
        sm->schedulers[i].wake = MIN(sm->schedulers[i].wake, now);
}

void l1_take_reply(Sm *sm, Cycle now) {
    Replay *replay = sm->replay;
    uint32_t number = chain_take(replay, &sm->replies);
    Miss miss = *miss_at(replay, number);
    pool_give_back(&replay->misses, sizeof miss, number);
    sm->next_reply = miss.next == NONE ? NEVER : miss_at(replay, miss.next)->time;
    if (miss.line && miss.line->fill == number) /* else evicted, or waiting for a later miss */
        miss.line->filling = 0;
    count_down(sm, miss.access, now);
    while (miss.waiters != NONE) {
        Waiter waiter = *POOL_AT(&replay->waiters, Waiter, miss.waiters);
        pool_give_back(&replay->waiters, sizeof waiter, miss.waiters);
        count_down(sm, waiter.access, now);
        miss.waiters = waiter.next;
    }
    sm->misses_in_flight--;
    if (sm->held_misses.first != NONE)
        send_held_miss(sm, now);
}
