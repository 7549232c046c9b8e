/* One run of a compiler, or its result from the cache where nothing that it read has changed. */
#pragma once

#include "traces/toolchain/tool.h"

typedef struct {
    GBytes *output; /* null where it failed */
    char *messages;
    GStrv inputs; /* each file that it read outside the workspace, as it named them */
} CompilerRun;

void compiler_run_clear(CompilerRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompilerRun, compiler_run_clear)

/* The command starts with the compiler's path, and gets the options that name its outputs here. The
 * workspace holds any inputs that warpsim wrote, and no folder. On failure, the error's message is
 * the compiler's. */
bool run_compiler(GStrv command, const Workspace *workspace, ToolLimit limit, CompilerRun *run,
                  GError **error);

/* Whether a file is the system's, a toolkit's or warpsim's, rather than the user's. */
bool is_installed_file(const char *path);

/* Whether it is one of warpsim's, in the cache. */
bool is_own_header(const char *path);
