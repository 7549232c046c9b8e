/* Which launches are sampled, and what the user is told. */
#include "tests/support/command.h"
#include "tests/support/simulate.h"
#include "tests/support/trace.h"

TestSuite(sampled_run, .fini = remove_scratch);

static const char *run_on_round(const char *arguments) {
    return answer_to(text_of("run %s --gpu " ROUND_GPU, arguments));
}

static void expect_whole_replay(const char *json) {
    EXPECT_TEXT(json_at(json, "kernels.0.sampled"), "false");
    EXPECT_NEAR(json_number(json, "kernels.0.sampling_error"), 0, 0);
    EXPECT_NEAR(json_number(json, "kernels.0.replayed_share"), 1, 0);
}

/* Each load touches 32 lines, which passes the threshold of sampling with few instructions. */
static const char *scattered_loads(const char *more) {
    return write_file("a.kernel",
                      text_of("kernel a; grid 1024; block 32; global i32 data[1024] = index\n"
                              "for i in 0 .. 32 { keep(data[lane * 32 + i]) }\n%s\n",
                              more));
}

Test(sampled_run, a_small_kernel_is_replayed_whole) {
    const char *json = run_on_round("triad -p n=2^16 --json");
    expect_whole_replay(json);
    EXPECT_TEXT(json_at(json, "kernels.0.cycles"),
                json_at(run_on_round("triad -p n=2^16 --json --exact"), "kernels.0.cycles"));
}

Test(sampled_run, exact_replays_all_of_a_launch_that_would_be_sampled) {
    const char *path = scattered_loads("");
    EXPECT_TEXT(json_at(run_on_round(text_of("%s --json", path)), "kernels.0.sampled"), "true");
    expect_whole_replay(run_on_round(text_of("%s --json --exact", path)));
}

Test(sampled_run, a_kernel_whose_blocks_wait_for_each_other_is_replayed_whole) {
    const char *path = scattered_loads("global i32 done[1024] = 0\n"
                                       "done[bid.x] = 1; while done[bid.x / 2] == 0 { }");
    expect_whole_replay(run_on_round(text_of("%s --json", path)));
}

Test(sampled_run, a_recorded_trace_as_large_is_replayed_whole) {
    g_autoptr(GString) loads = g_string_new(NULL);
    g_autoptr(GString) trace = g_string_new(trace_header(5, 1024, 32, ""));
    for (unsigned i = 0; i < 32; i++)
        g_string_append(loads, "0000 ffffffff 1 R2 LDG.E 0 4 1 0x10000 128 0\n");
    for (unsigned block = 0; block < 1024; block++)
        g_string_append(trace, trace_block(block, loads->str));
    const char *json = run_on_round(text_of("%s --json", write_file("a.traceg", trace->str)));
    expect_whole_replay(json);
    EXPECT_NEAR(json_number(json, "kernels.0.l1.lines"), 1024 * 32 * 32, 0);
}

Test(sampled_run, says_so_with_an_estimate_of_its_error) {
    const char *json = run_on_round("triad -p n=2^26 --json");
    EXPECT_TEXT(json_at(json, "kernels.0.sampled"), "true");
    EXPECT_LESS(0, json_number(json, "kernels.0.sampling_error"));
    EXPECT_LESS(json_number(json, "kernels.0.sampling_error"), 0.05);
    EXPECT_LESS(0, json_number(json, "kernels.0.replayed_share"));
    EXPECT_LESS(json_number(json, "kernels.0.replayed_share"), 0.1);
    EXPECT_SAYS(run_on_round("triad -p n=2^26"), "sampled*instructions replayed*--exact");
}

Test(sampled_run, the_same_input_twice_gives_the_same_bytes) {
    const char *irregular = "spmv-csr -p matrix=powerlaw -p n=100000 --tolerance 10 --json";
    const char *json = run_on_round(irregular);
    EXPECT_TEXT(json_at(json, "kernels.0.sampled"), "true");
    EXPECT_TEXT(run_on_round(irregular), json);
}

Test(sampled_run, a_wider_tolerance_replays_less) {
    const char *key = "kernels.0.replayed_share";
    EXPECT_NEAR(json_number(run_on_round("triad -p n=2^20 --json"), key), 1, 0);
    EXPECT_LESS(json_number(run_on_round("triad -p n=2^20 --json --tolerance 10"), key), 0.5);
    EXPECT_TEXT(run_on_round("triad -p n=2^20 --json --tolerance 10%"),
                run_on_round("triad -p n=2^20 --json --tolerance 10"));
}

