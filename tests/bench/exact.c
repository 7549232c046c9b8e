/* Exact replay of the traces on which Accel-Sim was timed. They are kept outside the repository. */
#include "tests/bench/bench.h"

#include <math.h>

enum { LEAST_SPEED_UP = 100, MEAN_SPEED_UP = 500 };

static const char GENERATOR[] = "../shared/tools/make_traces.py";

typedef struct {
    const char *name;
    const char *path; /* null where the generator writes it */
    double baseline_s;
} Trace;

/* CPU seconds of Accel-Sim's October 2024 source, built with -O3, with its V100 config and cold
 * caches, on a 2-core AMD EPYC machine. */
static const Trace TRACES[] = {{"triad", NULL, 101.6},
                               {"gather", NULL, 342.0},
                               {"fma", NULL, 16.5},
                               {"chase", NULL, 69.1},
                               {"bfs-rodinia", "../shared/samples/accelsim/bfs-rodinia", 32.9}};

static bool measure_trace(const Bench *bench, const Trace *trace, Cost *best, GError **error) {
    const char *generate[] = {"python3", GENERATOR, bench->folder, trace->name, NULL};
    Cost cost;
    if (!trace->path && !measure(generate, &cost, error))
        return false;
    g_autofree char *generated = g_build_filename(bench->folder, trace->name, NULL);
    const char *path = trace->path ? trace->path : generated;
    const char *replay[] = {bench->warpsim, "run", path, "--gpu", "v100-pcie", "--exact", NULL};
    return measure_best(replay, best, error);
}

bool bench_exact(const Bench *bench, Item *report, GError **error) {
    if (!g_file_test(GENERATOR, G_FILE_TEST_EXISTS)) {
        add_text(report, NULL, "", "Skipped: %s is absent.", GENERATOR);
        return true;
    }
    add_text(report, NULL, "", "On v100-pcie with --exact; the best of %d runs.", BEST_OF);
    Item *table = add_table(report);
    double least = INFINITY, product = 1;
    size_t count = G_N_ELEMENTS(TRACES);
    for (const Trace *trace = TRACES; trace < TRACES + count; trace++) {
        Cost cost;
        if (!measure_trace(bench, trace, &cost, error))
            return false;
        double speed_up = trace->baseline_s / cost.cpu_s;
        least = fmin(least, speed_up);
        product *= speed_up;
        Item *row = add_row(table);
        add_text(row, NULL, "trace", "%s", trace->name);
        add_figure(row, "baseline CPU s", trace->baseline_s);
        add_figure(row, "CPU s", cost.cpu_s);
        add_figure(row, "speed-up", speed_up);
        add_figure(row, "peak MB", cost.peak_mb);
    }
    Item *targets = add_table(report);
    add_target(targets, "least speed-up", least, AT_LEAST, LEAST_SPEED_UP);
    add_target(targets, "geometric mean", pow(product, 1 / (double)count), AT_LEAST, MEAN_SPEED_UP);
    return true;
}
