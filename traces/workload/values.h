/* What a launch that can be executed offers beside its timing: the values that it leaves in memory.
 * A recorded trace has none of this. */
#pragma once

#include "traces/workload/memory/device_memory.h"

typedef struct KernelValues KernelValues;

/* `wanted` is a set of Allocation. `jobs` is the most threads to use, or 0 for one on each core. */
struct KernelValues {
    /* Lets the timed run, which must not have begun, read what earlier launches left. Its own
     * stores never get there. The memory outlives the source. */
    void (*use_memory)(KernelValues *values, DeviceMemory *memory);
    /* Adds to `inputs` the allocations that the launch works the wanted ones out from. */
    void (*list_inputs)(KernelValues *values, GHashTable *wanted, GHashTable *inputs);
    /* Executes every block, as far as the wanted allocations need it. */
    bool (*compute)(KernelValues *values, GHashTable *wanted, unsigned jobs, GError **error);
    /* Executes all of it, as a GPU would, and counts the steps that its warps take. A later call is
     * spared the analysis. */
    bool (*execute)(KernelValues *values, unsigned jobs, uint64_t *steps, GError **error);
    /* Like `compute`, for an array that belongs to the launch. It lasts until the next call. */
    const Allocation *(*compute_own)(KernelValues *values, unsigned array, unsigned jobs,
                                     GError **error);
};
