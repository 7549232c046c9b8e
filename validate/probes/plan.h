/* The probes' rows for one GPU: what to launch, and how its time becomes a figure. This is plain C,
 * so that the tests can run the same launches in the simulator. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    unsigned sms, warp_width, sm_threads;
    uint64_t sm_shared_bytes, last_cache_bytes, memory_bytes;
    bool has_matrix_units;
} ProbedGpu;

typedef enum {
    TIME_LAUNCH,
    TIME_CHASE, /* a launch whose first array holds one random cycle of pointers */
    TIME_CHAIN, /* one of many launches, which swap their two arrays */
    TIME_GRAPH, /* the same as a graph */
    TIME_UPLOAD,
    TIME_DOWNLOAD
} Timing;

enum { PROBE_ARRAYS = 4, NODE_BYTES = 128, MOST_PROBES = 512 };

/* Every kernel takes the arrays, which hold zeros, then `n` and `m`. */
typedef struct {
    const char *benchmark, *unit;
    char params[128], kernel[32];
    Timing timing;
    unsigned blocks, threads;
    unsigned blocks_per_sm; /* 0, or a cap that unused shared memory enforces */
    uint64_t shared_bytes;
    unsigned arrays;
    uint64_t array_bytes, n, m;
    double amount; /* the bytes or operations of a rate; or else what the cycles are divided by */
} Probe;

typedef struct {
    Probe probes[MOST_PROBES];
    unsigned count;
} ProbePlan;

void plan_probes(const ProbedGpu *gpu, ProbePlan *plan);

/* In the probe's unit. */
double probe_figure(const Probe *probe, double time_us, double clock_mhz);
