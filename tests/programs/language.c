/* What the kernels of language.cu should compute, in two blocks of 64 threads. */
#include "tests/programs/check.h"

#include <math.h>
#include <string.h>

enum { THREADS = 128 };

static void for_each(void **buffers) {
    float *x = buffers[0];
    double *y = buffers[1];
    for (int i = 0; i < 100; i++)
        y[i] += 2.5F * x[i];
}

static void call_euclid(void **buffers) {
    unsigned *in = buffers[0], *out = buffers[1];
    for (int i = 0; i < THREADS; i++) {
        unsigned a = in[i] % 2 ? in[i] : 720, b = in[i] % 2 ? 945 : in[i], steps = 0;
        for (; b != 0; steps++) {
            unsigned rest = a % b;
            a = b;
            b = rest;
        }
        out[i] = a * 100 + steps;
    }
}

static void median_of_nine(void **buffers) {
    int *in = buffers[0], *out = buffers[1], window[9];
    for (int i = 0; i < THREADS; i++) {
        memcpy(window, in + i, sizeof window);
        sort_ints(window, 9);
        out[i] = window[4];
    }
}

static void generic_pointers(void **buffers) {
    int(*pairs)[2] = buffers[0], *out = buffers[1];
    for (int i = 0; i < THREADS; i++) {
        int in_shared[] = {2 * i, 1000}, in_local[] = {i, 2000};
        int *pair = (int *[]){pairs[i], in_shared, in_local}[i % 3];
        pair[0] += 7;
        out[i] = pair[0] + pair[1] + in_shared[0] + in_local[0];
    }
}

static unsigned reversed(unsigned value) {
    unsigned result = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        result = result << 1U | (value >> bit & 1U);
    return result;
}

static unsigned after_code(unsigned value, uint8_t code) {
    switch (code) {
    case 0: return value + 17;
    case 1: return value * 3 ^ 0x5a5aU;
    case 2: return value ^ 0x5a5aU;
    case 3: return value << 5U | value >> 27U;
    case 4: return reversed(value);
    case 5:
        return value + (unsigned)((value ? __builtin_clz(value) : 32) + __builtin_popcount(value));
    case 6: return value - 1;
    case 7: return value / 7;
    default: return ~value;
    }
}

static void interpret(void **buffers) {
    uint8_t(*codes)[11] = buffers[0];
    unsigned *out = buffers[1];
    for (unsigned i = 0; i < THREADS; i++) {
        out[i] = i;
        for (int n = 0; n < 11; n++)
            out[i] = after_code(out[i], codes[i][n]) + 1;
    }
}

static void wide_integers(void **buffers) {
    int64_t *a = buffers[0], *b = buffers[1], (*out)[4] = buffers[2];
    for (unsigned i = 0; i < THREADS; i++) {
        uint64_t bits = (uint64_t)a[i], mixed = bits * UINT64_C(0x9e3779b97f4a7c15);
        out[i][0] = a[i] / b[i];
        out[i][1] = a[i] % b[i];
        out[i][2] = (int64_t)((mixed ^ mixed >> 29U) % (uint64_t)b[i]);
        out[i][3] = (int64_t)(a[i] < 0 ? ~(~bits >> i % 64) : bits >> i % 64);
    }
}

static void narrow_integers(void **buffers) {
    int8_t *a = buffers[0];
    uint16_t *b = buffers[1];
    int16_t *quotients = buffers[2];
    uint8_t *clamped = buffers[3];
    for (int i = 0; i < THREADS; i++) {
        int odd = a[i] + (a[i] % 2 == 0), level = a[i] * 3 + b[i] / 512;
        quotients[i] = (int16_t)((int16_t)b[i] / odd + a[i] % 5);
        clamped[i] = (uint8_t)CLAMP(level, 0, 255);
    }
}

/* To 11 significant bits, with ties to even. */
static double rounded_to_half(double value) {
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return ldexp(nearbyint(ldexp(fraction, 11)), exponent - 11);
}

static void half_precision(void **buffers) {
    uint16_t *a = buffers[0], (*pairs)[2] = buffers[1];
    float *out = buffers[2];
    for (int i = 0; i < THREADS; i++) {
        double low = rounded_to_half(pow(half_value(pairs[i][0]), 2) + 1);
        double high = rounded_to_half(pow(half_value(pairs[i][1]), 2) + 1);
        out[i] = (float)(rounded_to_half(low + half_value(a[i]) / 2) - high);
    }
}

static void math_functions(void **buffers) {
    float *in = buffers[0], *singles = buffers[1];
    double *doubles = buffers[2];
    for (int i = 0; i < THREADS; i++) {
        double x = in[i];
        singles[i] = (float)(sin(x) + log(x) * floor(x) + pow(x, 1.5) + erf(x - 2) + exp(-x));
        doubles[i] = cos(x) + exp(-x) / sqrt(x) + log(x) + atan2(x, 2) + trunc(x * 3);
    }
}

void check_language(const Rig *rig) {
    static const struct {
        const char *kernel, *arguments;
        void (*reference)(void **buffers);
    } KERNELS[] = {
        {"for_each", "'{i32:100, f32[100]=ramp, f32:2.5, f64[100]=random}'", for_each},
        {"call_euclid", "u32[128]=random(0,99999) u32[128]", call_euclid},
        {"median_of_nine", "i32[136]=random(-99,99) i32[128] 9", median_of_nine},
        {"generic_pointers", "i32[256]=random(-99,99) i32[128]", generic_pointers},
        {"interpret", "u8[1408]=random(0,9) 11 u32[128]", interpret},
        {"wide_integers",
         "i64[128]=random(-4000000000000000,4000000000000000) "
         "i64[128]=ramp(-63000000999,1000000007) i64[512]",
         wide_integers},
        {"narrow_integers", "i8[128]=random(-128,128) u16[128]=random(0,65536) i16[128] u8[128]",
         narrow_integers},
        {"half_precision", "f16[128]=random(1,4) f16[256]=random(-4,-1) f32[128]", half_precision},
        {"math_functions", "f32[128]=random(0.1,9) f32[128] f64[128]", math_functions}};
    for (size_t i = 0; i < G_N_ELEMENTS(KERNELS); i++)
        check(rig, &(Check){KERNELS[i].kernel, "2", "64", KERNELS[i].arguments,
                            .reference = KERNELS[i].reference});
}
