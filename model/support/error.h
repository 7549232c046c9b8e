/* Errors that a user can mend. Library code returns them; only sim/cli prints them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Both keep the first error that was set, and return false so that `return fail(...)` works. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_at(GError **error, const char *file, uint64_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
