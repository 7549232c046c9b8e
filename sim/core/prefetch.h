/* Hints to the host's caches. None of them changes a result.
 *
 * The state of a large GPU takes tens of megabytes, so most of what an event touches has left the
 * host's caches since it was last used. Asking for all of it at once is several times quicker than
 * missing on each piece in turn. */
#pragma once

#include "sim/core/state.h"

/* For the events of the next cycles. */
void prefetch_for_events(const Replay *replay);
/* For an SM that is about to run until `horizon`, and a block whose warps are about to start. */
void prefetch_for_run(const Sm *sm, Cycle horizon);
void prefetch_for_start(const Block *block);
