#include "sim/core/dram.h"

/* JEDEC's tREFI. */
static const double REFRESH_INTERVAL_NS = 3900;

void dram_init(Dram *dram, const Gpu *gpu, Counters *counters, Arena *arena) {
    unsigned channels = gpu->dram.channels;
    unsigned pieces_per_row = MAX(gpu->dram.row_bytes / gpu->dram.interleave_bytes, 1);
    /* The latency is a mean, so it already holds the mean wait for a refresh. */
    double refresh_ns = gpu->dram.refresh_ns;
    double latency_ns =
        fmax(gpu->dram.latency_ns - refresh_ns * refresh_ns / 2 / REFRESH_INTERVAL_NS, 0);
    *dram = (Dram){.counters = counters,
                   .channels = ARENA_NEW(arena, Channel, channels),
                   .banks = ARENA_NEW(arena, Bank, (size_t)channels * gpu->dram.banks),
                   .banks_per_channel = gpu->dram.banks,
                   .batch_bytes = gpu->dram.write_batch_bytes,
                   .row_shift = lowest_bit(pieces_per_row),
                   .turnaround = ticks_in(gpu_cycles_in_ns(gpu, gpu->dram.turnaround_ns)),
                   .latency = whole_cycles(gpu_cycles_in_ns(gpu, latency_ns)),
                   .refresh = whole_cycles(gpu_cycles_in_ns(gpu, refresh_ns)),
                   .refresh_interval = whole_cycles(gpu_cycles_in_ns(gpu, REFRESH_INTERVAL_NS)),
                   .row_cycle = whole_cycles(gpu_cycles_in_ns(gpu, gpu->dram.row_cycle_ns))};
    double peak = gpu_bytes_per_cycle(gpu, gpu->dram.bandwidth_gbs);
    dram->spread = spread_over(channels, gpu->dram.interleave_bytes, gpu->dram.evenness);
    dram->byte_ticks = ticks_in(channels / (peak * gpu->dram.efficiency));
    dram->written_byte_ticks =
        ticks_in(channels / (peak * fmin(gpu->dram.efficiency / gpu->dram.write_cost, 1)));
}

static Cycle use_bus(Dram *dram, Channel *channel, Ticks work, Cycle now) {
    dram->counters->busy[RESOURCE_DRAM] += work;
    return serve(&channel->bus, now, work);
}

/* A controller lets other banks' requests pass one that waits, so this does not hold the bus. */
static Cycle open_row(Dram *dram, uint32_t channel, uint64_t address, Cycle now) {
    uint64_t row = spread_run(&dram->spread, address) >> dram->row_shift;
    uint64_t which =
        scale_to(scramble(row * dram->spread.count + channel), dram->banks_per_channel);
    Bank *bank = &dram->banks[(size_t)channel * dram->banks_per_channel + which];
    if (bank->row != row + 1) /* 0 is a bank that has never opened one */
        *bank = (Bank){row + 1, bank->row ? MAX(now, bank->opened + dram->row_cycle) : now};
    /* Banks are refreshed one at a time, each at a phase of its own. */
    Cycle phase =
        (now + (scramble((uint64_t)(bank - dram->banks)) >> 32U)) % dram->refresh_interval;
    return phase < dram->refresh ? MAX(bank->opened, now + dram->refresh - phase) : bank->opened;
}

Cycle dram_read(Dram *dram, uint64_t address, unsigned bytes, Cycle now) {
    uint32_t number = spread_place(&dram->spread, address);
    Channel *channel = &dram->channels[number];
    channel->is_reading = true;
    Cycle bus_free = use_bus(dram, channel, bytes * dram->byte_ticks, now);
    Cycle row_open = open_row(dram, number, address, now);
    return MAX(bus_free, row_open) + dram->latency;
}

Cycle dram_write(Dram *dram, uint64_t address, unsigned bytes, Cycle now) {
    Channel *channel = &dram->channels[spread_place(&dram->spread, address)];
    channel->gathered_bytes += bytes;
    if (channel->gathered_bytes < dram->batch_bytes)
        return MAX(now, server_ready(&channel->bus));
    Ticks work = channel->gathered_bytes * dram->written_byte_ticks;
    work += channel->is_reading ? dram->turnaround : 0;
    channel->gathered_bytes = 0;
    channel->is_reading = false;
    return use_bus(dram, channel, work, now);
}

Ticks dram_write_ticks(const Dram *dram, unsigned bytes, bool is_among_reads) {
    Ticks turning =
        is_among_reads ? dram->turnaround * bytes / MAX(dram->batch_bytes, MAX(bytes, 1)) : 0;
    return bytes * dram->written_byte_ticks + turning;
}
