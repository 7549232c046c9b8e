/* The numbers of a generator of the host API. The real library has thousands of threads, each with
 * a subsequence of its own, which take turns to write the output. So does this, for the same order.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum { XORWOW, MRG32K3A, PHILOX } Engine;
typedef enum { BITS, UNIFORM, NORMAL, LOG_NORMAL } Distribution;

typedef struct {
    Distribution distribution;
    size_t element_bytes; /* 4, or 8 for doubles */
    double mean, deviation;
} Form;

typedef struct {
    Engine engine;
    uint64_t seed, offset, threads;
    union State *states; /* of each thread; NULL until the first numbers are wanted */
    uint64_t place;      /* which tells whose turn it is */
} Sequence;

#pragma GCC visibility push(hidden)

/* After a change of its seed, offset or threads, or before it is freed. */
void rand_restart(Sequence *sequence);

/* Normal numbers come in pairs, so their count is even. */
void rand_fill(Sequence *sequence, Form form, void *output, size_t count);

#pragma GCC visibility pop
