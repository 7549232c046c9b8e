/* What a launch writes is there for the next, and for the host. */
#include "sim/run/value_plan.h"
#include "tests/support/command.h"
#include "tests/support/simulate.h"

#include <string.h>

TestSuite(lasting_memory, .fini = remove_scratch, .timeout = TIMEOUT_SECONDS);

/* `spread` makes the indices i x step. `gather` reads a word at each, and `count` loops as often as
 * `tally` has been raised. */
static const char KERNELS[] =
    ".version 8.0 .target sm_70 .address_size 64\n"
    ".global .u32 tally;\n"
    ".entry spread(.param .u64 index, .param .u32 step) { BODY\n"
    "  ld.param.u32 v, [step]; mul.lo.u32 v, v, i; st.global.u32 [at], v; }\n"
    ".entry twice(.param .u64 index) { BODY\n"
    "  ld.global.u32 v, [at]; add.u32 v, v, v; st.global.u32 [at], v; }\n"
    ".entry gather(.param .u64 index, .param .u64 x) { BODY\n"
    "  .reg .u64 far; ld.global.u32 v, [at]; ld.param.u64 far, [x]; mad.wide.u32 far, v, 4, far;\n"
    "  .reg .u32 w; ld.volatile.global.u32 w, [far]; }\n"
    ".entry append(.param .u64 index) { BODY\n"
    "  atom.global.add.u32 v, [tally], 1; ld.param.u64 at, [index]; mad.wide.u32 at, v, 4, at;\n"
    "  st.global.u32 [at], i; }\n"
    ".entry raise() { red.global.add.u32 [tally], 1; }\n"
    ".entry count() { .reg .u32 n; .reg .pred p; ld.global.u32 n, [tally];\n"
    "  again: bar.sync 0; sub.u32 n, n, 1; setp.gt.s32 p, n, 0; @p bra again; }\n";

static const char *workload_of(const char *statements) {
    g_autoptr(GString) ptx = g_string_new(KERNELS);
    g_string_replace(
        ptx, "BODY",
        ".reg .u32 i, t, v; .reg .u64 at; mov.u32 i, %ctaid.x; mov.u32 t, %tid.x;"
        "mad.lo.u32 i, i, 256, t; ld.param.u64 at, [index]; mad.wide.u32 at, i, 4, at;",
        0);
    write_file("k.ptx", ptx->str);
    return write_file("k.workload", text_of("source k.ptx\n%s", statements));
}

static Prediction *prediction_of(const char *statements) {
    GpuConfig config = round_gpu("");
    g_autoptr(GError) error = NULL;
    g_autoptr(Workload) workload = workload_open(workload_of(statements), NULL, &error);
    require_no_error(error);
    Prediction *prediction =
        predict(test_context(), workload, &config, &(PredictOptions){0}, &error);
    require_no_error(error);
    return prediction;
}

static const Counters *counters_of(const Prediction *prediction, size_t launch) {
    return &prediction_kernel(prediction, launch)->result.counters;
}

/* Indices that are 8 apart give each lane a sector of 32 bytes. */
Test(lasting_memory, a_gather_sees_the_indices_of_a_launch_that_was_sampled) {
    g_autoptr(Prediction) prediction =
        prediction_of("param n = 2^22\nbuffer index = i32[n]\nbuffer x = f32[8 * n]\n"
                      "launch spread<<<n / 256, 256>>>(index, 4) regs 16\n"
                      "launch twice<<<n / 256, 256>>>(index) regs 16\n"
                      "launch gather<<<n / 256, 256>>>(index, x) regs 16");
    cr_expect(prediction_kernel(prediction, 0)->result.is_sampled);
    EXPECT_NEAR(counters_of(prediction, 2)->dram_read_bytes, (4 + 32) << 22, 0.03);
    cr_expect(!strstr(warnings_of(prediction), "not given"));
}

Test(lasting_memory, only_what_a_later_launch_steers_by_is_written) {
    GpuConfig config = round_gpu("");
    g_autoptr(Workload) workload =
        workload_open(workload_of("buffer data = i32[256] = random\nbuffer index = i32[256]\n"
                                  "launch twice<<<1, 256>>>(data)\n"
                                  "launch spread<<<1, 256>>>(index, 1)\n"
                                  "launch gather<<<1, 256>>>(index, data)\n"
                                  "launch twice<<<1, 256>>>(index)"),
                      NULL, NULL);
    g_autoptr(ValuePlan) plan = value_plan_new(workload, &config, 1);
    cr_assert(value_plan_settle(plan, NULL, NULL) && value_plan_run_until(plan, 4, NULL));
    DeviceMemory *memory = value_plan_memory(plan);
    cr_expect(
        region_is_untouched(&device_memory_buffer(memory, workload->buffers->pdata[0])->region));
    int32_t index = 0;
    region_read(&device_memory_buffer(memory, workload->buffers->pdata[1])->region, 40, 4, &index);
    EXPECT_EQ(index, 10);
}

