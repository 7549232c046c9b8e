/* What the matrix products of validate/programs/sgemm.cu and wmma.cu should compute. */
#include "tests/programs/check.h"

static void sgemm(void **buffers, int m, int n, int k) {
    float *a = buffers[0], *b = buffers[1], *c = buffers[2];
    for (int row = 0; row < m; row++)
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int i = 0; i < k; i++)
                sum += a[row * k + i] * b[i * n + column];
            c[row * n + column] = 0.5F * sum + 3 * c[row * n + column];
        }
}

static void ragged_sgemm(void **buffers) {
    sgemm(buffers, 20, 35, 7);
}

static void deep_sgemm(void **buffers) {
    sgemm(buffers, 64, 64, 64);
}

static void wide_sgemm(void **buffers) {
    sgemm(buffers, 128, 128, 16);
}

static void wmma_gemm(void **buffers) {
    uint16_t(*a)[48] = buffers[0], (*b)[48] = buffers[1];
    float(*c)[32] = buffers[2];
    for (int row = 0; row < 64; row++)
        for (int column = 0; column < 32; column++)
            for (int i = 0; i < 48; i++)
                c[row][column] += (float)(half_value(a[row][i]) * half_value(b[column][i]));
}

static const char *sgemm_arguments(int m, int n, int k) {
    return text_of("%d %d %d 0.5 f32[%d]=random f32[%d]=random(1,2) 3 f32[%d]=random(2,3)", m, n, k,
                   m * k, k * n, m * n);
}

void check_products(const Rig *rig) {
    const Check checks[] = {
        {"step1_naive", "1,2", "32,32", sgemm_arguments(20, 35, 7), .reference = ragged_sgemm},
        {"step2_coalesced", "1,2", "1024", sgemm_arguments(20, 35, 7), .reference = ragged_sgemm},
        {"step3_shared", "2,2", "1024", sgemm_arguments(64, 64, 64), .reference = deep_sgemm},
        {"step4_columns", "2,2", "512", sgemm_arguments(128, 128, 16), .reference = wide_sgemm},
        {"step5_squares", "1", "256", sgemm_arguments(128, 128, 16), .reference = wide_sgemm},
        {"step6_vectors", "1", "256", sgemm_arguments(128, 128, 16), .reference = wide_sgemm},
        {"wmma_gemm", "2,2", "32,2",
         "f16[3072]=random(1,2) f16[1536]=random(-3,-1) f32[2048]=random 32 48",
         .reference = wmma_gemm}};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        check(rig, &checks[i]);
}
