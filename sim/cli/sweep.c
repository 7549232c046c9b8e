#include "sim/cli/sweep.h"

#include "sim/api/request/open_sweep.h"
#include "sim/cli/sweep_file.h"

enum { MOST_POINTS_ON_SCREEN = 500 };

void sweep_request_clear(SweepRequest *request) {
    common_options_clear(&request->common);
    g_free(request->csv_path);
    g_clear_pointer(&request->ledger, ledger_free);
    g_clear_pointer(&request->sweep, sweep_free);
}

bool sweep_request_read(char **arguments, SweepRequest *request, GError **error) {
    g_auto(StudyRequest) given = {0};
    const GOptionEntry entries[] = {
        SWEEP_OPTIONS(&given),
        TEXT_OPTION("csv", 0, &request->csv_path, "FILE",
                    "Write a row for each point; the same command resumes it"),
        FLAG_OPTION("overwrite", &request->overwrite, "Replace the CSV file, whatever it holds"),
        {0}};
    if (!cli_parse(&SWEEP_COMMAND, arguments, entries, 1, &request->common, error))
        return false;
    request->sweep = open_sweep(&request->common.client, &given, error);
    if (request->sweep)
        request->ledger = ledger_new(request->sweep);
    return request->sweep != NULL;
}

/* The table is written from the start, and other ranks may run the points. So the files that those
 * will read have to be found here and now. */
static void find_inputs_of_points(const Sweep *sweep) {
    for (unsigned point = 0; point < sweep->point_count; point++) {
        g_auto(Setup) setup = {0};
        if (sweep_set_up(sweep, point, &setup, NULL))
            workload_check(setup.workload, &setup.config, NULL);
    }
}

static bool check_destination(SweepRequest *request, GError **error) {
    unsigned points = request->sweep->point_count;
    if (!request->csv_path && points > MOST_POINTS_ON_SCREEN && !request->common.json)
        return fail(error, "%u points are more than the %d that the screen takes; give --csv FILE",
                    points, MOST_POINTS_ON_SCREEN);
    Outputs *outputs = &request->common.outputs;
    if (!sweep_file_reserve(outputs, request->csv_path, request->overwrite, error))
        return false;
    if (outputs_may_be_inputs(outputs))
        find_inputs_of_points(request->sweep);
    return outputs_spare_inputs(outputs, error);
}

typedef struct {
    const Ledger *ledger;
    SweepFile *file; /* may be null */
    Progress progress;
} Keeper;

static void keep_row(void *context, const char *row, GError **error) {
    Keeper *keeper = context;
    const Ledger *ledger = keeper->ledger;
    if (keeper->file)
        sweep_file_append(keeper->file, row, error);
    progress_update(&keeper->progress,
                    (double)(ledger->reused + ledger->simulated) / ledger->sweep->point_count);
}

static bool finish_points(const SweepRequest *request, SweepEngine *engine, GError **error) {
    Ledger *ledger = request->ledger;
    const char *path = request->csv_path;
    g_autoptr(SweepFile) file =
        path ? sweep_file_open(&request->common.outputs, path, request->overwrite, ledger, error)
             : NULL;
    if (path && !file)
        return false;
    Keeper keeper = {.ledger = ledger, .file = file};
    ledger->on_row = keep_row;
    ledger->context = &keeper;
    progress_start(&keeper.progress);
    keeper.progress.pace.start_share = (double)ledger->reused / ledger->sweep->point_count;
    engine(ledger, request->common.client.jobs);
    progress_end(&keeper.progress);
    ledger->context = NULL;
    if (ledger->error)
        return fail(error, "%s", ledger->error->message);
    return !file || sweep_file_finish(file, ledger, error);
}

int sweep_command(char **arguments, SweepEngine *engine) {
    g_auto(SweepRequest) request = {0};
    g_autoptr(GError) error = NULL;
    if (!sweep_request_read(arguments, &request, &error) || !check_destination(&request, &error) ||
        !finish_points(&request, engine, &error))
        return cli_refuse(error);
    g_auto(Answer) answer = answer_new(request.common.html_path);
    answer_sweep(&answer, request.ledger, request.csv_path, request.common.json);
    return cli_give_answer(&answer, &request.common);
}

static int run(char **arguments) {
    return launch_of_process().size > 1 ? hand_over_to_mpi(arguments)
                                        : sweep_command(arguments, simulate_here);
}

const CliCommand SWEEP_COMMAND = {
    "sweep", "WORKLOAD --gpu GPU,... --vary KEY=VALUES --csv FILE",
    "Try every combination of GPUs, config values and kernel parameters",
    "VALUES is a comma list of values (64MiB, 2^20, mesh, true) and of ranges, which are linear\n"
    "(64..256:32) or geometric (1KiB..64MiB:x2). Under mpirun or srun, the ranks share the "
    "points.\n\n"
    "Examples:\n"
    "  warpsim sweep stride --gpu a100-sxm4-40gb,mi250x --vary stride=1..32:x2 --html stride.html\n"
    "  warpsim sweep gather --gpu h100-sxm5 --vary l2.size_kib=1MiB..64MiB:x4 \\\n"
    "      --vary sm.count=64,132 --csv gather.csv\n",
    run};
