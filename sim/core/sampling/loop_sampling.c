/* Sampling along long loops. Once the warps in a loop make trips at a steady pace, all of them jump
 * ahead (leap.c). This file measures that pace. */
#include "sim/core/sampling/loop_sampling.h"

enum { LEAST_ROUND_CYCLES = 2000 };

LoopSampling *loop_sampling_new(Sampler *sampler) {
    const Replay *replay = sampler->replay;
    LoopSampling *sampling = g_new0(LoopSampling, 1);
    sampling->sampler = sampler;
    sampling->laps = g_new0(Lap, (size_t)sampler_sm_count(sampler) * replay->occupancy.warp_slots *
                                     MAX_LOOP_DEPTH);
    return sampling;
}

void loop_sampling_free(LoopSampling *sampling) {
    for (unsigned i = 1; i <= MAX_LOOPS; i++) {
        g_free(sampling->loops[i].window.start);
        g_free(sampling->loops[i].jump.mean);
    }
    g_free(sampling->laps);
    g_free(sampling);
}

static void leave(LoopSampling *sampling, Lap *lap) {
    if (lap->loop)
        sampling->loops[lap->loop].warps--;
    lap->loop = 0;
}

void loop_sampling_forget(LoopSampling *sampling, const Block *block) {
    for (unsigned i = 0; i < sampling->sampler->replay->occupancy.warps_per_block; i++)
        for (unsigned depth = 0; depth < MAX_LOOP_DEPTH; depth++)
            leave(sampling, &laps_of(sampling, &block->warps[i])[depth]);
}

static void begin_round(LoopSampling *sampling, Loop *loop, Cycle now) {
    loop->round = (Pace){0};
    loop->trips = loop->round_target = 0;
    loop->round_start = (double)now;
    loop->round_work = sampler_work_done(sampling->sampler);
}

static void begin_window(LoopSampling *sampling, Loop *loop, Cycle now) {
    window_restart(&loop->window, sampling->sampler);
    loop->windows++;
    loop->whole = (Pace){0};
    begin_round(sampling, loop, now);
}

static void time_trip(Loop *loop, Lap *lap, double cycles) {
    add_trip(&loop->round, cycles);
    if (loop->window.rounds == 0)
        return;
    if (lap->window != loop->windows)
        *lap = (Lap){.loop = lap->loop, .window = loop->windows, .trips = lap->trips};
    add_trip(&loop->whole, cycles);
    add_trip(&lap->halves[lap->halves[0].trips > lap->halves[1].trips], cycles);
}

void sampler_trip_ends(Sampler *sampler, const Warp *warp, Cycle now) {
    LoopSampling *sampling = sampler->loops;
    unsigned number = warp->op.instruction->loop;
    Loop *loop = &sampling->loops[number];
    Lap *lap = &laps_of(sampling, warp)[sampler->replay->source->loops[number].depth];
    double time = (double)now + sampler->jumped->cycles;
    if (lap->loop != number) {
        leave(sampling, lap);
        *lap = (Lap){.loop = number, .time = NAN};
        if (loop->warps++ == 0) {
            begin_window(sampling, loop, now);
            g_clear_pointer(&loop->jump.mean, g_free);
            loop->span = 0;
        }
    }
    if (!isnan(lap->time))
        time_trip(loop, lap, time - lap->time);
    lap->time = time;
    lap->trips++;
    loop->trips++;
    if (loop->trips >= loop->round_target + (double)loop->warps)
        sampling->due |= UINT64_C(1) << (number - 1);
    if (!warp->op.access.mask)
        leave(sampling, lap);
}

/* The last jump was priced at the pace before it; now the pace after it is known as well. */
static void correct_last_jump(Sampler *sampler, Jump *jump, const Tally *mean, double trip_cycles) {
    double weight = 0.5;
    if (jump->settled_caches)
        weight =
            likeness(miss_level(jump->mean->traffic), jump->fills, miss_level(mean->traffic), 1);
    double change = jump->cycles * (trip_cycles / jump->trip_cycles - 1);
    double cycles = sampler->jumped->cycles + (1 - weight) * change;
    tally_add(sampler->jumped, (1 - weight) * jump->trips, mean);
    tally_add(sampler->jumped, (weight - 1) * jump->trips, jump->mean);
    sampler->jumped->cycles = cycles;
    sampler->variance += pow(change * (jump->settled_caches ? 0.1 : 0.3), 2);
}

