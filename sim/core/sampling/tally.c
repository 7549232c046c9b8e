#include "sim/core/sampling/tally.h"

#include "sim/core/sampling/survey.h"

enum { COUNTERS_PER_SITE = sizeof(SiteCounters) / sizeof(uint64_t) };

Tally *tally_new(const Replay *replay) {
    size_t length = ALL_COUNTERS + (size_t)replay->source->site_count * COUNTERS_PER_SITE;
    Tally *tally = g_malloc0(sizeof *tally + length * sizeof(double));
    tally->length = length;
    return tally;
}

static uint64_t *counter_at(const Replay *replay, size_t index) {
    return index < ALL_COUNTERS ? &replay->counters->all[index]
                                : (uint64_t *)replay->sites + (index - ALL_COUNTERS);
}

void tally_read(Tally *tally, const Replay *replay, const Tally *extra) {
    for (size_t i = 0; i < tally->length; i++)
        tally->counts[i] = (double)*counter_at(replay, i) + extra->counts[i];
}

void tally_add(Tally *sum, double factor, const Tally *addend) {
    sum->cycles += factor * addend->cycles;
    sum->traffic.lines += factor * addend->traffic.lines;
    sum->traffic.l2_fills += factor * addend->traffic.l2_fills;
    sum->traffic.l3_fills += factor * addend->traffic.l3_fills;
    sum->traffic.written += factor * addend->traffic.written;
    for (size_t i = 0; i < sum->length; i++)
        sum->counts[i] += factor * addend->counts[i];
}

void tally_set(Tally *tally, double factor, const Tally *from) {
    *tally = (Tally){.length = tally->length};
    memset(tally->counts, 0, tally->length * sizeof(double));
    tally_add(tally, factor, from);
}

void tally_deposit(const Tally *tally, Replay *replay) {
    for (size_t i = 0; i < tally->length; i++) {
        uint64_t *counter = counter_at(replay, i);
        *counter = (uint64_t)CLAMP(round((double)*counter + tally->counts[i]), 0, 0x1p63);
    }
}

double tally_work(const Tally *tally) {
    return tally->counts[COUNTER_INDEX_warp_instructions] +
           LINE_WORK * tally->counts[COUNTER_INDEX_l1_lines];
}

double tally_busy_cycles(const Tally *tally, const Replay *replay, Resource last) {
    double most = 0;
    for (Resource resource = 0; resource <= last; resource++)
        most = fmax(most, tally->counts[NAMED_COUNTERS + STALL_COUNT + resource] /
                              replay_units_of(replay, resource));
    return most / TICKS_PER_CYCLE;
}

double tally_stall_share(const Tally *tally, Stall reason) {
    double all = 0;
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        all += tally->counts[NAMED_COUNTERS + stall];
    return tally->counts[NAMED_COUNTERS + reason] / fmax(all, 1e-9);
}
