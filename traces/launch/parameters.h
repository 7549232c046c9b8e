/* Fits arguments to a kernel's parameters. */
#pragma once

#include "traces/launch/argument.h"
#include "traces/ptx/module.h"

/* Each Argument at its parameter's offset. An error shows the kernel's parameters. */
GBytes *pack_arguments(const PtxFunction *kernel, const GArray *arguments, GError **error);
