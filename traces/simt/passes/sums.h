/* Follows steps in their order and keeps each integer as constant + sum of coefficient x unknown.
 * An unknown below the number of registers is what that register held at the start. Overflow is
 * taken not to happen. */
#pragma once

#include "traces/simt/passes/low_bits.h"

enum { SUM_TERMS = 6 };

typedef struct {
    unsigned unknown;
    int64_t coefficient;
} SumTerm;

typedef struct {
    int64_t constant;
    unsigned count;
    SumTerm terms[SUM_TERMS]; /* by ascending unknown */
} Sum;

typedef struct {
    const Flow *flow;
    const LowBits *low_bits;
    GHashTable *values;  /* of the registers that were written */
    GPtrArray *changing; /* those of them that are not fixed */
    unsigned unknown_count;
    unsigned start; /* the first step */
} Sums;

Sums *sums_new(const Flow *flow, const LowBits *low_bits, unsigned start);
void sums_free(Sums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sums, sums_free)

/* Goes past the step, to where the next one reads its operands. */
void sums_pass(Sums *sums, unsigned index);

/* Lets a fixed register be an unknown of its own, as if it had been written before the start. */
void sums_forget(Sums *sums, Operand reg);

Sum sum_of(const Sums *sums, Operand operand);

/* Adds factor x other. False where that takes too many terms. */
bool sum_add(Sum *sum, int64_t factor, const Sum *other);
