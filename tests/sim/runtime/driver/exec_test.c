/* The cases are those of tests/programs/whole/cases.cu. */
#include "tests/support/program.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(exec, .timeout = TIMEOUT_SECONDS, .fini = remove_scratch);

static Finished run_case(const char *options, const char *words) {
    return exec_program("cases.cu", "h100-sxm5", text_of("%s -- %s", options, words));
}

static double kernel_figure(const char *json, unsigned launch, const char *key) {
    return json_number(json, text_of("kernels.%u.%s", launch, key));
}

static unsigned count_timed(const char *json, unsigned launches) {
    unsigned timed = 0;
    for (unsigned i = 0; i < launches; i++)
        timed += g_str_equal(json_at(json, text_of("kernels.%u.repeated", i)), "false");
    return timed;
}

Test(exec, passes_on_arguments_streams_and_status) {
    Finished run = run_case("", "echo '--json $HOME'");
    EXPECT_EQ(run.status, 7);
    EXPECT_TEXT(run.output, ".");
    EXPECT_SAYS(run.errors, "[--json $HOME]");
    run = run_case("--json", "echo word");
    EXPECT_EQ(json_number(run.output, "program.exit_status"), 7);
    EXPECT_SAYS(run.errors, "[word].");
}

/* Both also hold the few microseconds of submitting it. */
Test(exec, events_show_the_kernels_time_and_the_clock_includes_it) {
    Finished run = run_case("--json", "timers");
    double kernel_us = kernel_figure(run.output, 0, "time_us");
    EXPECT_LESS(1000, kernel_us);
    EXPECT_LESS(kernel_us, json_number(run.errors, "events"));
    EXPECT_LESS(json_number(run.errors, "events"), json_number(run.errors, "clock"));
    EXPECT_LESS(json_number(run.errors, "clock"), json_number(run.output, "time_us"));
    EXPECT_EQ(json_number(run.errors, "ready"), 0);
}

Test(exec, a_kernel_that_watches_the_clock_takes_as_long_as_it_waits) {
    for (int is_amd = 0; is_amd < 2; is_amd++) {
        const char *json = exec_program("cases.cu", is_amd ? "mi300x" : "h100-sxm5",
                                        "--json --set launch.kernel_us=0 -- sleep")
                               .output;
        EXPECT_NEAR(kernel_figure(json, 0, "cycles"), 100000, 0.02);
    }
}

Test(exec, a_repeated_launch_is_executed_again_when_its_input_or_output_has_changed) {
    EXPECT_TEXT(run_case("", "same").output, "00111");
}

Test(exec, streams_overlap_and_the_default_stream_waits_for_both) {
    const char *json = run_case("--json", "streams").output;
    EXPECT_LESS(kernel_figure(json, 1, "start_us"), kernel_figure(json, 0, "end_us"));
    EXPECT_LESS(kernel_figure(json, 1, "end_us"), kernel_figure(json, 2, "start_us") + 1e-3);
}

/* The first finds the caches cold, the second warm, and the last has another stride. */
Test(exec, of_like_launches_each_is_executed_and_few_are_timed) {
    Finished run = run_case("--json", "repeats");
    EXPECT_TEXT(run.errors, "201 200\n");
    EXPECT_TEXT(json_at(run.output, "kernels"), "[201]");
    EXPECT_EQ(count_timed(run.output, 201), 3);
    EXPECT_EQ(kernel_figure(run.output, 200, "l1.lines"),
              32 * kernel_figure(run.output, 199, "l1.lines"));
}

Test(exec, a_launch_whose_data_change_its_work_is_timed_on_the_data_that_it_found) {
    Finished usual = run_case("--json", "changing"), exact = run_case("--json --exact", "changing");
    EXPECT_TEXT(usual.errors, "995\n"); /* 1000 (1 - 0.999^5200) */
    for (unsigned i = 0; i < 5; i++)
        EXPECT_EQ(kernel_figure(usual.output, i, "flops.fp32"), 2 * 32 *
                                                                    (i < 2    ? 100
                                                                     : i == 2 ? 5000
                                                                              : 0));
    EXPECT_NEAR(json_number(usual.output, "kernel_time_us"),
                json_number(exact.output, "kernel_time_us"), 0.03);
    EXPECT_EQ(count_timed(usual.output, 5), 4);
    EXPECT_EQ(count_timed(exact.output, 5), 5);
}

