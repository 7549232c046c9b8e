/* Turns one launch of a PTX kernel into a program. */
#pragma once

#include "traces/isa/bound_launch.h"
#include "traces/isa/ptx/module.h"
#include "traces/isa/ptx/target_facts.h"
#include "traces/simt/program.h"

/* All that it points to outlives the program. */
typedef struct {
    const PtxModule *module;
    const PtxFunction *kernel;
    BoundLaunch bound;
    TargetFacts facts;
} PtxLaunch;

Program *ptx_lower(const PtxLaunch *launch, const Gpu *gpu, GError **error);

/* Whether the kernel, or a function that it calls, has an instruction that only knows 32 lanes. */
bool ptx_assumes_32_lanes(const PtxModule *module, const PtxFunction *kernel);

/* What a pointer to the function of this name holds. */
uint64_t address_of_function(const PtxModule *module, const char *name);
