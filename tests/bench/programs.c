/* Whole programs: the first answer, many like launches, and memory. */
#include "tests/bench/bench.h"
#include "traces/toolchain/tool.h"

#define PROGRAM "tests/bench/kernels/launches.cu"

enum { MOST_FIRST_S = 5, MOST_LAUNCHES_S = 5, SPARE_MB = 300, LARGE_ELEMENTS = 1 << 26 };

static const char *const GPUS[] = {"h100-sxm5", "mi300x"};

/* What the like launches differ in, or do between them. */
static const char *const KINDS[] = {"same", "waited", "counted", "steered"};

static bool run(const Bench *bench, const char *gpu, const char *kind, const char *count,
                const char *elements, Cost *cost, GError **error) {
    return measure((const char *[]){bench->warpsim, "exec", PROGRAM, "--gpu", gpu, "--", kind,
                                    count, elements, NULL},
                   cost, error);
}

/* The launches are so small that their values count against the target too. */
static bool measure_gpu(const Bench *bench, const char *gpu, Item *targets, GError **error) {
    Cost first, again, many, large;
    if (!run(bench, gpu, "same", "1", "4096", &first, error) ||
        !run(bench, gpu, "same", "1", "4096", &again, error))
        return false;
    g_autofree char *compiling = g_strdup_printf("%s: first answer, s", gpu);
    g_autofree char *cached = g_strdup_printf("%s: the same once it is compiled, s", gpu);
    add_target(targets, compiling, first.wall_s, AT_MOST, MOST_FIRST_S);
    add_target(targets, cached, again.wall_s, AT_MOST, MOST_FIRST_S);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (!run(bench, gpu, KINDS[i], "10000", "4096", &many, error))
            return false;
        g_autofree char *what = g_strdup_printf("%s: 10,000 launches (%s), s", gpu, KINDS[i]);
        add_target(targets, what, many.wall_s - again.wall_s, AT_MOST, MOST_LAUNCHES_S);
    }
    g_autofree char *elements = g_strdup_printf("%d", LARGE_ELEMENTS);
    double buffers_mb = 3.0 * LARGE_ELEMENTS * sizeof(float) / 1e6;
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i += G_N_ELEMENTS(KINDS) - 1) {
        if (!run(bench, gpu, KINDS[i], "3", elements, &large, error))
            return false;
        g_autofree char *what =
            g_strdup_printf("%s: peak with %.0f MB of buffers (%s), MB", gpu, buffers_mb, KINDS[i]);
        add_target(targets, what, large.peak_mb, AT_MOST, 1.5 * buffers_mb + SPARE_MB);
    }
    return true;
}

bool bench_programs(const Bench *bench, Item *report, GError **error) {
    g_autoptr(Workspace) cache = workspace_new(error);
    if (!cache)
        return false;
    g_setenv("WARPSIM_CACHE", cache, true);
    Item *targets = add_table(report);
    bool has_run = true;
    for (size_t i = 0; has_run && i < G_N_ELEMENTS(GPUS); i++)
        has_run = measure_gpu(bench, GPUS[i], targets, error);
    g_unsetenv("WARPSIM_CACHE");
    return has_run;
}