/* Each of 32 warps has a line of indices and one of results, and gathers from 1 or from 32. */
Test(exec, a_launch_is_timed_again_when_a_kernel_has_scattered_its_indices) {
    const char *json = run_case("--json", "reordered").output;
    EXPECT_EQ(kernel_figure(json, 2, "l1.lines"), 32 * 3);
    EXPECT_LESS(32 * 32, kernel_figure(json, 4, "l1.lines"));
}

Test(exec, an_earlier_launch_is_not_replayed_on_bounds_that_it_never_had) {
    EXPECT_TEXT(output_of_program("cases.cu", "h100-sxm5", "-- reused"), "1\n");
}

/* Were they taken for one long wait, they would add up to ten minutes. */
Test(exec, queries_between_launches_do_not_grow) {
    EXPECT_LESS(json_number(run_case("--json", "flushing").output, "time_us"), 1e7);
}

Test(exec, a_deadlock_is_named_and_leaves_nothing_behind_after_a_reset) {
    Finished run = run_case("--json", "recovery");
    EXPECT_SAYS(run.errors, "cases.cu:*: thread * is in a deadlock*wait_for_more*719 0\n");
    EXPECT_NEAR(kernel_figure(run.output, 1, "time_us"), kernel_figure(run.output, 0, "time_us"),
                0.2);
}

/* Only the first read shows that the copy's source is needed. */
Test(exec, skipping_values_follows_copies_and_warns_of_a_read_that_came_too_late) {
    EXPECT_SAYS(run_case("--json --skip-values", "copied").errors,
                "0 2 3 *the host reads a small result that rests on skipped values");
}

Test(exec, a_launch_is_timed_again_when_its_atomics_collide_more) {
    const char *json = run_case("--json", "colliding").output;
    EXPECT_LESS(2 * kernel_figure(json, 3, "time_us"), kernel_figure(json, 5, "time_us"));
}

Test(exec, kernels_follow_pointers_in_memory_and_addresses_are_the_same_in_each_run) {
    const char *first = output_of_program("cases.cu", "h100-sxm5", "-- list");
    EXPECT_SAYS(first, "5050 0x");
    EXPECT_TEXT(output_of_program("cases.cu", "mi300x", "-- list"), first);
}

Test(exec, several_gpus_have_their_own_memory_and_copy_over_their_links) {
    Finished run = run_case("--json --gpus 2", "peers");
    EXPECT_TEXT(run.errors, "2 2 0\n");
    EXPECT_TEXT(json_at(run.output, "program.copies.2.kind"), "peer copy");
    EXPECT_LESS(4 * 0x1p20 / 450e3, json_number(run.output, "program.copies.2.time_us"));
}

/* 4 MiB over a link of 20 GB/s, and through a staging copy of 5. */
Test(exec, pageable_copies_are_staged_and_kernels_reach_pinned_memory_over_the_link) {
    const char *json =
        run_case("--json --set host.bandwidth_gbs=20 --set host.staging_gbs=5", "host").output;
    EXPECT_NEAR(json_number(json, "program.copies.1.time_us"), 0x1p22 / 20e3, 0.02);
    EXPECT_NEAR(json_number(json, "program.copies.2.time_us"), 0x1p22 / 5e3, 0.02);
    EXPECT_NEAR(kernel_figure(json, 0, "time_us"), 0x1p22 / 20e3, 0.02);
    EXPECT_TEXT(json_at(json, "kernels.0.bottleneck"), "remote_memory");
    EXPECT_LESS(kernel_figure(json, 1, "time_us"), kernel_figure(json, 0, "time_us") / 10);
}

/* The indices steer the gather, so they are computed. Its input and its results are not. */
Test(exec, skipping_values_keeps_the_times_and_says_that_results_are_wrong) {
    Finished whole = run_case("--json", "pipeline");
    Finished skipping = run_case("--json --skip-values", "pipeline");
    EXPECT_TEXT(whole.errors, "3\n");
    EXPECT_SAYS(skipping.errors, "0\n*left out the values of 5 of 6 launches");
    EXPECT_NEAR(json_number(skipping.output, "kernel_time_us"),
                json_number(whole.output, "kernel_time_us"), 1e-9);
}

/* Each prints the errors of its launch and of the wait after it. Thread 1000 is the first past the
 * 1,000 integers. */
