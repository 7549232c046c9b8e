/* MRG32k3a, from L'Ecuyer, "Good parameters and implementations for combined multiple recursive
 * random number generators" (1999). Each of its two parts is a recurrence of order 3, and so a
 * matrix, whose powers skip ahead. */
#pragma once

#include "../language.h"

typedef struct {
    uint32_t first[3], second[3];
} WarpsimMrg;

typedef struct {
    uint32_t columns[3][3];
} WarpsimMrgMatrix;

#define WARPSIM_MRG_M1 4294967087U
#define WARPSIM_MRG_M2 4294944443U

/* From 1 to M1. */
WARPSIM_ANYWHERE uint32_t warpsim_mrg_next(WarpsimMrg *state) {
    uint32_t *a = state->first, *b = state->second;
    uint32_t p =
        (uint32_t)((1403580ULL * a[1] + 810728ULL * (WARPSIM_MRG_M1 - a[0])) % WARPSIM_MRG_M1);
    uint32_t q =
        (uint32_t)((527612ULL * b[2] + 1370589ULL * (WARPSIM_MRG_M2 - b[0])) % WARPSIM_MRG_M2);
    a[0] = a[1], a[1] = a[2], a[2] = p;
    b[0] = b[1], b[1] = b[2], b[2] = q;
    return p > q ? p - q : p - q + WARPSIM_MRG_M1;
}

/* L'Ecuyer's first state, with the seed mixed in as cuRAND does. */
WARPSIM_ANYWHERE WarpsimMrg warpsim_mrg_seeded(uint64_t seed) {
    uint64_t low = seed ? 12345ULL * ((uint32_t)seed ^ 0x55555555U) : 12345;
    uint64_t high = seed ? 12345ULL * ((uint32_t)(seed >> 32U) ^ 0xaaaaaaaaU) : 12345;
    uint32_t a = (uint32_t)(low % WARPSIM_MRG_M1), b = (uint32_t)(high % WARPSIM_MRG_M2);
    WarpsimMrg state = {{a, (uint32_t)(high % WARPSIM_MRG_M1), a},
                        {b, (uint32_t)(low % WARPSIM_MRG_M2), b}};
    return state;
}

WARPSIM_ANYWHERE void warpsim_mrg_apply(const WarpsimMrgMatrix *matrix, uint32_t *vector,
                                        uint32_t modulus) {
    uint64_t sums[3] = {0, 0, 0};
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            sums[i] = (sums[i] + (uint64_t)matrix->columns[j][i] * vector[j]) % modulus;
    for (int i = 0; i < 3; i++)
        vector[i] = (uint32_t)sums[i];
}

WARPSIM_ANYWHERE void warpsim_mrg_repeat(WarpsimMrgMatrix matrix, uint64_t times, uint32_t *vector,
                                         uint32_t modulus) {
    for (; times; times >>= 1U) {
        if (times & 1U)
            warpsim_mrg_apply(&matrix, vector, modulus);
        WarpsimMrgMatrix root = matrix;
        for (int j = 0; j < 3 && times > 1; j++)
            warpsim_mrg_apply(&root, matrix.columns[j], modulus);
    }
}

WARPSIM_ANYWHERE void warpsim_mrg_skip(WarpsimMrg *state, uint64_t steps) {
    WarpsimMrgMatrix a = {{{0, 0, WARPSIM_MRG_M1 - 810728}, {1, 0, 1403580}, {0, 1, 0}}};
    WarpsimMrgMatrix b = {{{0, 0, WARPSIM_MRG_M2 - 1370589}, {1, 0, 0}, {0, 1, 527612}}};
    warpsim_mrg_repeat(a, steps, state->first, WARPSIM_MRG_M1);
    warpsim_mrg_repeat(b, steps, state->second, WARPSIM_MRG_M2);
}

/* These are the same matrices to the power of 2^76. */
WARPSIM_ANYWHERE void warpsim_mrg_skip_subsequences(WarpsimMrg *state, uint64_t count) {
    WarpsimMrgMatrix a = {{{82758667, 3672831523, 3672091415},
                           {1871391091, 69195019, 3528743235},
                           {4127413238, 1871391091, 69195019}}};
    WarpsimMrgMatrix b = {{{1511326704, 4292754251, 3859662829},
                           {3759209742, 1511326704, 4292754251},
                           {1610795712, 3889917532, 3708466080}}};
    warpsim_mrg_repeat(a, count, state->first, WARPSIM_MRG_M1);
    warpsim_mrg_repeat(b, count, state->second, WARPSIM_MRG_M2);
}

/* The two forms of a number that cuRAND gives: a fraction, and 32 bits. */
WARPSIM_ANYWHERE double warpsim_mrg_fraction(WarpsimMrg *state) {
    return warpsim_mrg_next(state) * 2.3283065498378288e-10;
}

WARPSIM_ANYWHERE uint32_t warpsim_mrg_bits(WarpsimMrg *state) {
    return (uint32_t)(warpsim_mrg_next(state) * 1.000000048662);
}
