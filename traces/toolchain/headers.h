/* The headers of include/, which stand in for those of CUDA and HIP. */
#pragma once

#include "traces/toolchain/tool.h"

/* Writes them and their aliases to the folder's include/. */
bool write_headers(const char *folder, GError **error);

/* A folder of the cache that has them in include/, and only HIP's in for_nvcc/. */
char *cached_headers(GError **error);

/* The option that puts a user's folder on the path. A toolkit's headers would clash with ours, and
 * go last. Thrust's and CUB's go after ours, which lead on to them, and before the system's. */
const char *include_option_for(const char *folder);

/* The path of an omp.h that came with any release of clang, or null. */
char *installed_openmp_header(void);
