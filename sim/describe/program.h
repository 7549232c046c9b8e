/* The summary of a whole program's run, as a profiler would give it. */
#pragma once

#include "sim/report/document.h"
#include "sim/run/prediction.h"

/* `lists_launches` gives JSON an entry for each, which the screen has no room for. */
void describe_program(Item *parent, const Workload *workload, const GpuConfig *config,
                      const Prediction *prediction, bool lists_launches);
