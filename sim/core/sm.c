#include "sim/core/l1.h"
#include "sim/core/stages.h"

void sm_power_up(Sm *sm) {
    Replay *replay = sm->replay;
    unsigned blocks = replay->occupancy.blocks_per_sm, warps = replay->occupancy.warps_per_block;
    unsigned schedulers = replay->gpu->sm.schedulers;
    sm->schedulers = ARENA_NEW(&replay->arena, Scheduler, schedulers);
    sm->blocks = ARENA_NEW(&replay->arena, Block, blocks);
    sm->warps = ARENA_NEW(&replay->arena, Warp, (size_t)blocks * warps);
    for (unsigned i = 0; i < blocks; i++)
        sm->blocks[i] = (Block){.sm = sm, .warps = sm->warps + (size_t)i * warps};
    for (unsigned slot = 0; slot < blocks * warps; slot++)
        sm->warps[slot] = (Warp){.block = &sm->blocks[slot / warps],
                                 .slot = (uint16_t)slot,
                                 .scheduler = (uint8_t)(slot % schedulers)};
    for (unsigned i = 0; i < schedulers; i++)
        scheduler_init(&sm->schedulers[i],
                       (unsigned)divide_up((uint64_t)blocks * warps, schedulers), &replay->arena);
    l1_init(sm);
    replay->sms_used++;
}

/* An event that this makes stale stays in the queue, and is known by its time. */
void sm_wake_by(Sm *sm, Cycle time) {
    if (time < sm->wake) {
        sm->wake = time;
        post(sm, EVENT_SM, time, 0, 0);
    }
}

void sm_run(Sm *sm, Cycle now) {
    if (now != sm->wake)
        return;
    unsigned schedulers = sm->replay->gpu->sm.schedulers;
    Cycle horizon = now + sm->replay->lookahead;
    for (unsigned i = 0; i < schedulers; i++)
        scheduler_prefetch(sm, &sm->schedulers[i], horizon);
    l1_prefetch_replies(sm, horizon);
    while (now < horizon) {
        while (sm->next_reply <= now)
            l1_take_reply(sm, now);
        unsigned number = sm->first_scheduler;
        for (unsigned i = 0; i < schedulers; i++) {
            if (sm->schedulers[number].wake <= now)
                scheduler_issue(sm, &sm->schedulers[number], now);
            number = number + 1 == schedulers ? 0 : number + 1;
        }
        now = sm->next_reply;
        for (unsigned i = 0; i < schedulers; i++)
            now = MIN(now, sm->schedulers[i].wake);
    }
    sm->wake = NEVER;
    sm_wake_by(sm, now);
}
