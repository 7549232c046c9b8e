/* Learns how much work lies where, before anything is timed. Unless it can tell that no block holds
 * much more work than those of a small sample, it probes them all, as far as it can afford. */
#pragma once

#include "sim/core/sampling/locality.h"

typedef struct {
    uint64_t index;
    double latency;
} Straggler;

typedef struct {
    WorkMap grid;
    LoopSurvey loops[MAX_LOOPS + 1];
    Locality *locality;
    GArray *stragglers; /* by index: blocks so long that they may end last */
    uint64_t blocks, probed_blocks;
    bool is_uniform;       /* a small sample was enough */
    bool is_racy;          /* how much a block does depends on what runs beside it */
    Signature mean;        /* of a block */
    double least_effort;   /* of a block; see ProbedBlock */
    double variation;      /* of the blocks' effort, as a share of the mean */
    double error;          /* of the mean, as a share of it */
    double spent;          /* effort that all this took */
    unsigned loading_warp; /* the one of a block that asks for most bytes */
} Census;

/* It looks no further where a launch is known to take less effort than `budget`. */
Census *census_take(const Replay *replay, double budget, double tolerance);
void census_free(Census *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Census, census_free)

static inline double census_effort(const Census *census) {
    return signature_effort(&census->mean) * (double)census->blocks;
}

static inline bool census_is_uneven(const Census *census) {
    return census->stragglers->len > 0 || census->variation > 0.25;
}
