#include "model/slice.h"
#include "tests/support/command.h"
#include "tests/support/simulate.h"

TestSuite(slice, .fini = remove_scratch);

Test(slice, a_3g_instance_has_three_gpcs_and_half_of_the_memory_system) {
    GpuConfig config = gpu_named("A100 80GB:3G.40GB", "");
    EXPECT_TEXT(config.name, "a100-sxm4-80gb:3g.40gb");
    EXPECT_EQ(config.is_stock, false);
    EXPECT_EQ(config.gpu.sm.count, 3 * 14);
    EXPECT_EQ(config.gpu.l2.size_kib, 40960 / 2);
    EXPECT_EQ(config.gpu.l2.slices, 80 / 2);
    EXPECT_EQ(config.gpu.l2.partitions, 1);
    EXPECT_NEAR(config.gpu.l2.persisting_share, 0, 0);
    EXPECT_NEAR(config.gpu.dram.size_gib, 40, 0);
    EXPECT_NEAR(config.gpu.dram.bandwidth_gbs, 2039.0 / 2, 0);
}

Test(slice, a_cpx_partition_is_one_die_that_dispatches_as_before) {
    Gpu whole = gpu_named("mi300x", "").gpu, die = gpu_named("mi300x:cpx", "").gpu;
    EXPECT_EQ(die.sm.count, 38);
    EXPECT_EQ(die.l2.size_kib, 4096);
    EXPECT_EQ(die.l2.slices, 16);
    EXPECT_EQ(die.l2.partitions, 1);
    EXPECT_EQ(die.l3.size_kib, 256 * 1024 / 8);
    EXPECT_NEAR(die.dram.size_gib, 192.0 / 8, 0);
    EXPECT_NEAR(die.dispatch.blocks_per_cycle, whole.dispatch.blocks_per_cycle, 0);
    EXPECT_EQ(gpu_named("mi300a:tpx", "").gpu.l2.partitions, 2);
}

Test(slice, every_slice_runs_and_one_of_each_gpu_has_all_the_memory) {
    g_autoptr(GPtrArray) names = config_catalogue();
    for (unsigned i = 0; i < names->len; i++) {
        GpuConfig whole = gpu_named(names->pdata[i], "");
        g_autoptr(GArray) slices = slices_of(&whole);
        unsigned with_all_memory = 0;
        for (unsigned k = 0; k < slices->len; k++) {
            const GpuConfig *slice = &g_array_index(slices, GpuConfig, k);
            now_checking("on %s", slice->name);
            with_all_memory += slice->gpu.dram.size_gib == whole.gpu.dram.size_gib;
            EXPECT_EQ(run_workload(slice, "triad", "n=256").counters.dram_write_bytes, 256 * 8);
        }
        EXPECT_EQ(with_all_memory, slices->len > 0);
    }
}

Test(slice, a_file_can_inherit_a_slice_or_be_cut) {
    const char *child = write_file("child.cfg", "inherits = \"mi300x:dpx\";");
    EXPECT_EQ(gpu_named(child, "").gpu.sm.count, 4 * 38);
    EXPECT_SAYS(refusal_of(text_of("gpus %s:cpx", child)), "a slice already");
    const char *larger = write_file("larger.cfg", "inherits = \"mi300x\"; sm = { count = 320; };");
    EXPECT_EQ(gpu_named(text_of("%s:cpx", larger), "").gpu.sm.count, 320 / 8);
}

Test(slice, a_wrong_name_is_answered_with_the_right_ones) {
    EXPECT_SAYS(refusal_of("gpus mi300a:qpx"), "no slice 'qpx'*spx, tpx, cpx");
    EXPECT_SAYS(refusal_of("gpus rtx4090:1g.5gb"), "has no slices");
    EXPECT_SAYS(refusal_of(text_of("gpus %s", write_file("a.cfg", "inherits = \"b200:1g\";"))),
                "a.cfg:1: *1g.23gb");
    EXPECT_SAYS(answer_to("gpus h200-sxm5"), "h200-sxm5:1g.18gb*h200-sxm5:7g.141gb");
}
