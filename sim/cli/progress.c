#include "sim/cli/progress.h"

#include "sim/report/document.h"

#include <stdio.h>
#include <unistd.h>

enum { FIRST_DRAWING_US = 700 * 1000, BETWEEN_DRAWINGS_US = 100 * 1000, BAR_COLUMNS = 40 };

void progress_start(Progress *progress) {
    gint64 now = g_get_monotonic_time();
    *progress = (Progress){.is_terminal = isatty(STDERR_FILENO),
                           .started = now,
                           .next_drawing = now + FIRST_DRAWING_US};
    g_mutex_init(&progress->lock);
}

void progress_update(void *context, double share) {
    Progress *progress = context;
    if (!progress->is_terminal)
        return;
    g_mutex_lock(&progress->lock);
    gint64 now = g_get_monotonic_time();
    if (now >= progress->next_drawing) {
        progress->next_drawing = now + BETWEEN_DRAWINGS_US;
        progress->is_shown = true;
        (void)fprintf(stderr, "\rsimulating  %s  %.0f s", format_number(share, UNIT_LOAD).text,
                      (double)(now - progress->started) / G_USEC_PER_SEC);
    }
    g_mutex_unlock(&progress->lock);
}

void progress_end(Progress *progress) {
    if (progress->is_shown)
        (void)fprintf(stderr, "\r%*s\r", BAR_COLUMNS, "");
    g_mutex_clear(&progress->lock);
}
