/* Exact replay: of the traces on which Accel-Sim was timed, which are kept outside the repository,
 * and of kernels. Where there is a build to compare with, the two take turns. */
#include "tests/bench/bench.h"
#include "traces/toolchain/tool.h"

#include <math.h>

/* A trace takes so little time that a busy host can spoil many runs in a row. */
enum { RUNS_OF_A_TRACE = 15, GOAL_OVER_ACCELSIM = 2000 };

static const double TRACE_SPEED_UP = 2, KERNEL_SPEED_UP = 1.5;

static const char GENERATOR[] = "../shared/tools/make_traces.py";

typedef struct {
    const char *name;
    const char *path; /* null where the generator writes it */
    double accelsim_s;
} Trace;

/* CPU seconds of Accel-Sim's October 2024 source, built with -O3, with its V100 config and cold
 * caches, on a 2-core AMD EPYC machine. */
static const Trace TRACES[] = {{"fma", NULL, 16.5},
                               {"triad", NULL, 101.6},
                               {"gather", NULL, 342.0},
                               {"bfs-rodinia", "../shared/samples/accelsim/bfs-rodinia", 32.9}};

static const char *const GPUS[] = {"h100-sxm5", "mi300x"};

/* The words of each have spaces between them. Bundled kernels have their default sizes. */
static const struct {
    const char *name, *workload;
} KERNELS[] = {
    {"triad", "triad"},
    {"stencil3d", "stencil3d"},
    {"transpose", "transpose"},
    {"histogram", "histogram"},
    {"spmv-csr", "spmv-csr"},
    {"sgemm-tiled", "sgemm-tiled"},
    {"sgemm.cu",
     "validate/programs/sgemm.cu --kernel step6 --grid 8,8 --block 256 --arg 1024 --arg 1024 "
     "--arg 1024 --arg 0.5 --arg f32[2^20] --arg f32[2^20] --arg 3 --arg f32[2^20]"},
    {"laplacian.hip",
     "validate/programs/laplacian.hip --kernel baseline --grid 1,128,128 --block 256 "
     "--arg f64[2^22] --arg f64[2^22] --arg 256 --arg 128 --arg 128 --arg 1 --arg 1 "
     "--arg 1 --arg=-6"}};

/* Of this build over the other, in the rows so far. */
typedef struct {
    Item *table;
    unsigned count;
    double product, least, most_memory;
} Ratios;

static Ratios ratios_in(Item *report) {
    return (Ratios){add_table(report), .product = 1, .least = INFINITY};
}

/* Keeps the cheaper. No run finds a compilation of an earlier one. */
static bool replay_once(const char *warpsim, char **workload, const char *gpu, Cost *best,
                        GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, warpsim, "run", "--exact", "--gpu", gpu, NULL);
    g_strv_builder_addv(builder, (const char **)workload);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autoptr(Workspace) empty_cache = workspace_new(error);
    if (!empty_cache)
        return false;
    g_setenv("WARPSIM_CACHE", empty_cache, true);
    Cost cost = {0};
    bool has_run = measure((const char *const *)command, &cost, error);
    g_unsetenv("WARPSIM_CACHE");
    *best = cost.cpu_s < best->cpu_s ? cost : *best;
    return has_run;
}

static bool has_base(const Bench *bench) {
    return bench->base && *bench->base;
}

/* Adds its figures to the row, and returns this build's CPU seconds; NaN after an error. */
static double compare_builds(const Bench *bench, char **workload, const char *gpu, unsigned runs,
                             Item *row, Ratios *ratios, GError **error) {
    Cost own = {.cpu_s = INFINITY}, base = own;
    for (unsigned run = 0; run < runs; run++)
        if (!replay_once(bench->warpsim, workload, gpu, &own, error) ||
            (has_base(bench) && !replay_once(bench->base, workload, gpu, &base, error)))
            return NAN;
    if (has_base(bench)) {
        double speed_up = base.cpu_s / own.cpu_s;
        ratios->count++;
        ratios->product *= speed_up;
        ratios->least = fmin(ratios->least, speed_up);
        ratios->most_memory = fmax(ratios->most_memory, own.peak_mb / base.peak_mb);
        add_figure(row, "speed over BASE", speed_up);
        add_figure(row, "memory over BASE", own.peak_mb / base.peak_mb);
    }
    add_figure(row, "CPU s", own.cpu_s);
    add_figure(row, "peak MB", own.peak_mb);
    return own.cpu_s;
}

static void add_ratios(Item *targets, const Ratios *ratios, double least_mean) {
    add_target(targets, "speed over BASE, geometric mean",
               pow(ratios->product, 1.0 / ratios->count), AT_LEAST, least_mean);
    add_target(targets, "least speed over BASE", ratios->least, AT_LEAST, 1);
    add_target(targets, "most memory over BASE", ratios->most_memory, AT_MOST, 1);
}

bool bench_exact(const Bench *bench, Item *report, GError **error) {
    if (!g_file_test(GENERATOR, G_FILE_TEST_EXISTS)) {
        add_text(report, NULL, "", "Skipped: %s is absent.", GENERATOR);
        return true;
    }
    add_text(report, NULL, "", "On v100-pcie; the best of %d runs.", RUNS_OF_A_TRACE);
    Ratios ratios = ratios_in(report);
    double over_accelsim = 1;
    size_t count = G_N_ELEMENTS(TRACES);
    for (const Trace *trace = TRACES; trace < TRACES + count; trace++) {
        const char *generate[] = {"python3", GENERATOR, bench->folder, trace->name, NULL};
        if (!trace->path && !measure(generate, &(Cost){0}, error))
            return false;
        g_autofree char *path = trace->path ? g_strdup(trace->path)
                                            : g_build_filename(bench->folder, trace->name, NULL);
        Item *row = add_row(ratios.table);
        add_text(row, NULL, "trace", "%s", trace->name);
        double cpu_s = compare_builds(bench, (char *[]){path, NULL}, "v100-pcie", RUNS_OF_A_TRACE,
                                      row, &ratios, error);
        if (isnan(cpu_s))
            return false;
        add_figure(row, "speed over Accel-Sim's stored time", trace->accelsim_s / cpu_s);
        over_accelsim *= trace->accelsim_s / cpu_s;
    }
    Item *targets = add_table(report);
    if (has_base(bench))
        add_ratios(targets, &ratios, TRACE_SPEED_UP);
    add_target(targets, "speed over the stored times, geometric mean",
               pow(over_accelsim, 1 / (double)count), AT_LEAST, GOAL_OVER_ACCELSIM);
    return true;
}

bool bench_replay(const Bench *bench, Item *report, GError **error) {
    add_text(report, NULL, "", "With any compilation; the best of %d runs.", BEST_OF);
    Ratios ratios = ratios_in(report);
    for (size_t i = 0; i < G_N_ELEMENTS(KERNELS); i++) {
        g_auto(GStrv) workload = g_strsplit(KERNELS[i].workload, " ", -1);
        for (size_t gpu = 0; gpu < G_N_ELEMENTS(GPUS); gpu++) {
            Item *row = add_row(ratios.table);
            add_text(row, NULL, "kernel", "%s", KERNELS[i].name);
            add_text(row, NULL, "GPU", "%s", GPUS[gpu]);
            if (isnan(compare_builds(bench, workload, GPUS[gpu], BEST_OF, row, &ratios, error)))
                return false;
        }
    }
    if (has_base(bench))
        add_ratios(add_table(report), &ratios, KERNEL_SPEED_UP);
    return true;
}
