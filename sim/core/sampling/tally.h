/* Time, traffic and every counter of a launch as one vector, so that the difference between two
 * moments can be scaled and added. */
#pragma once

#include "sim/core/sampling/warming.h"

typedef struct {
    double cycles;
    Traffic traffic;
    size_t length;
    double counts[]; /* the Counters, then the SiteCounters of each site */
} Tally;

/* All zero. The caller frees it. */
Tally *tally_new(const Replay *replay);

/* Sets it to the replay's own counters plus `extra`. */
void tally_read(Tally *tally, const Replay *replay, const Tally *extra);

/* sum += factor x addend */
void tally_add(Tally *sum, double factor, const Tally *addend);
void tally_set(Tally *tally, double factor, const Tally *from);

/* Adds it to the replay's own counters. */
void tally_deposit(const Tally *tally, Replay *replay);

/* The cycles for which it keeps the busiest of the resources up to `last` busy. */
double tally_busy_cycles(const Tally *tally, const Replay *replay, Resource last);

double tally_work(const Tally *tally);

/* Of all its stalled warp-cycles. */
double tally_stall_share(const Tally *tally, Stall reason);
