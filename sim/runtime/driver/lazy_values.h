/* When a launch is executed: at once, unless the user skips values. Then it waits, and is only ever
 * executed if its results turn out to steer a kernel, or to be read by the host in a small piece,
 * as a flag or a residual is. */
#pragma once

#include "sim/runtime/driver/prepared_launch.h"

typedef struct LazyValues LazyValues;
LazyValues *lazy_values_new(void);
void lazy_values_free(LazyValues *lazy);

/* Both set `steps` where they execute it. The second may put that off. */
bool execute_now(Driver *driver, PreparedLaunch *launch, uint64_t *steps, GError **error);
bool execute_in_time(Driver *driver, PreparedLaunch *launch, uint64_t *steps, GError **error);

/* Gives what the launch writes new versions. */
void note_writes(Driver *driver, const PreparedLaunch *launch);

/* Each executes the waiting launches that must come before what is about to happen. */
bool lazy_before_launch(Driver *driver, const PreparedLaunch *launch, GError **error);
bool lazy_before_copy(Driver *driver, const ProgramAllocation *to, ProgramAllocation *from,
                      uint64_t bytes, GError **error); /* `to` is null for pageable memory */
bool lazy_before_host_write(Driver *driver, const ProgramAllocation *allocation, GError **error);

/* The launches that were never executed. */
uint64_t lazy_skipped_launches(const LazyValues *lazy);
