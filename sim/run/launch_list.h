/* A first pass over a workload's launches, before any is replayed. */
#pragma once

#include "sim/run/value_plan.h"

typedef struct {
    uint64_t stream;
    unsigned identity; /* the first command that launches exactly the same */
    double share;      /* of the first of a kind: a guess at the share of all of them in the time */
} LaunchInfo;

/* One for each command; the caller frees them. Fails where a launch cannot run on this GPU, so that
 * the last kernel of a long list is not found wanting after all the others have run. */
LaunchInfo *list_launches(const Workload *workload, ValuePlan *values, bool finds_repeats,
                          GError **error);
