/* What a row of the validation costs at its full size. */
#include "tests/bench/bench.h"
#include "validate/measurement.h"

static const double MOST_CPU_S = 0.3;

bool bench_rows(const Bench *bench, Item *report, GError **error) {
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Measurement));
    if (!measurements_bundled(rows, error))
        return false;
    add_text(report, NULL, "", "CPU time of `validate --jobs 1` over all the bundled rows.");
    Item *table = add_table(report);
    const Measurement *all = &g_array_index(rows, Measurement, 0);
    double total_s = 0;
    for (unsigned first = 0, end = 0; first < rows->len; first = end) {
        while (end < rows->len && all[end].benchmark == all[first].benchmark) /* interned */
            end++;
        const char *command[] = {bench->warpsim, "validate",           "--jobs", "1",
                                 "--benchmark",  all[first].benchmark, NULL};
        Cost cost;
        if (!measure(command, &cost, error))
            return false;
        total_s += cost.cpu_s;
        Item *row = add_row(table);
        add_text(row, NULL, "benchmark", "%s", all[first].benchmark);
        add_figure(row, "rows", end - first);
        add_figure(row, "CPU s a row", cost.cpu_s / (end - first));
    }
    add_target(add_table(report), "CPU s a row", total_s / rows->len, AT_MOST, MOST_CPU_S);
    return true;
}
