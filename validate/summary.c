#include "validate/summary.h"

#include "validate/row_groups.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static Summary summarise_benchmark(const GPtrArray *group, const char *device) {
    Summary summary = {
        .device = device, .benchmark = group_sample(group)->benchmark, .rows = group->len};
    g_autofree double *measured = g_new(double, group->len), *predicted = g_new(double, group->len);
    double absolute_sum = 0, signed_sum = 0;
    for (unsigned i = 0; i < group->len; i++) {
        const ScoredRow *row = group->pdata[i];
        double error = row_error(row);
        absolute_sum += fabs(error);
        summary.worst_error = fmax(summary.worst_error, fabs(error));
        if (row->reason)
            continue;
        signed_sum += error;
        measured[summary.predicted_rows] = row->measured.value;
        predicted[summary.predicted_rows++] = row->predicted;
    }
    unsigned count = summary.predicted_rows;
    summary.mean_error = absolute_sum / group->len;
    summary.bias = count ? signed_sum / count : NAN;
    /* GSL gives NaN where either side is constant. */
    summary.correlation = count > 1 ? gsl_stats_correlation(measured, 1, predicted, 1, count) : NAN;
    return summary;
}

/* A mean that passes over NaN, and is NaN until it has a value. */
static void add_to_mean(double *mean, unsigned *count, double value) {
    if (!isnan(value))
        *mean = ++*count == 1 ? value : *mean + (value - *mean) / *count;
}

/* Appends each benchmark of the group, and then their total. */
static void summarise_group(GArray *summaries, const GPtrArray *group, const char *device) {
    g_autoptr(GPtrArray) benchmarks = split_group(group, BY_BENCHMARK);
    Summary total = {.device = device, .bias = NAN, .correlation = NAN};
    unsigned errors = 0, biases = 0, correlations = 0;
    for (unsigned i = 0; i < benchmarks->len; i++) {
        Summary part = summarise_benchmark(benchmarks->pdata[i], device);
        g_array_append_val(summaries, part);
        total.rows += part.rows;
        total.predicted_rows += part.predicted_rows;
        total.worst_error = fmax(total.worst_error, part.worst_error);
        add_to_mean(&total.mean_error, &errors, part.mean_error);
        add_to_mean(&total.bias, &biases, part.bias);
        add_to_mean(&total.correlation, &correlations, part.correlation);
    }
    g_array_append_val(summaries, total);
}

/* Spells each benchmark as the last summaries do, which are those over all devices. */
static void unify_spellings(GArray *summaries, unsigned first_overall) {
    for (unsigned i = first_overall; i + 1 < summaries->len; i++) {
        const char *spelling = g_array_index(summaries, Summary, i).benchmark;
        for (unsigned j = 0; j < first_overall; j++) {
            Summary *summary = &g_array_index(summaries, Summary, j);
            if (summary->benchmark && g_ascii_strcasecmp(summary->benchmark, spelling) == 0)
                summary->benchmark = spelling;
        }
    }
}

GArray *summarise_rows(const GArray *rows) {
    GArray *summaries = g_array_new(false, false, sizeof(Summary));
    g_autoptr(GPtrArray) all = group_of_all(rows);
    g_autoptr(GPtrArray) devices = split_group(all, BY_DEVICE);
    for (unsigned i = 0; i < devices->len; i++)
        summarise_group(summaries, devices->pdata[i], group_sample(devices->pdata[i])->device);
    unsigned first_overall = summaries->len;
    summarise_group(summaries, all, NULL);
    unify_spellings(summaries, first_overall);
    return summaries;
}
