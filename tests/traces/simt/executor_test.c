/* The values that whole launches leave in memory. */
#include "tests/traces/simt/compiled.h"

#include "traces/simt/exec/executor.h"
#include "traces/simt/simt_source.h"

#include <string.h>

TestSuite(executor, .timeout = TIMEOUT_SECONDS);

static void compute(const char *body, unsigned jobs, void *out, size_t bytes) {
    GpuConfig config = round_gpu("");
    EXPECT_TEXT(compute_array(&config, body, jobs, "out", out, bytes), "no error");
}

Test(executor, memory_wraps_and_rounds_to_its_type) {
    double out[6];
    compute("grid 1; block 1\n"
            "global f64 out[6]; global i8 a[1]; global u16 b[1] = -2; global f32 c[1]\n"
            "shared f16 d[1]; local u8 e[2] = 300 + index; global i32 f[1] = 1 << 32\n"
            "a[0] = 200; c[0] = 16777217.0; d[0] = 2049.0\n"
            "out[0] = a[0]; out[1] = b[0]; out[2] = c[0]; out[3] = d[0]; out[4] = e[1]\n"
            "out[5] = f[0]",
            1, out, sizeof out);
    const double expected[] = {200 - 256, 65536 - 2, 1 << 24, 2048, 301 - 256, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        EXPECT_EQ(out[i], expected[i]);
}

Test(executor, what_is_not_stored_keeps_its_formula) {
    int32_t out[8];
    compute("grid 1; block 4; global i32 out[8] = 10 * index; out[2 * tid.x] += 1", 1, out,
            sizeof out);
    for (int i = 0; i < 8; i++)
        EXPECT_EQ(out[i], 10 * i + (i % 2 == 0));
}

Test(executor, a_formula_knows_the_block_and_thread_that_own_its_array) {
    int32_t out[128];
    compute("grid 2; block 64; global i32 out[128]\n"
            "shared i32 s[64] = 1000 * bid.x + index; local i32 own[4] = 100000 * tid.x + index\n"
            "s[tid.x] += 0; own[tid.x % 2] += 0\n"
            "out[bid.x * 64 + tid.x] = s[63 - tid.x] + own[3]",
            1, out, sizeof out);
    for (int i = 0; i < 128; i++)
        EXPECT_EQ(out[i], 1000 * (i / 64) + 63 - i % 64 + 100000 * (i % 64) + 3);
}

Test(executor, lanes_that_come_to_a_barrier_by_two_ways_pass_it_together) {
    int32_t out[32];
    compute("grid 1; block 32; global i32 out[32]; shared i32 s[32]\n"
            "if tid.x < 16 { s[tid.x] = tid.x; barrier; out[tid.x] = s[tid.x + 16] }\n"
            "else { s[tid.x] = tid.x; barrier; out[tid.x] = s[tid.x - 16] }",
            1, out, sizeof out);
    for (int i = 0; i < 32; i++)
        EXPECT_EQ(out[i], i ^ 16);
}

Test(executor, a_barrier_does_not_wait_for_lanes_that_return) {
    int32_t out[32];
    compute("grid 1; block 32; global i32 out[32]\n"
            "if tid.x < 16 { barrier } else { out[tid.x] = 2; return }\n"
            "barrier; out[tid.x] = 1",
            1, out, sizeof out);
    for (int i = 0; i < 32; i++)
        EXPECT_EQ(out[i], 1 + i / 16);
}

Test(executor, a_block_can_wait_for_a_later_one) {
    int32_t out[2];
    compute("grid 2; block 1; global i32 out[2], flag[1] = 0\n"
            "if bid.x == 0 { while flag[0] == 0 { }; out[0] = flag[0] } else { flag[0] = 7 }",
            1, out, sizeof out);
    EXPECT_EQ(out[0], 7);
}

/* The first two run side by side. In the others the order of the blocks shows, so they must not. */
Test(executor, the_number_of_threads_changes_no_result) {
    enum { N = 1 << 17 };
    static const char *const BODIES[] = {
        "out[i] = out[i] * 3 + i", "atomic_add(out[random(i, 100)], i)", "out[random(i, 1000)] = i",
        "out[i] = atomic_add(count[0], 1)", "if i >= 256 { out[i] = out[i - 256] + 1 }"};
    g_autofree int32_t *alone = g_new(int32_t, N), *together = g_new(int32_t, N);
    for (size_t i = 0; i < G_N_ELEMENTS(BODIES); i++) {
        now_checking("%s", BODIES[i]);
        const char *body = text_of("grid %d; block 256; global i32 out[%d] = index, count[1]\n"
                                   "let i = bid.x * 256 + tid.x; %s",
                                   N / 256, N, BODIES[i]);
        compute(body, 1, alone, N * sizeof *alone);
        compute(body, 4, together, N * sizeof *together);
        EXPECT_EQ(memcmp(alone, together, N * sizeof *alone), 0);
    }
    EXPECT_EQ(alone[N - 1], 255 + N / 256 - 1); /* each later block has added one */
}

Test(executor, the_first_fault_of_the_grid_is_the_one_named) {
    GpuConfig config = round_gpu("");
    int32_t out = 0;
    EXPECT_SAYS(compute_array(&config,
                              "grid 512; block 256; global i32 out[100 * 256 + 3]\n"
                              "out[bid.x * 256 + tid.x] = 1",
                              4, "out", &out, sizeof out),
                "thread 3 of block 100 accesses out[25603]");
}

Test(executor, a_whole_launch_may_loop_for_longer_than_a_timed_one) {
    GpuConfig config = round_gpu("");
    const char *body = text_of("grid 1; block 1; global i32 out[1]; var n = 0\n"
                               "while n * n < %d * %d { n += 1 }; out[0] = n",
                               ENDLESS_WARP_TRIPS + 9, ENDLESS_WARP_TRIPS);
    g_autoptr(KernelSource) source = simt_source_new(program_of(&config, body), &config.gpu);
    g_autoptr(DeviceMemory) memory = device_memory_new();
    source->values->use_memory(source->values, memory);
    GError *error = NULL;
    uint64_t steps = 0;
    source->values->execute(source->values, 1, &steps, &error);
    EXPECT_TEXT(take_message(&error), "no error");
    cr_expect_gt(steps, ENDLESS_WARP_TRIPS);
}
