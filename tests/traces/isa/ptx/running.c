#include "tests/traces/isa/ptx/running.h"

#include "tests/traces/readers/launch/planning.h"

static const char *launch_text(const Snippet *snippet) {
    write_file(
        "k.ptx",
        text_of(".version 8.7 .target sm_70 .address_size 64 "
                ".shared .align 128 .b8 tile[16384]; %s "
                ".entry k(.param .u64 in, .param .u32 count, .param .align 64 .b8 map[128]) { "
                ".reg .pred p<4>, again; .reg .b32 r<40>, n, t, s, trip; .reg .f32 f<8>; "
                ".reg .b64 d<8>, data, m; ld.param.u64 data, [in]; ld.param.u32 n, [count]; "
                "mov.u32 t, %%tid.x; mov.u32 s, tile; mov.b64 m, map; cvta.param.u64 m, m;\n"
                "%s\n}\n",
                snippet->functions ? snippet->functions : "", snippet->body));
    if (snippet->words)
        cr_assert(g_file_set_contents(write_file("data.bin", ""), snippet->words,
                                      SNIPPET_WORDS * sizeof(int), NULL));
    return text_of("buffer data = i32[65536] = %s\nsource k.ptx\n"
                   "launch k<<<%s>>>(data, %u, tensor_map(data, %s)) regs 32 %s",
                   snippet->words ? "file(data.bin)" : "ramp",
                   snippet->shape ? snippet->shape : "1, 32", snippet->n,
                   snippet->layout ? snippet->layout : "{64, 64}, {32, 8}",
                   snippet->settings ? snippet->settings : "");
}

static GpuConfig gpu_of(const Snippet *snippet) {
    GpuConfig config = round_gpu(snippet->overrides ? snippet->overrides : "");
    if (snippet->target)
        config.target = snippet->target;
    return config;
}

static const char *path_of(const Snippet *snippet) {
    return write_file("k.workload", launch_text(snippet));
}

Outcome run_snippet(const Snippet *snippet) {
    GpuConfig config = gpu_of(snippet);
    return (snippet->is_sampled ? sample_workload : run_workload)(&config, path_of(snippet), "");
}

const char *snippet_error(const Snippet *snippet) {
    GpuConfig config = gpu_of(snippet);
    return workload_error(&config, path_of(snippet), "");
}

const char *snippet_warnings(const Snippet *snippet) {
    GpuConfig config = gpu_of(snippet);
    g_autoptr(Prediction) prediction = predict_workload(&config, path_of(snippet), "");
    return warnings_of(prediction);
}

Outcome snippet_trip(const char *before, const Snippet *snippet) {
    enum { TRIPS = 64 };
    Snippet loop = *snippet;
    loop.body = text_of("%s mov.u32 trip, 0; loop: %s add.u32 trip, trip, 1; "
                        "setp.lt.u32 again, trip, n; @again bra loop;",
                        before, snippet->body);
    loop.n = TRIPS;
    Outcome once = run_snippet(&loop);
    loop.n = 2 * TRIPS;
    Outcome trip = run_snippet(&loop);
    trip.cycles = (trip.cycles - once.cycles) / TRIPS;
#define COUNTER(field, ...)                                                                        \
    trip.counters.field = (trip.counters.field - once.counters.field) / TRIPS;
#include "sim/core/counters.def"
#undef COUNTER
    return trip;
}

const char *snippet_values_error(const Snippet *snippet) {
    GpuConfig config = gpu_of(snippet);
    g_autoptr(GError) error = NULL;
    g_autoptr(Workload) workload = plan_build(plan_of(launch_text(snippet), NULL));
    g_autoptr(DeviceMemory) memory = compute_workload(workload, &config, &error);
    return text_of("%s", error ? error->message : "no error");
}

int *snippet_words(const Snippet *snippet, bool *is_lost) {
    GpuConfig config = gpu_of(snippet);
    g_autoptr(GError) error = NULL;
    g_autoptr(Workload) workload = plan_build(plan_of(launch_text(snippet), NULL));
    g_autoptr(DeviceMemory) memory = compute_workload(workload, &config, &error);
    require_no_error(error);
    const Allocation *data = device_memory_buffer(memory, workload->buffers->pdata[0]);
    if (is_lost)
        *is_lost = data->has_lost_values;
    else
        cr_expect(!data->has_lost_values);
    int *words = g_new(int, SNIPPET_WORDS);
    region_read(&data->region, 0, SNIPPET_WORDS * sizeof *words, words);
    return words;
}

int snippet_word(const Snippet *snippet, unsigned index) {
    g_autofree int *words = snippet_words(snippet, NULL);
    return words[index];
}
