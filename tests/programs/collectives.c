/* What the kernels of collectives.cu should compute. */
#include "tests/programs/check.h"

#include <math.h>

static void sum_tree(void **buffers) {
    int *in = buffers[0], *block_sums = buffers[1];
    for (int i = 0; i < 300; i++)
        block_sums[i / 128] += in[i];
}

static void sum_shuffles(void **buffers) {
    float *in = buffers[0], *total = buffers[1];
    for (int i = 0; i < 1000; i++)
        *total += in[i];
}

static void dot_atomic(void **buffers) {
    double *a = buffers[0], *b = buffers[1], *total = buffers[2];
    for (int i = 0; i < 700; i++)
        *total += a[i] * b[i];
}

static void product_by_swapping(void **buffers) {
    unsigned *in = buffers[0], *product = buffers[1];
    for (int i = 0; i < 150; i++)
        *product *= in[i] | 1U;
}

static void scan_blocks(void **buffers) {
    int *in = buffers[0], *out = buffers[1];
    for (int i = 0; i < 512; i++)
        out[i] = i % 256 ? out[i - 1] + in[i - 1] : 0;
}

static void scan_warps(void **buffers) {
    int *in = buffers[0], *out = buffers[1];
    for (int i = 0; i < 192; i++)
        out[i] = in[i] + (i % 32 ? out[i - 1] : 0);
}

static void count_bytes(void **buffers) {
    uint8_t *bytes = buffers[0];
    unsigned *counts = buffers[1];
    for (int i = 0; i < 2001; i++)
        counts[bytes[i]]++;
}

static void bitonic_sort(void **buffers) {
    int *keys = buffers[0];
    sort_ints(keys, 128);
    sort_ints(keys + 128, 128);
}

static void compact_positive(void **buffers) {
    int *in = buffers[0], *out = buffers[1], *count = buffers[2];
    for (int i = 0; i < 256; i++)
        if (in[i] > 0)
            out[(*count)++] = in[i];
}

static void softmax_rows(void **buffers) {
    float(*in)[70] = buffers[0], (*out)[70] = buffers[1];
    for (int row = 0; row < 6; row++) {
        float sum = 0;
        for (int i = 0; i < 70; i++)
            sum += expf(in[row][i]);
        for (int i = 0; i < 70; i++)
            out[row][i] = expf(in[row][i]) / sum;
    }
}

static void normalise_rows(void **buffers) {
    float(*in)[80] = buffers[0], (*out)[80] = buffers[1];
    for (int row = 0; row < 3; row++) {
        float mean = 0, variance = 0;
        for (int i = 0; i < 80; i++)
            mean += in[row][i] / 80;
        for (int i = 0; i < 80; i++)
            variance += powf(in[row][i] - mean, 2) / 80;
        for (int i = 0; i < 80; i++)
            out[row][i] = tanhf((in[row][i] - mean) / sqrtf(variance + 1e-5F));
    }
}

void check_collectives(const Rig *rig) {
    static const Check CHECKS[] = {
        {"sum_tree", "3", "128", "i32[300]=random(-99,99) i32[3] 300", sum_tree, .shared = "512"},
        {"sum_shuffles", "2", "160", "f32[1000]=random f32[1]=1.5 1000", .reference = sum_shuffles},
        {"dot_atomic", "3", "64", "f64[700]=random f64[700]=ramp f64[1] 700",
         .reference = dot_atomic},
        {"product_by_swapping", "2", "96", "u32[150]=random(0,9999) u32[1]=1 150",
         .reference = product_by_swapping},
        {"scan_blocks", "2", "128", "i32[512]=random(-99,99) i32[512]", .reference = scan_blocks},
        {"scan_warps", "2", "96", "i32[192]=random(-99,99) i32[192]", .reference = scan_warps},
        {"count_bytes", "2", "96", "u8[2001]=random(90,255) u32[256] 2001",
         .reference = count_bytes},
        {"bitonic_sort", "2", "128", "i32[256]=random(-999,999)", .reference = bitonic_sort},
        {"compact_positive", "2", "128", "i32[256]=random(-99,99) i32[256] i32[1]",
         compact_positive, .unordered = 1},
        {"softmax_rows", "2", "32,3", "f32[420]=random(-4,4) f32[420] 70",
         .reference = softmax_rows},
        {"normalise_rows", "3", "80", "f32[240]=random(-4,4) f32[240]",
         .reference = normalise_rows}};
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++)
        check(rig, &CHECKS[i]);
}
