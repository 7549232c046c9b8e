/* A folder in the shape of the CUDA toolkit and of ROCm, for builds that look for either. */
#pragma once

#include "sim/runtime/cc/request.h"

/* Its compilers run this warpsim for the request's GPU. */
bool write_toolkit(const BuildRequest *request, GError **error);
