/* An estimate of the time that work still needs, from the shares of it that are done. */
#pragma once

#include "model/support/units.h"

/* Zeroed, it is work that starts at time 0 with nothing done. */
typedef struct {
    double start_s, start_share; /* of the current stage */
    double latest_s, latest_share;
} Pace;

/* Notes a report, and returns the seconds left at the mean rate so far: NaN while it is too early
 * to tell. A share that falls to a half or less starts a new stage, from the report before it.
 * Threads may report out of turn, so a smaller fall does not. */
double pace_seconds_left(Pace *pace, double now_s, double share);

/* Such as "12 s", "5 min" or "1.5 h". */
Formatted format_wait(double seconds);
