#include "sim/core/group_cache.h"

void group_caches_init(GroupCaches *groups, L2 *l2, unsigned sms, Arena *arena) {
    const Gpu *gpu = l2->gpu;
    *groups = (GroupCaches){.l2 = l2, .reply_cycles = gpu->l2.hit_latency_cycles};
    if (gpu->group_cache.size_kib == 0)
        return;
    groups->count = (unsigned)divide_up(sms, gpu->group_cache.sms);
    groups->caches = ARENA_NEW(arena, GroupCache, groups->count);
    groups->byte_ticks = ticks_in(1 / gpu->group_cache.bytes_per_cycle);
    groups->reply_cycles = MIN(groups->reply_cycles, gpu->group_cache.hit_latency_cycles);
    CacheShape shape = {(uint64_t)gpu->group_cache.size_kib * 1024, l2->line_bytes,
                        gpu->group_cache.ways, 1, .is_plain = false};
    for (unsigned i = 0; i < groups->count; i++)
        cache_init(&groups->caches[i].cache, shape, arena);
}

static Cycle go_to_l2(const GroupCaches *groups, unsigned partition, L2Place place,
                      const LineRequest *request, Cycle now) {
    return l2_access_at(groups->l2, partition, place, request, now) +
           groups->l2->gpu->l2.hit_latency_cycles - groups->reply_cycles;
}

Cycle group_caches_access(GroupCaches *groups, unsigned sm, unsigned partition, L2Place place,
                          const LineRequest *request, Cycle now) {
    if (groups->count == 0)
        return l2_access_at(groups->l2, partition, place, request, now);
    GroupCache *group = group_cache_of(groups, sm);
    if (request->kind != REQUEST_READ) {
        CacheLine *stale = cache_peek(&group->cache, request->address);
        if (stale)
            stale->valid = 0;
        return go_to_l2(groups, partition, place, request, now);
    }
    Ticks work = bytes_in(request->pieces) * groups->byte_ticks;
    groups->l2->counters->busy[RESOURCE_GROUP_CACHE] += work;
    CacheLine *line = cache_claim(&group->cache, request->address, KEEP_NORMALLY, NULL);
    LineRequest missing = *request;
    if (!l2_fetches_again(groups->l2, line, request->pieces, now))
        missing.pieces &= (Pieces)~line->valid;
    Cycle start = serve(&group->port, now, work);
    if (!missing.pieces)
        return line_ready(line, request->pieces, start);
    Cycle arrival = go_to_l2(groups, partition, place, &missing, now);
    if (missing.pieces & ~line->valid)
        line_expect(line, missing.pieces, arrival, now);
    return MAX(start, arrival);
}
