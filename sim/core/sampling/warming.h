/* Keeps the L2 and L3 true across work that is left out. Such work is either warmed, that is,
 * executed through the caches without timing; or skipped, and the caches aged by as many lines as
 * it would have brought in. */
#pragma once

#include "sim/core/sampling/scale_model.h"
#include "sim/core/sampling/tally.h"

enum { RECENT_REQUESTS = 512, WAITING_REQUESTS = 24 };

typedef struct {
    const Replay *replay;
    const Census *census;
    const ScaleModel *model; /* null on the whole GPU */
    Counters counters;
    double effort;
    unsigned partition;               /* that requests come from */
    uint64_t recent[RECENT_REQUESTS]; /* stands in for the L1s */
    /* Requests wait here for a while, so that the host fetches their tags side by side. */
    struct WaitingRequest {
        LineRequest request;
        unsigned partition;
        L2Place place;
    } waiting[WAITING_REQUESTS];
    unsigned waiting_count;
} Warmer;

/* An OpVisitor that takes a Warmer. */
void warm_op(void *context, const WarpOp *op);
void warm_block(Warmer *warmer, uint64_t index);

/* Runs these blocks of the replayed grid side by side, as they would be on the GPU. One after
 * another, they would find other lines in a cache that a wave about fills. */
void warm_wave(Warmer *warmer, uint64_t first, uint64_t end);

/* Sends the requests that are waiting. */
void warmer_flush(Warmer *warmer);

/* Adds factor x all that warming has done so far in the L2 and beyond. */
void warmer_read(Warmer *warmer, double factor, Tally *sum);

/* Accounts for skipped work with these counts. */
void warmer_age(const Warmer *warmer, const Tally *skipped);

/* Leaves the caches as one pass over all the data of the launch would. */
void warm_footprint(Warmer *warmer);

/* In lines of the replay's own caches; 0 where it lacks the level. */
double warmer_capacity(const Warmer *warmer, unsigned level);

/* Whether all the data of the launch fits into the level so easily that none is evicted. */
bool warmer_holds_all_data(const Warmer *warmer, unsigned level);

/* The most that the level can hold of these bytes, with a copy in each partition. */
double warmer_copies_of(const Warmer *warmer, unsigned level, double bytes);
