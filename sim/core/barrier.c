/* A barrier opens when every warp of the block that has not ended has arrived. */
#include "sim/core/stages.h"

#include <inttypes.h>

static void release_if_complete(Sm *sm, Block *block, unsigned barrier, Cycle now) {
    if (block->arrivals[barrier] == 0 || block->arrivals[barrier] < block->running)
        return;
    block->arrivals[barrier] = 0;
    Cycle release = now + sm->replay->gpu->sm.barrier_latency_cycles;
    for (unsigned i = 0; i < sm->replay->occupancy.warps_per_block; i++) {
        Warp *warp = &block->warps[i];
        if (warp->state == WARP_AT_BARRIER && warp->op.instruction->barrier == barrier)
            warp_resume(sm, warp, stamp_of(release, STALL_BARRIER, warp->op.instruction->site));
    }
}

void barrier_arrive(Sm *sm, Block *block, unsigned barrier, Cycle now) {
    block->arrivals[barrier]++;
    release_if_complete(sm, block, barrier, now);
}

void barrier_leave(Sm *sm, Block *block, Cycle now) {
    block->running--;
    for (unsigned barrier = 0; barrier < MAX_BARRIERS; barrier++)
        release_if_complete(sm, block, barrier, now);
}

static void list_waiting_warps(const Replay *replay, const Block *block, GString *text) {
    unsigned warps = replay->occupancy.warps_per_block;
    for (unsigned first = 0, end = 1; first < warps; first = end++) {
        const Warp *warp = &block->warps[first];
        if (warp->state != WARP_AT_BARRIER)
            continue;
        const Instruction *barrier = warp->op.instruction;
        while (end < warps && block->warps[end].state == WARP_AT_BARRIER &&
               block->warps[end].op.instruction == barrier)
            end++;
        SiteName site = replay->source->methods->name_site(replay->source, barrier->site);
        if (end - first == 1)
            g_string_append_printf(text, "\n    warp %u waits", first);
        else
            g_string_append_printf(text, "\n    warps %u to %u wait", first, end - 1);
        g_string_append_printf(text, " at %s for barrier %u, which %u of %u warps have reached",
                               site.where, barrier->barrier, block->arrivals[barrier->barrier],
                               block->running);
        g_free(site.where);
        g_free(site.text);
    }
}

void explain_deadlock(const Replay *replay, GError **error) {
    const Block *first = NULL;
    for (const Sm *sm = replay->sms; sm < replay->sms + replay->sm_count; sm++)
        for (unsigned i = 0; sm->blocks && i < replay->occupancy.blocks_per_sm; i++)
            if (sm->blocks[i].stream &&
                (!first || sm->blocks[i].stream->index < first->stream->index))
                first = &sm->blocks[i];
    if (!first)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    list_waiting_warps(replay, first, text);
    fail(error,
         "%s: deadlock; make every warp of a block reach the same barriers. In block %" PRIu64
         ":%s",
         replay->source->origin, first->stream->index, text->str);
}
