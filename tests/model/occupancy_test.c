#include "tests/support/files.h"
#include "tests/support/simulate.h"

static Occupancy resident(const char *overrides, BlockNeeds needs) {
    GpuConfig config = round_gpu(overrides);
    return occupancy_of(&config.gpu, &needs);
}

static void expect_limit(BlockNeeds needs, unsigned blocks, const char *limiter) {
    Occupancy occupancy = resident("", needs);
    now_checking("for %s", limiter);
    EXPECT_EQ(occupancy.blocks_per_sm, blocks);
    EXPECT_TEXT(limiter_name(occupancy.limiter), limiter);
}

Test(occupancy, the_scarcest_resource_sets_the_limit) {
    expect_limit((BlockNeeds){.threads = 256, .registers = 16}, 2048 / 256, "threads");
    expect_limit((BlockNeeds){.threads = 32, .registers = 16}, 32, "blocks");
    expect_limit((BlockNeeds){.threads = 256, .registers = 64}, 65536 / 64 / 256, "registers");
    expect_limit((BlockNeeds){.threads = 256, .shared_bytes = 16384}, 48 / 16, "shared_memory");
    expect_limit((BlockNeeds){.threads = 256, .max_resident = 2}, 2, "kernel");
}

Test(occupancy, needs_are_rounded_up_to_allocation_units) {
    expect_limit((BlockNeeds){.threads = 65}, 64 / 3, "threads");
    expect_limit((BlockNeeds){.threads = 128, .registers = 33}, 65536 / 40 / 128, "registers");
    expect_limit((BlockNeeds){.threads = 32, .shared_bytes = 2049}, 49152 / 2304, "shared_memory");
}

Test(occupancy, a_block_of_96_threads_takes_two_whole_waves) {
    EXPECT_EQ(resident("sm.warp_width=64", (BlockNeeds){.threads = 96}).blocks_per_sm, 2048 / 128);
}

Test(occupancy, the_smallest_sufficient_carveout_is_taken_from_the_l1) {
    EXPECT_EQ(resident("", (BlockNeeds){.threads = 1024}).l1_bytes, 64 * 1024);
    EXPECT_EQ(resident("", (BlockNeeds){.threads = 1024, .shared_bytes = 256}).l1_bytes, 48 * 1024);
    EXPECT_EQ(resident("", (BlockNeeds){.threads = 1024, .shared_bytes = 8193}).l1_bytes,
              32 * 1024);
}

Test(occupancy, a_separate_lds_neither_takes_from_the_l1_nor_adds_to_it) {
    BlockNeeds none = {.threads = 1024}, all = {.threads = 1024, .shared_bytes = 49152};
    EXPECT_EQ(resident("l1.unified=false", none).l1_bytes, 64 * 1024);
    EXPECT_EQ(resident("l1.unified=false", all).l1_bytes, 64 * 1024);
}

Test(occupancy, a_block_that_cannot_fit_is_told_the_limit) {
    GpuConfig config = round_gpu("");
    EXPECT_SAYS(kernel_error(&config, "grid 1; block 2048", ""), "2048 threads*limit of 1024");
    EXPECT_SAYS(kernel_error(&config, "grid 1; block 1024; registers 65", ""),
                "65 registers*limit of 64");
    EXPECT_SAYS(kernel_error(&config, "grid 1; block 32; shared f32 tile[16384]", ""),
                "65536 bytes of shared memory*limit is 49152");
    EXPECT_SAYS(kernel_error(&config, "grid 1; block 32; global f32 all[1 << 33]", ""),
                "32 GiB*has 16");
}

static unsigned number_in(const char *cell) {
    return (unsigned)g_ascii_strtoull(cell, NULL, 10);
}

static void expect_nvidia_table(const char *capability, const char *name) {
    g_autofree char *table = NULL;
    cr_assert(g_file_get_contents(shared_path("reference/occupancy_nvidia.csv"), &table, 0, 0));
    GpuConfig config = gpu_named(name, "");
    g_auto(GStrv) rows = g_strsplit(table, "\n", -1);
    unsigned checked = 0;
    for (GStrv row = rows; *row; row++) {
        if (!g_str_has_prefix(*row, capability))
            continue;
        g_auto(GStrv) cells = g_strsplit(*row, ",", -1);
        BlockNeeds needs = {.threads = number_in(cells[1]),
                            .registers = number_in(cells[2]),
                            .shared_bytes = number_in(cells[3])};
        now_checking("in row %s", *row);
        EXPECT_EQ(occupancy_of(&config.gpu, &needs).blocks_per_sm, number_in(cells[4]));
        checked++;
    }
    EXPECT_LESS(100, checked);
}

Test(occupancy, agrees_with_nvidias_calculator) {
    expect_nvidia_table("7.0,", "v100-pcie");
    expect_nvidia_table("8.0,", "a100-sxm4-80gb");
    expect_nvidia_table("9.0,", "h100-sxm5");
}
