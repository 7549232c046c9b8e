#include "traces/workload.h"

#include "model/support/embedded.h"
#include "model/support/line_reader.h"
#include "model/support/suggest.h"
#include "traces/accelsim/command_list.h"
#include "traces/accelsim/trace_source.h"
#include "traces/language/compile.h"
#include "traces/launch/plan.h"
#include "traces/rewrite/rewrite.h"
#include "traces/simt/simt_source.h"

#include <string.h>

const char BUNDLED_KERNELS[] = "traces/kernels/";

static void clear_command(gpointer command) {
    g_free(((Command *)command)->path);
}

static Workload *workload_new(void) {
    Workload *workload = g_new0(Workload, 1);
    workload->commands = g_array_new(false, false, sizeof(Command));
    g_array_set_clear_func(workload->commands, clear_command);
    return workload;
}

void workload_free(Workload *workload) {
    g_free(workload->name);
    g_array_unref(workload->commands);
    g_clear_pointer(&workload->kernel, kernel_file_free);
    g_clear_pointer(&workload->plan, plan_free);
    g_strfreev(workload->parameters);
    g_free(workload->rewrite);
    g_free(workload);
}

Workload *workload_from_kernel(const char *path, const char *text, const char *const *parameters,
                               GError **error) {
    g_autoptr(Workload) workload = workload_new();
    workload->kernel = kernel_file_parse(path, text, error);
    if (!workload->kernel)
        return NULL;
    workload->name = g_strdup(workload->kernel->name);
    workload->parameters = g_strdupv((GStrv)parameters);
    Command launch = {.kind = COMMAND_LAUNCH};
    g_array_append_val(workload->commands, launch);
    return g_steal_pointer(&workload);
}

/* Takes over the plan. */
static Workload *workload_from_plan(const char *name, LaunchPlan *plan,
                                    const char *const *parameters) {
    Workload *workload = workload_new();
    workload->name = g_strdup(name);
    workload->plan = plan;
    workload->parameters = g_strdupv((GStrv)parameters);
    const GArray *order = plan_order(plan);
    for (unsigned i = 0; i < order->len; i++) {
        Command launch = {COMMAND_LAUNCH, .planned = g_array_index(order, unsigned, i)};
        g_array_append_val(workload->commands, launch);
    }
    return workload;
}

Workload *workload_with_parameters(const Workload *workload, const char *const *parameters) {
    if (workload_is_recording(workload))
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (workload->parameters)
        g_strv_builder_addv(builder, (const char **)workload->parameters);
    g_strv_builder_addv(builder, (const char **)parameters);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    parameters = (const char *const *)all;
    if (workload->kernel)
        return workload_from_kernel(workload->kernel->path, workload->kernel->text, parameters,
                                    NULL);
    return workload_from_plan(workload->name, plan_with_parameters(workload->plan, parameters),
                              parameters);
}

static Workload *copy_of(const Workload *workload) {
    if (workload->kernel)
        return workload_with_parameters(workload, (const char *[]){NULL});
    Workload *copy = workload_new();
    copy->name = g_strdup(workload->name);
    copy->plan = workload->plan ? plan_ref(workload->plan) : NULL;
    copy->parameters = g_strdupv(workload->parameters);
    for (unsigned i = 0; i < workload->commands->len; i++) {
        Command command = *workload_command(workload, i);
        command.path = g_strdup(command.path);
        g_array_append_val(copy->commands, command);
    }
    return copy;
}

Workload *workload_rewritten(const Workload *workload, const char *kernel, const Rewrite *rewrite) {
    Workload *copy = copy_of(workload);
    copy->rewrite = g_memdup2(rewrite, sizeof *rewrite);
    copy->rewrite->kernel = g_intern_string(kernel);
    return copy;
}

Workload *workload_without(const Workload *workload, unsigned costs) {
    Workload *copy = copy_of(workload);
    copy->ignored_costs = workload->ignored_costs | costs;
    return copy;
}

bool workload_has_parameter(const Workload *workload, const char *name) {
    if (workload->plan)
        return plan_takes_parameter(workload->plan, name);
    const Node *body = workload->kernel ? workload->kernel->body : NULL;
    for (unsigned i = 0; body && i < body->children->len; i++)
        if (child(body, i)->kind == NODE_PARAM && g_str_equal(child(body, i)->name, name))
            return true;
    return false;
}

