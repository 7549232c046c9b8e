/* Places launches and copies in time. The host submits them in order; a copy waits for all earlier
 * work and holds the host up; kernels of one stream take turns, and those of different streams
 * share the GPU. */
#pragma once

#include "model/gpu.h"
#include "traces/workload.h"

typedef struct {
    CommandKind kind;
    uint64_t bytes;   /* of a copy */
    uint64_t stream;  /* the rest is for a launch */
    double solo_us;   /* its duration with the GPU to itself */
    double gpu_share; /* the part of the GPU that it then uses */
    double start_us, end_us;
} Activity;

/* Sets the start and end of each activity. */
bool timeline_schedule(const Gpu *gpu, Activity *activities, size_t count, GError **error);

/* The time from one start to the next in a long chain of equal kernels, launched into one stream or
 * replayed as a graph. */
double timeline_chain_interval_us(const Gpu *gpu, double solo_us, bool is_graph);
