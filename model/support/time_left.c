#include "model/support/time_left.h"

#include <glib.h>
#include <math.h>

/* With less of either, the rate is mostly that of starting up. */
static const double LEAST_SECONDS = 1, LEAST_SHARE = 0.002;

double pace_seconds_left(Pace *pace, double now_s, double share) {
    if (pace->latest_share > 0 && share <= pace->latest_share / 2)
        *pace = (Pace){.start_s = pace->latest_s};
    pace->latest_s = now_s;
    pace->latest_share = fmax(pace->latest_share, share);
    double spent_s = now_s - pace->start_s, gained = pace->latest_share - pace->start_share;
    if (spent_s < LEAST_SECONDS || gained < LEAST_SHARE)
        return NAN;
    return fmax(1 - pace->latest_share, 0) * spent_s / gained;
}

Formatted format_wait(double seconds) {
    enum { MINUTE = 60, HOUR = 60 * MINUTE };
    Formatted result;
    if (seconds < 1.5 * MINUTE)
        g_snprintf(result.text, sizeof result.text, "%.0f s", seconds);
    else if (seconds < 1.5 * HOUR)
        g_snprintf(result.text, sizeof result.text, "%.0f min", seconds / MINUTE);
    else
        g_snprintf(result.text, sizeof result.text, "%.1f h", seconds / HOUR);
    return result;
}
