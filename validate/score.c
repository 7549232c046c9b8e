#include "validate/score.h"

#include "sim/run/parallel.h"

typedef struct {
    const ScoreOptions *options;
    GArray *rows;
    int done;
} Scoring;

static void score_row(void *context, size_t index) {
    Scoring *scoring = context;
    const ScoreOptions *options = scoring->options;
    ScoredRow *row = &g_array_index(scoring->rows, ScoredRow, index);
    g_autoptr(GError) error = NULL;
    GpuConfig own;
    if (row->measured.value == 0)
        fail(&error, "the measured value is 0");
    else if (options->config || config_load(row->measured.device, &own, &error))
        benchmark_predict(&row->measured, options->config ? options->config : &own,
                          &(ReplayOptions){.exact = options->exact}, &row->predicted, &error);
    if (error) {
        row->predicted = NAN;
        row->reason = g_strndup(error->message, strcspn(error->message, "\n"));
    }
    int done = g_atomic_int_add(&scoring->done, 1) + 1;
    if (options->on_progress)
        options->on_progress(options->context, (double)done / scoring->rows->len);
}

static void clear_row(gpointer row) {
    g_free(((ScoredRow *)row)->reason);
}

GArray *score_rows(const GArray *measurements, const ScoreOptions *options) {
    Scoring scoring = {options, g_array_new(false, true, sizeof(ScoredRow)), 0};
    g_array_set_clear_func(scoring.rows, clear_row);
    g_array_set_size(scoring.rows, measurements->len);
    for (unsigned i = 0; i < measurements->len; i++)
        g_array_index(scoring.rows, ScoredRow, i).measured =
            g_array_index(measurements, Measurement, i);
    parallel_for(measurements->len, options->jobs, score_row, &scoring);
    return scoring.rows;
}

double row_error(const ScoredRow *row) {
    return row->reason ? 1 : row->predicted / row->measured.value - 1;
}

static Summary *summary_for(GArray *summaries, const char *device, const char *benchmark) {
    for (unsigned i = 0; i < summaries->len; i++) {
        Summary *summary = &g_array_index(summaries, Summary, i);
        if (summary->device == device && summary->benchmark == benchmark) /* interned */
            return summary;
    }
    g_array_append_vals(summaries, &(Summary){.device = device, .benchmark = benchmark}, 1);
    return &g_array_index(summaries, Summary, summaries->len - 1);
}

static void add_row_to(Summary *summary, const ScoredRow *row) {
    double error = fabs(row_error(row));
    summary->rows++;
    summary->predicted_rows += !row->reason;
    summary->mean_error += (error - summary->mean_error) / summary->rows;
    summary->worst_error = fmax(summary->worst_error, error);
}

GArray *summarise_rows(const GArray *rows) {
    GArray *summaries = g_array_new(false, false, sizeof(Summary));
    for (unsigned i = 0; i < rows->len; i++) {
        const ScoredRow *row = &g_array_index(rows, ScoredRow, i);
        add_row_to(summary_for(summaries, row->measured.device, row->measured.benchmark), row);
    }
    unsigned first_benchmark = summaries->len;
    Summary whole = {0};
    for (unsigned i = 0; i < rows->len; i++) {
        const ScoredRow *row = &g_array_index(rows, ScoredRow, i);
        add_row_to(summary_for(summaries, NULL, row->measured.benchmark), row);
        add_row_to(&whole, row);
    }
    whole.mean_error = 0;
    for (unsigned i = first_benchmark; i < summaries->len; i++)
        whole.mean_error +=
            g_array_index(summaries, Summary, i).mean_error / (summaries->len - first_benchmark);
    g_array_append_val(summaries, whole);
    return summaries;
}
