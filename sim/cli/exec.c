#include "sim/cli/whole_program.h"
#include "sim/describe/pictures.h"
#include "sim/describe/program.h"
#include "sim/describe/timeline.h"
#include "traces/readers/recording/recording.h"

static bool load_its_gpu(const Client *client, const StudyRequest *given, GpuConfig *config,
                         GError **error) {
    if (!given->gpu && !given->systems)
        return fail(error, "give a GPU, as in 'warpsim exec main.cu --gpu h100-sxm5'");
    return load_only_gpu(client, given, "exec", config, error);
}

/* A program that has asked nothing of a GPU has no summary on the screen. */
static int summarise(const ProgramRun *run, const GpuConfig *config, const CommonOptions *common) {
    client_warn_of(&common->client, &run->prediction->warnings);
    if (run->prediction->timeline->placements->len == 0 && !common->json && !common->html_path)
        return EXIT_ANSWERED;
    g_autoptr(Item) document = document_new();
    describe_program(document, run->workload, config, run->prediction, common->json);
    add_number(document, "program.exit_status", NULL, run->exit_status, UNIT_COUNT);
    if (common->html_path)
        describe_pictures(document, config, run->prediction);
    return cli_answer_on_error_stream(document, common);
}

/* A run that broke off would pass for a whole one later. */
static bool record(const ProgramRun *run, const GpuConfig *config, const char *folder,
                   GError **error) {
    if (program_broke_off(run)) {
        cli_warn("nothing was recorded, as the program did not run to its end");
        return true;
    }
    if (run->workload->commands->len == 0) {
        cli_warn("nothing was recorded, as the program asked nothing of a GPU");
        return true;
    }
    return recording_save(run->workload, run->units, config->name, folder, error);
}

/* The program's own status, unless it hides a kernel's fault. */
static int finish(const ProgramRun *run, int own_status) {
    g_autofree char *ending = bad_ending_of(run);
    if (run->error || run->signal || run->has_faulted)
        cli_tell(ending);
    if (run->error || own_status != EXIT_ANSWERED || (run->has_faulted && !run->exit_status))
        return EXIT_BAD_INPUT;
    return run->exit_status;
}

static int run(char **arguments) {
    g_auto(ProgramRequest) program = program_request_of(arguments);
    g_auto(StudyRequest) given = {0};
    g_autofree char *trace_path = NULL, *record_folder = NULL;
    const GOptionEntry entries[] = {
        TEXT_OPTION("gpu", 'g', &given.gpu, "GPU",
                    "A name from 'warpsim gpus', or the path of a config"),
        SYSTEM_OPTION(&given.systems),
        PROGRAM_OPTIONS(&program),
        TEXTS_OPTION("set", 0, &given.overrides, "KEY=VALUE", "Override a config key"),
        SAMPLING_OPTIONS(&given),
        COMPILER_OPTIONS(&given.launch),
        TEXT_OPTION("record", 0, &record_folder, "DIR",
                    "Save a workload that 'run', 'sweep' and 'follow' take"),
        TEXT_OPTION("trace", 0, &trace_path, "FILE",
                    "Write the timeline as JSON that Perfetto opens"),
        {0}};
    g_auto(CommonOptions) common = {0};
    g_autoptr(GError) error = NULL;
    GpuConfig config;
    if (!cli_parse(&EXEC_COMMAND, program.options, entries, MOST_SOURCES, &common, &error) ||
        !outputs_add(&common.outputs, "--trace", trace_path, &error) ||
        (record_folder && !recording_check_place(record_folder, &error)) ||
        !load_its_gpu(&common.client, &given, &config, &error))
        return cli_refuse(error);
    ExecOptions wanted = {
        .config = &config, .keeps_memory = record_folder, .diverts_output = common.json};
    g_autoptr(ProgramRun) ran = run_whole_program(&common.client, &given, &program, wanted, &error);
    if (!ran)
        return cli_refuse(error);
    int status = summarise(ran, &config, &common);
    g_autofree char *trace = trace_path ? timeline_as_trace(ran->prediction) : NULL;
    if ((trace && !outputs_write_text(&common.outputs, trace_path, trace, &error)) ||
        (record_folder && !record(ran, &config, record_folder, &error)))
        status = cli_refuse(error);
    return finish(ran, status);
}

const CliCommand EXEC_COMMAND = {
    "exec", "SOURCE... --gpu GPU [-- ARGUMENTS]",
    "Run a whole CUDA or HIP program, whose timers then show the GPU's times",
    "Without SOURCE, the first word after -- is a program that 'warpsim cc' has built. The\n"
    "summary goes to standard error, and the exit status is the program's.\n\n"
    "Examples:\n"
    "  warpsim exec main.cu --gpu mi300x -- 4096 100\n"
    "  warpsim exec --gpu b200 --html solver.html -- ./solver mesh.dat\n",
    run};
