/* Warnings gathered over a run. The same text is kept once, and its counts add up. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    GPtrArray *texts;
    GArray *instructions; /* uint64_t: how many warp instructions each text is about */
} Warnings;

Warnings warnings_new(void);
void warnings_destroy(Warnings *warnings);

/* `instructions` is 0 where the warning is not about some. */
void add_warning(Warnings *warnings, uint64_t instructions, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

void warnings_merge(Warnings *warnings, const Warnings *more);

/* The text with its count. The caller frees it. */
char *warning_at(const Warnings *warnings, unsigned index);
