/* XORWOW, from Marsaglia, "Xorshift RNGs" (2003): 160 bits of xorshift, plus a counter. */
#pragma once

#include "../language.h"

#ifdef __cplusplus
#define WARPSIM_CONSTEXPR constexpr
#else
#define WARPSIM_CONSTEXPR
#endif

typedef struct {
    uint32_t counter, words[5];
} WarpsimXorwow;

enum { WARPSIM_XORWOW_INCREMENT = 362437 };

WARPSIM_ANYWHERE uint32_t warpsim_xorwow_next(WarpsimXorwow *state) {
    uint32_t *words = state->words, oldest = words[0] ^ words[0] >> 2U;
    for (int i = 0; i < 4; i++)
        words[i] = words[i + 1];
    words[4] ^= words[4] << 4U ^ oldest ^ oldest << 1U;
    return words[4] + (state->counter += WARPSIM_XORWOW_INCREMENT);
}

/* Marsaglia's first state, with the seed mixed in as cuRAND does. */
WARPSIM_ANYWHERE WarpsimXorwow warpsim_xorwow_seeded(uint64_t seed) {
    uint32_t low = 1099087573U * ((uint32_t)seed ^ 0xaad26b49U);
    uint32_t high = 2591861531U * ((uint32_t)(seed >> 32U) ^ 0xf7dcefddU);
    WarpsimXorwow state = {
        6615241U + low + high,
        {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low}};
    return state;
}

/* A step is a linear map T over GF(2). So n steps are g(T), where g is x^n modulo T's
 * characteristic polynomial, and 160 steps evaluate that (Haramoto and others, "Efficient jump
 * ahead for F2-linear random number generators", 2008). A jump holds g's coefficients. */
typedef struct {
    __uint128_t low;
    uint32_t high;
} WarpsimJump;

#define WARPSIM_JUMP(high, middle, low)                                                            \
    { (__uint128_t)(middle) << 64U | (low), high }
#define WARPSIM_XORWOW_POLYNOMIAL                                                                  \
    WARPSIM_JUMP(0x00000f0eU, 0x0f3c003500062121U, 0x0861003000060001U)
/* Of 2^67 steps, from one subsequence to the next. */
#define WARPSIM_XORWOW_SUBSEQUENCE                                                                 \
    WARPSIM_JUMP(0x947e6dd2U, 0x930052d41a87dad0U, 0x77bbc24826294934U)

WARPSIM_CONSTEXPR WARPSIM_ANYWHERE uint32_t warpsim_jump_word(WarpsimJump jump, int word) {
    return word == 4 ? jump.high : (uint32_t)(jump.low >> 32 * word);
}

/* One jump after the other. */
WARPSIM_CONSTEXPR WARPSIM_ANYWHERE WarpsimJump warpsim_jump_product(WarpsimJump a, WarpsimJump b) {
    WarpsimJump product = {0, 0}, modulus = WARPSIM_XORWOW_POLYNOMIAL;
    for (int word = 0; word < 5; word++) {
        uint32_t bits = warpsim_jump_word(b, word);
        for (int bit = 0; bit < 32; bit++, bits >>= 1U) {
            if (bits & 1U)
                product.low ^= a.low, product.high ^= a.high;
            uint32_t overflows = a.high >> 31U;
            a.high = a.high << 1U | (uint32_t)(a.low >> 127U), a.low <<= 1U;
            if (overflows)
                a.low ^= modulus.low, a.high ^= modulus.high;
        }
    }
    return product;
}

/* It leaves the counter to the caller. */
WARPSIM_ANYWHERE void warpsim_xorwow_jump(WarpsimXorwow *state, WarpsimJump jump) {
    WarpsimXorwow term = *state, sum = {state->counter, {0}};
    for (int word = 0; word < 5; word++) {
        uint32_t bits = warpsim_jump_word(jump, word);
        for (int bit = 0; bit < 32; bit++) {
            for (int i = 0; i < 5; i++)
                sum.words[i] ^= term.words[i] & -(bits >> bit & 1U);
            warpsim_xorwow_next(&term);
        }
    }
    *state = sum;
}

WARPSIM_ANYWHERE void warpsim_xorwow_repeat(WarpsimXorwow *state, WarpsimJump jump,
                                            uint64_t times) {
    for (; times; times >>= 1U, jump = warpsim_jump_product(jump, jump))
        if (times & 1U)
            warpsim_xorwow_jump(state, jump);
}

WARPSIM_ANYWHERE void warpsim_xorwow_skip(WarpsimXorwow *state, uint64_t steps) {
    if (steps < 4096) {
        for (; steps; steps--)
            warpsim_xorwow_next(state);
        return;
    }
    WarpsimJump one_step = {2, 0};
    warpsim_xorwow_repeat(state, one_step, steps);
    state->counter += (uint32_t)steps * WARPSIM_XORWOW_INCREMENT;
}
