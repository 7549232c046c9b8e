/* Copies of the memory that timed launches read, so that a program's workload can be run again
 * without the program. They lie in a temporary file that has no name. */
#pragma once

#include "sim/runtime/driver/prepared_launch.h"

typedef struct Snapshots Snapshots;
Snapshots *snapshots_new(void);
void snapshots_free(Snapshots *snapshots);

/* The launch's call, on its memory as that is now. The run's workload owns it. Unless the run keeps
 * memory, it has only the kernel. */
const KernelCall *snapshot_call(Driver *driver, const PreparedLaunch *launch, GError **error);
