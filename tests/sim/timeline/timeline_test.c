/* A launch takes the host 2 us; a copy takes 5 us, and a microsecond for each 10 kB. */
#include "sim/timeline/builder.h"
#include "sim/timeline/engine.h"
#include "tests/support/simulate.h"
#include "tests/support/trace.h"

TestSuite(timeline, .fini = remove_scratch);

static const double CLOSE = 1e-6;

static Activity launch(uint64_t stream, double solo_us, double share) {
    return (Activity){{COMMAND_LAUNCH, .stream = stream}, .solo_us = solo_us, .gpu_share = share};
}

static Activity blocking_copy(CommandKind kind, uint64_t bytes) {
    return (Activity){.command = {kind, BY_BLOCKING_HOST, .bytes = bytes}};
}

static void schedule(Activity *activities, unsigned count) {
    GpuConfig config = round_gpu("");
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Activity));
    g_array_append_vals(all, activities, count);
    g_autoptr(Timeline) timeline = timeline_new(test_context()->companion_path, &config.gpu,
                                                (Hosts){1, .path = "test"}, all, &error);
    require_no_error(error);
    memcpy(activities, timeline->activities->data, count * sizeof *activities);
}

Test(timeline, tasks_that_never_overlap_add_up_to_the_times_that_simgrid_gives) {
    Activity all[] = {blocking_copy(COMMAND_UPLOAD, 300000),
                      launch(0, 100, 0.1),
                      launch(0, 0.5, 1),
                      blocking_copy(COMMAND_MEMSET, 50000),
                      launch(1, 30, 1),
                      blocking_copy(COMMAND_DOWNLOAD, 70000)};
    GpuConfig config = round_gpu("");
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) activities = g_array_new(false, false, sizeof(Activity));
    g_array_append_vals(activities, all, G_N_ELEMENTS(all));
    g_auto(GraphBuilder) builder =
        builder_for(&config.gpu, (Hosts){1, .path = "test"}, activities, &error);
    cr_assert(builder_build(&builder));
    g_autofree Span *added = task_graph_add_up(builder.graph);
    EXPECT_EQ(task_graph_has_overlaps(builder.graph, added), false);
    g_autoptr(Engine) engine =
        engine_new(test_context()->companion_path, builder.graph, &builder.platform, &error);
    cr_assert(engine && engine_run_until(engine, EVERY_TASK, &error));
    for (unsigned task = 0; task < builder.graph->tasks->len; task++)
        EXPECT_NEAR(added[task].end_us, engine_spans(engine)[task].end_us, CLOSE);
}

Test(timeline, kernels_of_one_stream_take_turns_and_hide_the_later_launches) {
    Activity all[] = {launch(0, 100, 0.1), launch(0, 50, 0.1)};
    schedule(all, G_N_ELEMENTS(all));
    EXPECT_NEAR(all[0].start_us, 2, CLOSE);
    EXPECT_NEAR(all[1].start_us, 102, CLOSE);
    EXPECT_NEAR(all[1].end_us, 152, CLOSE);
}

Test(timeline, short_kernels_come_at_the_hosts_pace) {
    Activity all[] = {launch(0, 1, 1), launch(0, 1, 1), launch(0, 1, 1)};
    schedule(all, G_N_ELEMENTS(all));
    EXPECT_NEAR(all[2].end_us, 3 * 2 + 1, CLOSE);
}

Test(timeline, streams_overlap_as_far_as_the_gpu_has_room) {
    Activity small[] = {launch(1, 100, 0.4), launch(2, 100, 0.4)};
    Activity full[] = {launch(1, 100, 1), launch(2, 100, 1)};
    schedule(small, G_N_ELEMENTS(small));
    schedule(full, G_N_ELEMENTS(full));
    EXPECT_NEAR(small[1].end_us, 4 + 100, CLOSE);
    EXPECT_NEAR(full[1].end_us, 2 + 200, CLOSE);
}

