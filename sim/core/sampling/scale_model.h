/* Makes the caches of a smaller GPU behave as the whole one's do.
 *
 * Blocks share data with blocks that the smaller GPU does not run. So its blocks' lines are set
 * beside those of a whole wave. That tells how much less room they need, and what share of
 * them an absent block would have asked for first. That share, and what an earlier launch has left
 * in the whole GPU's caches, is put into the L2 just before it is read. */
#pragma once

#include "sim/core/sampling/census.h"
#include "sim/core/sampling/scaled_gpu.h"
#include "sim/core/sampling/tally.h"

enum { LEAST_SMS = 2, USUAL_SMS = 8 }; /* fewer than usual only where those would cost too much */
enum { IN_PARTITIONS, ON_GPU, CACHE_COPIES }; /* a line counts once in each, or once in all */

typedef struct {
    const L2 *whole;
    BlockChoice choice;
    GpuScale scale;
    /* For each array: of the lines that its blocks read, the share that they ask for first. */
    double (*first)[CACHE_COPIES];
    double shared_share; /* of the lines that its blocks bring in: those that others use too */
    double read_bytes;   /* its share of all that the launch reads */
    double l2_fullness;  /* the lines of a wave, over those that the whole L2 holds */
    bool has_uncertain_leftovers; /* of earlier launches, in a cache about as large as the data */
    Counters *unseen;             /* for what absent blocks do */
} ScaleModel;

ScaleModel scale_model_for(const Replay *whole, const Census *census, unsigned sms, double budget);
void scale_model_clear(ScaleModel *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScaleModel, scale_model_clear)

/* The index in the whole grid of a block of the one that is replayed. `model` may be null. */
static inline uint64_t real_block(const ScaleModel *model, uint64_t number) {
    return model ? chosen_block(&model->choice, number) : number;
}

/* It starts with as many dirty lines as the whole GPU has, and shares that one's clock and TLBs. */
Device *scale_model_device(const ScaleModel *model, Device *whole);

/* Does for a read what absent blocks and earlier launches would have done. */
void scale_model_prepare_read(const ScaleModel *model, const Replay *replay, unsigned partition,
                              const LineRequest *request, AccessTiming timing);

/* scaling_error.c: how far its time may be from the whole GPU's, as a share. `all` is what its
 * replay counted. */
double scale_model_error(const ScaleModel *model, const Replay *replay, const Tally *all);
