/* The probes' plan for a simulated GPU. */
#pragma once

#include "model/gpu.h"
#include "validate/probes/plan.h"

#include <glib.h>

/* As the runtime would describe it. The caller frees the plan. */
static inline ProbePlan *plan_for(const Gpu *gpu) {
    ProbePlan *plan = g_new(ProbePlan, 1);
    plan_probes(&(ProbedGpu){gpu->sm.count, gpu->sm.warp_width, gpu->sm.max_threads,
                             UINT64_C(1024) * gpu->shared.size_kib,
                             UINT64_C(1024) * MAX(gpu->l2.size_kib, gpu->l3.size_kib),
                             (uint64_t)(gpu->dram.size_gib * 0x1p30), gpu->matrix.fp16_fmas > 0},
                plan);
    return plan;
}
