#include "tests/support/expect.h"
#include "validate/curves.h"

/* `table` has rows such as "a=1;b=2@1410", with '|' between them and the clock optional. Each chart
 * comes back as "X_PARAM: [NAME/VARIANT] X X ...;". */
static const char *charted(const char *benchmark, const char *table) {
    g_auto(GStrv) lines = g_strsplit(table, "|", -1);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(ScoredRow));
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "@", 2);
        ScoredRow row = {
            .measured = {.benchmark = benchmark,
                         .params = kept(parts[0] ? parts[0] : ""),
                         .unit = "us",
                         .value = 1,
                         .clock_mhz = parts[0] && parts[1] ? g_ascii_strtod(parts[1], NULL) : 0}};
        g_array_append_val(rows, row);
    }
    g_autoptr(GPtrArray) group = group_of_all(rows);
    g_autoptr(GArray) charts = chart_rows(group);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < charts->len; i++) {
        const Chart *chart = &g_array_index(charts, Chart, i);
        g_string_append_printf(text, "%s:", chart->x_param ? chart->x_param : "rank");
        for (unsigned j = 0; j < chart->points->len; j++) {
            const CurvePoint *point = &g_array_index(chart->points, CurvePoint, j);
            if (j == 0 || !on_same_curve(point, point - 1))
                g_string_append_printf(text, " [%s/%s]", point->name, point->variant);
            g_string_append_printf(text, " %g", point->x);
        }
        g_string_append_c(text, ';');
    }
    return kept(text->str);
}

Test(curves, a_parameter_that_follows_the_size_starts_no_curve) {
    EXPECT_TEXT(charted("PChase", "footprint_bytes=2KiB;loads=9|footprint_bytes=1024;loads=5"),
                "footprint_bytes: [/] 1024 2048;");
}

Test(curves, other_parameters_name_the_curves_in_natural_order) {
    EXPECT_TEXT(charted("stream", "kernel=b;block=1;k=16;n=5|kernel=b;block=2;k=2;n=5|"
                                  "kernel=a;block=3;k=2;n=5"),
                "block: [kernel=a/k=2] 3 [kernel=b/k=2] 2 [kernel=b/k=16] 1;");
}

Test(curves, a_row_joins_the_longer_of_two_scans) {
    EXPECT_TEXT(charted("small_kernels", "block=256;n=1|block=256;n=2|block=256;n=3|"
                                         "block=256;n=4|block=32;n=2|block=64;n=2"),
                "n: [/] 1 2 3 4;block: [/] 32 64;");
}

Test(curves, clocks_are_curves_only_where_a_measurement_is_repeated) {
    EXPECT_TEXT(charted("roofline", "fma_per_elem=0@900|fma_per_elem=4@450"),
                "fma_per_elem: [/] 0 4;");
    EXPECT_TEXT(charted("roofline", "fma_per_elem=4@900|fma_per_elem=4@450"),
                "fma_per_elem: [sm_clock_mhz=450/] 4 [sm_clock_mhz=900/] 4;");
}

Test(curves, an_unknown_benchmark_runs_along_the_number_with_most_values) {
    EXPECT_TEXT(charted("copy", "gpus=2;bytes=8|gpus=2;bytes=4|gpus=8;bytes=16"),
                "bytes: [gpus=2/] 4 8 [gpus=8/] 16;");
}

Test(curves, rows_that_form_no_curves_are_ranked) {
    EXPECT_TEXT(charted("pchase", "footprint_bytes=8|footprint_bytes=big|=;x|"),
                "footprint_bytes: [/] 8;rank: [/] 1 2 3;");
    EXPECT_TEXT(charted("gemm", "m=1;n=1|m=2;n=2|m=3;n=3|m=4;n=4|m=5;n=5|m=6;n=6|m=7;n=7|m=8;n=8|"
                                "m=9;n=9"),
                "rank: [/] 1 2 3 4 5 6 7 8 9;");
}
