/* Compiles and links a whole program for `warpsim exec`. */
#pragma once

#include "model/config.h"
#include "traces/toolchain/source.h"

/* Whether a file's name is that of source, an object or a library, rather than of a program. */
bool is_program_source(const char *path);

/* `sources` ends with null. Returns the path of the program, which lies in the cache of
 * compilations; the caller frees the path. */
char *build_program(const char *const *sources, const CompileOptions *options,
                    const GpuConfig *config, GError **error);
