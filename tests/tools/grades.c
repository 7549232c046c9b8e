/* Scores every bundled measurement and writes each GPU's mean error, from which grades are read. */
#include "validate/summary.h"

static void append_grade(GString *table, const GArray *summaries, const char *device) {
    double sum = 0;
    unsigned benchmarks = 0;
    const char *only = NULL;
    for (unsigned i = 0; i < summaries->len; i++) {
        const Summary *summary = &g_array_index(summaries, Summary, i);
        if (summary->benchmark && g_strcmp0(summary->device, device) == 0) {
            sum += summary->mean_error;
            only = summary->benchmark;
            benchmarks++;
        }
    }
    g_autofree char *several = g_strdup_printf("%u benchmarks", benchmarks);
    if (benchmarks)
        g_string_append_printf(table, "%s,%s,,%.4f,share\n", device,
                               benchmarks == 1 ? only : several, sum / benchmarks);
}

int main(int count, char **arguments) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) measurements = g_array_new(false, false, sizeof(Measurement));
    if (count != 2 || !measurements_bundled(measurements, &error)) {
        g_printerr("%s\n", error ? error->message : "usage: grades OUTPUT");
        return 2;
    }
    g_autoptr(GArray) rows = score_rows(measurements, &(ScoreOptions){0});
    g_autoptr(GArray) summaries = summarise_rows(rows);
    g_autoptr(GPtrArray) devices = config_catalogue();
    g_autoptr(GString) table = g_string_new("# Each GPU's mean error. Written by `make grades`.\n"
                                            "device,benchmark,params,value,unit\n");
    for (unsigned i = 0; i < devices->len; i++)
        append_grade(table, summaries, devices->pdata[i]);
    if (g_file_set_contents(arguments[1], table->str, -1, &error))
        return 0;
    g_printerr("%s\n", error->message);
    return 2;
}
