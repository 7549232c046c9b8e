#include "sim/core/l1.h"
#include "sim/core/prefetch.h"
#include "sim/core/stages.h"

static void set_up_storage(Sm *sm, Warp *pair_warps, unsigned side) {
    Replay *replay = sm->replay;
    unsigned blocks = replay->occupancy.blocks_per_sm, warps = replay->occupancy.warps_per_block;
    sm->blocks = ARENA_NEW(&replay->arena, Block, blocks);
    sm->pair_warps = pair_warps;
    sm->warps = pair_warps + (size_t)side * blocks * warps;
    for (unsigned i = 0; i < blocks; i++)
        sm->blocks[i] = (Block){.sm = sm, .warps = sm->warps + (size_t)i * warps};
    schedulers_init(sm);
    l1_init(sm);
    replay->sms_used++;
}

/* The blocks of the SMs take turns, and their warps are dealt round all the SMs' schedulers. Blocks
 * that fill whole rounds start at different ones, so their first warps do not all share one. */
static void seat_warps(Sm *const *sms, unsigned sm_count) {
    Replay *replay = sms[0]->replay;
    unsigned warps = replay->occupancy.warps_per_block, schedulers = replay->gpu->sm.schedulers;
    unsigned seats = sm_count * replay->occupancy.blocks_per_sm * warps;
    WaitCounters *counters =
        replay->source->is_machine_code ? ARENA_NEW(&replay->arena, WaitCounters, seats) : NULL;
    for (unsigned seat = 0; seat < seats; seat++) {
        Sm *owner = sms[seat / warps % sm_count];
        unsigned block = seat / warps / sm_count, slot = block * warps + seat % warps;
        unsigned shift = warps % schedulers ? 0 : block;
        owner->warps[slot] = (Warp){.block = &owner->blocks[block],
                                    .sm = sms[seat / schedulers % sm_count],
                                    .counters = counters ? &counters[seat] : NULL,
                                    .slot = (uint16_t)slot,
                                    .seat = (uint16_t)(&owner->warps[slot] - owner->pair_warps),
                                    .scheduler = (uint8_t)((seat + shift) % schedulers)};
    }
}

void sm_power_up(Sm *sm) {
    const Occupancy *occupancy = &sm->replay->occupancy;
    Sm *partner = sm_partner(sm), *sms[] = {MIN(sm, partner), MAX(sm, partner)};
    unsigned count = partner == sm ? 1 : 2;
    size_t seats = (size_t)count * occupancy->blocks_per_sm * occupancy->warps_per_block;
    Warp *warps = ARENA_NEW(&sm->replay->arena, Warp, seats);
    sm->births = partner->births = ARENA_NEW(&sm->replay->arena, uint64_t, seats);
    for (unsigned side = 0; side < count; side++)
        set_up_storage(sms[side], warps, side);
    seat_warps(sms, count);
}

void sm_power_down(Sm *sm) {
    Pool *pools[] = {&sm->accesses, &sm->misses, &sm->waiters, &sm->held, &sm->bulks};
    for (size_t i = 0; i < G_N_ELEMENTS(pools); i++)
        pool_clear(pools[i]);
}

/* An event that this makes stale stays in the queue, and is known by its time. */
void sm_wake_by(Sm *sm, Cycle time) {
    if (time < sm->wake) {
        sm->wake = time;
        post(sm, EVENT_SM, time, 0, 0);
    }
}

G_GNUC_NO_INLINE void sm_run(Sm *sm, Cycle now) {
    if (now != sm->wake)
        return;
    Cycle horizon = now + sm->replay->lookahead;
    prefetch_for_run(sm, horizon);
    for (; now < horizon; now = MIN(sm->next_reply, sm->next_issue)) {
        while (sm->next_reply <= now)
            l1_take_reply(sm, now);
        if (sm->next_issue <= now)
            schedulers_issue(sm, now);
    }
    Cycle wake = sm->next_reply; /* `next_issue` is only a bound */
    for (unsigned i = 0; i < sm->replay->gpu->sm.schedulers; i++)
        wake = MIN(wake, sm->schedulers[i].wake);
    sm->wake = NEVER;
    sm_wake_by(sm, wake);
}
