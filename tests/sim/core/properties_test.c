/* What must hold for every bundled kernel on machines drawn from a seed. */
#include "tests/support/simulate.h"

#include <string.h>

static const struct {
    const char *name, *parameters;
} KERNELS[] = {{"triad", "n=5000"},
               {"pchase", "n=100 steps=300"},
               {"stride", "n=2048"},
               {"gather", "n=3000"},
               {"divergence", "n=500 group=8 work=40"},
               {"transpose", "n=64"},
               {"reduction", "n=10000"},
               {"histogram", "n=5000"},
               {"stencil3d", "n=16"},
               {"sgemm-naive", "n=32"},
               {"sgemm-tiled", "n=64"},
               {"spmv-csr", "n=200 matrix=powerlaw"}};

enum { MACHINES = 4 };

static void vary(GpuConfig *config, GRand *random, const char *const *choices) {
    for (; *choices; choices++) {
        g_auto(GStrv) words = g_strsplit(*choices, " ", -1);
        const char *value = words[1 + g_rand_int(random) % (g_strv_length(words) - 1)];
        EXPECT_EQ(config_override(config, text_of("%s=%s", words[0], value), NULL), true);
    }
}

static void for_each_case(void (*check)(const GpuConfig *config, size_t kernel, GRand *random)) {
    static const char *const SHAPES[] = {"sm.count 1 3 7",
                                         "sm.warp_width 32 64",
                                         "l1.unified 0 1",
                                         "l1.line_bytes 64 128",
                                         "l1.write_allocate 0 1",
                                         "l1.max_misses 2 256",
                                         "l2.size_kib 12 500",
                                         "l2.partitions 1 2 3",
                                         "l2.per_die 0 1",
                                         "l2.write_back 0 1",
                                         "l3.size_kib 0 24",
                                         "dram.channels 3 5",
                                         NULL};
    const GpuConfig usual = round_gpu("");
    for (size_t kernel = 0; kernel < G_N_ELEMENTS(KERNELS); kernel++) {
        for (size_t seed = kernel * MACHINES; seed < (kernel + 1) * MACHINES; seed++) {
            g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
            GpuConfig config = usual;
            now_checking("for %s with seed %zu", KERNELS[kernel].name, seed);
            vary(&config, random, SHAPES);
            check(&config, kernel, random);
        }
    }
}

static Outcome run(const GpuConfig *config, size_t kernel) {
    return run_workload(config, KERNELS[kernel].name, KERNELS[kernel].parameters);
}

static void check_conservation(const GpuConfig *config, size_t kernel,
                               G_GNUC_UNUSED GRand *random) {
    Counters sum = run(config, kernel).counters;
    const char *name = KERNELS[kernel].name;
    bool has_atomics = g_str_equal(name, "reduction") || g_str_equal(name, "histogram");
    uint64_t l2_missed = sum.l2_read_bytes - sum.l2_hit_bytes;
    if (!has_atomics) /* which read at the L2 without being loads */
        EXPECT_EQ(sum.l1_hit_bytes + sum.l2_read_bytes, sum.l1_read_bytes);
    EXPECT_EQ(sum.l2_write_bytes, sum.l1_write_bytes);
    EXPECT_EQ(sum.l3_read_bytes, config->gpu.l3.size_kib ? l2_missed : 0);
    EXPECT_EQ(sum.l3_hit_bytes + sum.dram_read_bytes, l2_missed);
    EXPECT_LESS(sum.dram_write_bytes, sum.l2_write_bytes + 1);
    EXPECT_LESS(sum.thread_instructions, sum.warp_instructions * config->gpu.sm.warp_width + 1);
}

Test(properties, what_misses_one_level_is_read_from_the_next) {
    for_each_case(check_conservation);
}

static void check_timing_keys(const GpuConfig *config, size_t kernel, GRand *random) {
    static const char *const TIMINGS[] = {
        "fp32.latency_cycles 1 9",      "integer.lanes 16 64",
        "l1.hit_latency_cycles 5 120",  "l2.hit_latency_cycles 2 700",
        "dram.latency_ns 10 5000",      "dram.bandwidth_gbs 5 900",
        "shared.latency_cycles 2 70",   "sm.clock_mhz 500 2100",
        "dispatch.turnaround_ns 1 900", NULL};
    GpuConfig retimed = *config;
    vary(&retimed, random, TIMINGS);
    Counters before = run(config, kernel).counters, after = run(&retimed, kernel).counters;
    EXPECT_EQ(after.warp_instructions, before.warp_instructions);
    EXPECT_EQ(after.thread_instructions, before.thread_instructions);
    EXPECT_EQ(after.l1_read_bytes, before.l1_read_bytes);
    EXPECT_EQ(after.shared_bank_cycles, before.shared_bank_cycles);
}

Test(properties, timing_keys_never_change_what_is_executed) {
    for_each_case(check_timing_keys);
}

static void check_repeat(const GpuConfig *config, size_t kernel, G_GNUC_UNUSED GRand *random) {
    Outcome first = run(config, kernel), second = run(config, kernel);
    EXPECT_EQ(second.cycles, first.cycles);
    EXPECT_EQ(memcmp(first.counters.all, second.counters.all, sizeof first.counters.all), 0);
}

Test(properties, a_second_run_repeats_every_counter) {
    for_each_case(check_repeat);
}

static void check_triad(const GpuConfig *config, size_t kernel, G_GNUC_UNUSED GRand *random) {
    unsigned n = 256 * (unsigned)(kernel + 1);
    Counters sum = run_workload(config, "triad", text_of("n=%u", n)).counters;
    EXPECT_EQ(sum.dram_read_bytes, 2 * 8 * n);
    EXPECT_EQ(sum.dram_write_bytes, 8 * n);
}

Test(properties, a_stream_moves_each_byte_once_whatever_the_caches) {
    for_each_case(check_triad);
}
