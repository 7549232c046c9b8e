#pragma once

#include "traces/workload/workload.h"

/* As recording_save, into a folder that exists and is empty. */
bool write_recording(const Workload *workload, GHashTable *units, const char *gpu,
                     const char *folder, GError **error);
