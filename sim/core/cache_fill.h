/* Fill times in the shared caches. A line is marked valid as soon as it is asked for, and a later
 * hit waits for the data that is on its way. */
#pragma once

#include "model/cache.h"
#include "sim/core/clock.h"

static inline Cycle line_ready(const CacheLine *line, Pieces wanted, Cycle now) {
    return (line->filling & wanted) && line->fill > now ? line->fill : now;
}

static inline void line_expect(CacheLine *line, Pieces fetched, Cycle arrival, Cycle now) {
    bool earlier_fill_is_open = line->fill > now;
    line->valid |= fetched;
    line->filling = earlier_fill_is_open ? (Pieces)(line->filling | fetched) : fetched;
    line->fill = MAX(arrival, (Cycle)line->fill) & LOW_48_BITS;
}
