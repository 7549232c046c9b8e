/* Expected values are gpu-benches' measurements of strided loads, in cycles for each 32 lanes. */
#include "model/l1_lookup.h"
#include "tests/support/simulate.h"

/* The mean over the benchmark's eight offsets. */
static double cycles_on(const char *name, unsigned bytes, unsigned stride, bool is_load) {
    GpuConfig config = gpu_named(name, "");
    const Gpu *gpu = &config.gpu;
    BankMemo memo = {0};
    double sum = 0;
    for (uint64_t offset = 0; offset < 32; offset += 4) {
        WarpAccess access = {.mask = low_bits(gpu->sm.warp_width),
                             .base = offset * bytes,
                             .stride = (int64_t)stride * bytes,
                             .row_shift = 6,
                             .bytes = (uint8_t)bytes};
        LineAccess lines[MAX_LINES_PER_ACCESS];
        unsigned count = coalesce(gpu->l1.line_bytes, &access, lines);
        sum += l1_lookup_cycles(gpu, &memo, &access, is_load, lines, count);
    }
    return sum / 8 * 32 / gpu->sm.warp_width;
}

Test(l1_lookup, a_whole_warp_takes_the_worst_bank_of_data_or_of_tags) {
    EXPECT_NEAR(cycles_on("gh200", 4, 1, true), 1.01, 0.02);
    EXPECT_NEAR(cycles_on("gh200", 4, 8, true), 8, 0.02);
    EXPECT_NEAR(cycles_on("gh200", 8, 8, true), 16, 0.02);
    EXPECT_NEAR(cycles_on("a100-sxm4-80gb", 4, 17, true), 5.1, 0.05);
    EXPECT_NEAR(cycles_on("rx6900xt", 4, 33, true), 8, 0.02);
}

Test(l1_lookup, sixteen_addresses_a_cycle_take_two_for_a_warp) {
    EXPECT_NEAR(cycles_on("a40", 4, 1, true), 2, 0.02);
}

Test(l1_lookup, wide_lanes_go_four_at_a_time) {
    EXPECT_NEAR(cycles_on("mi210", 8, 7, true), 8.1, 0.02);
    EXPECT_NEAR(cycles_on("mi210", 8, 10, true), 12.1, 0.02);
    EXPECT_NEAR(cycles_on("mi210", 8, 33, true), 32.2, 0.02);
}

Test(l1_lookup, quads_that_are_not_adjacent_are_taken_apart) {
    EXPECT_NEAR(cycles_on("mi210", 4, 4, true), 32.2, 0.02);
    EXPECT_NEAR(cycles_on("mi210", 4, 5, true), 14.1, 0.02);
    EXPECT_NEAR(cycles_on("mi210", 4, 17, true), 24.2, 0.02);
}

/* From GPUOpen's description of GCN: 16 lanes a cycle, against 4. */
Test(l1_lookup, only_loads_take_the_fast_path_for_adjacent_words) {
    EXPECT_NEAR(cycles_on("mi210", 4, 1, true), 32.0 / 16, 0);
    EXPECT_NEAR(cycles_on("mi210", 4, 1, false), 32.0 / 4, 0);
}
