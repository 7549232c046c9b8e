#include "tests/support/expect.h"
#include "validate/summary.h"

#include <math.h>

static ScoredRow scored(const char *device, const char *benchmark, double measured,
                        double predicted) {
    return (ScoredRow){.measured = {.device = device, .benchmark = benchmark, .value = measured},
                       .predicted = predicted,
                       .reason = isnan(predicted) ? "unknown" : NULL};
}

static Summary summary_at(unsigned index, const ScoredRow *rows, unsigned count) {
    g_autoptr(GArray) array = g_array_new(false, false, sizeof(ScoredRow));
    g_autoptr(GArray) summaries = summarise_rows(g_array_append_vals(array, rows, count));
    cr_assert(index < summaries->len);
    return g_array_index(summaries, Summary, index);
}

Test(summary, bias_and_correlation_come_from_the_predicted_rows) {
    const ScoredRow rows[] = {scored("a", "x", 1, 1), scored("a", "x", 2, 3),
                              scored("a", "x", 3, 2), scored("a", "x", 4, NAN)};
    Summary summary = summary_at(0, rows, 4);
    EXPECT_EQ(summary.predicted_rows, 3);
    EXPECT_NEAR(summary.mean_error, (0 + 1 / 2.0 + 1 / 3.0 + 1) / 4, 1e-9);
    EXPECT_NEAR(summary.bias, (0 + 1 / 2.0 - 1 / 3.0) / 3, 1e-9);
    /* The deviations from the means are (-1, 0, 1) and (-1, 1, 0). */
    EXPECT_NEAR(summary.correlation, 1 / sqrt(2 * 2), 1e-9);
}

Test(summary, undefined_figures_are_not_numbers) {
    const ScoredRow rows[] = {scored("a", "x", 4, NAN), scored("a", "x", 1, 0.1),
                              scored("a", "x", 2, 0.1), scored("a", "x", 3, 0.1)};
    cr_expect(isnan(summary_at(0, rows, 1).bias));
    for (unsigned count = 1; count <= 4; count++) {
        cr_expect(isnan(summary_at(0, rows, count).correlation));
        cr_expect(isnan(summary_at(1, rows, count).correlation));
    }
}

Test(summary, totals_weigh_benchmarks_equally_whatever_the_letter_case) {
    const ScoredRow rows[] = {scored("a", "x", 10, 11), scored("b", "X", 10, 14),
                              scored("A", "y", 10, 5), scored("A", "X", 20, 22)};
    const struct {
        const char *device, *benchmark;
        double mean_error, bias;
    } expected[] = {{"a", "x", 0.1, 0.1},   {"a", "y", 0.5, -0.5},    {"a", NULL, 0.3, -0.2},
                    {"b", "x", 0.4, 0.4},   {"b", NULL, 0.4, 0.4},    {NULL, "x", 0.2, 0.2},
                    {NULL, "y", 0.5, -0.5}, {NULL, NULL, 0.35, -0.15}};
    for (unsigned i = 0; i < G_N_ELEMENTS(expected); i++) {
        now_checking("summary %u", i);
        Summary summary = summary_at(i, rows, 4);
        EXPECT_EQ(g_strcmp0(summary.device, expected[i].device), 0);
        EXPECT_EQ(g_strcmp0(summary.benchmark, expected[i].benchmark), 0);
        EXPECT_NEAR(summary.mean_error, expected[i].mean_error, 1e-9);
        EXPECT_NEAR(summary.bias, expected[i].bias, 1e-9);
    }
    EXPECT_NEAR(summary_at(2, rows, 4).correlation, 1, 1e-9); /* y has none */
    EXPECT_NEAR(summary_at(7, rows, 4).worst_error, 0.5, 1e-9);
}
