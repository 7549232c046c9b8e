/* cuRAND's host API. sim/runtime/library/rand/ implements it. */
#pragma once

/* The helpers of NVIDIA's samples look for this. */
#define CURAND_H_
#define CURAND_VERSION 10305

#include "warpsim/runtime.h"

/* clang-format off */
typedef enum curandRngType {
    CURAND_RNG_TEST = 0, CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW,
    CURAND_RNG_PSEUDO_MRG32K3A = 121, CURAND_RNG_PSEUDO_MTGP32 = 141, CURAND_RNG_PSEUDO_MT19937,
    CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161, CURAND_RNG_QUASI_DEFAULT = 200, CURAND_RNG_QUASI_SOBOL32,
    CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SOBOL64, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64
} curandRngType_t;
/* clang-format on */

#define WR(name) curand##name
#define WR_UPPER(name) CURAND_##name
#define WR_OWN_STATUSES
#include "warpsim/rand/host_api.h"
