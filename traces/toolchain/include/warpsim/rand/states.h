/* The states of cuRAND's and hipRAND's device API, and what is drawn from them.
 * Each engine says how it starts and skips, and gives bits and fractions. */
#pragma once

#include "distributions.h"
#include "mrg.h"
#include "philox.h"
#include "xorwow.h"

namespace __warpsim {

/* The jumps of 1 to 15 subsequences, of 16 times as many, and so on. With them, a thread of a
 * million takes five jumps to its own. They are only worked out for a file that needs them. */
enum { JUMP_DIGITS = 6 };

struct Jumps {
    WarpsimJump of_digit[JUMP_DIGITS][15], beyond;

    constexpr Jumps(WarpsimJump jump) : of_digit(), beyond(jump) {
        for (auto &row : of_digit) {
            WarpsimJump unit = beyond;
            for (auto &entry : row)
                entry = beyond, beyond = warpsim_jump_product(beyond, unit);
        }
    }
};

template <class T> __host__ __device__ void skip_xorwow(WarpsimXorwow *state, uint64_t count) {
    static constexpr Jumps JUMPS{WarpsimJump WARPSIM_XORWOW_SUBSEQUENCE};
#pragma nounroll
    for (int digit = 0; digit < JUMP_DIGITS && count; digit++, count /= 16)
        if (count % 16)
            warpsim_xorwow_jump(state, JUMPS.of_digit[digit][count % 16 - 1]);
    warpsim_xorwow_repeat(state, JUMPS.beyond, count);
}

struct Xorwow : WarpsimXorwow {
    static WARPSIM_ON_BOTH(WarpsimXorwow, seeded, (uint64_t seed),
                           warpsim_xorwow_seeded(seed)) template <class T = void>
    WARPSIM_ANYWHERE void skip(uint64_t subsequences, uint64_t steps) {
        skip_xorwow<T>(this, subsequences);
        warpsim_xorwow_skip(this, steps);
    }
    WARPSIM_ON_BOTH(uint32_t, bits, (), warpsim_xorwow_next(this))
    WARPSIM_ON_BOTH(float, uniform, (), warpsim_uniform(bits()))
    WARPSIM_ON_BOTH(double2, two_fine_uniforms, (), {uniform_double(), uniform_double()})
    WARPSIM_ANYWHERE double uniform_double() {
        uint32_t low = bits();
        return warpsim_uniform_of_53_bits(low, bits());
    }
};

/* Unlike the others, it takes only 32 bits for a single double. */
struct Philox : WarpsimPhilox {
    static WARPSIM_ON_BOTH(WarpsimPhilox, seeded, (uint64_t seed), warpsim_philox_seeded(seed))
        WARPSIM_ON_BOTH(void, skip, (uint64_t subsequences, uint64_t steps),
                        warpsim_philox_skip(this, subsequences, steps))
            WARPSIM_ON_BOTH(uint32_t, bits, (), warpsim_philox_next(this))
                WARPSIM_ON_BOTH(float, uniform, (), warpsim_uniform(bits()))
                    WARPSIM_ON_BOTH(double, uniform_double, (),
                                    warpsim_uniform_of_32_bits(bits())) WARPSIM_ANYWHERE float4
        four_uniforms() {
        uint4 four = warpsim_philox_next_four(this);
        return {warpsim_uniform(four.x), warpsim_uniform(four.y), warpsim_uniform(four.z),
                warpsim_uniform(four.w)};
    }
    WARPSIM_ANYWHERE double2 two_fine_uniforms() {
        uint4 four = warpsim_philox_next_four(this);
        return {warpsim_uniform_of_53_bits(four.x, four.y),
                warpsim_uniform_of_53_bits(four.z, four.w)};
    }
};

struct Mrg : WarpsimMrg {
    static WARPSIM_ON_BOTH(WarpsimMrg, seeded, (uint64_t seed),
                           warpsim_mrg_seeded(seed)) WARPSIM_ANYWHERE
        void skip(uint64_t subsequences, uint64_t steps) {
        warpsim_mrg_skip_subsequences(this, subsequences);
        warpsim_mrg_skip(this, steps);
    }
    WARPSIM_ON_BOTH(uint32_t, bits, (), warpsim_mrg_bits(this))
    WARPSIM_ON_BOTH(float, uniform, (), float(uniform_double()))
    WARPSIM_ON_BOTH(double, uniform_double, (), warpsim_mrg_fraction(this))
    WARPSIM_ON_BOTH(double2, two_fine_uniforms, (), {uniform_double(), uniform_double()})
};

template <class Engine> struct RandomState : Engine {
    /* Normal numbers come in pairs, and the second waits for the next call. */
    int has_float, has_double;
    float spare_float;
    double spare_double;

    WARPSIM_ANYWHERE void start(uint64_t seed, uint64_t subsequence, uint64_t offset) {
        RandomState fresh = {};
        static_cast<decltype(Engine::seeded(0)) &>(fresh) = Engine::seeded(seed);
        fresh.skip(subsequence, offset);
        *this = fresh;
    }
    WARPSIM_ANYWHERE float2 two_normals() {
        float first = this->uniform();
        return warpsim_normals(first, this->uniform());
    }
    WARPSIM_ANYWHERE double2 two_double_normals() {
        double2 pair = this->two_fine_uniforms();
        return warpsim_double_normals(pair.x, pair.y);
    }
    WARPSIM_ANYWHERE float normal() {
        if (!(has_float = !has_float))
            return spare_float;
        float2 pair = two_normals();
        spare_float = pair.y;
        return pair.x;
    }
    WARPSIM_ANYWHERE double double_normal() {
        if (!(has_double = !has_double))
            return spare_double;
        double2 pair = two_double_normals();
        spare_double = pair.y;
        return pair.x;
    }
};

WARPSIM_ANYWHERE float4 four_normals(float4 uniform) {
    float2 a = warpsim_normals(uniform.x, uniform.y), b = warpsim_normals(uniform.z, uniform.w);
    return {a.x, a.y, b.x, b.y};
}

/* Braces evaluate in order, so the pair that is drawn first comes first. */
struct TwoPairs {
    double2 a, b;
    WARPSIM_ON_BOTH(, operator double4, () const, {a.x, a.y, b.x, b.y})
};

WARPSIM_ON_BOTH(float, log_normal, (float x, float mean, float deviation),
                ::expf(mean + deviation * x))
WARPSIM_ON_BOTH(double, log_normal, (double x, double mean, double deviation),
                ::exp(mean + deviation * x))

template <class Vector, class Real>
WARPSIM_ANYWHERE Vector log_normals(Vector normals, Real mean, Real deviation) {
    struct {
        Real each[sizeof(Vector) / sizeof(Real)];
    } parts = bits_as<decltype(parts)>(normals);
    for (Real &part : parts.each)
        part = log_normal(part, mean, deviation);
    return bits_as<Vector>(parts);
}

/* Knuth's product of uniform numbers for a small mean; else Hoermann's transformed rejection,
 * from "The transformed rejection method for generating Poisson random variables" (1993). */
template <class State> __host__ __device__ unsigned poisson(State *state, double mean) {
    if (mean < 10) {
        unsigned count = 0;
        for (double product = ::exp(mean); (product *= state->uniform_double()) > 1;)
            count++;
        return count;
    }
    double b = 0.931 + 2.53 * ::sqrt(mean), a = -0.059 + 0.02483 * b;
    for (;;) {
        double u = state->uniform_double() - 0.5, v = state->uniform_double(),
               edge = 0.5 - ::fabs(u);
        double k = ::floor((2 * a / edge + b) * u + mean + 0.43);
        if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2))
            return unsigned(k);
        if (k >= 0 && (edge >= 0.013 || v <= edge) &&
            ::log(v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b)) <=
                k * ::log(mean) - mean - ::lgamma(k + 1))
            return unsigned(k);
    }
}

} // namespace __warpsim

/* These have no prefix in either library. MRG32k3a's sequences are not its subsequences. */
template <class Engine>
WARPSIM_ON_BOTH(void, skipahead, (unsigned long long steps, __warpsim::RandomState<Engine> *state),
                state->skip(0, steps))
template <class Engine>
WARPSIM_ON_BOTH(void, skipahead_subsequence,
                (unsigned long long count, __warpsim::RandomState<Engine> *state),
                state->skip(count, 0))
template <class Engine>
WARPSIM_ANYWHERE
    void skipahead_sequence(unsigned long long count, __warpsim::RandomState<Engine> *state) {
    /* 2^127 steps are 2^51 subsequences, which 64 bits count up to 4,096 times. */
    if (__is_same(Engine, __warpsim::Mrg)) {
        for (; count > 4096; count -= 4096)
            state->skip(1ULL << 63U, 0);
        count <<= 51U;
    }
    state->skip(count, 0);
}
