/* Which pipeline each class of instruction runs on, for how long, and with what latency. */
#pragma once

#include "sim/core/counters.h"
#include "traces/workload/warp_op.h"

/* A scheduler has a pipeline for each arithmetic class, and one that is never busy. */
enum { PIPE_NONE = OP_CONTROL, PIPE_COUNT };

typedef struct {
    unsigned pipe;
    Resource resource;
    Ticks work;
    Cycle latency;
    bool is_plain; /* an instruction of the class needs nothing but the pipeline */
} PipelineUse;

void plan_pipelines(const Gpu *gpu, PipelineUse uses[OP_CLASS_COUNT]);
