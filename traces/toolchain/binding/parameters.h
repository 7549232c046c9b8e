/* Fits arguments to a kernel's parameters. */
#pragma once

#include "traces/toolchain/choice.h"
#include "traces/workload/argument.h"

/* Each Argument at its parameter's offset. An error shows the kernel's parameters. */
GBytes *pack_arguments(Compilation *compilation, const ChosenCode *choice, const GArray *arguments,
                       GError **error);

/* The same for those of a running program, which are the very bytes of their parameters. */
GBytes *pack_programs_arguments(const ExportedKernel *kernel, const GArray *arguments,
                                GError **error);
