/* cuRAND's device API. */
#pragma once

#include <curand.h>
#include <warpsim.h>

#define WR(name) curand##name
#include <warpsim/rand/device_api.h>

WARPSIM_ON_BOTH(uint4, curand_Philox4x32_10, (uint4 counter, uint2 key),
                warpsim_philox(counter, key))
