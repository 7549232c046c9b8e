#include "sim/core/watch.h"

#include "sim/core/l1.h"

bool site_name_has(const char *name, const char *part) {
    g_auto(GStrv) parts = g_strsplit(name, ", ", -1);
    return g_strv_contains((const char *const *)parts, part);
}

bool site_is_at(const KernelSource *source, uint32_t site, const char *where) {
    g_auto(SiteName) name = source->methods->name_site(source, site);
    return site_name_has(name.where, where);
}

uint64_t watched_lanes_in(const WatchedAccess *access, uint64_t among, uint64_t address,
                          unsigned bytes) {
    uint64_t lanes = 0;
    FOR_EACH_BIT (lane, among)
        if (access->addresses[lane] + access->lane_bytes - 1 - address <
            bytes + access->lane_bytes - 1)
            lanes |= UINT64_C(1) << lane;
    return lanes;
}

static void stop_if_done(Replay *replay) {
    replay->is_stopped = !replay->watch->lets_launch_finish && replay->watch->open_misses == 0;
}

static void copy_addresses(WatchedAccess *watched, const WarpAccess *lanes) {
    FOR_EACH_BIT (lane, lanes->mask)
        watched->addresses[lane] = lane_address(lanes, lane);
}

static bool counts_as_wanted(Watch *watch, const KernelSource *source, uint32_t site) {
    bool is_known = watch->accesses_seen && site == watch->site;
    if (!is_known && !site_is_at(source, site, watch->name.where))
        return false;
    watch->site = site;
    watch->accesses_seen++;
    return watch_has_caught(watch);
}

bool watch_catches(Sm *sm, const Access *access, Cycle now) {
    Replay *replay = sm->replay;
    const Gpu *gpu = replay->gpu;
    Watch *watch = replay->watch;
    const Warp *warp = access->warp;
    const WarpOp *op = &warp->op;
    unsigned number = (unsigned)(warp - warp->block->warps);
    if (warp->block->stream->index != watch->name.block || watch_has_caught(watch) ||
        number != watch->name.thread / gpu->sm.warp_width || !is_access(op) ||
        !(op->access.mask >> watch->name.thread % gpu->sm.warp_width & 1U) ||
        !counts_as_wanted(watch, replay->source, op->instruction->site))
        return false;
    WatchedAccess *watched = &watch->access;
    *watched = (WatchedAccess){.op_class = op->instruction->op_class,
                               .space = op->space,
                               .skips_l1 = access->skips_l1 && op->space <= SPACE_LOCAL,
                               .is_scalar = op->instruction->is_scalar,
                               .sm = sm->number,
                               .warp = number,
                               .cycle = now - replay->device->now,
                               .mask = op->access.mask,
                               .lane_bytes = op->access.bytes,
                               .line_bytes = replay->l1_line_bytes};
    copy_addresses(watched, &op->access);
    if (op->space == SPACE_SHARED)
        watched->cycles =
            shared_bank_passes(gpu->shared.banks, &op->access,
                               bank_sharing_of(gpu, watched->op_class), &watched->passes);
    stop_if_done(replay);
    return true;
}

/* Every piece counts as a hit until a miss claims it. One that is absent and still unclaimed is
 * being fetched by an earlier request of the same access. */
static void add_request(WatchedAccess *watched, const Cache *cache, uint64_t address,
                        Pieces touched, uint64_t among) {
    const CacheLine *line = cache_peek(cache, address);
    Pieces pieces = whole_sectors(touched, watched->sector_bytes);
    Pieces settled = line ? (Pieces)(line->valid & ~line->filling) : 0;
    watched->requests[watched->request_count++] =
        (WatchedRequest){.address = address,
                         .lanes = watched_lanes_in(watched, among, address, watched->line_bytes),
                         .pieces = pieces,
                         .found = {.at[PLACE_L1] = pieces, .arriving = pieces & (Pieces)~settled}};
}

/* The first of the lanes that are left, and those that the GPU lets share its requests. */
static WarpAccess next_sharers(const Replay *replay, const WarpAccess *lanes, uint64_t left) {
    LineAccess lines[MAX_LINES_PER_ACCESS];
    uint64_t width = replay->gpu->l1.request_lanes;
    WarpAccess group = *lanes;
    group.mask &= low_bits((unsigned)width) << (lowest_bit(left) & ~(width - 1));
    if (coalesce_by_groups(replay->gpu, replay->l1_line_bytes, &group, lines) >
        coalesce(replay->l1_line_bytes, &group, lines))
        group.mask = left & -left;
    return group;
}

