/* What is known of the grid while it is sampled. */
#pragma once

#include "sim/core/sampling/sampling.h"

/* A window and the gap that follows it. */
typedef struct {
    uint64_t first, gap_first, gap_end;
    Tally *mean; /* for one block; null until it is measured */
    double unrest;
    bool gap_settles;      /* the caches settled in it */
    bool gap_is_like_next; /* its own window says nothing about it */
    double gap_fills;      /* its miss level */
    double gap_cycles;     /* what a block of the gap takes on the whole GPU */
} Stretch;

typedef struct {
    uint64_t index;
    double start, end;
} Ending;

struct BlockSampling {
    Sampler *sampler;
    bool is_active;
    bool streams; /* no line is used again after long, so the caches need no touch to settle */
    bool has_settled_window;
    unsigned sm_count;
    uint64_t blocks, wave; /* a wave of the replay, which may be a miniature */
    uint64_t next, started;
    uint64_t misalignment; /* blocks to leave out beyond whole waves */
    uint64_t round_blocks, round_end, recovery_blocks;
    double round_start;
    double all_slots_filled; /* when the first block that had to wait started */
    Window window;
    GArray *stretches;
    GArray *endings; /* of the blocks that may turn out to end last */
    unsigned next_straggler;
};

static inline Stretch *stretch_at(const BlockSampling *sampling, unsigned index) {
    return &g_array_index(sampling->stretches, Stretch, index);
}

static inline Stretch *last_stretch(const BlockSampling *sampling) {
    return stretch_at(sampling, sampling->stretches->len - 1);
}

/* Blocks that can still be left out, in whole waves, keeping `kept` for the end. */
static inline uint64_t room_before(const BlockSampling *sampling, uint64_t kept) {
    uint64_t left = sampling->blocks - sampling->next;
    return left > kept ? (left - kept) / sampling->wave * sampling->wave : 0;
}

static inline double round_work(const BlockSampling *sampling) {
    return sampling->sampler->survey.mean_work * (double)sampling->round_blocks;
}

/* block_gaps.c: moves on from the stretch's window, which has just ended, to the next. */
void block_sampling_open_gap(BlockSampling *sampling, Stretch *stretch);
