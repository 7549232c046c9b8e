/* The runtime under one spelling for CUDA and HIP, with every call checked. */
#pragma once

#include <cstdio>
#include <cstdlib>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define allocate_pinned hipHostMalloc
#define free_pinned hipHostFree
using Properties = hipDeviceProp_t;
#else
#define GPU(name) cuda##name
#define allocate_pinned cudaMallocHost
#define free_pinned cudaFreeHost
using Properties = cudaDeviceProp;
#endif

#define CHECK(call) check(call, #call)

inline void check(GPU(Error_t) status, const char *call) {
    if (status == GPU(Success))
        return;
    std::fprintf(stderr, "probes: %s failed: %s\n", call, GPU(GetErrorString)(status));
    std::exit(2);
}
