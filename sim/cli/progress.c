#include "sim/cli/progress.h"

#include "sim/report/document.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DRAWING_US = 700 * 1000, BETWEEN_DRAWINGS_US = 100 * 1000, BAR_COLUMNS = 64 };

void progress_start(Progress *progress) {
    gint64 now = g_get_monotonic_time();
    *progress = (Progress){.is_terminal = isatty(STDERR_FILENO),
                           .started = now,
                           .next_drawing = now + FIRST_DRAWING_US};
    g_mutex_init(&progress->lock);
}

static void draw(double share, double spent_s, double left_s) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "simulating  %s  %s", format_number(share, UNIT_LOAD).text,
                    format_wait(spent_s).text);
    if (!isnan(left_s))
        g_string_append_printf(line, ", about %s left", format_wait(ceil(left_s)).text);
    (void)fprintf(stderr, "\r%-*s", BAR_COLUMNS, line->str);
}

void progress_update(void *context, double share) {
    Progress *progress = context;
    if (!progress->is_terminal)
        return;
    g_mutex_lock(&progress->lock);
    gint64 now = g_get_monotonic_time();
    double spent_s = (double)(now - progress->started) / G_USEC_PER_SEC;
    double left_s = pace_seconds_left(&progress->pace, spent_s, share);
    if (now >= progress->next_drawing) {
        progress->next_drawing = now + BETWEEN_DRAWINGS_US;
        progress->is_shown = true;
        draw(share, spent_s, left_s);
    }
    g_mutex_unlock(&progress->lock);
}

void progress_end(Progress *progress) {
    if (progress->is_shown)
        (void)fprintf(stderr, "\r%*s\r", BAR_COLUMNS, "");
    g_mutex_clear(&progress->lock);
}
