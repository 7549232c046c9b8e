/* What the probes' kernels share. Each has a twin of the same name in validate/kernels/. */
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#define PROBE_PARAMETERS void *a, void *b, void *c, void *d, unsigned n, unsigned m

/* No probe computes this value, but the compiler cannot know. So the work stays, and no store. */
template <class T> __device__ void keep(T value, void *somewhere) {
    if (value == T(123457))
        *static_cast<T *>(somewhere) = value;
}
