#include "tests/support/command.h"
#include "tests/support/simulate.h"
#include "tests/support/trace.h"

TestSuite(cli, .fini = remove_scratch);

#define TRIAD "run triad --exact -p n=4096 --gpu " ROUND_GPU

Test(cli, run_prints_every_promised_key) {
    const char *json = answer_to(TRIAD " --json");
    double cycles = json_number(json, "kernels.0.cycles");
    EXPECT_TEXT(json_at(json, "format"), "1");
    EXPECT_TEXT(json_at(json, "gpu"), "round");
    EXPECT_TEXT(json_at(json, "warnings"), "[0]");
    EXPECT_TEXT(json_at(json, "kernels"), "[1]");
    EXPECT_NEAR(json_number(json, "time_us"), 2 + cycles / 1000, 1e-9);
    EXPECT_NEAR(json_number(json, "kernel_time_us"), cycles / 1000, 1e-9);
    EXPECT_NEAR(json_number(json, "kernels.0.time_us"), cycles / 1000, 1e-9);
    EXPECT_LESS(3 * 4096 / 32.0, json_number(json, "kernels.0.warp_instructions"));
    EXPECT_TEXT(json_at(json, "kernels.0.name"), "triad");
    EXPECT_TEXT(json_at(json, "kernels.0.sampled"), "false");
    EXPECT_TEXT(json_at(json, "kernels.0.occupancy.blocks_per_sm"), "8");
    EXPECT_TEXT(json_at(json, "kernels.0.l1.hit_rate"), "0");
    EXPECT_TEXT(json_at(json, "kernels.0.l2.hit_rate"), "0");
    EXPECT_TEXT(json_at(json, "kernels.0.dram.read_bytes"), "65536");
    EXPECT_TEXT(json_at(json, "kernels.0.dram.write_bytes"), "32768");
}

Test(cli, a_warm_run_finds_its_data_in_the_l2) {
    const char *json = answer_to(TRIAD " --json --cache warm");
    EXPECT_TEXT(json_at(json, "kernels.0.l2.hit_rate"), "1");
    EXPECT_TEXT(json_at(json, "kernels.0.dram.read_bytes"), "0");
}

Test(cli, set_changes_the_machine) {
    const char *json = answer_to(TRIAD " --json --set dram.bandwidth_gbs=1 --set sm.max_blocks=2");
    EXPECT_TEXT(json_at(json, "kernels.0.bottleneck"), "dram");
    EXPECT_TEXT(json_at(json, "kernels.0.occupancy.blocks_per_sm"), "2");
    EXPECT_NEAR(json_number(json, "kernel_time_us"), 65.536, 0.05);
}

Test(cli, the_report_gives_the_answer_then_the_cause_on_one_screen) {
    const char *text = answer_to(TRIAD " --set dram.bandwidth_gbs=1");
    EXPECT_SAYS(text, "triad on round* us*Limited by DRAM bandwidth*occupancy*L1*L2*DRAM*b[i]");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    EXPECT_LESS(g_strv_length(lines), 30);
    for (GStrv line = lines; *line; line++)
        EXPECT_LESS(g_utf8_strlen(*line, -1), 101);
}

Test(cli, the_same_input_gives_the_same_bytes) {
    const char *command = "run spmv-csr -p n=2000 -p matrix=powerlaw --gpu mi300x --json";
    EXPECT_TEXT(answer_to(text_of("%s --jobs 1", command)),
                answer_to(text_of("%s --jobs 3", command)));
}

Test(cli, warnings_go_to_standard_error_and_into_the_json) {
    const char *path = write_trace("k.traceg", "", "0000 ffffffff 0 FROB 0 0 0\n");
    Finished finished = run_warpsim(text_of("run %s --gpu v100-pcie --json", path));
    EXPECT_EQ(finished.status, 0);
    EXPECT_SAYS(finished.errors, "warning: FROB");
    EXPECT_SAYS(json_at(finished.output, "warnings.0"), "FROB");
}

