#include "sim/core/misses.h"

#include "sim/core/async/async.h"
#include "sim/core/cache_fill.h"
#include "sim/core/sampling/sampler.h"
#include "sim/core/stages.h"
#include "sim/core/watch.h"

/* A miss that waits for a free MSHR. */
typedef struct {
    uint32_t next;
    uint64_t address, packed;
    Cycle time;
} HeldMiss;

typedef struct {
    uint32_t next, access;
} Waiter;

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

void miss_leave(Sm *sm, uint64_t address, uint64_t packed, Cycle time) {
    if (sm->misses_in_flight < sm->replay->gpu->l1.max_misses)
        send(sm, address, packed, time);
    else
        hold(sm, address, packed, time);
}

void miss_chain_waiter(Sm *sm, Miss *miss, uint32_t access) {
    uint32_t link = pool_take(&sm->waiters, sizeof(Waiter));
    *POOL_AT(&sm->waiters, Waiter, link) = (Waiter){miss->more_waiters, access};
    miss->more_waiters = link;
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
    *access_at(sm, access->number) = *access;
    access_at(sm, access->number)->seat = (uint8_t)access->warp->seat;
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
    Access access = *access_at(sm, number);
    pool_give_back(&sm->accesses, number);
    --*in_flight_count(&access);
    access.ready = MAX(access.ready, now);
    report_done(sm, &access, STALL_MEMORY);
}

static inline void count_down(Sm *sm, uint32_t number, Cycle now) {
    Access *access = access_at(sm, number);
    if (access->misses > 1)
        access->misses--;
    else
        complete_access(sm, number, now);
}

uint32_t l1_open_access(Sm *sm, Access *access) {
    access_enlist(sm, access);
    l1_commit(sm, access, STALL_MEMORY);
    return access->number;
}

void l1_send_for(Sm *sm, uint32_t access, LineRequest request, Cycle time) {
    miss_start(sm, access_at(sm, access), request, NULL, time);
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
    if (miss->line && miss->line->miss == number &&
        (!miss->is_constant || miss->line->filling_sm == sm->number))
        miss->line->filling = 0;
    count_down(sm, miss->access, now); /* which may move the pool */
    for (uint32_t next = miss_at(sm, number)->more_waiters; next != NONE;) {
        Waiter waiter = *POOL_AT(&sm->waiters, Waiter, next);
        pool_give_back(&sm->waiters, next);
        count_down(sm, waiter.access, now);
        next = waiter.next;
    }
    for (unsigned i = miss_at(sm, number)->waiter_count; i-- > 0;)
        count_down(sm, miss_at(sm, number)->first_waiters[i], now);
    pool_give_back(&sm->misses, number);
    sm->misses_in_flight--;
    if (sm->held_misses.first != NONE)
        send_held_miss(sm, now);
    else if (sm->bulk_queue.first != NONE)
        bulk_send_lines(sm, now);
}
