/* What is fitted on what. Each stage takes the rows that isolate a few parameters, given those of
 * the stages before it. */
#pragma once

#include "validate/calibration/fit.h"
#include "validate/measurement.h"

typedef struct {
    const char *key;
    double probe;  /* a share, in the direction that slows the GPU, so that a slack limit shows */
    double offset; /* what counts as a small value, for one that may be zero */
    double most;   /* that hardware has, where the key allows what-if studies more; else 0 */
    bool (*exists)(const Gpu *gpu); /* null where every GPU has it */
} Knob;

/* A row as the stages judge it. */
typedef struct {
    const Gpu *gpu;
    const char *benchmark;
    GStrv params;
} StageRow;

typedef struct {
    const char *name;
    unsigned most_rows;
    bool (*takes)(const StageRow *row);
    Knob knobs[MAX_UNKNOWNS + 1]; /* ends with a null key */
} Stage;

extern const Stage STAGES[];
extern const size_t STAGE_COUNT;