Test(sampled_run, a_tolerance_that_is_no_percentage_is_refused) {
    const char *const mistakes[] = {"0.02", "0", "-1", "50", "nan", "2,5", "five", NULL};
    for (const char *const *text = mistakes; *text; text++)
        EXPECT_SAYS(refusal_of(text_of("run triad -g t4 --tolerance=%s", *text)),
                    "--tolerance cannot be*percentage from 0.1 to 20");
    EXPECT_SAYS(refusal_of("run triad -g t4 --exact --tolerance 5"), "leave out --tolerance");
}

/* The blocks are alike, so those that were replayed are the replayed share of all. */
Test(sampled_run, the_plan_lists_the_blocks_that_were_left_out) {
    const char *json = run_on_round("triad -p n=2^26 --json --plan");
    double blocks = json_number(json, "kernels.0.blocks"), left_out = 0;
    for (unsigned i = 0;
         left_out < blocks * (1 - json_number(json, "kernels.0.replayed_share")) - 1; i++)
        left_out += json_number(json, text_of("sampling_plans.0.jumps.%u.blocks", i));
    EXPECT_NEAR(1 - left_out / blocks, json_number(json, "kernels.0.replayed_share"), 0.01);
    EXPECT_NEAR(json_number(json, "sampling_plans.0.sms"), 4, 0);
    EXPECT_SAYS(run_on_round("triad -p n=2^26 --plan"),
                "Sampling plan of launch 1*on 4 of 4 SMs*aged");
    EXPECT_SAYS(run_on_round("triad -p n=2^10 --plan"), "No launch was sampled");
}

/* Only a scale model is affordable, and all SMs contend for one address. */
Test(sampled_run, a_large_error_widens_the_range_and_is_in_the_first_line) {
    const char *path =
        write_file("a.kernel", "kernel a; grid 1 << 20; block 256; global i32 n[1]; f32 x = tid.x\n"
                               "for i in 0 .. 8 { for k in 0 .. 100 { x = x * x + 0.5 }\n"
                               "if lane == 0 { atomic_add(n[0], 1) } }\nkeep(x)");
    const char *command = text_of("run %s -g h100-sxm5 --tolerance 20", path),
               *json = answer_to(text_of("%s --json", command));
    g_auto(GStrv) lines = g_strsplit(answer_to(command), "\n", 2);
    EXPECT_SAYS(lines[0], "likely*sampling adds*%)");
    EXPECT_LESS(json_number(json, "range.low_us") *
                    (1 + json_number(json, "kernels.0.sampling_error")),
                json_number(json, "kernel_time_us") * 1.0001);
}

Test(sampled_run, an_access_out_of_bounds_in_one_block_of_many_is_found) {
    const char *path = write_file(
        "a.kernel", "kernel a; grid 1 << 15; block 256; let n = 1 << 23\n"
                    "global i32 to[n] = index == 4206649 ? n + 5 : index; global f32 x[n]\n"
                    "keep(x[to[bid.x * 256 + tid.x]])");
    EXPECT_SAYS(refusal_of(text_of("run %s --gpu " ROUND_GPU, path)),
                "thread 57 of block 16432*out of bounds");
}

Test(sampled_run, a_launch_whose_counters_would_overflow_is_refused) {
    const char *path = write_file("a.kernel", "kernel a; grid 1 << 30; block 256; f32 x = tid.x\n"
                                              "for t in 0 .. 1e9 { x = x * x + 0.5 }\nkeep(x)");
    EXPECT_SAYS(refusal_of(text_of("run %s --gpu " ROUND_GPU " --tolerance 10", path)),
                "counters would overflow");
}

Test(sampled_run, a_loop_too_long_to_count_is_refused) {
    const char *path =
        write_file("a.kernel", "kernel a; grid 1; block 32; global f32 a[1 << 26]\n"
                               "for k in 0 .. 1 << 56 { keep(a[(k * 32 + tid.x) % (1 << 26)]) }");
    EXPECT_SAYS(refusal_of(text_of("run %s -g h100-sxm5", path)), "counters would overflow");
}

/* The hot address sends it from a scale model, which lacks block 301, to all SMs. */
Test(sampled_run, an_error_that_only_the_second_replay_meets_is_reported) {
    const char *path = write_file(
        "a.kernel",
        "kernel a; grid 20000; block 256; let n = 20000 * 256\n"
        "global f32 values[8 * n], total[1]; f32 sum = 0\n"
        "for k in 0 .. 8 { sum += values[bid.x * 256 + tid.x + (bid.x == 301 ? 16 : k) * n] }\n"
        "if lane == 0 { atomic_add(total[0], sum) }");
    EXPECT_SAYS(refusal_of(text_of("run %s -g h100-sxm5", path)), "block 301*out of bounds");
}
