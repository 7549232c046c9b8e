/* Launches of a user's own kernels, with their buffers and arguments. A plan does not depend on a
 * GPU, and threads can share it. */
#pragma once

#include "model/config.h"
#include "traces/ptx/lower.h"

/* One launch, as the command line gives it. What was not given is null. */
typedef struct {
    char *kernel, *grid, *block, *cluster, *shared, *registers, *compiler;
    GStrv arguments, include_folders, definitions;
} LaunchOptions;

typedef struct LaunchPlan LaunchPlan;

LaunchPlan *plan_from_options(const char *path, const LaunchOptions *options, GError **error);
void plan_free(LaunchPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchPlan, plan_free)

/* In the order in which they were given. */
const Buffer *plan_buffer(const LaunchPlan *plan, unsigned index);

/* Runs every launch without timing it, and returns the memory that ptx_memory_read takes. */
GHashTable *plan_compute(const LaunchPlan *plan, const GpuConfig *config, GError **error);
