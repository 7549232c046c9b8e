#include "sim/runtime/library/rand/sequence.h"

#include "sim/runtime/library/connection.h"
#include "traces/toolchain/include/warpsim/rand/distributions.h"
#include "traces/toolchain/include/warpsim/rand/mrg.h"
#include "traces/toolchain/include/warpsim/rand/philox.h"
#include "traces/toolchain/include/warpsim/rand/xorwow.h"

#include <stdlib.h>

typedef union State {
    WarpsimXorwow xorwow;
    WarpsimMrg mrg;
    WarpsimPhilox philox;
} State;

/* In its turn a thread writes one number or one normal pair; with Philox, four numbers. */
static uint64_t places_per_turn(const Sequence *sequence) {
    return sequence->engine == PHILOX ? 4 : 1;
}

static State first_state(const Sequence *sequence) {
    switch (sequence->engine) {
    case XORWOW: return (State){.xorwow = warpsim_xorwow_seeded(sequence->seed)};
    case MRG32K3A: return (State){.mrg = warpsim_mrg_seeded(sequence->seed)};
    default: return (State){.philox = warpsim_philox_seeded(sequence->seed)};
    }
}

static void skip_steps(Engine engine, State *state, uint64_t steps) {
    switch (engine) {
    case XORWOW: warpsim_xorwow_skip(&state->xorwow, steps); break;
    case MRG32K3A: warpsim_mrg_skip(&state->mrg, steps); break;
    default: warpsim_philox_skip(&state->philox, 0, steps);
    }
}

static void skip_subsequence(Engine engine, State *state) {
    switch (engine) {
    case XORWOW:
        warpsim_xorwow_jump(&state->xorwow, (WarpsimJump)WARPSIM_XORWOW_SUBSEQUENCE);
        break;
    case MRG32K3A: warpsim_mrg_skip_subsequences(&state->mrg, 1); break;
    default: warpsim_philox_skip(&state->philox, 1, 0);
    }
}

/* The offset is so many whole rounds, and then a turn more for the first threads. */
static void start_threads(Sequence *sequence) {
    uint64_t turn = places_per_turn(sequence), round = turn * sequence->threads;
    State state = first_state(sequence);
    skip_steps(sequence->engine, &state, sequence->offset / round * turn);
    sequence->states = resized(NULL, sequence->threads * sizeof(State));
    sequence->place = sequence->offset % round;
    uint64_t rest = sequence->place;
    for (State *each = sequence->states; each < sequence->states + sequence->threads; each++) {
        uint64_t steps = rest < turn ? rest : turn;
        *each = state;
        skip_steps(sequence->engine, each, steps);
        rest -= steps;
        skip_subsequence(sequence->engine, &state);
    }
}

void rand_restart(Sequence *sequence) {
    free(sequence->states);
    sequence->states = NULL;
}

static State *current_thread(const Sequence *sequence) {
    return &sequence->states[sequence->place / places_per_turn(sequence)];
}

static void move_on(Sequence *sequence) {
    if (++sequence->place == places_per_turn(sequence) * sequence->threads)
        sequence->place = 0;
}

static uint32_t next_bits(Sequence *sequence) {
    State *state = current_thread(sequence);
    switch (sequence->engine) {
    case XORWOW: return warpsim_xorwow_next(&state->xorwow);
    case MRG32K3A: return warpsim_mrg_bits(&state->mrg);
    default: return warpsim_philox_next(&state->philox);
    }
}

static double next_uniform(Sequence *sequence, bool is_double) {
    if (sequence->engine == MRG32K3A)
        return warpsim_mrg_fraction(&current_thread(sequence)->mrg);
    uint32_t first = next_bits(sequence);
    return is_double ? warpsim_uniform_of_53_bits(first, next_bits(sequence))
                     : warpsim_uniform(first);
}

static void put(Form form, void *output, size_t index, double value) {
    if (form.distribution != UNIFORM)
        value = form.mean + form.deviation * value;
    if (form.distribution == LOG_NORMAL)
        value = exp(value);
    if (form.element_bytes == sizeof(double))
        ((double *)output)[index] = value;
    else
        ((float *)output)[index] = (float)value;
}

static void put_normal_pair(Sequence *sequence, Form form, void *output, size_t index) {
    bool is_double = form.element_bytes == sizeof(double);
    double u = next_uniform(sequence, is_double), v = next_uniform(sequence, is_double);
    double2 pair = warpsim_double_normals(u, v);
    put(form, output, index, pair.x);
    put(form, output, index + 1, pair.y);
    if (sequence->engine == PHILOX)
        move_on(sequence);
}

void rand_fill(Sequence *sequence, Form form, void *output, size_t count) {
    if (!sequence->states)
        start_threads(sequence);
    for (size_t i = 0; i < count; i++) {
        if (form.distribution == BITS)
            ((uint32_t *)output)[i] = next_bits(sequence);
        else if (form.distribution == UNIFORM)
            put(form, output, i, next_uniform(sequence, form.element_bytes == sizeof(double)));
        else
            put_normal_pair(sequence, form, output, i++);
        move_on(sequence);
    }
}
