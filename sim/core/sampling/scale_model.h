/* A tiled launch is too dear to replay on all SMs even for a few trips, and its blocks share so
 * much that a plain miniature would miss far too often. It runs on a scale model instead: a few SMs
 * take the first blocks of each wave, with that share of every rate, and caches shrunk to suit.
 * Lines that an absent block would have fetched first are put in the L2 for them. */
#pragma once

#include "sim/core/sampling/survey.h"

typedef struct {
    unsigned sm_count; /* 0 where there is no model */
    uint64_t blocks, wave, real_wave;
    uint64_t real_round; /* from a block to the next on its SM, in the real grid */
    double rate_share, capacity_share;
    /* Of the lines that its blocks read, the shares that they are the first to ask for: */
    double first_in_partition, first_on_gpu;
} ScaleModel;

ScaleModel scale_model_of(const Replay *replay, const Survey *survey);

static inline uint64_t real_block_of(const ScaleModel *model, uint64_t block) {
    if (!model->sm_count)
        return block;
    return block / model->wave * model->real_wave +
           block % model->wave / model->sm_count * model->real_round + block % model->sm_count;
}

static inline uint64_t model_block_of(const ScaleModel *model, uint64_t block) {
    if (!model->sm_count)
        return block;
    uint64_t in_wave = block % model->real_wave;
    return block / model->real_wave * model->wave + in_wave / model->real_round * model->sm_count +
           in_wave % model->real_round;
}

/* Does what the absent blocks would have done before this read. */
void scale_model_fetch_for(const ScaleModel *model, L2 *l2, unsigned partition,
                           const Request *request);
