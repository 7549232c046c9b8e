/* Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011). It
 * scrambles a counter of 128 bits, whose upper half numbers the subsequence. */
#pragma once

#include "../vectors.h"

typedef struct {
    uint4 counter, output; /* the latter is the former, scrambled */
    uint2 key;
    uint32_t used; /* of the output's four numbers */
} WarpsimPhilox;

WARPSIM_ANYWHERE uint4 warpsim_philox(uint4 block, uint2 key) {
    for (int round = 0; round < 10; round++, key.x += 0x9e3779b9U, key.y += 0xbb67ae85U) {
        uint64_t first = (uint64_t)0xd2511f53U * block.x, second = (uint64_t)0xcd9e8d57U * block.z;
        block = make_uint4((uint32_t)(second >> 32U) ^ block.y ^ key.x, (uint32_t)second,
                           (uint32_t)(first >> 32U) ^ block.w ^ key.y, (uint32_t)first);
    }
    return block;
}

WARPSIM_ANYWHERE void warpsim_philox_advance(WarpsimPhilox *state, uint64_t subsequences,
                                             uint64_t blocks) {
    uint4 old = state->counter;
    uint64_t low = ((uint64_t)old.y << 32U | old.x) + blocks;
    uint64_t high = ((uint64_t)old.w << 32U | old.z) + subsequences + (low < blocks);
    state->counter =
        make_uint4((uint32_t)low, (uint32_t)(low >> 32U), (uint32_t)high, (uint32_t)(high >> 32U));
    state->output = warpsim_philox(state->counter, state->key);
}

WARPSIM_ANYWHERE void warpsim_philox_skip(WarpsimPhilox *state, uint64_t subsequences,
                                          uint64_t steps) {
    uint32_t used = state->used + (uint32_t)(steps % 4);
    state->used = used % 4;
    warpsim_philox_advance(state, subsequences, steps / 4 + used / 4);
}

/* It has no output until it has been skipped, if only by nothing. */
WARPSIM_ANYWHERE WarpsimPhilox warpsim_philox_seeded(uint64_t seed) {
    WarpsimPhilox state = {
        {0, 0, 0, 0}, {0, 0, 0, 0}, {(uint32_t)seed, (uint32_t)(seed >> 32U)}, 0};
    return state;
}

WARPSIM_ANYWHERE uint32_t warpsim_philox_next(WarpsimPhilox *state) {
    uint4 output = state->output;
    uint32_t used = state->used;
    state->used = (used + 1) % 4;
    if (used == 3)
        warpsim_philox_advance(state, 0, 1);
    return used == 0 ? output.x : used == 1 ? output.y : used == 2 ? output.z : output.w;
}

WARPSIM_ANYWHERE uint4 warpsim_philox_next_four(WarpsimPhilox *state) {
    uint4 a = state->output;
    warpsim_philox_advance(state, 0, 1);
    uint4 b = state->output;
    return state->used == 0   ? a
           : state->used == 1 ? make_uint4(a.y, a.z, a.w, b.x)
           : state->used == 2 ? make_uint4(a.z, a.w, b.x, b.y)
                              : make_uint4(a.w, b.x, b.y, b.z);
}
