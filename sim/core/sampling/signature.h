/* What a piece of a launch asks of the GPU, as far as that shows without timing it. Pieces whose
 * signatures are in proportion take time in that proportion. */
#pragma once

#include <stdbool.h>

typedef enum {
    DEMAND_BLOCKS,
    DEMAND_INSTRUCTIONS,
    DEMAND_PIPELINES, /* ticks for which the instructions hold their units */
    DEMAND_LINES,
    DEMAND_BYTES,     /* the sectors of those lines */
    DEMAND_NEW_BYTES, /* those that were not asked for shortly before */
    DEMAND_HOT,       /* cycles that L2 slices spend on lines which many blocks share */
    DEMAND_LATENCY,   /* cycles that each block's slowest warp takes if nothing overlaps */
    DEMAND_COUNT
} Demand;

typedef struct {
    double of[DEMAND_COUNT];
    double latency_squares; /* summed over the blocks */
} Signature;

/* Effort is what costs the simulator time. An instruction is 1 and a cache line 5, and five to ten
 * million take a second. Executing them without timing is some four times quicker. */
enum { LINE_EFFORT = 5, UNTIMED_SPEEDUP = 4 };

static inline double signature_effort(const Signature *signature) {
    return signature->of[DEMAND_INSTRUCTIONS] + LINE_EFFORT * signature->of[DEMAND_LINES];
}

/* sum += factor x addend */
static inline void signature_add(Signature *sum, double factor, const Signature *addend) {
    for (Demand demand = 0; demand < DEMAND_COUNT; demand++)
        sum->of[demand] += factor * addend->of[demand];
    sum->latency_squares += factor * addend->latency_squares;
}

static inline Signature signature_times(const Signature *signature, double factor) {
    Signature product = {0};
    signature_add(&product, factor, signature);
    return product;
}

/* Of the block that a slot is likely to hold, which favours the long ones. */
static inline double signature_block_latency(const Signature *blocks) {
    return blocks->of[DEMAND_LATENCY] > 0 ? blocks->latency_squares / blocks->of[DEMAND_LATENCY]
                                          : 0;
}

/* Scales its instructions and its accesses, each with what follows from them, to what a replay has
 * counted. */
static inline void signature_fit(Signature *signature, double instructions, double lines) {
    double *of = signature->of;
    double issued = of[DEMAND_INSTRUCTIONS] > 0 ? instructions / of[DEMAND_INSTRUCTIONS] : 1;
    double accessed = of[DEMAND_LINES] > 0 ? lines / of[DEMAND_LINES] : 1;
    of[DEMAND_INSTRUCTIONS] = instructions;
    of[DEMAND_PIPELINES] *= issued;
    of[DEMAND_LINES] = lines;
    for (Demand demand = DEMAND_BYTES; demand <= DEMAND_HOT; demand++)
        of[demand] *= accessed;
}
