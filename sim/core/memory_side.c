#include "sim/core/memory_side.h"

#include "sim/core/cache_fill.h"

void memory_side_init(MemorySide *side, const Gpu *gpu, unsigned line_bytes, Counters *counters,
                      Arena *arena) {
    *side = (MemorySide){.counters = counters,
                         .has_cache = gpu->l3.size_kib > 0,
                         .channels = ARENA_NEW(arena, Server, gpu->l3.channels),
                         .latency = whole_cycles(gpu_cycles_in_ns(gpu, gpu->l3.latency_ns))};
    cache_init(&side->cache,
               (CacheShape){(uint64_t)gpu->l3.size_kib * 1024, line_bytes, gpu->l3.ways, 1,
                            .is_shared = true},
               arena);
    side->spread = spread_over(gpu->l3.channels, line_bytes, 1);
    side->byte_ticks = ticks_in(gpu->l3.channels / gpu_bytes_per_cycle(gpu, gpu->l3.bandwidth_gbs));
    dram_init(&side->dram, gpu, counters, arena);
}

static Cycle read_dram(MemorySide *side, uint64_t address, Pieces pieces, Cycle now) {
    side->counters->dram_read_bytes += bytes_in(pieces);
    if (side->timing == TIMED)
        return dram_read(&side->dram, address, bytes_in(pieces), now);
    side->counters->busy[RESOURCE_DRAM] += bytes_in(pieces) * side->dram.byte_ticks;
    return now + (side->timing == AS_IF_IDLE ? side->dram.latency : 0);
}

static Cycle write_dram(MemorySide *side, uint64_t address, Pieces dirty, Cycle now) {
    side->counters->dram_writeback_bytes += bytes_in(dirty);
    if (dirty && side->timing == TIMED)
        return dram_write(&side->dram, address, bytes_in(dirty), now);
    side->counters->busy[RESOURCE_DRAM] +=
        dram_write_ticks(&side->dram, bytes_in(dirty), side->counters->dram_read_bytes > 0);
    return now;
}

static Cycle use_channel(MemorySide *side, uint64_t address, Pieces pieces, Cycle now) {
    Ticks work = bytes_in(pieces) * side->byte_ticks;
    side->counters->busy[RESOURCE_L3] += work;
    return side->timing != TIMED
               ? now
               : serve(&side->channels[spread_place(&side->spread, address)], now, work);
}

/* `room` receives the time at which the evicted line has been written away. */
static CacheLine *claim(MemorySide *side, uint64_t address, Cycle now, Cycle *room) {
    CacheLine evicted;
    CacheLine *line = cache_claim(&side->cache, address, KEEP_NORMALLY, &evicted);
    *room = evicted.dirty
                ? write_dram(side, cache_address_of(&side->cache, &evicted), evicted.dirty, now)
                : now;
    return line;
}

Cycle memory_side_read(MemorySide *side, uint64_t address, Pieces pieces, Cycle now) {
    if (!side->has_cache)
        return read_dram(side, address, pieces, now);
    Cycle start = use_channel(side, address, pieces, now), room = 0;
    CacheLine *line = claim(side, address, now, &room);
    Pieces missing = pieces & (Pieces)~line->valid;
    side->counters->l3_read_bytes += bytes_in(pieces);
    side->counters->l3_hit_bytes += bytes_in(pieces & line->valid);
    if (missing)
        line_expect(line, missing, read_dram(side, address, missing, now), now);
    return side->timing == AT_ONCE ? now : line_ready(line, pieces, start) + side->latency;
}

Cycle memory_side_write(MemorySide *side, uint64_t address, Pieces dirty, Pieces fresh, Cycle now) {
    if (!side->has_cache)
        return write_dram(side, address, dirty, now);
    Cycle start = use_channel(side, address, dirty, now), room = 0;
    CacheLine *line = claim(side, address, now, &room);
    side->counters->l3_write_bytes += bytes_in(dirty);
    line->valid |= dirty;
    line->dirty |= dirty;
    line->fresh |= fresh;
    return MAX(start, room);
}

Cycle memory_side_drain_cycles(const MemorySide *side, double bytes) {
    double ticks = side->has_cache
                       ? (double)side->byte_ticks / side->spread.count
                       : (double)side->dram.written_byte_ticks / side->dram.spread.count;
    return whole_cycles(bytes * ticks / TICKS_PER_CYCLE);
}

void memory_side_owe(MemorySide *side, uint64_t address, Pieces fresh) {
    const CacheLine *line = side->has_cache && fresh ? cache_peek(&side->cache, address) : NULL;
    side->counters->dram_write_bytes += bytes_in(line ? fresh & (Pieces)~line->fresh : fresh);
}

static void age_writes(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint64_t address,
                       CacheLine *line) {
    line->fresh = 0;
}

void memory_side_end_launch(MemorySide *side) {
    cache_sweep(&side->cache, false, age_writes, NULL);
}