void watch_l1_lookups(Sm *sm, const WarpAccess *lanes, const LineAccess *lines, unsigned count,
                      unsigned cycles) {
    const Replay *replay = sm->replay;
    WatchedAccess *watched = &replay->watch->access;
    copy_addresses(watched, lanes); /* local memory has been interleaved since */
    watched->cycles = cycles;
    watched->sector_bytes = watched->op_class == OP_LOAD
                                ? load_sector_bytes(replay->gpu, watched->skips_l1)
                                : PIECE_BYTES;
    for (uint64_t left = lanes->mask; watched->request_count < count;) {
        LineAccess own[MAX_LINES_PER_ACCESS];
        WarpAccess sharers = next_sharers(replay, lanes, left);
        left &= ~sharers.mask;
        for (unsigned i = coalesce(watched->line_bytes, &sharers, own); i > 0; i--, lines++)
            add_request(watched, &sm->l1, lines->address, pieces_touched(lines->words),
                        sharers.mask);
    }
}

/* Of the lookups in one line, only the first can miss, and it fetches the whole line. */
void watch_constant_lookups(Sm *sm, uint64_t base, unsigned cycles) {
    WatchedAccess *watched = &sm->replay->watch->access;
    watched->cycles = cycles;
    watched->sector_bytes = watched->line_bytes = gpu_constant_line_bytes(sm->replay->gpu);
    FOR_EACH_BIT (lane, watched->mask)
        watched->addresses[lane] += base;
    for (uint64_t left = watched->mask; left;) {
        uint64_t address = watched->addresses[lowest_bit(left)], sharers = 0;
        uint64_t line = address - address % watched->line_bytes;
        FOR_EACH_BIT (lane, left) /* only a lane's first byte is looked up */
            sharers |= (uint64_t)(watched->addresses[lane] - line < watched->line_bytes) << lane;
        add_request(watched, sm->constant_cache, line,
                    (Pieces)(1U << (address % SPAN_BYTES / PIECE_BYTES)), sharers);
        left &= ~sharers;
    }
}

void watch_scalar_lookups(Sm *sm, uint64_t address, const LineAccess *lines, unsigned count,
                          unsigned cycles) {
    WatchedAccess *watched = &sm->replay->watch->access;
    watched->cycles = cycles;
    watched->sector_bytes = watched->line_bytes = gpu_constant_line_bytes(sm->replay->gpu);
    FOR_EACH_BIT (lane, watched->mask)
        watched->addresses[lane] = address;
    for (unsigned i = 0; i < count; i++)
        add_request(watched, sm->constant_cache, lines[i].address, pieces_touched(lines[i].words),
                    watched->mask);
}

void watch_miss_starts(Sm *sm, uint32_t miss, LineRequest request) {
    Watch *watch = sm->replay->watch;
    for (unsigned i = 0; i < watch->access.request_count; i++) {
        WatchedRequest *own = &watch->access.requests[i];
        if (own->is_open || own->address != request.address || (request.pieces & ~own->pieces))
            continue;
        own->found.at[PLACE_L1] &= (Pieces)~request.pieces;
        own->found.arriving &= (Pieces)~request.pieces;
        own->is_open = true;
        own->miss = miss;
        watch->open_misses++;
        break;
    }
    stop_if_done(sm->replay);
}

void watch_miss_arrives(Sm *sm, uint32_t miss, LineRequest request, Cycle now) {
    Watch *watch = sm->replay->watch;
    if (watch->open_misses == 0 || sm->number != watch->access.sm)
        return;
    for (unsigned i = 0; i < watch->access.request_count; i++) {
        WatchedRequest *own = &watch->access.requests[i];
        if (!own->is_open || own->miss != miss)
            continue;
        locate_request(&sm->replay->groups, sm->number, sm->partition, &request, now, &own->found);
        own->is_open = false;
        watch->open_misses--;
    }
    stop_if_done(sm->replay);
}

void watch_block_ends(Sm *sm, uint64_t block) {
    if (block == sm->replay->watch->name.block)
        stop_if_done(sm->replay);
}
