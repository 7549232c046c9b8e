/* The vendors' published dense rates, in TFLOP/s. */
#include "tests/support/command.h"

TestSuite(mma_peak, .timeout = TIMEOUT_SECONDS);

static double tflops(const char *gpu, const char *parameter) {
    const char *json = answer_to(text_of("run mma-peak --gpu %s -p %s --json", gpu, parameter));
    return json_number(json, "kernels.0.flops.matrix") / json_number(json, "kernel_time_us") / 1e6;
}

Test(mma_peak, a_saturating_loop_reaches_each_published_peak) {
    const struct {
        const char *gpu, *dtype;
        double peak;
    } peaks[] = {{"v100-sxm2", "fp16", 125},
                 {"t4", "fp16", 65},
                 {"a100-sxm4-80gb", "fp16", 312},
                 {"a40", "fp16", 149.7},
                 {"l4", "fp16", 121},
                 {"l40", "fp16", 181.05},
                 {"rtx6000-ada", "fp16", 364},
                 {"rtx4090", "fp16", 165.2},
                 {"h100-sxm5", "fp16", 989},
                 {"h100-sxm5", "fp64", 66.9},
                 {"h100-pcie", "fp16", 756},
                 {"b200", "fp16", 2250},
                 {"b200", "fp64", 37},
                 {"rtx5090", "nvfp4", 1676},
                 {"mi100", "fp16", 184.6},
                 {"mi250x", "fp16", 383.0 / 2}, /* of two GPUs */
                 {"mi300a", "fp16", 980.6},
                 {"mi300x", "fp16", 1307.4},
                 {"mi325x", "fp16", 1307.4},
                 {"mi350x", "fp16", 2309.6},
                 {"mi355x", "mxfp4", 10066.3},
                 {"rx9070xt", "fp16", 195}};
    for (size_t i = 0; i < G_N_ELEMENTS(peaks); i++) {
        now_checking("for %s on %s", peaks[i].dtype, peaks[i].gpu);
        EXPECT_NEAR(tflops(peaks[i].gpu, text_of("dtype=%s", peaks[i].dtype)), peaks[i].peak, 0.02);
    }
}

Test(mma_peak, a_pair_of_blocks_reaches_the_same_peak) {
    EXPECT_NEAR(tflops("b200", "instruction=tcgen05_pair"), 2250, 0.02);
}

/* 2,880 lanes at 745 MHz */
Test(mma_peak, a_gpu_without_fp16_lanes_has_the_peak_of_fp32) {
    const char *json = answer_to("run mma-peak --gpu k40 -p n=16 --json");
    EXPECT_TEXT(json_at(json, "kernels.0.matrix.runs_as"), "fp32");
    EXPECT_NEAR(json_number(json, "kernels.0.matrix.peak_flops"), 2 * 2880 * 745e6, 0.001);
}

/* Measured by Luo et al. */
Test(mma_peak, a_warps_own_instructions_fall_short_on_hopper) {
    EXPECT_NEAR(tflops("h800-pcie", "instruction=mma"), 494.4, 0.04);
}
