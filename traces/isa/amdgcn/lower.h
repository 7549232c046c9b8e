/* Turns one launch of a kernel in AMD's machine code into a program. */
#pragma once

#include "traces/isa/amdgcn/module.h"
#include "traces/isa/bound_launch.h"
#include "traces/simt/program.h"

/* The launch's parameters are the user's arguments, each at its offset. The GPU's waves have to be
 * as wide as the kernel's. */
Program *amd_lower(const AmdModule *module, const AmdFunction *kernel, const BoundLaunch *launch,
                   const Gpu *gpu, GError **error);

/* What a pointer to it holds. */
uint64_t amd_function_address(const AmdModule *module, const AmdFunction *function);
