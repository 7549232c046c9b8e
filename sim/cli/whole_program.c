#include "sim/cli/whole_program.h"

#include "sim/runtime/cc/build_program.h"

enum { MOST_PROGRAM_GPUS = 64 };

ProgramRequest program_request_of(char **arguments) {
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (; *arguments && !g_str_equal(*arguments, "--"); arguments++)
        g_strv_builder_add(options, *arguments);
    return (ProgramRequest){g_strv_builder_end(options), .after = arguments + (*arguments != NULL)};
}

void program_request_clear(ProgramRequest *program) {
    g_strfreev(program->options);
    g_free(program->gpus);
}

/* In a system that is named, a program finds the GPUs of one node. */
static bool read_gpu_count(const StudyRequest *given, const ProgramRequest *program,
                           ExecOptions *options, GError **error) {
    guint64 count = given->systems ? MIN(options->config->gpu.node.gpus, MOST_PROGRAM_GPUS) : 1;
    if (program->gpus &&
        !g_ascii_string_to_unsigned(program->gpus, 10, 1, MOST_PROGRAM_GPUS, &count, NULL))
        return fail(error, "--gpus cannot be '%s'; give a number from 1 to %d", program->gpus,
                    MOST_PROGRAM_GPUS);
    options->gpus = (unsigned)count;
    return true;
}

static bool check_operands(const Client *client, const StudyRequest *given,
                           const ProgramRequest *program, GError **error) {
    for (GStrv path = client->operands; *path; path++)
        if (!is_program_source(*path))
            return fail(error,
                        "%s is not source; put a built program after --, as in "
                        "'warpsim exec --gpu h100 -- ./solver'",
                        *path);
    const LaunchOptions *launch = &given->launch;
    if (*client->operands)
        return true;
    if (!*program->after)
        return fail(error, "give a program, as in 'warpsim exec main.cu --gpu h100 -- 4096'");
    if (is_program_source(*program->after))
        return fail(error, "%s is source; put it before --", *program->after);
    return !(launch->include_folders || launch->definitions || launch->flags || launch->compiler) ||
           fail(error, "%s is built already, so give the compiler's options to 'warpsim cc'",
                *program->after);
}

static GStrv command_line_for(const Client *client, const LaunchOptions *launch,
                              const ProgramRequest *program, const GpuConfig *config,
                              GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (*client->operands) {
        CompileOptions options = {launch->compiler, (const char **)launch->include_folders,
                                  (const char **)launch->definitions, (const char **)launch->flags,
                                  .files = client->sim->inputs->files};
        g_autofree char *path =
            build_program((const char **)client->operands, &options, config, error);
        if (!path)
            return NULL;
        g_strv_builder_add(words, path);
    } else {
        input_files_add(client->sim->inputs->files, *program->after);
    }
    g_strv_builder_addv(words, (const char **)program->after);
    return g_strv_builder_end(words);
}

ProgramRun *run_whole_program(const Client *client, const StudyRequest *given,
                              const ProgramRequest *program, ExecOptions wanted, GError **error) {
    wanted.sim = client->sim;
    wanted.jobs = client->jobs;
    wanted.skips_values = program->skips_values;
    wanted.complain = cli_tell;
    if (!check_operands(client, given, program, error) ||
        !read_gpu_count(given, program, &wanted, error) ||
        !read_sampling_options(given->exact, given->tolerance, &wanted.replay, error))
        return NULL;
    wanted.replay.substitutes = true; /* with a warning; a program that stops tells less */
    g_auto(GStrv) words = command_line_for(client, &given->launch, program, wanted.config, error);
    if (!words || !client_spares_inputs(client, error))
        return NULL;
    g_autofree char *name = g_path_get_basename(*client->operands ? *client->operands : *words);
    g_autoptr(ProgramRun) run = run_program(name, (const char **)words, &wanted);
    if (run->prediction)
        return g_steal_pointer(&run);
    g_propagate_error(error, g_steal_pointer(&run->error));
    return NULL;
}

char *bad_ending_of(const ProgramRun *run) {
    const char *name = run->workload->name;
    if (run->error)
        return g_strdup(run->error->message);
    if (run->signal)
        return g_strdup_printf("%s crashed in its own host code (%s)", name,
                               g_strsignal(run->signal));
    if (run->has_faulted || run->has_failed_assertion)
        return g_strdup_printf("a kernel of %s failed", name);
    return run->exit_status ? g_strdup_printf("%s ended with status %d", name, run->exit_status)
                            : NULL;
}
