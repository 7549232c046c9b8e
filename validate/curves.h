/* Arranges the rows of one device and benchmark as curves: which parameter runs along the x axis,
 * and which others tell the curves apart. */
#pragma once

#include "validate/row_groups.h"

typedef struct {
    const ScoredRow *row;
    double x;
    /* The settings that differ within the chart, as "kernel=read": the first, and all the others.
     * Together they name the point's curve. Interned, and empty where there are none. */
    const char *name, *variant;
} CurvePoint;

typedef struct {
    const char *x_param; /* null where none suits: x is then the rank of the measured value */
    bool is_x_log, is_y_log;
    GArray *points; /* of CurvePoint, curve by curve and in the order of x */
} Chart;

/* An array of Chart in which every row appears once. */
GArray *chart_rows(const GPtrArray *group);

bool on_same_curve(const CurvePoint *a, const CurvePoint *b);
