/* The files that warpsim writes for a compiler to read: wrapper.cu and definitions.h. */
#pragma once

#include "traces/toolchain/compiler.h"

bool write_inputs(const CompileJob *job, bool is_nvcc, const Workspace *workspace, GError **error);

/* Whether the compiler is to be given wrapper.cu in place of the user's file. */
bool needs_wrapper(const CompileJob *job);

/* Whether a macro goes after -D, rather than into definitions.h. */
bool suits_command_line(const char *definition, bool is_nvcc);
