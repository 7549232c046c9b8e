/* Full-size kernels from CUDA and HIP source, and how they compare with their bundled twins. */
#include "tests/bench/bench.h"
#include "traces/toolchain/tool.h"

#include <math.h>

enum { WORST_WALL_S = 5, WORST_TWIN_PERCENT = 10 };

static const char *const GPUS[] = {"h100-sxm5", "mi300x"};

typedef struct {
    const char *file, *kernel, *grid, *block;
    const char *arguments; /* with spaces between them */
    const char *twin;      /* a bundled kernel and its options, or null */
} Launch;

#define TWINS "tests/programs/twins.cu"
#define SGEMM "validate/programs/sgemm.cu"
#define PRODUCT "4096 4096 4096 0.5 f32[2^24] f32[2^24] 3 f32[2^24]"
#define MESH "(mesh,666667,15)"

static const Launch LAUNCHES[] = {
    {TWINS, "triad", "1048576", "256", "f64[2^28] f64[2^28] f64[2^28] 2^28", "triad -p n=2^28"},
    {TWINS, "transpose", "256,256", "32,8", "f32[2^26] f32[2^26] 8192", "transpose -p n=8192"},
    {TWINS, "stencil3d", "8,128,512", "64,4", "f64[2^27] f64[2^27] 512", "stencil3d -p n=512"},
    {TWINS, "reduction", "65536", "256", "f32[2^28] f32[1] 2^28", "reduction -p n=2^28"},
    {TWINS, "histogram", "16384", "256", "i32[2^26]=random(0,256) i32[256] 2^26",
     "histogram -p n=2^26"},
    {TWINS, "spmv_csr", "20834", "256",
     "i32[]=rows" MESH " i32[]=columns" MESH " f64[entry_count" MESH
     "] f64[666667] f64[666667] 666667",
     "spmv-csr -p n=666667"},
    {TWINS, "sgemm_naive", "64,256", "32,8", "f32[2^22] f32[2^22] f32[2^22] 2048",
     "sgemm-naive -p n=2048"},
    {TWINS, "sgemm_tiled", "64,64", "16,16", "f32[2^24] f32[2^24] f32[2^24] 4096",
     "sgemm-tiled -p n=4096"},
    {SGEMM, "step3", "128,128", "1024", PRODUCT, NULL},
    {SGEMM, "step6", "32,32", "256", PRODUCT, NULL},
    {"validate/programs/laplacian.hip", "baseline", "2,512,512", "256",
     "f64[2^27] f64[2^27] 512 512 512 1 1 1 -6", NULL}};

/* Of `warpsim run WORKLOAD`, whose words have spaces between them. NaN after an error. */
static double predicted_us(const Bench *bench, const char *workload, const char *gpu,
                           GError **error) {
    g_auto(GStrv) words = g_strsplit(workload, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, bench->warpsim, "run", "--json", "--gpu", gpu, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autoptr(Workspace) empty_cache = workspace_new(error); /* so that compiling is timed */
    if (!empty_cache)
        return NAN;
    g_setenv("WARPSIM_CACHE", empty_cache, true);
    g_autofree char *json = tool_run(command, error);
    g_unsetenv("WARPSIM_CACHE");
    g_autofree char *time = json ? first_match("\"kernel_time_us\": *([^,]+)", json) : NULL;
    return time ? g_ascii_strtod(time, NULL) : NAN;
}

static char *as_workload(const Launch *launch) {
    g_autoptr(GString) arguments = g_string_new(launch->arguments);
    g_string_replace(arguments, " ", " --arg=", 0);
    return g_strdup_printf("%s --kernel %s --grid %s --block %s --arg=%s", launch->file,
                           launch->kernel, launch->grid, launch->block, arguments->str);
}

typedef struct {
    double wall_s, twin_error;
} Worst;

static bool measure_launch(const Bench *bench, const Launch *launch, const char *gpu, Item *row,
                           Worst *worst, GError **error) {
    g_autofree char *workload = as_workload(launch);
    gint64 start = g_get_monotonic_time();
    double time_us = predicted_us(bench, workload, gpu, error);
    double wall_s = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    double twin_us = launch->twin && !*error ? predicted_us(bench, launch->twin, gpu, error) : NAN;
    add_text(row, NULL, "kernel", "%s", launch->kernel);
    add_text(row, NULL, "GPU", "%s", gpu);
    add_figure(row, "wall s", wall_s);
    add_figure(row, "predicted us", time_us);
    add_number(row, NULL, "against its twin", time_us / twin_us - 1, UNIT_ERROR);
    worst->wall_s = fmax(worst->wall_s, wall_s);
    worst->twin_error = fmax(worst->twin_error, fabs(time_us / twin_us - 1));
    return !*error;
}

bool bench_source(const Bench *bench, Item *report, GError **error) {
    Item *table = add_table(report);
    Worst worst = {0};
    for (const Launch *launch = LAUNCHES; launch < LAUNCHES + G_N_ELEMENTS(LAUNCHES); launch++)
        for (size_t i = 0; i < G_N_ELEMENTS(GPUS); i++)
            if (!measure_launch(bench, launch, GPUS[i], add_row(table), &worst, error))
                return false;
    Item *targets = add_table(report);
    add_target(targets, "worst wall s, with compilation", worst.wall_s, AT_MOST, WORST_WALL_S);
    add_target(targets, "worst difference from a twin, %", 100 * worst.twin_error, AT_MOST,
               WORST_TWIN_PERCENT);
    return true;
}
