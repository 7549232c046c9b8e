#include "sim/study/metric.h"
#include "sim/study/variation.h"
#include "tests/support/simulate.h"

static Variation *parsed(const char *assignment, GError **error) {
    g_autoptr(Workload) workload = workload_from_kernel(
        "k",
        "format 1\nkernel k\nparam n = 4\nparam share = 0.5\nparam twice = 2 * share\n"
        "param matrix = \"mesh\"\n",
        NULL, error);
    return workload ? variation_parse(assignment, workload, error) : NULL;
}

/* The values with spaces between them, or the refusal. */
static const char *values_of(const char *assignment) {
    GError *error = NULL;
    g_autoptr(Variation) variation = parsed(assignment, &error);
    g_autofree char *joined = variation ? g_strjoinv(" ", variation->texts) : NULL;
    return joined ? kept(joined) : take_message(&error);
}

Test(variation, numbers_come_out_plain_and_in_the_unit_of_the_key) {
    EXPECT_TEXT(values_of("n=1e3, 2^10,1KiB,7"), "1000 1024 7");
    EXPECT_TEXT(values_of("L2.size_kib=512,1MiB..3MiB:1MiB"), "512 1024 2048 3072");
    EXPECT_TEXT(values_of("l2.size_kib=-1,2^40"), "-1 1099511627776");
}

Test(variation, a_linear_range_does_not_drift) {
    EXPECT_TEXT(values_of("n=1..3,64..130:32"), "1 2 3 64 96 128");
    EXPECT_TEXT(values_of("share=-0.3..0.3:0.1"), "-0.3 -0.2 -0.1 0 0.1 0.2 0.3");
}

Test(variation, a_geometric_range_rounds_as_its_key_needs) {
    EXPECT_TEXT(values_of("n=1..8:x1.5"), "1 2 3 5 8");
    EXPECT_TEXT(values_of("twice=1..4:x1.5"), "1 1.5 2.25 3.375");
    EXPECT_TEXT(values_of("n=1..1000:x10"), "1 10 100 1000");
    EXPECT_TEXT(values_of("l1.sector_bytes=32..128:x1.5"), "32 64 128");
}

Test(variation, texts_switches_and_lists_are_not_ranges) {
    EXPECT_TEXT(values_of("matrix=mesh,../a.mtx"), "mesh ../a.mtx");
    EXPECT_TEXT(values_of("l1.hashed=TRUE,0,1"), "true false");
    g_autoptr(Variation) lists = parsed("shared.carveouts_kib=0+8+1MiB,none", NULL);
    GpuConfig config = round_gpu("");
    cr_assert(variation_apply(lists, 0, &config, NULL, NULL));
    EXPECT_EQ(config.gpu.shared.carveouts_kib.items[2], 1024);
    cr_assert(variation_apply(lists, 1, &config, NULL, NULL));
    EXPECT_EQ(config.gpu.shared.carveouts_kib.count, 0);
}

Test(variation, mistakes_are_named) {
    EXPECT_SAYS(values_of("shar=1"), "no parameter 'shar'; did you mean 'share'?");
    EXPECT_SAYS(values_of("l2.size_kb=1"), "did you mean 'l2.size_kib'?");
    EXPECT_SAYS(values_of("n"), "not KEY=VALUES");
    EXPECT_SAYS(values_of("n=1,,2"), "empty");
    EXPECT_SAYS(values_of("n=many"), "'many' is no value");
    EXPECT_SAYS(values_of("sm.count=1MiB"), "'1MiB' is no value");
    EXPECT_SAYS(values_of("n=8..1"), "backwards");
    EXPECT_SAYS(values_of("n=1..8:0"), "above 0");
    EXPECT_SAYS(values_of("n=0..8:x2"), "start above 0");
    EXPECT_SAYS(values_of("n=1..8:x1"), "above 1");
    EXPECT_SAYS(values_of("n=1..2..8"), "FIRST..LAST");
    EXPECT_SAYS(values_of("n=1..1e18"), "more than 100000 values");
}

Test(variation, sizes_lie_along_an_axis_of_bytes) {
    g_autoptr(Variation) sizes = parsed("l2.size_kib=1MiB,4MiB,16MiB", NULL);
    EXPECT_EQ(variation_axis(sizes).unit, UNIT_BINARY_BYTES);
    EXPECT_EQ(variation_position(sizes, 1), 4 << 20);
    cr_expect(sizes->suits_log_axis);
    g_autoptr(Variation) even = parsed("n=1..100", NULL);
    cr_expect(!even->suits_log_axis);
}

Test(metric, a_stride_of_two_floats_uses_half_of_what_it_fetches) {
    GpuConfig config = gpu_named("v100-sxm2", "");
    g_autoptr(Prediction) prediction = predict_workload(&config, "stride", "n=4096 stride=2");
    EXPECT_NEAR(metric_find("l1.used_share", NULL)->of(prediction, &config.gpu), 0.5, 1e-9);
    cr_expect(isnan(metric_find("l3.hit_rate", NULL)->of(prediction, &config.gpu)));
    GError *error = NULL;
    metric_find("l2.hitrate", &error);
    EXPECT_SAYS(take_message(&error), "did you mean 'l2.hit_rate'?");
}
