/* A launch that is lowered and ready to execute. Programs repeat launches, so the latest are kept.
 */
#pragma once

#include "sim/runtime/driver/driver.h"
#include "sim/runtime/driver/outline.h"

/* What a launch does with one allocation. */
typedef struct {
    ProgramAllocation *allocation;
    uint64_t from; /* where an argument points into it; else 0 */
    bool is_loaded, is_written, steers;
} Use;

typedef struct {
    ProgramKernel *kernel;
    Workload *workload;   /* of this one launch */
    KernelSource *source; /* for its values and its outline; each timing opens another */
    GArray *uses;         /* Use */
    uint64_t likeness;    /* a hash of its call, in which allocations count by their sizes */

    GBytes *key;
    GByteArray *constants; /* as they were when they were folded into its code */
    uint64_t allocations_made;

    bool has_outline;
    uint64_t state_left, steps; /* of its last execution; see lazy_values.c */

    Outline outline;
    uint64_t outline_state; /* of the memory on which that was taken */
} PreparedLaunch;

typedef struct Launches Launches;
Launches *launches_new(void);
void launches_free(Launches *launches);

/* Both return a reference. A launch that the GPU refuses fails as a misfit. */
PreparedLaunch *prepare_launch(Driver *driver, ProgramKernel *kernel, const Request *whole,
                               const uint8_t *parameters, GError **error);
PreparedLaunch *prepare_operator(Driver *driver, ProgramKernel *kernel, const OperatorCall *call,
                                 GError **error);

static inline PreparedLaunch *prepared_launch_ref(PreparedLaunch *launch) {
    return g_rc_box_acquire(launch);
}
void prepared_launch_unref(void *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PreparedLaunch, prepared_launch_unref)

/* Whether it uses that allocation, or one that is freed, whose record does not last for ever. True
 * for null. */
bool is_outdated_by(const PreparedLaunch *launch, const ProgramAllocation *freed);

/* Before the allocation is freed. With null, it forgets all. */
void forget_launches_of(Driver *driver, const ProgramAllocation *allocation);

/* Null where it has none of that allocation. */
const Use *use_of(const PreparedLaunch *launch, const ProgramAllocation *allocation);

/* Whether its __constant__ variables are still as they were when it was prepared. */
bool has_its_constants(const PreparedLaunch *launch);

/* A new source, for timing it on memory as that is now. */
KernelSource *prepared_launch_open(const Driver *driver, const PreparedLaunch *launch,
                                   GError **error);

static inline const KernelCall *prepared_call(const PreparedLaunch *launch) {
    return workload_command(launch->workload, 0)->call;
}

#define FOR_EACH_USE(use, launch)                                                                  \
    for (const Use *(use) = (const Use *)(launch)->uses->data;                                     \
         (launch)->uses->len && (use) < (const Use *)(launch)->uses->data + (launch)->uses->len;   \
         (use)++)
