/* A progress bar with the time left, on standard error, shown only on a terminal and only once a
 * run proves long. */
#pragma once

#include "model/support/time_left.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GMutex lock;
    bool is_terminal, is_shown;
    gint64 started, next_drawing; /* in microseconds */
    Pace pace;
} Progress;

void progress_start(Progress *progress);

/* Takes a Progress, from any thread. */
void progress_update(void *context, double share);

/* Wipes the bar. */
void progress_end(Progress *progress);
