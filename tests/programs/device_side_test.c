/* What kernels of whole programs call, and how they fail. */
#include "tests/programs/check.h"
#include "tests/support/program.h"

TestSuite(device_side, .fini = remove_scratch, .timeout = TIMEOUT_SECONDS);

/* Its two blocks that print lie in different chunks of the grid, which two cores may take. */
static void expect_only_its_prints(const char *gpu) {
    EXPECT_TEXT(output_of_program("device_side.cu", gpu, ""),
                "0.0 az  |te q -0007 1099511627776 0xff 1   1.50 1e-09%\n"
                "0.1 bz  |te q -0007 1099511627776 0xff 1   1.50 1e-09%\n"
                "100.0 az  |te q -0007 1099511627776 0xff 1   1.50 1e-09%\n"
                "100.1 bz  |te q -0007 1099511627776 0xff 1   1.50 1e-09%\n");
}

Test(device_side, a_program_passes_its_own_checks_in_ptx) {
    expect_only_its_prints("h100-sxm5");
}

Test(device_side, a_program_passes_its_own_checks_in_amds_code) {
    expect_only_its_prints("mi300x");
}

static const char *stop_of(const Rig *rig, const char *kernel) {
    int words[64];
    return compute_first_buffer(rig, &(Check){kernel, "4", "64", "i32[64]=0", .reference = NULL},
                                words);
}

static Rig expect_stops(const char *gpu) {
    Rig rig = rig_for("tests/programs/stops.cu", NULL, gpu);
    EXPECT_SAYS(stop_of(&rig, "asserts"),
                "stops.cu:5: thread 63 of block 2*void asserts(int *)*"
                "`threadIdx.x + blockIdx.x != 65` failed (kernel asserts");
    EXPECT_SAYS(stop_of(&rig, "traps"), "stops.cu:10: thread 40 of block 0 reaches a trap");
    EXPECT_SAYS(stop_of(&rig, "spins"), "stops.cu:16: thread 33 of block * is in a deadlock");
    EXPECT_SAYS(stop_of(&rig, "locks_twice"), "stops.cu:24: thread * is in a deadlock");
    EXPECT_SAYS(stop_of(&rig, "allocates"), "calls malloc or new*use warpsim exec");
    return rig;
}

Test(device_side, a_fault_names_its_line_and_thread_in_ptx) {
    Rig rig = expect_stops("h100");
    EXPECT_SAYS(stop_of(&rig, "parts_ways"),
                "stops.cu:35: thread 0 of block 0 is in a deadlock*thread 32 waits*stops.cu:37");
}

Test(device_side, a_fault_names_its_line_and_thread_in_amds_code) {
    expect_stops("mi300x");
}
