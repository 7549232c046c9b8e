/* An Accel-Sim trace of any length: each warp loads a new line, adds, and meets at a barrier. */
#pragma once

#include "model/support/error.h"

enum { INSTRUCTIONS_PER_TRIP = 4 };

typedef struct {
    unsigned blocks, warps, trips;
} TraceShape;

bool synthetic_trace_write(const char *path, TraceShape shape, GError **error);
