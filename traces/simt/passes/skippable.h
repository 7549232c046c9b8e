/* Whether sampling may leave out trips of a counted loop, and what it has to know of it. */
#pragma once

#include "traces/simt/passes/followers.h"
#include "traces/simt/passes/influences.h"

/* Sets all of `info` but the depth. */
bool can_skip_trips(const Flow *flow, const Influences *influences, const Loop *loop,
                    const GArray *followers, LoopInfo *info);

/* Whether it works out a value for a retried CAS, which a skip leaves only roughly right. */
bool feeds_retry(const Influences *influences, const Loop *loop);

/* Whether some blocks may take many more trips than others. */
bool is_uneven(const Flow *flow, const Influences *influences, const Loop *loop);
