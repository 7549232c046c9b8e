#include "sim/core/warp_log.h"

#include "model/support/pool.h"

/* A picture cannot show more instructions than these. */
enum { MOST_OF_SLOT = 160, MOST_OF_SM = 4000 };

/* Of the whole GPU. Work is counted in warp instructions, and a line costs as much as four. */
enum { MOST_WORK = 1000 * 1000, WORK_PER_LINE = 4 };

static void clear_slot(void *slot) {
    g_clear_pointer(&((SlotHistory *)slot)->spans, g_array_unref);
}

WarpLog warp_log_new(void) {
    WarpLog log = {.slots = g_array_new(false, true, sizeof(SlotHistory)), .start = NEVER};
    g_array_set_clear_func(log.slots, clear_slot);
    return log;
}

void warp_log_clear(WarpLog *log) {
    g_clear_pointer(&log->slots, g_array_unref);
}

static SlotHistory *history_of(WarpLog *log, const Warp *warp) {
    unsigned index = warp->seat;
    if (index >= log->slots->len)
        g_array_set_size(log->slots, index + 1);
    SlotHistory *slot = &g_array_index(log->slots, SlotHistory, index);
    if (!slot->spans)
        *slot = (SlotHistory){warp->scheduler, 0, g_array_new(false, false, sizeof(WarpSpan))};
    return slot;
}

static void add_span(const Warp *warp, unsigned activity, Cycle from, Cycle to) {
    const Replay *replay = warp->sm->replay;
    WarpLog *log = replay->warp_log;
    if (warp->sm->number != 0 || log->is_cut_short || to <= from)
        return;
    WarpSpan span = {from - replay->start, to - replay->start, activity};
    g_array_append_val(history_of(log, warp)->spans, span);
    log->start = MIN(log->start, span.from);
    log->end = MAX(log->end, span.to);
}

void warp_log_stall(const Warp *warp, Stall reason, Cycle from, Cycle to) {
    add_span(warp, reason, from, to);
}

static Stall reason_so_far(const Warp *warp) {
    switch (warp->state) {
    case WARP_AT_BARRIER: return STALL_BARRIER;
    case WARP_AT_WAIT: return STALL_ASYNC;
    case WARP_QUEUED:
        if (!is_memory_class(warp->op.instruction->op_class))
            return STALL_NOT_SELECTED;
        return warp->sm->held_misses.first != NONE ? STALL_MISS_LIMIT : STALL_LOAD_STORE;
    default: return STALL_MEMORY;
    }
}

/* A stall is logged when it ends, so the histories still lack those that are under way. */
static void cut_histories(const Replay *replay, Cycle now) {
    WarpLog *log = replay->warp_log;
    const Occupancy *occupancy = &replay->occupancy;
    unsigned slots = (occupancy->blocks_per_pair ? 2 : 1) * occupancy->blocks_per_sm *
                     occupancy->warps_per_block;
    const Warp *warps = replay->sms->pair_warps; /* null until the SM gets a block */
    for (unsigned i = 0; warps && i < slots; i++)
        if (warps[i].state != WARP_VACANT)
            add_span(&warps[i], reason_so_far(&warps[i]), warps[i].earliest, now);
    log->end = MIN(log->end, now - replay->start);
    log->is_cut_short = true;
}

void warp_log_issue(const Warp *warp, Cycle now) {
    Replay *replay = warp->sm->replay;
    WarpLog *log = replay->warp_log;
    const Counters *done = replay->counters;
    bool is_full = done->warp_instructions + WORK_PER_LINE * done->l1_lines >= MOST_WORK;
    if (warp->sm->number == 0) {
        is_full |= ++history_of(log, warp)->issues > MOST_OF_SLOT || ++log->issues > MOST_OF_SM;
        log->issue_cycles = divide_up(replay->slot_ticks, TICKS_PER_CYCLE);
        add_span(warp, WARP_ISSUES, now, now + replay->gpu->sm.warp_issue_cycles);
    }
    if (is_full && !log->is_cut_short) {
        cut_histories(replay, now);
        replay->is_stopped = true;
    }
}
