/* The options that say what to make, and from what. */
#include "model/support/pattern.h"
#include "sim/runtime/cc/option_actions.h"
#include "sim/runtime/cc/refusals.h"

#define UNUSED G_GNUC_UNUSED

bool ignore_option(UNUSED Reading *reading, UNUSED const Given *given, UNUSED GError **error) {
    return true;
}

bool ignore_aloud(Reading *reading, const Given *given, UNUSED GError **error) {
    g_string_append_printf(reading->request->messages, "warning: %s%s%s is ignored\n", given->name,
                           given->value ? " " : "", given->value ? given->value : "");
    return true;
}

bool refuse_option(UNUSED Reading *reading, const Given *given, GError **error) {
    static const char *const WHAT[] = {[LOADED_CODE] = "code that a program loads as it runs",
                                       [OPENMP_OFFLOAD] = "OpenMP offload",
                                       [OTHER_OFFLOAD] = "offload other than by CUDA or HIP"};
    return refuse_feature(WHAT[given->detail], given->name, error);
}

bool set_text(Reading *reading, const Given *given, UNUSED GError **error) {
    G_STRUCT_MEMBER(const char *, reading->request, given->detail) =
        request_keep(reading->request, "%s", given->value);
    return true;
}

bool set_flag(Reading *reading, const Given *given, UNUSED GError **error) {
    G_STRUCT_MEMBER(bool, reading->request, given->detail) = true;
    return true;
}

bool add_to_list(Reading *reading, const Given *given, UNUSED GError **error) {
    g_ptr_array_add(G_STRUCT_MEMBER(GPtrArray *, reading->request, given->detail),
                    request_keep(reading->request, "%s", given->value));
    return true;
}

/* Of two, as in "-c -E", the one that stops sooner counts. */
bool set_goal(Reading *reading, const Given *given, UNUSED GError **error) {
    reading->request->goal = MAX(reading->request->goal, (Goal)given->detail);
    return true;
}

bool set_manner(Reading *reading, const Given *given, GError **error) {
    bool is_nvcc = g_str_equal(given->value, "nvcc");
    reading->request->manner = is_nvcc ? LIKE_NVCC : LIKE_HIPCC;
    return is_nvcc || g_str_equal(given->value, "hipcc") ||
           fail(error, "--like cannot be '%s'; give nvcc or hipcc", given->value);
}

bool note_hipcc(Reading *reading, UNUSED const Given *given, UNUSED GError **error) {
    reading->request->manner = LIKE_HIPCC;
    return true;
}

bool compile_relocatable(Reading *reading, UNUSED const Given *given, GError **error) {
    reading->request->is_relocatable = true;
    return set_goal(reading, &(Given){.detail = GOAL_OBJECTS}, error);
}

bool set_relocatable(Reading *reading, const Given *given, GError **error) {
    reading->request->is_relocatable =
        given->value ? g_str_equal(given->value, "true") : !strstr(given->name, "-fno-");
    return !given->value || matches("\\A(true|false)\\z", given->value) ||
           fail(error, "%s cannot be '%s'; give true or false", given->name, given->value);
}

bool want_dependencies(Reading *reading, const Given *given, GError **error) {
    reading->request->dependencies.is_wanted = true;
    reading->request->dependencies.skips_installed = matches("\\A-MM|nonsystem", given->name);
    return matches("D\\z|with-compile", given->name) ||
           set_goal(reading, &(Given){.detail = GOAL_DEPENDENCIES}, error);
}

bool read_options_files(Reading *reading, const Given *given, GError **error) {
    g_auto(GStrv) paths = g_strsplit(given->value, ",", 0);
    for (GStrv path = paths; *path; path++)
        if (!read_options_file(reading, *path, error))
            return false;
    return true;
}

/* For nvcc, "-x cu" also holds for the files before it. */
bool set_language(Reading *reading, const Given *given, GError **error) {
    BuildRequest *request = reading->request;
    if (!g_strv_contains((const char *[]){"cu", "cuda", "hip", "c", "c++", "none", NULL},
                         given->value))
        return fail(error, "-x cannot be '%s'; give cu, hip, c or c++", given->value);
    request->language =
        g_str_equal(given->value, "none") ? NULL : request_keep(request, "%s", given->value);
    for (unsigned i = 0; g_str_equal(given->value, "cu") && i < request->inputs->len; i++) {
        Input *input = &g_array_index(request->inputs, Input, i);
        if (input->kind < INPUT_OBJECT)
            input->kind = INPUT_GPU;
    }
    return true;
}

/* No warning is made an error, since clang's are not nvcc's. Only nvcc's -Werror has a value. */
bool skip_kinds_of_warning(Reading *reading, UNUSED const Given *given, UNUSED GError **error) {
    if (*reading->next && matches("\\A(all-warnings|cross-execution-space-call|reorder|deprecated-"
                                  "declarations|default-stream-launch|ext-lambda-captures-this|"
                                  "missing-launch-bounds)(,|\\z)",
                                  *reading->next))
        reading->next++;
    return true;
}

static void add_link_option(BuildRequest *request, char *text) {
    g_array_append_vals(request->inputs, &(Input){INPUT_LINK_OPTION, text}, 1);
}

bool add_link_options(Reading *reading, const Given *given, UNUSED GError **error) {
    BuildRequest *request = reading->request;
    if (!given->value) {
        add_link_option(request, request_keep(request, "%s", given->name));
        return true;
    }
    g_auto(GStrv) items = g_strsplit(given->value, ",", 0);
    for (GStrv item = items; *item; item++)
        add_link_option(request, request_keep(request, "-%c%s", (char)given->detail, *item));
    return true;
}

bool pass_to_linker(Reading *reading, const Given *given, GError **error) {
    g_auto(GStrv) words = split_words(given->value, error);
    for (GStrv word = words; word && *word; word++)
        add_link_option(reading->request, request_keep(reading->request, "-Wl,%s", *word));
    return words != NULL;
}
