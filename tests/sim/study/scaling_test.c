#include "sim/study/profile/scaling.h"
#include "tests/support/simulate.h"

TestSuite(scaling, .timeout = TIMEOUT_SECONDS);

static const ProfiledWork LARGE = {.blocks = 1e6, .threads = 256, .launches = 1, .time_us = 1001};

Test(scaling, a_kernel_that_saturates_dram_follows_its_bandwidth_and_no_other_rate) {
    GpuConfig from = round_gpu(""), wider = round_gpu("dram.bandwidth_gbs=128"),
              stronger = round_gpu("fp32.lanes=256");
    ProfiledWork work = LARGE;
    work.usage.amounts[USES_DRAM] = 64e3 * 1000;
    EXPECT_NEAR(scale_by_counters(&work, &from.gpu, &wider.gpu).ratio, 501.0 / 1001, 1e-6);
    EXPECT_NEAR(scale_by_counters(&work, &from.gpu, &stronger.gpu).ratio, 1, 1e-9);
}

Test(scaling, without_counters_the_range_spans_every_resource_that_the_grid_can_use) {
    GpuConfig from = round_gpu(""), to = round_gpu("sm.count=8 dram.bandwidth_gbs=32");
    ProfiledWork work = LARGE;
    Scaling scaling = scale_within_bounds(&work, &from.gpu, &to.gpu);
    EXPECT_NEAR(scaling.low, 501.0 / 1001, 1e-9);
    EXPECT_NEAR(scaling.high, 2001.0 / 1001, 1e-9);
    work.blocks = 4;
    EXPECT_NEAR(scale_within_bounds(&work, &from.gpu, &to.gpu).low, 1, 1e-9);
}

Test(scaling, only_the_part_of_a_copy_that_its_link_needs_gains_from_a_faster_one) {
    GpuConfig from = round_gpu(""), to = round_gpu("host.bandwidth_gbs=20");
    ProfiledWork work = {WORK_UPLOAD, .bytes = 1e6, .launches = 1, .time_us = 400};
    Scaling scaling;
    EXPECT_EQ(scale_by_links(&work, &from.gpu, &to.gpu, &scaling), true);
    EXPECT_NEAR(400 * scaling.ratio, 400 - 50, 1e-9);
}

/* The counters that a profiler would give of a simulated run. */
static ProfiledWork as_profiled(const Prediction *prediction, const Gpu *gpu) {
    const Counters *c = &prediction->totals;
    double sectors_per_line = (double)(c->l1_read_bytes + c->l1_write_bytes) / (double)c->l1_lines;
    return (ProfiledWork){
        .blocks = (double)c->blocks,
        .threads = 256,
        .launches = 1,
        .time_us = prediction->kernel_time_us,
        .usage = {.amounts = {(double)(c->dram_read_bytes + c->dram_write_bytes),
                              (double)(c->l2_read_bytes + c->l2_write_bytes),
                              (double)(c->l1_read_bytes + c->l1_write_bytes),
                              (double)c->warp_instructions, (double)c->fp32_flops,
                              (double)c->fp64_flops},
                  .reads = (double)c->l2_read_bytes / fmax(sectors_per_line, gpu->l1.sector_bytes),
                  .read_bytes = (double)c->l2_read_bytes}};
}

static Prediction *sampled(const GpuConfig *config, const char *kernel, const char *parameter) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Workload) workload = workload_open(kernel, (const char *[]){parameter, NULL}, &error);
    Prediction *prediction = predict(workload, config, &(PredictOptions){0}, &error);
    require_no_error(error);
    return prediction;
}

Test(scaling, counters_put_gather_and_stencil_near_their_full_simulation) {
    static const char *const KERNELS[][2] = {{"gather", "table=2^30"}, {"stencil3d", "n=384"}};
    static const char *const GPUS[] = {"h100-sxm5", "v100-sxm2", "mi210", "mi300x"};
    GpuConfig from = gpu_named("a100-sxm4-80gb", "");
    for (size_t k = 0; k < G_N_ELEMENTS(KERNELS); k++) {
        g_autoptr(Prediction) before = sampled(&from, KERNELS[k][0], KERNELS[k][1]);
        ProfiledWork work = as_profiled(before, &from.gpu);
        for (size_t i = 0; i < G_N_ELEMENTS(GPUS); i++) {
            now_checking("%s on %s", KERNELS[k][0], GPUS[i]);
            GpuConfig to = gpu_named(GPUS[i], "");
            g_autoptr(Prediction) after = sampled(&to, KERNELS[k][0], KERNELS[k][1]);
            EXPECT_NEAR(work.time_us * scale_by_counters(&work, &from.gpu, &to.gpu).ratio,
                        after->kernel_time_us, 0.1);
        }
    }
}
