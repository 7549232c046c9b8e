#include "tests/support/command.h"
#include "tests/support/simulate.h"

TestSuite(import, .fini = remove_scratch);

static const char *queried(unsigned index, const char *name, const char *capability, unsigned sms) {
    return text_of(
        "Device %u: \"%s\"\r\n  CUDA Capability Major/Minor version number:    %s\r\n"
        "  Total amount of global memory:   8192 MBytes (8589934592 bytes)\r\n"
        "  (%03u) Multiprocessors, (128) CUDA Cores/MP:    1 CUDA Cores\r\n"
        "  GPU Max Clock rate:    1500 MHz (1.50 GHz)\r\n  Memory Clock rate:   7000 Mhz\r\n"
        "  Memory Bus Width:   128-bit\r\n  L2 Cache Size:   2097152 bytes\r\n",
        index, name, capability, sms);
}

static GpuConfig imported(const char *report, const char *options) {
    const char *text =
        answer_to(text_of("gpus --import %s %s", write_file("report.txt", report), options));
    return gpu_named(write_file("mine.cfg", text), "");
}

Test(import, device_query_gives_the_counts_and_the_bandwidth_and_the_generation_the_rest) {
    GpuConfig config = imported(queried(0, "A \\ card", "8.6", 20), "");
    EXPECT_TEXT(config.generation, "ampere-rtx");
    EXPECT_EQ(config.gpu.sm.count, 20);
    EXPECT_NEAR(config.gpu.sm.clock_mhz, 1500, 0);
    EXPECT_EQ(config.gpu.l2.size_kib, 2048);
    EXPECT_NEAR(config.gpu.dram.size_gib, 8, 0);
    EXPECT_NEAR(config.gpu.dram.bandwidth_gbs, 2 * 7 * 16, 0);
    EXPECT_EQ(config.sources[PARAM_INDEX_sm_count].origin, ORIGIN_DOCUMENTED);
    EXPECT_EQ(config.sources[PARAM_INDEX_board_power_w].origin, ORIGIN_ASSUMED);
}

Test(import, every_target_gives_a_config_that_loads_and_an_unknown_one_takes_its_neighbours) {
    static const char *const CASES[][2] = {
        {"2.1", "fermi"},      {"3.0", "kepler"}, {"5.0", "maxwell"},    {"6.0", "pascal"},
        {"6.2", "pascal-gtx"}, {"7.0", "volta"},  {"7.5", "turing"},     {"8.0", "ampere"},
        {"8.7", "ampere-rtx"}, {"9.0", "hopper"}, {"10.3", "blackwell"}, {"12.1", "blackwell-rtx"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        EXPECT_TEXT(imported(queried(0, "card", CASES[i][0], 16), "").generation, CASES[i][1]);
}

Test(import, rocminfo_lists_cpus_first_gives_one_dies_l2_and_no_bandwidth) {
    const char *report =
        "Agent 1\n Name: AMD EPYC\n Compute Unit: 96\n L2: 1024(0x400) KB\n"
        "Agent 2\n Name: gfx942\n Marketing Name:   \n L2: 4096(0x1000) KB\n"
        " Max Clock Freq. (MHz): 2100\n Compute Unit: 152\n"
        " Segment: GLOBAL; FLAGS: COARSE GRAINED\n Size: 100663296(0x6000000) KB\n";
    GpuConfig config = imported(report, "");
    EXPECT_TEXT(config.generation, "cdna3");
    EXPECT_EQ(config.gpu.l2.partitions, 152 / 38);
    EXPECT_EQ(config.gpu.l2.size_kib, 4 * 4096);
    EXPECT_NEAR(config.gpu.dram.size_gib, 96, 0);
    EXPECT_SAYS(run_warpsim(text_of("gpus --import %s", write_file("a", report))).errors,
                "rocminfo does not give*dram.bandwidth_gbs");
}

Test(import, several_devices_are_listed_and_picked_by_their_index) {
    const char *both =
        text_of("%s%s", queried(0, "First", "8.9", 24), queried(1, "Second", "6.1", 5));
    EXPECT_EQ(imported(both, "--device 1").gpu.sm.count, 5);
    for (const char *const *options = (const char *[]){"", "--device 2", NULL}; *options; options++)
        EXPECT_SAYS(refusal_of(text_of("gpus --import %s %s", write_file("a", both), *options)),
                    "--device:*0  First (sm_89)*1  Second (sm_61)");
}

Test(import, what_is_no_report_or_out_of_range_is_refused) {
    EXPECT_SAYS(refusal_of(text_of("gpus --import %s", write_file("a", "Result = FAIL"))),
                "tells of no GPU");
    EXPECT_SAYS(refusal_of(text_of("gpus --import %s", write_file("a", queried(0, "a", "9.0", 0)))),
                "does not give the SMs");
    EXPECT_SAYS(
        refusal_of(text_of("gpus --import %s", write_file("a", queried(0, "a", "9.0", 99999)))),
        "sm.count");
}
