/* warpsim gpus --import */
#pragma once

#include "sim/cli/cli.h"

/* `index` is the text of --device, or null. Returns the exit status. */
int cli_import_gpu(const char *path, const char *index, const CommonOptions *common);
