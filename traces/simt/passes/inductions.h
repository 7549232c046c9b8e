/* How a loop's registers change from trip to trip, and when it ends. */
#pragma once

#include "traces/simt/passes/sums.h"

/* A register that passes from trip to trip. */
typedef struct {
    Operand reg;
    Sum stride; /* what a trip adds to it, of the registers at the trip's start */
    uint8_t wrap_bits;
} Induction;

/* A test that takes a lane out of the loop once `distance` is 0 or less. */
typedef struct {
    Sum distance; /* in the first trip, of inductions as the loop is entered and of invariants */
    Sum closing;  /* what each trip takes off it, of invariants; positive if it is a constant */
} Bound;

enum { MOST_BOUNDS = 4 };

typedef struct {
    unsigned head, latch; /* blocks */
    unsigned first, end;  /* steps */
    bool *is_written;     /* for each register */
    /* Likewise: the loop does not write it, or every trip starts by computing the same again. */
    bool *is_invariant;
    GArray *inductions; /* Induction: those whose stride is made of invariants */
    GArray *carried;    /* Induction: the others */

    /* Every way out of a counted loop is decided by its bounds, and every trip passes them all. */
    bool is_counted;
    unsigned exit; /* the last branch that leads out */
    unsigned bound_count;
    Bound bounds[MOST_BOUNDS];
} Loop;

Loop *loop_new(const Flow *flow, const LowBits *low_bits, unsigned head);
void loop_free(Loop *loop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loop, loop_free)

/* As sums_pass, but an invariant that is no sum stands for itself. */
void loop_pass_step(const Loop *loop, Sums *sums, unsigned index);

/* What each trip adds to a sum. False unless it is made of inductions and invariants. */
bool change_per_trip(const Flow *flow, const Loop *loop, const Sum *sum, Sum *change);

/* Marks the registers that pass from trip to trip. */
void mark_passed_on(const Flow *flow, const Loop *loop, bool *marked);

/* Sets `is_counted` and what follows it (loop_bounds.c). */
void find_bounds(const Flow *flow, const LowBits *low_bits, Loop *loop);

/* Whether every trip that gets so far runs this block once. */
bool is_in_every_trip(const Flow *flow, const Loop *loop, unsigned block);

static inline bool loop_holds(const Loop *loop, int block) {
    return block >= (int)loop->head && block <= (int)loop->latch;
}

/* The block after the loop that this one leads to, or NO_BLOCK. */
static inline int way_out(const Flow *flow, const Loop *loop, unsigned block) {
    int fall = flow->blocks[block].fall, taken = flow->blocks[block].taken;
    return MAX(loop_holds(loop, fall) ? NO_BLOCK : fall,
               loop_holds(loop, taken) ? NO_BLOCK : taken);
}

static inline bool is_loop_exit(const Flow *flow, const Loop *loop, unsigned index) {
    unsigned block = flow->block_of_step[index];
    return index + 1 == flow->blocks[block].end && way_out(flow, loop, block) != NO_BLOCK;
}
