#include "sim/core/pipelines.h"

/* The SM's lanes are divided among its schedulers, and a wider warp takes several passes. */
static PipelineUse vector_use(const Gpu *gpu, OpClass own, bool on_fp32_pipe, unsigned lanes,
                              unsigned latency) {
    OpClass pipe = on_fp32_pipe ? OP_FP32 : own;
    return (PipelineUse){pipe, (Resource)(RESOURCE_FP32 + pipe),
                         ticks_in((double)gpu->sm.warp_width * gpu->sm.schedulers / lanes), latency,
                         true};
}

#define VECTOR_USE(own, unit)                                                                      \
    vector_use(gpu, own, gpu->unit.on_fp32_pipe, gpu->unit.lanes, gpu->unit.latency_cycles)

_Static_assert(RESOURCE_UNIFORM - RESOURCE_FP32 == OP_UNIFORM - OP_FP32,
               "pipelines and arithmetic classes are listed in the same order");

void plan_pipelines(const Gpu *gpu, PipelineUse uses[OP_CLASS_COUNT]) {
    for (OpClass op_class = 0; op_class < OP_CLASS_COUNT; op_class++)
        uses[op_class] = (PipelineUse){PIPE_NONE, RESOURCE_ISSUE, 0, 1, op_class == OP_CONTROL};
    uses[OP_FP32] = vector_use(gpu, OP_FP32, true, gpu->fp32.lanes, gpu->fp32.latency_cycles);
    uses[OP_FP64] = gpu->fp64.lanes ? VECTOR_USE(OP_FP64, fp64) : uses[OP_FP32];
    uses[OP_FP16] = gpu->fp16.lanes ? VECTOR_USE(OP_FP16, fp16) : uses[OP_FP32];
    uses[OP_INTEGER] = VECTOR_USE(OP_INTEGER, integer);
    uses[OP_MULTIPLY] = VECTOR_USE(OP_MULTIPLY, multiply);
    uses[OP_SPECIAL] = VECTOR_USE(OP_SPECIAL, special);
    uses[OP_MATRIX].pipe = OP_MATRIX; /* its work depends on the instruction */
    uses[OP_UNIFORM] = uses[OP_INTEGER];
    if (gpu->uniform.per_cycle > 0)
        uses[OP_UNIFORM] = (PipelineUse){
            OP_UNIFORM, RESOURCE_UNIFORM,
            ticks_in(gpu->sm.schedulers / fmax(gpu->uniform.per_cycle, 1.0 / MAX_WARP_WIDTH)),
            gpu->uniform.latency_cycles, true};
}
