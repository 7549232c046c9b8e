/* Numbers the lines that a program's instructions are blamed on. */
#pragma once

#include "traces/simt/program.h"

typedef struct Sites Sites;

/* Gives the program the path and lines of its main file. Where `text` is null, the file is read. */
Sites *sites_new(Program *program, const char *path, const char *text);
void sites_free(Sites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sites, sites_free)

/* 0 where the line is not the user's, as those of a library's headers are not. */
uint32_t sites_find(Sites *sites, const char *path, unsigned line);

/* "FILE:LINE: 'OPCODE' CAUSE", or without an opcode "FILE: CAUSE". */
void fail_at_site(GError **error, const Program *program, uint32_t site, const char *opcode,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

/* The same for the instruction at hand, in the Lowering of either instruction set. */
#define lowering_fail(lowering, ...)                                                               \
    fail_at_site(&(lowering)->error, (lowering)->program, (lowering)->site,                        \
                 (lowering)->instruction ? (lowering)->instruction->text : NULL, __VA_ARGS__)
