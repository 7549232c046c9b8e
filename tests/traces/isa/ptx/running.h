/* Runs a few lines of PTX on the round GPU.
 *
 * Line N of the body is line N + 1 of its file. It finds these ready: `data`, which points to
 * 65,536 words that count up from 0; `n`; `t`, the thread's index; `s`, the address of 16 KiB of
 * shared memory; and `m`, that of a tensor map. It can use p0 to p3, r0 to r39, d0 to d7 and f0 to
 * f7. */
#pragma once

#include "tests/support/files.h"
#include "tests/support/simulate.h"

enum { SNIPPET_WORDS = 65536 };

typedef struct {
    const char *body;
    const char *shape; /* as between <<< and >>>; null for one warp */
    unsigned n;
    const char *settings;  /* after the launch, as in "cluster 2"; may be null */
    const char *layout;    /* of the tensor map; null for 64 x 64 words, in boxes of 32 x 8 */
    const char *overrides; /* of the GPU; may be null */
    bool is_sampled;
    const char *functions; /* that stand before the kernel, on one line; may be null */
    const void *words;     /* all of `data`, in place of the count; may be null */
    const char *target;    /* in place of the round GPU's, as in "sm_90"; may be null */
} Snippet;

#define SNIPPET(...) (&(Snippet){.body = __VA_ARGS__})

Outcome run_snippet(const Snippet *snippet);

/* The message with which it is refused or stopped, or "no error". */
const char *snippet_error(const Snippet *snippet);
const char *snippet_warnings(const Snippet *snippet);

/* What each trip adds, where `n` counts the trips of a loop round the body. */
Outcome snippet_trip(const char *before, const Snippet *snippet);

/* The message that stops the computing of all its values, or "no error". */
const char *snippet_values_error(const Snippet *snippet);

/* Computes everything, and returns a word of `data`. */
int snippet_word(const Snippet *snippet, unsigned index);

/* The same for all of them, which the caller frees. `is_lost` tells whether some are not the real
 * ones; without it, that fails the test. */
int *snippet_words(const Snippet *snippet, bool *is_lost);