Test(exec, a_kernels_mistake_is_named_and_returned_as_the_runtime_would) {
    const struct {
        const char *how, *message;
    } cases[] = {{"past", "cases.cu:29: thread 232 of block 3 *offset 4000 *kernel increment"},
                 {"freed", "cases.cu:29: thread 0 of block 0 *after it was freed*increment"},
                 {"host", "cases.cu:29: thread 0 of block 0 *the host's memory*increment"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (int is_amd = 0; is_amd < 2; is_amd++) {
            Finished run = exec_program("cases.cu", is_amd ? "mi300x" : "h100-sxm5",
                                        text_of("-- misuse %s", cases[i].how));
            EXPECT_EQ(run.status, 2);
            EXPECT_TEXT(run.output, "0 700\n");
            EXPECT_SAYS(run.errors, cases[i].message);
        }
    }
}

Test(exec, a_bad_launch_is_named_and_the_program_goes_on) {
    Finished run = run_case("", "misuse block");
    EXPECT_EQ(run.status, 0);
    EXPECT_TEXT(run.output, "9 0\n");
    EXPECT_SAYS(run.errors, "cases.cu:*: the launch of increment fails: a block of 2048 threads");
}

Test(exec, a_crash_is_the_programs_own_and_has_the_summary_so_far) {
    Finished run = run_case("", "misuse crash");
    EXPECT_EQ(run.status, 128 + SIGSEGV);
    EXPECT_SAYS(run.errors, "in 1 kernel*cases.cu crashed in its own host code");
}

Test(exec, an_interrupt_leaves_no_process_and_no_file) {
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", scratch_folder(), true);
    const char *words[] = {warpsim_path(), "exec",      "tests/programs/whole/cases.cu",
                           "-g",           "h100-sxm5", "--",
                           "misuse",       "hang",      NULL};
    GPid warpsim = 0;
    int output = -1, status = 0;
    (void)signal(SIGINT, SIG_DFL);
    cr_assert(g_spawn_async_with_pipes(NULL, (GStrv)words, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                       NULL, NULL, &warpsim, NULL, &output, NULL, NULL));
    char line[32] = "";
    cr_assert_gt(read(output, line, sizeof line - 1), 0);
    kill(warpsim, SIGINT);
    waitpid(warpsim, &status, 0);
    close(output);
    cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    EXPECT_EQ(kill((pid_t)g_ascii_strtoll(line, NULL, 10), 0), -1);
    g_autoptr(GDir) left = g_dir_open(scratch_folder(), 0, NULL);
    cr_expect_null(g_dir_read_name(left));
}

Test(exec, mistakes_on_the_command_line_are_explained) {
    EXPECT_SAYS(refusal_of("exec traces/examples/heat.cu"), "give a GPU");
    EXPECT_SAYS(refusal_of("exec -g t4"), "give a program");
    EXPECT_SAYS(refusal_of("exec /bin/true -g t4"), "put a built program after --");
    EXPECT_SAYS(refusal_of("exec -g t4 -- main.cu"), "put it before --");
    EXPECT_SAYS(refusal_of("exec -g t4 -- ./absent"), "./absent*No such file");
    EXPECT_SAYS(refusal_of("exec -g t4 --gpus 0 -- true"), "--gpus cannot be '0'");
    EXPECT_SAYS(refusal_of("port --exec --from t4 --to l4 -- ./solver"),
                "needs the program's source");
    EXPECT_SAYS(refusal_of("port triad --skip-values --from t4 --to l4"),
                "only applies with --exec");
    EXPECT_SAYS(run_warpsim("exec -g t4 -- true").errors, "made no call to a simulated GPU");
}

/* Its first kernel has a block for each warp, so the GPUs get different launches. */
Test(exec, port_and_compare_run_the_program_on_each_gpu) {
    const char *from = run_case("--json", "pipeline").output;
    const char *to = exec_program("cases.cu", "mi300x", "--json -- pipeline").output;
    const char *program = "--exec tests/programs/whole/cases.cu --json";
    const char *port =
        answer_to(text_of("port %s --from h100-sxm5 --to mi300x -- pipeline", program));
    double slowdown = json_number(to, "kernel_time_us") / json_number(from, "kernel_time_us");
    EXPECT_NEAR(json_number(port, "slowdown"), slowdown, 1e-4);
    double product = 1;
    const char *last = "";
    for (unsigned i = 0; !isnan(json_number(port, text_of("causes.%u.factor", i))); i++) {
        product *= json_number(port, text_of("causes.%u.factor", i));
        last = json_at(port, text_of("causes.%u.name", i));
    }
    EXPECT_NEAR(product, slowdown, 1e-3);
    EXPECT_TEXT(last, "other launches");
    const char *ranking = answer_to(text_of("compare %s -g h100-sxm5,mi300x -- pipeline", program));
    EXPECT_SAYS(ranking, json_at(to, "kernel_time_us"));
}
