/* What lies behind the L2: DRAM, with a memory-side cache in front of it where the GPU has one. */
#pragma once

#include "model/cache.h"
#include "sim/core/dram.h"

/* Without timing, an access changes tags and counters, books nothing, and takes no time or that of
 * an idle memory. */
typedef enum { TIMED, AS_IF_IDLE, AT_ONCE } AccessTiming;

typedef struct {
    Counters *counters;
    Dram dram;
    bool has_cache;
    AccessTiming timing;
    Cache cache;
    Spread spread;
    Server *channels;
    Ticks byte_ticks;
    Cycle latency;
} MemorySide;

void memory_side_init(MemorySide *side, const Gpu *gpu, unsigned line_bytes, Counters *counters,
                      Arena *arena);

/* Returns when the data is back at the L2. */
Cycle memory_side_read(MemorySide *side, uint64_t address, Pieces pieces, Cycle now);

/* Returns when the data has been taken. `fresh` is the part that the current launch wrote. */
Cycle memory_side_write(MemorySide *side, uint64_t address, Pieces dirty, Pieces fresh, Cycle now);

/* The least time in which so much can be written. */
Cycle memory_side_drain_cycles(const MemorySide *side, double bytes);

/* Counts data that DRAM will have to take, unless this launch has already left it dirty here. */
void memory_side_owe(MemorySide *side, uint64_t address, Pieces fresh);

/* What is still dirty is no longer the current launch's. */
void memory_side_end_launch(MemorySide *side);
