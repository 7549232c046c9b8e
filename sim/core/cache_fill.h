/* Fill times in the shared caches. A line is marked valid as soon as it is asked for, and a later
 * hit waits for the data that is on its way. */
#pragma once

#include "model/cache.h"
#include "sim/core/clock.h"

static inline Cycle fill_time(const CacheLine *line) {
    return (Cycle)line->fill_high << 32U | line->fill_low;
}

static inline Cycle line_ready(const CacheLine *line, Pieces wanted, Cycle now) {
    return line->filling & wanted ? MAX(fill_time(line), now) : now;
}

static inline void line_expect(CacheLine *line, Pieces fetched, Cycle arrival, Cycle now) {
    Cycle earlier = fill_time(line), latest = MAX(arrival, earlier);
    line->valid |= fetched;
    line->filling = earlier > now ? (Pieces)(line->filling | fetched) : fetched;
    line->fill_low = (uint32_t)latest;
    line->fill_high = (uint16_t)(latest >> 32U);
}