/* A jump is part of a trip of the loops round it, but says nothing about this one or those inside.
 */
static void discard_laps(LoopSampling *sampling, unsigned jumped_depth, Cycle now) {
    const Replay *replay = sampling->sampler->replay;
    for (size_t slot = 0; slot < (size_t)replay->sm_count * replay->occupancy.warp_slots; slot++)
        for (unsigned depth = jumped_depth; depth < MAX_LOOP_DEPTH; depth++)
            sampling->laps[slot * MAX_LOOP_DEPTH + depth].time = NAN;
    for (unsigned other = 1; other <= MAX_LOOPS; other++)
        if (sampling->loops[other].warps > 0 && replay->source->loops[other].depth >= jumped_depth)
            begin_window(sampling, &sampling->loops[other], now);
}

static void end_window(LoopSampling *sampling, unsigned number, Cycle now) {
    Sampler *sampler = sampling->sampler;
    Loop *loop = &sampling->loops[number];
    Jump jump = {.mean = window_mean(&loop->window, sampler, now),
                 .warps = (double)loop->warps,
                 .trip_cycles = cycles_of(loop->whole)};
    /* Timed trips would then be mostly those of the favoured warps. */
    jump.is_unfair = tally_stall_share(jump.mean, STALL_MISS_LIMIT) > 0.1 ||
                     (!sampler->replay->source->loops[number].holds_barrier &&
                      jump.trip_cycles < 0.85 * jump.mean->cycles * jump.warps);
    if (jump.is_unfair)
        jump.trip_cycles = jump.mean->cycles * jump.warps;
    /* While a queue of writes is still growing, trips end faster than memory can keep up with. */
    jump.trip_cycles *=
        fmax(tally_busy_cycles(jump.mean, sampler->replay, RESOURCE_L3) / jump.mean->cycles, 1);
    double jumped_before = sampler->jumped->cycles;
    /* A pace at another occupancy says nothing about the last jump. */
    if (loop->jump.mean && fabs(loop->jump.warps / jump.warps - 1) < 0.1)
        correct_last_jump(sampler, &loop->jump, jump.mean, jump.trip_cycles);
    g_free(loop->jump.mean);
    leap_ahead(sampling, number, &jump);
    loop->jump = jump;
    begin_window(sampling, loop, now);
    if (sampler->jumped->cycles != jumped_before)
        discard_laps(sampling, sampler->replay->source->loops[number].depth, now);
    else /* nothing was disturbed, so no round is needed for settling */
        window_end_round(&loop->window, sampler, 0, 0, 0, now);
    loop->blocks_at_start = sampler->replay->counters->blocks;
}

static void end_round(LoopSampling *sampling, unsigned number, Cycle now) {
    Sampler *sampler = sampling->sampler;
    Loop *loop = &sampling->loops[number];
    loop->round_target = loop->trips;
    if (loop->round.trips == 0 || (double)now - loop->round_start < LEAST_ROUND_CYCLES ||
        sampler_work_done(sampler) - loop->round_work < ROUND_WORK / 4.0)
        return;
    double pace = cycles_of(loop->round);
    const Replay *replay = sampler->replay;
    /* The ends and starts of many blocks would be taken for part of every trip. */
    uint64_t turned_over = replay->counters->blocks - loop->blocks_at_start;
    if (loop->window.rounds > 0 && 4 * turned_over > replay->dispatcher.resident)
        begin_window(sampling, loop, now);
    if (loop->window.rounds == 0)
        loop->blocks_at_start = replay->counters->blocks;
    /* A warp that walks along its own cache line misses only every few trips. Between barriers,
     * blocks work on whole tiles, and one trip is like the next. */
    bool is_even = replay->source->loops[number].holds_barrier;
    loop->window.patience = is_even ? 0 : 2;
    if (window_end_round(&loop->window, sampler, loop->trips, pace,
                         SAMPLING_WORK * (is_even ? 4 : 7) / 3.0, now))
        end_window(sampling, number, now);
    else
        begin_round(sampling, loop, now);
}

void sampler_look_at_loops(Sampler *sampler, Cycle now) {
    uint64_t due = sampler->loops->due;
    sampler->loops->due = 0;
    FOR_EACH_BIT (bit, due)
        end_round(sampler->loops, (unsigned)bit + 1, now);
}
