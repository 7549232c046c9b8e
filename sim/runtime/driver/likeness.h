/* When a launch is so like one that has been timed that it can take that result over. */
#pragma once

#include "sim/runtime/driver/prepared_launch.h"

/* All that is known of a launch's work, and of the caches that it finds. */
typedef struct {
    unsigned gpu;
    uint64_t call; /* a hash of its arguments, and of what the host has written to steer it */
    Dim3 block;
    uint64_t shared_bytes;
    unsigned cluster_blocks;
    uint64_t remote_data; /* a hash of whose memory it uses, apart from its own GPU's */
    double cached_share;  /* of its data, which launches have used lately */
    Outline outline;
    uint64_t steering_state; /* the same whenever the memory that steers it is */
    uint64_t steps;          /* that its execution took; 0 where it has not been executed */
} LaunchSignature;

/* A launch that was timed. */
typedef struct {
    LaunchSignature signature;
    unsigned launch; /* its place in the prediction */
    const KernelCall *call;
    bool ignores_caches; /* see can_ignore_caches */
} Timing;

uint64_t steering_state(const PreparedLaunch *launch);

/* On memory as it is now. `used_bytes` is how much data launches have used so far. */
LaunchSignature launch_signature(PreparedLaunch *launch, const Gpu *gpu, unsigned number,
                                 uint64_t used_bytes);

/* The timing of the kernel that is most like it, where one is like enough; else null. */
const Timing *find_like(const ProgramKernel *kernel, const LaunchSignature *signature);

/* How much they differ in the work that they do, as a share. */
double work_distance(const LaunchSignature *one, const LaunchSignature *other);

/* Whether a launch that found the caches cold would have taken the same time with warm ones. */
bool can_ignore_caches(const KernelResult *cold, const Gpu *gpu);

/* `effort` counts the instructions and lines that were replayed. */
void remember_timing(ProgramKernel *kernel, Timing timing, double effort);
