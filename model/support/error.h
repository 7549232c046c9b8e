/* Errors that a user can mend. Library code returns them; only sim/cli prints them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ERROR_BAD_INPUT,
    ERROR_CANNOT_LAUNCH, /* these two are no fault of the input: another GPU may run it */
    ERROR_OUT_OF_MEMORY,
    ERROR_ILLEGAL_ADDRESS, /* these three stop a kernel on a real GPU too, or hang it */
    ERROR_ASSERTION,
    ERROR_KERNEL_FAULT
} ErrorCode;

/* Whether the error only says that a workload is too much for a GPU. */
bool is_misfit(const GError *error);

/* All keep the first error that was set, and return false so that `return fail(...)` works. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_as(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool fail_at(GError **error, const char *file, uint64_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Fails where this process cannot have that much more memory, on which GLib would abort. */
bool check_host_memory(double bytes, const char *what, GError **error);
