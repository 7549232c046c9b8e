/* What a few of a launch's blocks do, found without timing them. Launches of one kernel whose
 * outlines agree take the same time, whatever their arguments. */
#pragma once

#include "traces/workload/source.h"

enum {
    OUTLINE_BLOCKS,
    OUTLINE_BYTES, /* of its arrays. The rest are means over the blocks that were looked at. */
    OUTLINE_INSTRUCTIONS,
    OUTLINE_LANES,
    OUTLINE_SECTORS,
    OUTLINE_LINES,
    OUTLINE_DISTINCT_LINES,
    OUTLINE_BANK_CYCLES,
    OUTLINE_ATOMIC_TURNS, /* that lanes take on one address */
    OUTLINE_MEASURES
};

typedef struct {
    double measures[OUTLINE_MEASURES];
} Outline;

/* The source can be used for this again. Blocks that wait for each other cannot be run apart, so
 * their outline has only the first two. */
Outline outline_of(KernelSource *source, const Gpu *gpu);

/* As a share of the larger. */
static inline double relative_distance(double one, double other) {
    return one == other ? 0 : (MAX(one, other) - MIN(one, other)) / MAX(one, other);
}

/* The largest among their measures. */
double outline_distance(const Outline *one, const Outline *other);