Test(lasting_memory, a_repeated_launch_is_timed_anew_when_what_steers_it_has_changed) {
    g_autoptr(Prediction) prediction = prediction_of("repeat 2 {\n symbol tally = i32:10\n"
                                                     " repeat 4 {\n launch raise<<<1, 1>>>()\n"
                                                     " launch count<<<1, 32>>>()\n }\n}");
    uint64_t first = counters_of(prediction, 1)->warp_instructions;
    uint64_t trip = counters_of(prediction, 3)->warp_instructions - first;
    EXPECT_LESS(0, trip);
    for (size_t round = 0; round < 8; round++)
        EXPECT_EQ(counters_of(prediction, 2 * round + 1)->warp_instructions,
                  first + round % 4 * trip);
}

/* Each block looks for the flag of one that is half as far into the grid, and has long ended. */
Test(lasting_memory, sampled_blocks_see_what_the_blocks_left_out_have_written) {
    Outcome outcome = sample_kernel("", "let n = 1 << 26; grid n / 256; block 256\n"
                                        "global i32 flags[n / 256] = 0; global f32 data[n]\n"
                                        "if tid.x == 0 { flags[bid.x] = 1 }\n"
                                        "if flags[bid.x / 2] == 1 { keep(data[tid.x] * 2.0) }");
    cr_expect(outcome.is_sampled);
    EXPECT_NEAR(outcome.counters.fp32_flops, 1 << 26, 0.01);
}

Test(lasting_memory, an_array_without_a_formula_that_steers_gets_a_warning) {
    GpuConfig config = round_gpu("");
#define GATHER "grid 1; block 32; global i32 at[32] %s, x[32]; keep(x[at[tid.x]])"
    EXPECT_SAYS(kernel_warnings(&config, text_of(GATHER, "")),
                "depend on at, whose contents were not given");
    EXPECT_TEXT(kernel_warnings(&config, text_of(GATHER, "= 0")), "");
}

/* The data of a file of NumPy's format 1.0, whose header has to have this text. */
static const void *saved_data(const char *path, const char *header, size_t bytes) {
    char *file = NULL;
    size_t size = 0;
    cr_assert(g_file_get_contents(path, &file, &size, NULL));
    size_t start = 10 + (uint8_t)file[8] + 256 * (size_t)(uint8_t)file[9];
    EXPECT_EQ(memcmp(file, "\x93NUMPY\x01", 8), 0);
    EXPECT_EQ(start % 64, 0);
    EXPECT_EQ(file[start - 1], '\n');
    EXPECT_SAYS(file + 10, header);
    EXPECT_EQ(size, start + bytes);
    static _Alignas(8) char data[1 << 16];
    memcpy(data, file + start, MIN(size - start, sizeof data));
    g_free(file);
    return data;
}

Test(lasting_memory, dump_saves_a_buffer_after_a_loop_and_a_variable) {
    const char *path = workload_of("buffer index = i32[512]\nsymbol tally = i32:5\n"
                                   "for pass in 1 .. 4 {\n launch spread<<<2, 256>>>(index, pass)\n"
                                   " launch raise<<<1, 7>>>()\n}\n"
                                   "launch twice<<<1, 256>>>(index)");
    const char *index = write_file("index.npy", ""), *tally = write_file("tally.npy", "");
    answer_to(text_of("run %s -g t4 --dump index=%s --dump tally=%s", path, index, tally));
    const int32_t *words =
        saved_data(index, "'<i4', 'fortran_order': False, 'shape': (512,)", 2048);
    for (int i = 0; i < 512; i++)
        EXPECT_EQ(words[i], i < 256 ? 6 * i : 3 * i);
    EXPECT_EQ(*(const int32_t *)saved_data(tally, "'shape': (4,)", 4), 5 + 3 * 7);
}

Test(lasting_memory, dump_gives_what_a_variable_was_filled_with_last) {
    const char *path = workload_of("launch raise<<<1, 7>>>()\nsymbol tally = i32:5");
    const char *tally = write_file("tally.npy", "");
    answer_to(text_of("run %s -g t4 --dump tally=%s", path, tally));
    EXPECT_EQ(*(const int32_t *)saved_data(tally, "'shape': (4,)", 4), 5);
}

/* The list has room for one round of appends. */
Test(lasting_memory, a_launch_is_not_replayed_on_the_counter_that_it_has_raised) {
    g_autoptr(Prediction) prediction = prediction_of(
        "buffer index = i32[256]\nrepeat 5 {\n symbol tally = i32:0\n"
        " launch append<<<1, 256>>>(index)\n launch gather<<<1, 256>>>(index, index)\n}");
    EXPECT_EQ(prediction->kernels->len, 10);
}

