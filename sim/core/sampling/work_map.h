/* How the signature changes along the blocks of a grid, or along the iterations of a loop. */
#pragma once

#include "sim/core/sampling/signature.h"

#include <stdint.h>

typedef struct {
    Signature sum;
    double weight;
} WorkBin;

typedef struct {
    unsigned bin_count; /* 0 until it has a sample */
    uint64_t width;     /* of a bin */
    uint64_t samples, end;
    WorkBin *bins;
    Signature *before; /* once it is finished: the sum up to each bin, and up to the end */
} WorkMap;

/* A sample that stands for `weight` positions round its own. */
void work_map_add(WorkMap *map, unsigned most_bins, uint64_t position, double weight,
                  const Signature *sample);

/* Merges bins until they have that many samples on average, and fills those that have none. */
void work_map_finish(WorkMap *map, unsigned samples_per_bin);
void work_map_destroy(WorkMap *map);

/* From `first` up to `end`. The last bin goes on for ever; a map without samples is all zero. */
Signature work_map_sum(const WorkMap *map, double first, double end);

static inline Signature work_map_mean(const WorkMap *map, double first, double end) {
    Signature sum = work_map_sum(map, first, end);
    return signature_times(&sum, 1 / (end - first));
}
