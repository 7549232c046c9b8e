/* Each benchmark against what follows from the round GPU's rates: 4 SMs at 1 GHz with 128 FP32
 * lanes and 128 bytes a cycle from the L1, and 64 GB/s from DRAM. */
#include "tests/support/simulate.h"
#include "validate/benchmark.h"
#include "validate/selection.h"

TestSuite(benchmarks, .timeout = 120);

static double figure(const char *overrides, const char *benchmark, const char *params,
                     const char *unit) {
    GpuConfig config = round_gpu(overrides);
    Measurement row = {.benchmark = benchmark, .params = params, .unit = unit};
    RowPrediction predicted;
    GError *error = NULL;
    benchmark_predict(&row, &config, &(ReplayOptions){0}, &predicted, &error);
    require_no_error(error);
    return predicted.figure;
}

Test(benchmarks, every_stream_kernel_counts_the_bytes_that_dram_moves) {
    const char *kernels[] = {"init", "read", "scale", "triad3", "triad4", "stencil3", "stencil5"};
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        now_checking("for %s", kernels[i]);
        const char *params = text_of("kernel=%s;block=256;blocks_per_sm=8;n=2^26", kernels[i]);
        EXPECT_NEAR(figure("dram.bandwidth_gbs=16", "stream", params, "GB/s"), 16, 0.03);
    }
}

/* A block waits 100 cycles to start and 200 for the L2, and runs a few dozen cycles of its own. */
Test(benchmarks, a_lone_block_of_l2_stream_lives_for_one_round_trip) {
    double rate = figure("l1.size_kib=0", "l2_stream",
                         "kernel=read;block=32;blocks_per_sm=1;length=9999", "GB/s");
    EXPECT_LESS(4 * 256 / 380.0, rate);
    EXPECT_LESS(rate, 4 * 256 / 300.0);
}

Test(benchmarks, the_sweeps_reach_the_rates_of_the_l1_and_the_l2) {
    EXPECT_NEAR(figure("", "l1_sweep",
                       "footprint_bytes=32768;elem_bytes=16;streams=2;block=512;blocks=4", "GB/s"),
                4 * 128, 0.03);
    EXPECT_NEAR(figure("l2.read_bytes_per_cycle=8 l2.size_kib=4096 l1.size_kib=8", "l2_sweep",
                       "footprint_bytes=2MiB;elem_bytes=8;loads_per_thread=64;paired=1", "GB/s"),
                8 * 8, 0.03);
}

Test(benchmarks, strides_count_cycles_for_each_warp_wide_load) {
    EXPECT_NEAR(figure("", "strides", "pattern=stride;elem_bytes=4;stride=16", "cycles"), 16, 0.02);
    EXPECT_NEAR(figure("", "strides", "pattern=block2d;elem_bytes=4;width=2;pitch=4128", "cycles"),
                16, 0.02);
}

Test(benchmarks, the_roofline_has_a_slope_and_a_roof) {
    EXPECT_NEAR(figure("dram.bandwidth_gbs=16", "roofline", "fma_per_elem=3;blocks=32", "GFLOP/s"),
                16, 0.03);
    EXPECT_NEAR(figure("", "roofline", "fma_per_elem=500;blocks=32", "GFLOP/s"), 4 * 128 * 2, 0.03);
}

Test(benchmarks, a_chain_of_small_kernels_runs_at_the_slower_of_host_and_gpu) {
    const char *params = "block=256;n=1000;launch=";
    EXPECT_NEAR(figure("launch.host_us=8", "small_kernels", text_of("%sstream", params), "GB/s"),
                16000 / 8e3, 0.001);
    EXPECT_NEAR(figure("launch.graph_us=99.5", "small_kernels", text_of("%sgraph", params), "GB/s"),
                16000 / 100e3, 0.005);
}

Test(benchmarks, every_bundled_row_can_be_rebuilt_and_some_200_are_the_default) {
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Measurement));
    measurements_bundled(rows, NULL);
    keep_stratified_subset(rows);
    EXPECT_NEAR(rows->len, 200, 0.15);
    for (unsigned i = 0; i < rows->len; i++) {
        const Measurement *row = &g_array_index(rows, Measurement, i);
        now_checking("for %s %s %s", row->device, row->benchmark, row->params);
        GpuConfig config = gpu_named(row->device, "");
        EXPECT_EQ(benchmark_accepts(row, &config), true);
    }
}

Test(benchmarks, parameters_that_mean_nothing_give_a_reason_instead_of_a_figure) {
    const Measurement rows[] = {
        {.benchmark = "pchase",
         .params = "footprint_bytes=512;node_bytes=64;loads=-5",
         .unit = "cycles"},
        {.benchmark = "pchase",
         .params = "footprint_bytes=512;node_bytes=64;loads=5;loads=9",
         .unit = "cycles"},
        {.benchmark = "stream",
         .params = "kernel=read;block=32;blocks_per_sm=0;n=99",
         .unit = "GB/s"},
        {.benchmark = "strides", .params = "pattern=block2d;elem_bytes=4", .unit = "cycles"}};
    const char *reasons[] = {"nothing to measure", "twice", "positive", "width and pitch"};
    GpuConfig config = round_gpu("");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        GError *error = NULL;
        benchmark_predict(&rows[i], &config, &(ReplayOptions){0}, &(RowPrediction){0}, &error);
        EXPECT_SAYS(take_message(&error), reasons[i]);
    }
}
