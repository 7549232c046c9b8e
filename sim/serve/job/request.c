#include "sim/serve/job/request.h"

#include "model/support/json_tree.h"

#include <string.h>

enum { REQUEST_FORMAT = 1 };

void lab_request_clear(LabRequest *request) {
    g_free(request->source);
    g_free(request->options);
    g_free(request->exercise);
    for (unsigned i = 0; i < MOST_LAB_GPUS; i++) {
        g_free(request->gpus[i].name);
        g_strfreev(request->gpus[i].overrides);
    }
}

static yajl_val member(yajl_val object, const char *key) {
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

/* A text that is left out is empty. */
static bool read_string(yajl_val object, const char *key, char **text, GError **error) {
    yajl_val value = member(object, key);
    *text = plain_text(YAJL_IS_STRING(value) ? value->u.string : "");
    return !value || YAJL_IS_STRING(value) || fail(error, "the request's %s must be a string", key);
}

static bool read_ask(yajl_val root, LabRequest *request, GError **error) {
    static const struct {
        const char *name;
        unsigned gpus;
    } ASKS[] = {[ASK_CATALOGUE] = {"catalogue", 0},
                [ASK_RUN] = {"run", 1},
                [ASK_COMPARE] = {"compare", 2},
                [ASK_CHECK] = {"check", 0}};
    yajl_val name = member(root, "ask");
    for (size_t i = 0; YAJL_IS_STRING(name) && i < G_N_ELEMENTS(ASKS); i++) {
        if (g_str_equal(name->u.string, ASKS[i].name)) {
            request->ask = (Ask)i;
            request->gpu_count = ASKS[i].gpus;
            return true;
        }
    }
    return fail(error, "the request's ask must be catalogue, run, compare or check");
}

static bool read_language(yajl_val root, LabRequest *request, GError **error) {
    static const struct {
        const char *name, *file_name;
    } LANGUAGES[] = {{"kernel", "lab.kernel"}, {"cuda", "lab.cu"}, {"hip", "lab.hip"}};
    g_autofree char *name = NULL;
    if (!read_string(root, "language", &name, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(LANGUAGES); i++) {
        if (!*name || g_str_equal(name, LANGUAGES[i].name)) {
            request->file_name = LANGUAGES[i].file_name;
            request->needs_compiler = i > 0;
            return true;
        }
    }
    return fail(error, "the request's language must be kernel, cuda or hip");
}

static bool read_gpu(yajl_val object, LabGpu *gpu, GError **error) {
    yajl_val set = member(object, "set");
    size_t count = YAJL_IS_OBJECT(set) ? set->u.object.len : 0;
    gpu->overrides = g_new0(char *, count + 1);
    bool has_numbers = !set || YAJL_IS_OBJECT(set);
    for (size_t i = 0; has_numbers && i < count; i++) {
        yajl_val value = set->u.object.values[i];
        has_numbers = YAJL_IS_NUMBER(value);
        if (has_numbers)
            gpu->overrides[i] = g_strconcat(set->u.object.keys[i], "=", value->u.number.r, NULL);
    }
    return has_numbers ? read_string(object, "name", &gpu->name, error)
                       : fail(error, "a GPU's set must map config keys to numbers");
}

static bool read_gpus(yajl_val root, LabRequest *request, GError **error) {
    yajl_val list = member(root, "gpus");
    if (request->gpu_count == 0)
        return true;
    if (!YAJL_IS_ARRAY(list) || list->u.array.len != request->gpu_count)
        return fail(error, "the request's gpus must be a list of %u", request->gpu_count);
    for (unsigned i = 0; i < request->gpu_count; i++)
        if (!read_gpu(list->u.array.values[i], &request->gpus[i], error))
            return false;
    return true;
}

static bool read_members(yajl_val root, LabRequest *request, GError **error) {
    yajl_val format = member(root, "format");
    if (format && !(YAJL_IS_INTEGER(format) && format->u.number.i == REQUEST_FORMAT))
        return fail(error, "this server reads requests of format %d", REQUEST_FORMAT);
    return read_ask(root, request, error) && read_language(root, request, error) &&
           read_gpus(root, request, error) &&
           read_string(root, "source", &request->source, error) &&
           read_string(root, "options", &request->options, error) &&
           read_string(root, "exercise", &request->exercise, error);
}

bool lab_request_parse(const char *json, LabRequest *request, GError **error) {
    yajl_val root = json_tree_parse("the request", json, NULL);
    bool is_read = YAJL_IS_OBJECT(root) ? read_members(root, request, error)
                                        : fail(error, "the request must be one JSON object");
    yajl_tree_free(root);
    return is_read;
}

bool lab_request_options(const LabRequest *request, StudyRequest *given, GError **error) {
    const GOptionEntry common[] = {TEXTS_OPTION("param", 'p', &given->parameters, NULL, NULL),
                                   TEXT_OPTION("cache", 0, &given->cache, NULL, NULL),
                                   SAMPLING_OPTIONS(given),
                                   {0}};
    /* Not --compiler or --flag, by which someone else's link could run any program. */
    const GOptionEntry of_launch[] = {
        CALL_OPTIONS(&given->launch),
        TEXTS_OPTION("include", 'I', &given->launch.include_folders, NULL, NULL),
        TEXTS_OPTION("define", 'D', &given->launch.definitions, NULL, NULL),
        {0}};
    const GOptionEntry *tables[] = {common, request->needs_compiler ? of_launch : NULL, NULL};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    for (size_t i = 0; tables[i]; i++)
        g_option_context_add_main_entries(context, tables[i], NULL);
    g_autofree char *line = g_strconcat("lab ", request->options, NULL);
    g_auto(GStrv) typed = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(line, NULL, &typed, NULL))
        return fail(error, "options: a quote is not closed");
    g_auto(GStrv) words = detach_option_values(typed, tables);
    if (!g_option_context_parse_strv(context, &words, &cause))
        return fail(error, "options: %s; the lab takes -p, --cache, --exact and --tolerance%s",
                    cause->message,
                    request->needs_compiler ? ", -D, -I and those of a launch" : "");
    return !words[1] ||
           fail(error, "options: unexpected '%s'; write them as in -p n=4096", words[1]);
}
