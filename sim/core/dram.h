/* DRAM channels. Latency grows with load in three ways: reads queue for the bus, wait for a bank to
 * open their row or end its refresh, and wait out the batches of writes for which the bus is turned
 * round. */
#pragma once

#include "model/gpu.h"
#include "model/spread.h"
#include "model/support/arena.h"
#include "sim/core/counters.h"

typedef struct {
    uint64_t row;
    Cycle opened;
} Bank;

typedef struct {
    Server bus;
    unsigned gathered_bytes; /* of writes */
    bool is_reading;
} Channel;

typedef struct {
    Counters *counters;
    Spread spread;
    Channel *channels;
    Bank *banks;
    unsigned banks_per_channel, batch_bytes, row_shift;
    Ticks byte_ticks, written_byte_ticks, turnaround;
    Cycle latency, row_cycle, refresh, refresh_interval;
} Dram;

void dram_init(Dram *dram, const Gpu *gpu, Counters *counters, Arena *arena);

/* Returns when the data is back. */
Cycle dram_read(Dram *dram, uint64_t address, unsigned bytes, Cycle now);

/* Returns when the channel has room for the data. */
Cycle dram_write(Dram *dram, uint64_t address, unsigned bytes, Cycle now);

/* For how long such a write keeps a channel busy, in the mean. It books nothing. */
Ticks dram_write_ticks(const Dram *dram, unsigned bytes, bool is_among_reads);
