/* A launch from start to end with sampling: the census, the choice of a GPU, and the replay. */
#pragma once

#include "sim/core/state.h"

/* `whole` has not run yet, and its source can skip. */
bool sample_launch(Replay *whole, const ReplayOptions *options, KernelResult *result,
                   GError **error);

/* Leaves the caches as the launch would, without timing it. False, with nothing changed, where a
 * replay is the better way. */
bool warm_caches_for(Replay *replay);
