/* A trace can grow in two ways. More blocks only have to be streamed. Longer warps that meet at
 * barriers must be held side by side, although the file lists one after the other. */
#include "tests/bench/bench.h"
#include "tests/bench/synthetic_trace.h"

#include <glib/gstdio.h>
#include <math.h>

/* What still counts as flat. */
static const double MOST_GROWTH = 1.2;

static const struct {
    const char *name;
    TraceShape small, large;
} GROWTHS[] = {{"many blocks", {4000, 8, 4}, {40000, 8, 4}},
               {"two long warps", {1, 2, 50000}, {1, 2, 500000}}};

static bool measure_shape(const Bench *bench, const char *name, TraceShape shape, Item *row,
                          Cost *cost, GError **error) {
    g_autofree char *path = g_build_filename(bench->folder, "synthetic.traceg", NULL);
    const char *command[] = {bench->warpsim, "run", path, "--gpu", "v100-pcie", "--exact", NULL};
    bool ran = synthetic_trace_write(path, shape, error) && measure(command, cost, error);
    g_unlink(path);
    double warps = (double)shape.blocks * shape.warps;
    add_text(row, NULL, "trace", "%s", name);
    add_number(row, NULL, "warp instructions", warps * (shape.trips * INSTRUCTIONS_PER_TRIP + 1),
               UNIT_COUNT);
    add_figure(row, "CPU s", cost->cpu_s);
    add_figure(row, "peak MB", cost->peak_mb);
    return ran;
}

bool bench_memory(const Bench *bench, Item *report, GError **error) {
    Item *table = add_table(report), *targets = add_table(report);
    double peak_mb = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(GROWTHS); i++) {
        const char *name = GROWTHS[i].name;
        Cost small = {0}, large = {0};
        if (!measure_shape(bench, name, GROWTHS[i].small, add_row(table), &small, error) ||
            !measure_shape(bench, name, GROWTHS[i].large, add_row(table), &large, error))
            return false;
        g_autofree char *what = g_strconcat("growth with ", name, NULL);
        add_target(targets, what, large.peak_mb / small.peak_mb, AT_MOST, MOST_GROWTH);
        peak_mb = fmax(peak_mb, fmax(small.peak_mb, large.peak_mb));
    }
    add_target(targets, "peak MB", peak_mb, AT_MOST, MOST_PEAK_MB);
    return true;
}
