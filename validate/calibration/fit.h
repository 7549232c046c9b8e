/* Minimises the errors of a few rows over a few unknowns, where each trial costs many simulations.
 *
 * The errors are taken as linear in the unknowns. GSL minimises that model within a region of
 * trust, the step is tried on the real thing, and the slopes are measured again. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_UNKNOWNS = 8 };

/* An unknown is the logarithm of a parameter, so that equal steps matter equally. */
typedef struct {
    double value, least, most;
    double probe;    /* the step over which its slope is measured */
    double doubt;    /* set by the fit: its standard error, infinite where the rows cannot see it */
    bool is_trusted; /* it takes far better evidence to move it */
} Unknown;

typedef struct {
    Unknown unknowns[MAX_UNKNOWNS];
    size_t unknown_count, row_count;
    /* For each of `count` points, sets a run of `row_count` errors: log(predicted / measured). */
    void (*evaluate)(void *context, double (*points)[MAX_UNKNOWNS], size_t count, double *errors);
    void *context;
    double mean_error; /* set by the fit: the mean size of what is left */
} FitProblem;

/* Moves the unknowns to the best values found. */
void fit_solve(FitProblem *problem);
