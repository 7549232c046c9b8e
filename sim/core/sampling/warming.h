/* Keeps the L2 and L3 true across work that is left out.
 *
 * Work can be touched: executed so that it changes the tags, without timing. That is exact, and a
 * few times cheaper than replaying it. Or it can be skipped, and the caches aged by as many lines
 * as it would have brought in. A launch touches until the caches have settled, that is, until they
 * are full or hold all that the kernel uses. From then on it skips, ages, and touches only until
 * the miss rate is back where it was. */
#pragma once

#include "sim/core/state.h"

/* Lines asked for, allocated and written. */
typedef struct {
    double lines, l2_fills, l3_fills;
    double written; /* lines' worth of bytes that became dirty */
} Traffic;

enum {
    TOUCH_SPEEDUP = 4,        /* over replaying the same work */
    MOST_WORK_PER_TOUCH = 40, /* for each line; a block with more is too dear to touch */
    RECENT_LINES = 512,
    WAITING_TOUCHES = 24
};

/* Under this many fills for each line asked for, filling the caches by touch costs too much. */
static const double SPARSE_FILLS = 0.1;

typedef struct {
    Replay *replay;
    bool l2_is_full, is_settled;
    double total_lines; /* that the launch is expected to ask for */
    unsigned partition; /* that touches come from */
    double touched_lines, skipped_lines;
    uint64_t work; /* spent on touching */
    Traffic at_start;
    uint64_t recent[RECENT_LINES]; /* stands in for the L1s */
    /* Touches wait here for a while, so that the host fetches their tags side by side. */
    struct Touch {
        Request request;
        unsigned partition;
    } waiting[WAITING_TOUCHES];
    unsigned waiting_count;
} Warmer;

void warmer_init(Warmer *warmer, Replay *replay, double total_lines);

/* The totals so far. */
Traffic warmer_traffic(const Warmer *warmer);
Traffic traffic_since(Traffic now, Traffic before);
Traffic traffic_times(Traffic traffic, double factor);

/* Fills of both levels for each line asked for: what tells a cold stretch from a warm one. */
double miss_level(Traffic traffic);

/* Last-level fills for each line asked for. */
double fill_ratio(const Warmer *warmer, Traffic traffic);

/* Whether the launch asks for several times more lines than the caches hold. */
bool warmer_is_overrun(const Warmer *warmer);

/* Whether filling the caches, or loading all of its arrays, is a negligible part of it. */
bool warmer_outlasts_filling(const Warmer *warmer);

/* Whether its arrays are so much larger than the caches that a cycle through them never hits. */
bool warmer_never_hits(const Warmer *warmer);

/* Whether a launch that goes on as in `sample` loses each line long before it comes back to it. */
bool warmer_sees_no_reuse(const Warmer *warmer, Traffic sample);

/* Whether the caches are known to be full of strangers, as dirty as such traffic leaves them. */
bool warmer_is_as_left_by(const Warmer *warmer, Traffic steady);

/* Executes a block without timing, until `most_lines` have been touched in all. */
void warmer_touch_block(Warmer *warmer, uint64_t index, double most_lines);

/* An OpVisitor that takes a Warmer. */
void warmer_touch(void *context, const WarpOp *op);

/* Carries out the touches that are waiting. */
void warmer_flush(Warmer *warmer);

/* Touches the next stretch of work. False where there is no more to leave out. */
typedef bool (*TouchMore)(void *context);

/* Touches until the L2 has filled or the caches have settled. Where the rest of the way there is
 * foreseeable, it stops, and returns how many more lines' worth of work the caller has to skip. */
double warmer_settle(Warmer *warmer, TouchMore touch_more, void *context);

/* For work that is too dear to touch: takes it to go on as in `steady`, and returns how many lines'
 * worth of it the caller has to skip for the caches to be full. */
double warmer_presume(Warmer *warmer, Traffic steady);

/* Accounts for skipping work with this traffic. */
void warmer_age(Warmer *warmer, Traffic skipped);

/* Fills the caches with strangers, as dirty as such traffic would leave them. Settling starts anew.
 */
void warmer_crowd(Warmer *warmer, Traffic traffic);

/* After ageing: touches until misses are no more frequent than in `steady`. */
void warmer_recover(Warmer *warmer, Traffic steady, TouchMore touch_more, void *context);
