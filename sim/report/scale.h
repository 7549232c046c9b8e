/* Where values fall along an axis, and which of them get a tick. */
#pragma once

#include "sim/report/plot.h"

enum { MAX_TICKS = 12 };

typedef struct {
    double least, most; /* least > most while it is empty */
    bool has_zero;      /* a log axis keeps zero out of `least` */
} Extent;

typedef struct {
    Axis axis;
    double from, to; /* the values at the two ends */
    bool has_zero;   /* a log axis then starts with a place for zero, before `from` */
    double ticks[MAX_TICKS];
    unsigned tick_count;
} Scale;

/* False for NaN, for infinities and their like, and for negative values on a log axis. */
bool axis_can_show(Axis axis, double value);

Extent extent_empty(void);
void extent_include(Extent *extent, Axis axis, double value);

/* Covers the extent, from one round value to another. */
Scale scale_for(Axis axis, Extent extent);

/* From 0 at the start of the axis to 1 at its end. */
double scale_position(const Scale *scale, double value);

Formatted scale_tick_label(const Scale *scale, double value);
