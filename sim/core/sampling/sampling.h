/* What the two axes of sampling share. */
#pragma once

#include "sim/core/sampling/sampler.h"
#include "sim/core/sampling/scale_model.h"
#include "sim/core/sampling/tally.h"

/* In units of work, of which some ten million take a second. */
enum {
    EXACT_WORK = 5 * 1000 * 1000,    /* a launch with less is not sampled */
    SAMPLING_WORK = 3 * 1000 * 1000, /* what to spend where the kernel leaves a choice */
    REGULAR_SAVING = 5,              /* both are this many times less for a regular launch */
    ROUND_WORK = 60 * 1000           /* the least over which a rate is measured */
};

enum { MANY_WAVES = 100 }; /* with these, the first and the last hardly count */

/* A rate is measured in rounds, the first of which only lets things settle. It is steady when two
 * rounds agree. */
typedef struct {
    unsigned rounds;
    unsigned patience; /* rounds to go on for, although two agree */
    double work_at_start;
    double last_rate, unrest; /* unrest is the relative change between the last two rounds */
    Tally *start;             /* totals when the first measured round began */
    double units;             /* blocks or trips since then */
} Window;

typedef struct BlockSampling BlockSampling;
typedef struct LoopSampling LoopSampling;

struct Sampler {
    Replay *replay;
    Survey survey;
    ScaleModel model;
    double budget; /* work */
    Warmer warmer;
    Tally *jumped;   /* by loops. Blocks are measured with it included. */
    double variance; /* of the extrapolated cycles */
    BlockSampling *blocks;
    LoopSampling *loops;
};

/* The simulator's effort so far. */
double sampler_work_done(const Sampler *sampler);

void window_restart(Window *window, const Sampler *sampler);

/* Ends a round of `units` at `rate`. True when the window is over: steady, or past `most_work`. */
bool window_end_round(Window *window, const Sampler *sampler, double units, double rate,
                      double most_work, Cycle now);

/* The mean for one unit over the window. The caller frees it. */
Tally *window_mean(const Window *window, const Sampler *sampler, Cycle now);

/* How far `middle` lies from `after` (0) towards `before` (1), or `otherwise` where those two are
 * too alike to tell. */
double likeness(double before, double middle, double after, double otherwise);

/* block_sampling.c */
BlockSampling *block_sampling_new(Sampler *sampler, bool is_rough);
void block_sampling_free(BlockSampling *sampling);
void block_sampling_count_start(BlockSampling *sampling, Cycle now);
/* Whether blocks are still waiting for a slot. */
bool block_sampling_has_more(const BlockSampling *sampling);

/* block_pricing.c */
/* Adds the counters of the blocks left out to `skipped`, and returns the cycles to add. */
double block_sampling_finish(BlockSampling *sampling, Tally *skipped);

/* Where a miniature ran its share of a few waves, scales the counters up to all of them. */
void block_sampling_add_thinned(const BlockSampling *sampling);

/* loop_sampling.c */
LoopSampling *loop_sampling_new(Sampler *sampler);
void loop_sampling_free(LoopSampling *sampling);
void loop_sampling_forget(LoopSampling *sampling, const Block *block);
