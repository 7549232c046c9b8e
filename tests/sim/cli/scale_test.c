/* Memory must not grow with the length of a workload. */
#include "tests/support/command.h"
#include "tests/support/simulate.h"
#include "tests/support/trace.h"

#include <sys/resource.h>

TestSuite(scale, .fini = remove_scratch);

/* The most that any run of this test has held. A child starts as a copy of the test, so a test
 * that compares two must not grow in between. */
static double peak_mib_after(const char *workload, const char *key, double expected) {
    /* The sanitizer would otherwise hold on to all that is freed. */
    g_setenv("ASAN_OPTIONS", "quarantine_size_mb=0", true);
    const char *json = answer_to(text_of("run %s --exact --json --gpu " ROUND_GPU, workload));
    EXPECT_NEAR(json_number(json, key), expected, 0);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)usage.ru_maxrss / 1024;
}

Test(scale, memory_does_not_grow_with_the_grid) {
    double few = peak_mib_after("triad -p n=2^15 -p threads=32", "kernels.0.blocks", 1024);
    double many = peak_mib_after("triad -p n=2^22 -p threads=32", "kernels.0.blocks", 131072);
    EXPECT_LESS(many, few + 4);
}

Test(scale, memory_does_not_grow_with_the_blocks_of_a_trace) {
    const char *small = write_long_trace("small.traceg", 1000, 1, 1);
    const char *large = write_long_trace("large.traceg", 80000, 1, 1);
    double few = peak_mib_after(small, "kernels.0.blocks", 1000);
    EXPECT_LESS(peak_mib_after(large, "kernels.0.blocks", 80000), few + 4);
}

/* Held whole, the longer pair would take 42 MB. */
Test(scale, memory_does_not_grow_with_two_long_compressed_warps_that_meet_at_barriers) {
    const char *small = write_long_trace("small.traceg.gz", 1, 2, 2000);
    const char *large = write_long_trace("large.traceg.gz", 1, 2, 80000);
    double few = peak_mib_after(small, "kernels.0.dram.read_bytes", 2 * 2000 * 128);
    EXPECT_LESS(peak_mib_after(large, "kernels.0.dram.read_bytes", 2 * 80000 * 128), few + 24);
}

/* A simulator that visited 132 SMs in each of these 10^9 cycles would not finish. */
Test(scale, one_chasing_warp_costs_by_its_loads_however_many_sms_idle) {
    GpuConfig config = round_gpu("sm.count=132 dram.latency_ns=9800");
    EXPECT_NEAR(run_workload(&config, "pchase", "n=10000 steps=100000").cycles, 1e9, 0.001);
}
