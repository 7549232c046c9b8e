/* What the whole launch would have taken, from a replay that left some of it out. */
#pragma once

#include "sim/core/sampling/sampling.h"

typedef struct {
    Tally *totals;        /* with the cycles and their error; the counts are of the replayed SMs */
    double scale;         /* from those counts to the whole GPU's */
    double scaling_error; /* the part of the error that more SMs would remove, as a share */
} Estimate;

/* Once the sampler's replay has ended. The caller frees the totals. */
Estimate estimate_launch(const Sampler *sampler);
