/* What the probed requests say about memory: which are new, which lines are hot, and how much of
 * each array is in use. */
#pragma once

#include "sim/core/sampling/probe.h"

enum { RECENT_SLOTS = 1 << 15, HOT_SLOTS = 1 << 10 };

/* Of one array, from the first line to the end of the last. */
typedef struct {
    uint64_t first, end;
} Extent;

typedef struct {
    uint64_t address, last_block;
    double blocks; /* that have asked for it, less those that competed for its slot */
    double cycles; /* of its slice, in the whole launch */
} HotLine;

typedef struct {
    const KernelSource *source;
    double block_weight;  /* how many blocks the current one stands for */
    Extent (*extents)[2]; /* for each array: what is read, and what is written */
    uint32_t probed;      /* blocks so far */
    struct RecentRequest {
        uint32_t key, probed;
    } recent[RECENT_SLOTS];
    HotLine hot[HOT_SLOTS];
} Locality;

Locality *locality_new(const KernelSource *source);
void locality_free(Locality *locality);

/* A ProbeVisitor, for a probe whose context is a Locality. */
void locality_visit(const Probe *probe, const WarpOp *op, const LineRequest *request,
                    Signature *signature);

/* The requests for one line are served one after another, so the launch takes at least this long.
 */
double locality_serial_cycles(const Locality *locality);

typedef struct {
    double read_bytes, written_bytes, all_bytes;
} Footprint;

Footprint locality_array_footprint(const Locality *locality, unsigned array);
Footprint locality_footprint(const Locality *locality);

/* The global array that holds some of the line; `array_count` where there is none. */
unsigned array_at(const KernelSource *source, uint64_t line);
