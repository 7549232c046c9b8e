/* A kernel can reach pinned memory of the host, and its peers' memory. The core replays those
 * accesses as local ones, and the links that they cross then bound the time from below. */
#pragma once

#include "sim/core/result.h"

extern const Bottleneck REMOTE_BOTTLENECK;

/* `number` is that of the GPU which has run the source. */
void bound_by_links(KernelResult *result, const KernelSource *source, const Gpu *gpu,
                    unsigned number);
