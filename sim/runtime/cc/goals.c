#include "sim/runtime/cc/goals.h"

#include "sim/runtime/cc/link.h"
#include "traces/isa/kernel_names.h"
#include "traces/toolchain/unit/unit.h"

/* The one that -o gives, or else the source's own with another ending, in this folder. */
static char *output_for(const BuildRequest *request, const char *source, const char *ending) {
    if (request->output)
        return g_strdup(request->output);
    g_autofree char *name = g_path_get_basename(source);
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    const char *folder = request->output_folder;
    return g_strconcat(folder ? folder : "", folder ? "/" : "", name, ending, NULL);
}

static bool check_not_an_input(const BuildRequest *request, const char *output, GError **error) {
    g_autoptr(InputFiles) files = input_files_new();
    for (unsigned i = 0; i < request->inputs->len; i++)
        input_files_add(files, g_array_index(request->inputs, Input, i).text);
    return !input_files_find(files, output) ||
           fail(error, "%s is an input; give another name for the output", output);
}

static void append_for_make(GString *rule, const char *before, const char *path) {
    g_autoptr(GString) name = g_string_new(path);
    g_string_replace(name, "$", "$$", 0);
    g_string_replace(name, " ", "\\ ", 0);
    g_string_replace(name, "#", "\\#", 0);
    g_string_append_printf(rule, "%s%s", before, name->str);
}

/* It leaves out warpsim's own headers, which the cache may drop. */
static char *rule_for_make(const BuildRequest *request, const char *target, GStrv inputs) {
    GString *rule = g_string_new(request->dependencies.target);
    g_autoptr(GString) phonies = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!request->dependencies.target)
        append_for_make(rule, "", target);
    g_string_append(rule, ":");
    for (GStrv input = inputs; *input; input++) {
        if (is_own_header(*input) ||
            (request->dependencies.skips_installed && is_installed_file(*input)) ||
            !g_hash_table_add(seen, g_canonicalize_filename(*input, NULL)))
            continue;
        append_for_make(rule, " \\\n  ", *input);
        if (request->dependencies.has_phony_targets && input != inputs) {
            append_for_make(phonies, "", *input);
            g_string_append(phonies, ":\n");
        }
    }
    g_string_append_printf(rule, "\n%s", phonies->str);
    return g_string_free(rule, false);
}

/* `path` is null, or "-", for standard output. */
static bool deliver(const BuildRequest *request, const char *path, GBytes *bytes, GString *printed,
                    GError **error) {
    if (path && !g_str_equal(path, "-"))
        return check_not_an_input(request, path, error) && write_bytes(path, bytes, 0666, error);
    g_string_append_len(printed, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    return true;
}

static bool deliver_rule(const BuildRequest *request, const char *source, GStrv inputs,
                         GString *printed, GError **error) {
    BuildRequest unnamed = *request;
    unnamed.output = NULL;
    bool is_goal = request->goal == GOAL_DEPENDENCIES;
    g_autofree char *target = output_for(is_goal ? &unnamed : request, source, ".o");
    g_autofree char *folder = g_path_get_dirname(target);
    unnamed.output_folder = folder;
    g_autofree char *beside = output_for(&unnamed, target, ".d");
    const char *usual = is_goal ? request->output : beside;
    char *rule = rule_for_make(request, target, inputs);
    g_autoptr(GBytes) bytes = g_bytes_new_take(rule, strlen(rule));
    return deliver(request, request->dependencies.path ? request->dependencies.path : usual, bytes,
                   printed, error);
}

static bool check_defined(const char *source, const Product *product, GError **error) {
    g_autofree char *name = product->undefined ? demangled(product->undefined) : NULL;
    return !name ||
           fail(error,
                "%s: device code uses %s, which this file does not define; compile it, and "
                "the file that does, with -dc, -rdc=true or -fgpu-rdc",
                source, name);
}

static bool deliver_product(const BuildRequest *request, const char *source, const Product *product,
                            GString *printed, GError **error) {
    if (!check_defined(source, product, error) ||
        (request->dependencies.is_wanted &&
         !deliver_rule(request, source, product->run.inputs, printed, error)))
        return false;
    if (request->goal == GOAL_PREPROCESSED)
        return deliver(request, request->output, product->run.output, printed, error);
    if (request->goal != GOAL_OBJECTS && request->goal != GOAL_DEVICE_CODE)
        return true;
    const char *ending = request->goal == GOAL_OBJECTS ? ".o"
                         : is_amds(request->config)    ? ".s"
                                                       : ".ptx";
    g_autofree char *path = output_for(request, source, ending);
    return deliver(request, path, product->run.output, printed, error);
}

/* The units are linked when the program runs, so the object that would hold the result is empty. */
static bool write_device_link(const BuildRequest *request, const char *output, GError **error) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (!start_host_command(command, request, error))
        return false;
    g_strv_builder_add_many(command, "-x", "c", "-c", "/dev/null", "-o", output, NULL);
    return run_command(command, error);
}

static bool combine(BuildRequest *request, const GArray *products, GError **error) {
    static const char *const USUAL[] = {
        [GOAL_PROGRAM] = "a.out", [GOAL_ARCHIVE] = "a.a", [GOAL_DEVICE_LINK] = "a_dlink.o"};
    const char *output = request->output ? request->output : USUAL[request->goal];
    if (!check_not_an_input(request, output, error))
        return false;
    return request->goal == GOAL_PROGRAM   ? link_program(request, products, output, error)
           : request->goal == GOAL_ARCHIVE ? make_archive(request, products, output, error)
                                           : write_device_link(request, output, error);
}

static bool check_inputs(const BuildRequest *request, bool is_combined, GError **error) {
    unsigned sources = 0;
    for (unsigned i = 0; i < request->inputs->len; i++)
        sources += g_array_index(request->inputs, Input, i).kind < INPUT_OBJECT;
    if (is_combined ? request->inputs->len == 0 : sources == 0)
        return fail(error,
                    "give a source file, such as main.cu; -x cu marks one with another ending");
    return is_combined || sources == 1 || !request->output ||
           fail(error, "-o names one file, and there are %u sources; give one at a time", sources);
}

bool reach_goal(BuildRequest *request, GString *printed, GError **error) {
    Goal goal = request->goal;
    bool is_combined = goal == GOAL_PROGRAM || goal == GOAL_ARCHIVE || goal == GOAL_DEVICE_LINK;
    Stage stage = goal == GOAL_DEVICE_CODE    ? STAGE_DEVICE_CODE
                  : goal >= GOAL_PREPROCESSED ? STAGE_PREPROCESSED
                                              : STAGE_OBJECT;
    /* Unlike nvcc, hipcc optimises the host's code unasked. */
    if (is_amds(request->config))
        g_ptr_array_insert(request->host_flags, 0, "-O3");
    /* One at a time, since make decides how many cores to use. */
    g_autoptr(GArray) products =
        check_inputs(request, is_combined, error) ? compile_inputs(request, stage, 1, error) : NULL;
    if (!products)
        return false;
    for (unsigned i = 0; i < products->len; i++) {
        const Product *product = &g_array_index(products, Product, i);
        if (product->run.output &&
            !deliver_product(request, g_array_index(request->inputs, Input, i).text, product,
                             printed, error))
            return false;
    }
    return !is_combined || combine(request, products, error);
}
