#include "model/support/suggest.h"
#include "sim/cli/cli.h"
#include "sim/cli/describe_scores.h"
#include "sim/cli/progress.h"

/* Keeps the rows whose text at `offset` is `wanted`, and fails where that leaves none. */
static bool keep_rows(GArray *rows, size_t offset, const char *what, const char *wanted,
                      GError **error) {
    Suggestion suggestion = suggestion_for(wanted);
    unsigned kept = 0;
    for (unsigned i = 0; i < rows->len; i++) {
        const Measurement *row = &g_array_index(rows, Measurement, i);
        const char *text = G_STRUCT_MEMBER(const char *, row, (glong)offset);
        suggestion_offer(&suggestion, text);
        if (g_ascii_strcasecmp(text, wanted) == 0)
            g_array_index(rows, Measurement, kept++) = *row;
    }
    g_array_set_size(rows, kept);
    return kept > 0 || fail(error, "no row measures the %s '%s'%s", what, wanted,
                            *suggestion.text ? suggestion.text : "; give a table with --data");
}

static bool gather_rows(GStrv paths, const char *benchmark, GArray *rows, GError **error) {
    if (!paths && !measurements_bundled(rows, error))
        return false;
    for (GStrv path = paths; path && *path; path++)
        if (!measurements_read(*path, rows, error))
            return false;
    if (rows->len == 0)
        return fail(error, "--data holds no rows; give a table of measurements, or their folder");
    return !benchmark ||
           keep_rows(rows, offsetof(Measurement, benchmark), "benchmark", benchmark, error);
}

static void warn_of_reasons(const GArray *rows) {
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < rows->len; i++) {
        char *reason = g_array_index(rows, ScoredRow, i).reason;
        g_autofree char *text =
            reason ? g_strconcat("some rows count as 100%: ", reason, NULL) : NULL;
        if (reason && g_hash_table_add(said, reason))
            cli_warn(text);
    }
}

static int score_and_answer(const GArray *measurements, ScoreOptions options, bool shows_rows,
                            double max_error, const CommonOptions *common) {
    Progress progress;
    progress_start(&progress);
    options.on_progress = progress_update;
    options.context = &progress;
    g_autoptr(GArray) rows = score_rows(measurements, &options);
    progress_end(&progress);
    warn_of_reasons(rows);
    g_autoptr(GArray) summaries = summarise_rows(rows);
    g_autoptr(Item) document = document_new();
    describe_scored_rows(document, rows, shows_rows);
    describe_summaries(document, summaries);
    if (common->html_path)
        describe_curves(document, rows, summaries);
    int status = cli_answer(document, common);
    double error = 100 * g_array_index(summaries, Summary, summaries->len - 1).mean_error;
    return status == EXIT_ANSWERED && error > max_error ? EXIT_CHECK_FAILED : status;
}

static int run(char **arguments) {
    g_autofree char *gpu = NULL, *benchmark = NULL;
    g_auto(GStrv) paths = NULL, overrides = NULL;
    gboolean exact = false, shows_rows = false;
    double max_error = INFINITY;
    const GOptionEntry entries[] = {
        TEXTS_OPTION("data", 0, &paths, "FILE|DIR",
                     "Measurements to score (default: the bundled ones)"),
        TEXT_OPTION("gpu", 'g', &gpu, "GPU",
                    "Only this GPU's rows; a config stands in for the GPU that it inherits"),
        TEXT_OPTION("benchmark", 0, &benchmark, "NAME", "Only this benchmark's rows"),
        TEXTS_OPTION("set", 0, &overrides, "KEY=VALUE", "Override a config key of --gpu"),
        {"max-error", 0, 0, G_OPTION_ARG_DOUBLE, &max_error,
         "Exit with status 1 if the mean error is above this", "PERCENT"},
        FLAG_OPTION("rows", &shows_rows, "Show every row, not only the summary"),
        FLAG_OPTION("exact", &exact, "Replay every instruction"),
        {0}};
    g_auto(CommonOptions) common = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Measurement));
    if (!cli_parse(&VALIDATE_COMMAND, arguments, entries, 0, &common, &error) ||
        !gather_rows(paths, benchmark, rows, &error))
        return cli_refuse(error);
    GpuConfig config;
    if (overrides && !gpu)
        fail(&error, "--set needs --gpu, to say which GPU it changes");
    else if (gpu && cli_load_gpu(gpu, overrides, &config, &error))
        keep_rows(rows, offsetof(Measurement, device), "GPU", measured_name(&config, rows), &error);
    if (error)
        return cli_refuse(error);
    ScoreOptions options = {
        .config = gpu ? &config : NULL, .exact = exact, .jobs = (unsigned)common.jobs};
    return score_and_answer(rows, options, shows_rows, max_error, &common);
}

const CliCommand VALIDATE_COMMAND = {
    "validate", "[--data FILE|DIR] [--gpu GPU] [--benchmark NAME]",
    "Compare predictions with measurements of real GPUs",
    "Examples:\n  warpsim validate\n  warpsim validate --gpu mi300x --benchmark pchase --rows\n"
    "  warpsim validate --html curves.html\n",
    run};
