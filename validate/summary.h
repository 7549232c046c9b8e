/* Sums up how far off the predictions are. Names that differ only in letter case are one name,
 * spelt as it first appears. */
#pragma once

#include "validate/score.h"

typedef struct {
    const char *device, *benchmark; /* null for all */
    unsigned rows, predicted_rows;
    double mean_error, worst_error; /* a row without a prediction counts as 100% */
    double bias;                    /* the mean signed error of the predicted rows; NaN for none */
    double correlation;             /* Pearson's, of predicted with measured; NaN where undefined */
} Summary;

/* An array of Summary: for each device its benchmarks and its total, then each benchmark over all
 * devices, then the whole. A total over benchmarks is the mean of their figures, since they differ
 * in their units and numbers of rows. */
GArray *summarise_rows(const GArray *rows);
