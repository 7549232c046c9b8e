/* Where the values of a program come from, and what they steer. */
#pragma once

#include "traces/simt/passes/low_bits.h"

typedef struct {
    const LowBits *low_bits; /* borrowed */
    bool *is_retry; /* for each block: it is in a CAS retry loop whose word steers nothing else */
    /* For each register: */
    bool *is_critical; /* it reaches a far address, a kept store or the end of a loop */
    bool *feeds_retry; /* it reaches what such a CAS stores */
    bool *is_from_memory, *is_from_block;
} Influences;

Influences influences_new(const Flow *flow, const LowBits *low_bits);
void influences_clear(Influences *influences);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Influences, influences_clear)

/* Whether a marked register is loaded from an array that a retry loop writes. */
bool retries_steer(const Flow *flow, const Influences *influences, const bool *marked);

static inline bool is_kept_store(const Step *step) {
    return (step->computed && step_writes_memory(step)) || (step->moves_values && step->to.arrays);
}
