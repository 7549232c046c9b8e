/* hipRAND's host API. sim/runtime/library/rand/ implements it. */
#pragma once

#include "../hip/hip_runtime.h"

/* clang-format off */
typedef enum hiprandRngType {
    HIPRAND_RNG_TEST = 0, HIPRAND_RNG_PSEUDO_DEFAULT = 400, HIPRAND_RNG_PSEUDO_XORWOW,
    HIPRAND_RNG_PSEUDO_MRG32K3A, HIPRAND_RNG_PSEUDO_MTGP32, HIPRAND_RNG_PSEUDO_MT19937,
    HIPRAND_RNG_PSEUDO_PHILOX4_32_10, HIPRAND_RNG_QUASI_DEFAULT = 500, HIPRAND_RNG_QUASI_SOBOL32,
    HIPRAND_RNG_QUASI_SCRAMBLED_SOBOL32, HIPRAND_RNG_QUASI_SOBOL64,
    HIPRAND_RNG_QUASI_SCRAMBLED_SOBOL64
} hiprandRngType_t;
/* clang-format on */

#define WR(name) hiprand##name
#define WR_UPPER(name) HIPRAND_##name
#define WR_OWN_STATUSES , HIPRAND_STATUS_NOT_IMPLEMENTED = 1000
#include "../warpsim/rand/host_api.h"