Test(timeline, a_copy_waits_for_earlier_kernels_and_holds_up_later_ones) {
    Activity all[] = {blocking_copy(COMMAND_UPLOAD, 1000000), launch(1, 50, 0.1),
                      blocking_copy(COMMAND_DOWNLOAD, 100000), launch(2, 1, 0.1)};
    schedule(all, G_N_ELEMENTS(all));
    EXPECT_NEAR(all[1].start_us, 5 + 100 + 2, CLOSE);
    EXPECT_NEAR(all[3].start_us, 107 + 50 + 5 + 10 + 2, CLOSE);
}

static double end_of_kernel_beside_a_copy(double dram_share) {
    Activity all[] = {launch(1, 1000, 1),
                      {.command = {COMMAND_UPLOAD, .stream = 2, .bytes = 1000000}}};
    all[0].dram_share = dram_share;
    schedule(all, G_N_ELEMENTS(all));
    EXPECT_NEAR(all[1].end_us - all[1].start_us, 5 + 100, CLOSE);
    return all[0].end_us;
}

Test(timeline, a_copy_takes_its_dram_time_only_from_a_kernel_that_needs_it) {
    Gpu gpu = round_gpu("").gpu;
    double dram_us = 1e6 / (gpu.dram.bandwidth_gbs * gpu.dram.efficiency) / 1e3;
    EXPECT_NEAR(end_of_kernel_beside_a_copy(1), 2 + 1000 + dram_us, CLOSE);
    EXPECT_NEAR(end_of_kernel_beside_a_copy(0.5), 2 + 1000, CLOSE);
}

static const char LOAD[] = "0000 ffffffff 1 R2 LDG.E 1 R4 4 1 0x10000 4 0\n";

static Prediction *run_list(const char *overrides, const char *list) {
    GpuConfig config = round_gpu(overrides);
    return predict_workload(&config, write_file("kernelslist.g", list), "");
}

static Counters second_reader(const char *overrides) {
    write_trace("kernel-1.traceg", "", LOAD);
    g_autoptr(Prediction) run = run_list(overrides, "kernel-1.traceg\nkernel-1.traceg\n");
    return prediction_kernel(run, 1)->result.counters;
}

Test(timeline, the_next_kernel_finds_data_in_the_l2_or_past_a_flush_in_the_l3) {
    EXPECT_EQ(second_reader("").l2_hit_bytes, 128);
    EXPECT_EQ(second_reader("l2.flush_between_kernels=true").dram_read_bytes, 128);
    EXPECT_EQ(second_reader("l2.flush_between_kernels=true l3.size_kib=64").l3_hit_bytes, 128);
}

Test(timeline, an_upload_takes_time_and_fills_no_cache) {
    write_trace("kernel-1.traceg", "", LOAD);
    g_autoptr(Prediction) run = run_list("", "MemcpyHtoD,0x10000,1000000\nkernel-1.traceg\n");
    EXPECT_NEAR(run->time_us - run->kernel_time_us, 5 + 100 + 2, CLOSE);
    EXPECT_EQ(run->totals.dram_read_bytes, 128);
}

Test(timeline, many_small_kernels_on_several_streams_all_run_and_add_up) {
    const char *streams[] = {"0", "-1234", "140737488355328"};
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(streams); i++)
        write_trace(text_of("kernel-%u.traceg", i), text_of("-cuda stream id = %s", streams[i]),
                    "0000 ffffffff 0 STG.E 1 R4 4 1 0x10000 4 0\n");
    for (unsigned i = 0; i < 150; i++)
        g_string_append_printf(list, "kernel-%u.traceg\n", i % 3);
    g_autoptr(Prediction) run = run_list("launch.kernel_us=10", list->str);
    cr_assert_eq(run->kernels->len, 150);
    double time_us = 0;
    for (unsigned i = 0; i < 150; i++) {
        const TimedKernel *kernel = prediction_kernel(run, i);
        time_us += kernel->result.time_us;
        EXPECT_EQ(kernel->result.counters.dram_write_bytes, 128);
        if (i >= 3)
            EXPECT_LESS(prediction_kernel(run, i - 3)->end_us, kernel->start_us + CLOSE);
    }
    EXPECT_EQ(run->totals.dram_write_bytes, 150 * 128);
    EXPECT_NEAR(run->kernel_time_us, time_us, CLOSE);
    EXPECT_NEAR(run->time_us, time_us / 3, 0.02);
}
