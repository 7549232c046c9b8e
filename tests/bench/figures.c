#include "tests/bench/bench.h"

static int by_value(gconstpointer a, gconstpointer b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double median_of(GArray *doubles) {
    g_array_sort(doubles, by_value);
    const double *sorted = &g_array_index(doubles, double, 0);
    return (sorted[(doubles->len - 1) / 2] + sorted[doubles->len / 2]) / 2;
}

Item *add_table(Item *report) {
    return add_group(report, NULL, "", ITEM_TABLE);
}

void add_figure(Item *row, const char *label, double figure) {
    add_number(row, NULL, label, figure, UNIT_NUMBER);
}

void add_target(Item *table, const char *what, double measured, Bound bound, double target) {
    Item *row = add_row(table);
    bool is_met = bound == AT_LEAST ? measured >= target : measured <= target;
    add_text(row, NULL, "", "%s", what);
    add_figure(row, "measured", measured);
    add_text(row, NULL, "target", "%s %g", bound == AT_LEAST ? "at least" : "at most", target);
    add_text(row, NULL, "", "%s", is_met ? "met" : "MISSED");
}