Test(cli, a_misspelt_name_gets_a_suggestion) {
    EXPECT_SAYS(refusal_of("rnu"), "did you mean 'run'");
    EXPECT_SAYS(refusal_of("run traid --gpu mi210"), "did you mean 'triad'");
    EXPECT_SAYS(refusal_of("run triad --gpu h100-sxn5"), "did you mean 'h100-sxm5'");
    EXPECT_SAYS(refusal_of(TRIAD " --jsno"), "did you mean '--json'");
    EXPECT_SAYS(refusal_of(TRIAD " --set sm.cuont=1"), "did you mean 'sm.count'");
    EXPECT_SAYS(refusal_of(TRIAD " -p thread=1"), "did you mean 'threads'");
    EXPECT_SAYS(refusal_of("run spmv-csr --gpu mi210 -p matrix=mesj"), "did you mean 'mesh'");
    EXPECT_SAYS(refusal_of("kernels gahter"), "did you mean 'gather'");
    EXPECT_SAYS(refusal_of("gpus mi30x"), "did you mean 'mi300");
}

Test(cli, bad_usage_is_told_what_to_give) {
    EXPECT_SAYS(refusal_of(""), "give a command");
    EXPECT_SAYS(refusal_of("run triad"), "give a GPU");
    EXPECT_SAYS(refusal_of("run --gpu mi210"), "give a workload");
    EXPECT_SAYS(refusal_of(TRIAD " stride"), "unexpected 'stride'");
    EXPECT_SAYS(refusal_of(TRIAD " --cache tepid"), "cold or warm");
    EXPECT_SAYS(refusal_of(TRIAD " --jobs -1"), "--jobs cannot be -1");
}

Test(cli, bad_input_of_every_kind_exits_with_status_2) {
    const char *kernel = write_file("a.kernel", "kernel a\ngrid 1\nblock ?\n");
    const char *future = write_file("b.kernel", "format 99\nkernel b\n");
    const char *list = write_file("kernelslist.g", "\nkernel-1.traceg\n");
    EXPECT_SAYS(refusal_of(text_of("run %s --gpu mi210", kernel)), "a.kernel:3:");
    EXPECT_SAYS(refusal_of(text_of("run %s --gpu mi210", future)), "b.kernel:1:*upgrade");
    EXPECT_SAYS(refusal_of(text_of("run %s --gpu mi210", list)), "kernelslist.g:2:*missing");
    EXPECT_SAYS(refusal_of(text_of("run triad --gpu %s", kernel)), "a.kernel:1:");
    EXPECT_SAYS(refusal_of(TRIAD " -p threads=2048"), "cannot launch*limit of 1024");
}

Test(cli, help_is_an_answer) {
    EXPECT_SAYS(answer_to("--help"), "run*gpus");
    EXPECT_SAYS(answer_to("run --help"), "--gpu*--exact");
}

Test(cli, gpus_lists_the_catalogue_with_grades) {
    g_autoptr(GPtrArray) names = config_catalogue();
    const char *json = answer_to("gpus --json");
    EXPECT_TEXT(json_at(json, "gpus"), text_of("[%u]", names->len));
    for (unsigned i = 0; i < names->len; i++) {
        EXPECT_TEXT(json_at(json, text_of("gpus.%u.name", i)), names->pdata[i]);
        EXPECT_SAYS("validated inherited datasheet", json_at(json, text_of("gpus.%u.grade", i)));
    }
}

Test(cli, one_gpu_shows_every_key_with_its_origin) {
    const char *text = answer_to("gpus mi300x");
    for (const Param *param = PARAMS; param < PARAMS + PARAM_COUNT; param++)
        EXPECT_SAYS(text, param->key);
    EXPECT_EQ(g_regex_match_simple("sm.count +documented +mi300x +304\n", text, 0, 0), true);
}

Test(cli, kernels_lists_the_library_and_shows_a_source) {
    EXPECT_SAYS(answer_to("kernels"), "divergence*gather*histogram*pchase*reduction*sgemm-naive*"
                                      "sgemm-tiled*spmv-csr*stencil3d*stride*transpose*triad");
    EXPECT_SAYS(answer_to("kernels triad"), "kernel triad*param n");
}
