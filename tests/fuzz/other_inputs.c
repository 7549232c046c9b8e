/* The inputs that are no workloads. */
#include "tests/fuzz/fuzz.h"

#include "model/import/draft_config.h"
#include "model/support/quantity.h"
#include "sim/cli/sweep_file.h"
#include "sim/runtime/cc/request.h"
#include "sim/study/exercise/exercise.h"
#include "traces/readers/open.h"
#include "traces/workload/buffers/stored.h"
#include "traces/workload/sparse/matrix_market.h"
#include "validate/measurement.h"

void fuzz_matrix(const FuzzInput *input) {
    g_autoptr(GError) error = NULL, other_error = NULL;
    g_autoptr(SparseMatrix) matrix = matrix_market_read(input->path, true, &error);
    g_auto(Stored) stored = {0};
    Buffer *converted = stored_map(input->path, NULL, &stored, &other_error)
                            ? stored_as(&stored, element_type_named("i16"), &other_error)
                            : NULL;
    g_clear_pointer(&converted, buffer_free);
}

void fuzz_table(const FuzzInput *input) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Measurement));
    measurements_read(input->path, rows, NULL, &error);
    fuzz_profile(input);
}

/* A GPU, a system, or what a vendor's tool reports of a GPU. */
void fuzz_config(const FuzzInput *input) {
    g_autoptr(GError) error = NULL, system_error = NULL, report_error = NULL;
    GpuConfig config;
    config_load(input->path, &config, &error);
    config_load("t4@" INPUT_FOLDER "a.cfg", &config, &system_error);
    g_autoptr(GArray) reports = device_reports_read(input->path, &report_error);
    g_auto(DraftConfig) draft = {0};
    if (reports)
        draft_config(&g_array_index(reports, DeviceReport, 0), &draft, &report_error);
}

void fuzz_exercise(const FuzzInput *input) {
    g_autoptr(GError) error = NULL;
    write_input_file("a.kernel", "", 0);
    g_autoptr(Exercise) exercise = exercise_open(input->path, &error);
}

/* What is typed on a command line. */
void fuzz_words(const FuzzInput *input) {
    g_autoptr(GError) error = NULL, key_error = NULL, name_error = NULL;
    g_autoptr(Workload) workload = workload_open("triad", NULL, NULL);
    g_autoptr(Variation) variation = variation_parse(input->text, workload, &error);
    GpuConfig config = *input->gpu;
    config_override(&config, input->text, &key_error);
    if (!strpbrk(input->text, "/=")) /* no paths, and no time for what cannot be a name */
        config_load(input->text, &config, &name_error);
    quantity_parse(input->text, &(Quantity){0});
}

static const Sweep *small_sweep(const GpuConfig *gpu) {
    static Sweep *sweep;
    if (!sweep) {
        GArray *configs = g_array_append_vals(g_array_new(false, false, sizeof *gpu), gpu, 1);
        sweep = sweep_new(sim_context_new(""), workload_open("triad", NULL, NULL), configs,
                          (char *[]){"n=32,64", NULL}, &(PredictOptions){0}, NULL);
    }
    return sweep;
}

/* The results that a sweep resumes from. A changed row fails its checksum, and a new version's rows
 * have other fingerprints, so each line is also read as a row that has passed those tests. */
void fuzz_sweep_file(const FuzzInput *input) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Ledger) ledger = ledger_new(small_sweep(input->gpu));
    Outputs outputs = {ledger->sweep->sim->inputs->files};
    g_autoptr(SweepFile) file = sweep_file_open(&outputs, input->path, false, ledger, &error);
    g_auto(GStrv) lines = g_strsplit(input->text, "\n", -1);
    for (GStrv line = lines; *line; line++)
        row_result(ledger->sweep, *line);
}

/* As a file of options. Nothing is built. */
void fuzz_cc_options(const FuzzInput *input) {
    g_autoptr(GError) error = NULL;
    g_autoptr(BuildRequest) request = build_request_new();
    g_autofree char *argument = g_strconcat("@", input->path, NULL);
    read_arguments(request, (const char *[]){argument, NULL}, &error);
}