#define TWICE "launch twice<<<1, 256>>>(x)"

static const char *dump_command(const char *statements) {
    const char *path = workload_of(text_of("buffer x = i32[256] = 1\n%s", statements));
    return text_of("run %s --system hgx-h100:2 --dump x=%s/x.npy", path, scratch_folder());
}

static void expect_ends(const char *statements, int32_t first, int32_t last) {
    answer_to(dump_command(statements));
    const int32_t *x = saved_data(text_of("%s/x.npy", scratch_folder()), "(256,)", 1024);
    cr_expect(x[0] == first && x[255] == last, "%s gives %d and %d", statements, x[0], x[255]);
}

Test(lasting_memory, an_upload_brings_the_initial_contents_or_the_last_download) {
    expect_ends("repeat 3 {\nupload x\n" TWICE "\n}", 2, 2);
    expect_ends(TWICE "\nupload x + 128", 2, 1);
    expect_ends(TWICE "\ndownload x\nrepeat 3 " TWICE "\nupload x\n" TWICE, 4, 4);
    expect_ends(TWICE "\ndownload x + 128\n" TWICE "\nupload x", 1, 2);
    EXPECT_SAYS(refusal_of(dump_command("upload x + 257")), "outside x");
}

Test(lasting_memory, an_upload_restores_what_steers_the_timing) {
    g_autoptr(Prediction) prediction = prediction_of(
        "buffer index = i32[256] = 0\nbuffer x = f32[2048]\nlaunch spread<<<1, 256>>>(index, 8)\n"
        "upload index\nlaunch gather<<<1, 256>>>(index, x)");
    EXPECT_LESS(counters_of(prediction, 1)->dram_read_bytes, 1024 + 256);
}

Test(lasting_memory, values_that_other_gpus_would_change_are_not_dumped) {
    const char *const lost[] = {"gpus 2\n" TWICE "\nall_reduce x", "gpus 2\nexchange x\n" TWICE,
                                "gpus 2\nsend 1024 to 1 on 0\nreceive x from 0 on 1",
                                "gpus 2\n" TWICE " on 0\n" TWICE " on 1",
                                "gpus 2\n" TWICE " on 1\ncopy x to 1 on 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(lost); i++)
        EXPECT_SAYS(refusal_of(dump_command(lost[i])), "timed but not computed");
    expect_ends("gpus 2\n" TWICE "\ncopy x to next\nrepeat 2 " TWICE " on 1", 8, 8);
    expect_ends("gpus 2\nall_reduce x\nupload x\n" TWICE, 2, 2);
}

Test(lasting_memory, dump_takes_an_array_of_the_language_and_widens_bf16) {
    const char *kernel =
        write_file("k.kernel", "kernel k; grid 1; block 4\n"
                               "global (\"bf16\") y[5] = 1e6; y[tid.x] = tid.x - 1.5");
    const char *path = write_file("y.npy", "");
    answer_to(text_of("run %s -g t4 --dump y=%s", kernel, path));
    const float *y = saved_data(path, "'<f4'*(5,)", 20);
    cr_expect(y[0] == -1.5F && y[3] == 1.5F && y[4] == 244 * 4096); /* 8 bits of a million */
}

Test(lasting_memory, dump_refuses_what_it_cannot_give) {
    const char *path = text_of("%s/out.npy", scratch_folder());
    EXPECT_SAYS(refusal_of(text_of("run triad -g t4 --dump aa=%s", path)), "no buffer*'aa'");
    EXPECT_SAYS(refusal_of("run triad -g t4 --dump a"), "give a buffer and a file");
    EXPECT_SAYS(refusal_of(text_of("run gemm -p n=128 -g t4 --dump c=%s", path)),
                "'c' come from instructions or transfers that are timed but not computed");
    const char *kernel = write_file("k.kernel", "kernel k; grid 1; block 1; global f32 y[1]");
    EXPECT_SAYS(refusal_of(text_of("run %s -g t4 --dump y=%s", kernel, kernel)), "is an input");
    cr_expect(!g_file_test(path, G_FILE_TEST_EXISTS));
}

Test(lasting_memory, a_store_that_never_happens_does_not_stop_sampling) {
    const char *kernel =
        write_file("k.kernel", "kernel k; grid 1 << 20; block 32; global f32 a[32] = index\n"
                               "f32 x = a[tid.x]; for i in 0 .. 10000 { x = x * x + 1.0 }\n"
                               "if x < 0.0 { a[0] = x }");
    Finished run = run_warpsim(text_of("run %s -g " ROUND_GPU " --json", kernel));
    EXPECT_SAYS(run.errors, "Many of its blocks wrote nothing there");
    EXPECT_SAYS(run.output, "\"sampled\": true");
}
