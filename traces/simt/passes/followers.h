/* Registers that are not plain inductions, but whose values after any number of trips can still be
 * worked out once the first trip is over. */
#pragma once

#include "traces/simt/passes/inductions.h"

typedef struct {
    Operand reg;
    uint8_t wrap_bits;
    /* Each trip adds what the one before did. How much depends on the way that the lane takes, as
     * in `if (inside) at += plane`, so it is measured as the loop runs. */
    bool is_measured;
    /* Otherwise the next trip adds `stride`, and each later one `growth` more than the last. */
    Sum stride, growth;
} Follower;

/* Takes them out of the loop's carried registers. The caller frees the array of Follower. */
GArray *take_followers(const Flow *flow, Loop *loop);
