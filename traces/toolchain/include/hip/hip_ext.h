/* AMD's launch that records an event before the kernel and one after it. Either may be null. */
#pragma once

#include "hip_runtime.h"

#ifdef __HIPCC__
template <class... Parameters, class... Arguments>
void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                           unsigned shared_bytes, hipStream_t stream, hipEvent_t start,
                           hipEvent_t end, unsigned, Arguments... arguments) {
    hipLaunchConfig_t config = {grid, block, shared_bytes, stream};
    if (start)
        (void)hipEventRecord(start, stream);
    (void)hipLaunchKernelEx(&config, kernel, arguments...);
    if (end)
        (void)hipEventRecord(end, stream);
}
#endif