static Workload *open_recording(const char *path, const char *const *parameters, GError **error) {
    g_autoptr(Workload) workload = workload_new();
    if (!accelsim_read_commands(path, workload->commands, error))
        return NULL;
    if (parameters && *parameters) {
        fail(error, "%s is a recorded trace and has no parameters; leave out -p", path);
        return NULL;
    }
    g_autofree char *full_path = g_canonicalize_filename(path, NULL);
    workload->name = g_path_get_basename(full_path);
    return g_steal_pointer(&workload);
}

static void refuse_unknown(const char *name, GError **error) {
    Suggestion suggestion = suggestion_for(name);
    for (const EmbeddedFile *file = NULL; (file = embedded_next(BUNDLED_KERNELS, file));)
        suggestion_offer(&suggestion, file->name);
    fail(error, "'%s' is neither a file nor a bundled kernel%s", name,
         *suggestion.text ? suggestion.text : "; check the path, or see 'warpsim kernels'");
}

static bool check_options(const char *name, const LaunchOptions *options, GError **error) {
    g_auto(GStrv) given = launch_options_in_words(options);
    if (!*given || is_source_file(name))
        return true;
    return fail(error, "%s only applies to a .cu, .hip or .ptx file; %s", *given,
                is_launch_file(name) ? "put it into the launch file" : "leave it out");
}

static Workload *open_plan(const char *path, const LaunchOptions *options,
                           const char *const *parameters) {
    g_autofree char *name = g_path_get_basename(path);
    return workload_from_plan(name, plan_new(path, options, parameters), parameters);
}

Workload *workload_open_with(const char *name_or_path, const LaunchOptions *options,
                             const char *const *parameters, GError **error) {
    const EmbeddedFile *bundled = embedded_find(BUNDLED_KERNELS, name_or_path);
    if (!bundled && !g_file_test(name_or_path, G_FILE_TEST_EXISTS)) {
        refuse_unknown(name_or_path, error);
        return NULL;
    }
    if (!check_options(name_or_path, options, error))
        return NULL;
    if (bundled)
        return workload_from_kernel(bundled->name, bundled->text, parameters, error);
    if (is_source_file(name_or_path) || is_launch_file(name_or_path))
        return open_plan(name_or_path, options, parameters);
    if (accelsim_recognises(name_or_path))
        return open_recording(name_or_path, parameters, error);
    g_autofree char *text = read_text_file(name_or_path, error);
    return text ? workload_from_kernel(name_or_path, text, parameters, error) : NULL;
}

Workload *workload_open(const char *name_or_path, const char *const *parameters, GError **error) {
    return workload_open_with(name_or_path, &(LaunchOptions){0}, parameters, error);
}

bool workload_repeats(const Workload *workload, unsigned one, unsigned other) {
    return workload->plan &&
           workload_command(workload, one)->planned == workload_command(workload, other)->planned;
}

static KernelSource *open_as_written(const Workload *workload, const Command *launch,
                                     const GpuConfig *config, GError **error) {
    const Gpu *gpu = &config->gpu;
    if (launch->path)
        return trace_source_open(launch->path, gpu, error);
    Program *program =
        workload->plan
            ? plan_lower(workload->plan, launch->planned, config, workload->ignored_costs, error)
            : kernel_compile(workload->kernel, (const char *const *)workload->parameters, gpu,
                             error);
    return program ? simt_source_new(program, gpu) : NULL;
}

bool workload_check(const Workload *workload, const GpuConfig *config, GError **error) {
    if (!workload->kernel)
        return !workload->plan || plan_check(workload->plan, config, error);
    g_autoptr(KernelSource) source =
        open_as_written(workload, workload_command(workload, 0), config, error);
    return source != NULL;
}

KernelSource *workload_open_launch(const Workload *workload, const Command *launch,
                                   const GpuConfig *config, GError **error) {
    KernelSource *source = open_as_written(workload, launch, config, error);
    const Rewrite *rewrite = workload->rewrite;
    bool is_changed = source && rewrite && g_str_equal(source->name, rewrite->kernel);
    return is_changed ? rewrite_source(source, rewrite, &config->gpu) : source;
}

Compiled workload_compiled(const Workload *workload, const Command *launch,
                           const GpuConfig *config) {
    return workload->plan ? plan_compiled(workload->plan, launch->planned, config) : (Compiled){0};
}
