/* The headers of include/, which stand in for those of CUDA and HIP. */
#pragma once

#include "traces/toolchain/tool.h"

/* Writes them and their aliases to the folder's include/. */
bool write_headers(const char *folder, GError **error);

/* A folder of the cache that has them in include/, and only HIP's in for_nvcc/. */
char *cached_headers(GError **error);

/* Whether the folder is a toolkit's, whose headers would clash with ours. */
bool has_vendors_headers(const char *folder);

/* The path of an omp.h that came with any release of clang, or null. */
char *installed_openmp_header(void);
