/* A slice of a GPU, which software sees as a GPU of its own: a MIG instance or a compute partition.
 * Its values are shares of the whole GPU's, as arch_configs/slices.cfg gives them. */
#pragma once

#include "model/config.h"

/* A GpuConfig for each slice that `whole` can be cut into. The caller frees the array. */
GArray *slices_of(const GpuConfig *whole);

/* Turns a whole GPU into its slice of this name. The error lists those that there are. */
bool slice_cut(GpuConfig *config, const char *name, GError **error);
