/* A GPU that is switched on: its clock, and the caches and TLBs that outlive a launch. */
#pragma once

#include "sim/core/l2.h"

typedef struct {
    Gpu gpu;
    Arena arena;
    Cycle now;
    Counters counters; /* of the launch in progress */
    L2 l2;
    Cache *tlbs; /* one for each SM, made when it first runs */
} Device;

Device *device_new(const Gpu *gpu);
void device_free(Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_free)

Cache *device_tlb(Device *device, unsigned sm);

/* Takes back a trial run that has only used the clock, and the TLBs of the first `sms` SMs.
 * Those are left empty, whatever they held before it. */
void device_rewind(Device *device, Cycle now, unsigned sms);
