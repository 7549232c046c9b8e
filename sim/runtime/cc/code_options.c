/* The options that say how to compile. Paths become absolute, since a unit may be compiled again
 * from another folder. */
#include "model/support/pattern.h"
#include "sim/runtime/cc/option_actions.h"
#include "traces/toolchain/unit/unit.h"

#define UNUSED G_GNUC_UNUSED

enum { MOST_REGISTERS = 255 };

static char *with_whole_path(BuildRequest *request, const char *option, const char *path) {
    g_autofree char *whole = absolute_path(path);
    return request_keep(request, "%s%s", option, whole);
}

/* One for C goes to the files in C, and one for C++ to the others. */
bool set_standard(Reading *reading, const Given *given, GError **error) {
    BuildRequest *request = reading->request;
    if (!matches("\\A(c|gnu|iso)[\\w+:]+\\z", given->value))
        return fail(error, "-std cannot be '%s'; give a standard such as c++17", given->value);
    *(strstr(given->value, "++") ? &request->standard : &request->c_standard) =
        request_keep(request, "-std=%s", given->value);
    return true;
}

/* To nvcc a comma makes a list, and to hipcc it is part of the name. */
bool add_folders(Reading *reading, const Given *given, UNUSED GError **error) {
    g_auto(GStrv) folders =
        g_strsplit(given->value, ",", g_file_test(given->value, G_FILE_TEST_IS_DIR) ? 1 : 0);
    for (GStrv folder = folders; *folder; folder++)
        g_ptr_array_add(reading->request->folders, with_whole_path(reading->request, "", *folder));
    return true;
}

bool define_macros(Reading *reading, const Given *given, UNUSED GError **error) {
    bool is_list = matches("\\A\\w+(=\\w*)?(,[a-z_]\\w*(=\\w*)?)+\\z", given->value) &&
                   reading->request->manner != LIKE_HIPCC;
    g_auto(GStrv) definitions = g_strsplit(given->value, ",", is_list ? 0 : 1);
    for (GStrv definition = definitions; *definition; definition++)
        g_ptr_array_add(reading->request->definitions,
                        request_keep(reading->request, "%s", *definition));
    return true;
}

bool undefine_macro(Reading *reading, const Given *given, GError **error) {
    BuildRequest *request = reading->request;
    if (!matches("\\A\\w+\\z", given->value))
        return fail(error, "-U '%s' is not a macro's name", given->value);
    g_autofree char *pattern = g_strdup_printf("\\A%s\\b", given->value);
    for (unsigned i = request->definitions->len; i-- > 0;)
        if (g_regex_match_simple(pattern, request->definitions->pdata[i], G_REGEX_RAW, 0))
            g_ptr_array_remove_index(request->definitions, i);
    g_ptr_array_add(request->shared_flags, request_keep(request, "-U%s", given->value));
    return true;
}

bool add_search_path(Reading *reading, const Given *given, UNUSED GError **error) {
    const char *option = g_str_has_prefix(given->name, "--") ? "-isystem" : given->name;
    g_ptr_array_add(reading->request->shared_flags,
                    with_whole_path(reading->request, option, given->value));
    return true;
}

/* A name that is not in this folder is looked for as any header is. */
bool include_first(Reading *reading, const Given *given, UNUSED GError **error) {
    BuildRequest *request = reading->request;
    g_ptr_array_add(request->shared_flags,
                    g_file_test(given->value, G_FILE_TEST_EXISTS)
                        ? with_whole_path(request, "--include=", given->value)
                        : request_keep(request, "--include=%s", given->value));
    return true;
}

/* The device's pass reads the host's code too, which may test _OPENMP. */
bool use_openmp(Reading *reading, UNUSED const Given *given, UNUSED GError **error) {
    reading->request->uses_openmp = true;
    g_ptr_array_add(reading->request->shared_flags, "-fopenmp");
    return true;
}

bool set_default_stream(Reading *reading, const Given *given, GError **error) {
    if (g_str_equal(given->value, "per-thread"))
        g_ptr_array_add(reading->request->definitions, "CUDA_API_PER_THREAD_DEFAULT_STREAM");
    return matches("\\A(per-thread|legacy|null)\\z", given->value) ||
           fail(error, "%s cannot be '%s'; give legacy or per-thread", given->name, given->value);
}

#define FLUSH_DENORMALS "-fgpu-flush-denormals-to-zero"
#define ROUGH_FUNCTIONS "-fapprox-func"

/* Unlike -ffast-math, it keeps the order of sums, and allows for infinities and NaNs. */
bool use_fast_math(Reading *reading, UNUSED const Given *given, UNUSED GError **error) {
    GPtrArray *flags = reading->request->device_flags;
    g_ptr_array_add(flags, FLUSH_DENORMALS);
    g_ptr_array_add(flags, ROUGH_FUNCTIONS);
    g_ptr_array_add(flags, "-fgpu-approx-transcendentals");
    return true;
}

bool set_arithmetic(Reading *reading, const Given *given, GError **error) {
    static const struct {
        const char *name;
        char *if_false, *if_true;
    } CHOICES[] = {{"fmad", "-ffp-contract=off", "-ffp-contract=fast"},
                   {"ftz", "-fno-gpu-flush-denormals-to-zero", FLUSH_DENORMALS},
                   {"prec-", ROUGH_FUNCTIONS, "-fno-approx-func"}};
    if (!matches("\\A(true|false)\\z", given->value))
        return fail(error, "%s cannot be '%s'; give true or false", given->name, given->value);
    for (size_t i = 0; i < G_N_ELEMENTS(CHOICES); i++)
        if (strstr(given->name, CHOICES[i].name))
            g_ptr_array_add(reading->request->device_flags, matches("true", given->value)
                                                                ? CHOICES[i].if_true
                                                                : CHOICES[i].if_false);
    return true;
}

bool limit_registers(Reading *reading, const Given *given, GError **error) {
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(given->value, 10, 0, UINT16_MAX, &count, NULL))
        return fail(error, "-maxrregcount cannot be '%s'; give a number of registers, such as 64",
                    given->value);
    reading->request->most_registers = (unsigned)MIN(count, MOST_REGISTERS);
    return true;
}

/* Most only ask for reports and warnings. */
bool pass_to_ptxas(Reading *reading, const Given *given, GError **error) {
    g_autofree char *count = first_match("maxrregcount[=, ](\\w+)", given->value);
    if (matches("-d[ls]cm|--def-(load|store)-cache", given->value))
        ignore_aloud(reading, given, error);
    return !count || limit_registers(reading, &(Given){.value = count}, error);
}

bool add_device_flag(Reading *reading, const Given *given, GError **error) {
    char *flag = request_keep(reading->request, "%s", given->value ? given->value : given->name);
    if (!is_unit_flag(flag))
        return ignore_aloud(reading, &(Given){"the device's flag", .value = flag}, error);
    g_ptr_array_add(reading->request->device_flags, flag);
    return true;
}

/* Commas part them as blanks do, except inside an option such as -Wl,-rpath,lib. */
bool pass_to_host(Reading *reading, const Given *given, GError **error) {
    g_auto(GStrv) words = split_words(given->value, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (GStrv word = words; word && *word; word++) {
        g_auto(GStrv) parts = g_regex_split_simple(
            matches("\\A-W[lap],", *word) ? "\n" : ",(?=-|\\z)|\\A,", *word, G_REGEX_RAW, 0);
        g_strv_builder_addv(builder, (const char **)parts);
    }
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    return words && read_words(reading, (const char **)flags, true, error);
}

/* Outside -Xcompiler, a flag is hipcc's, which applies it to both halves. One that changes the
 * language or its macros has to reach both in any case. */
bool add_host_flag(Reading *reading, const Given *given, UNUSED GError **error) {
    BuildRequest *request = reading->request;
    char *flag = given->detail ? request_keep(request, "-%c%s", (char)given->detail,
                                              given->value ? given->value : "")
                               : request_keep(request, "%s", given->name);
    g_ptr_array_add(request->host_flags, flag);
    bool is_arithmetic = matches("math|fp-contract|signed-zeros|approx|vectorize|unroll", flag);
    if (is_unit_flag(flag) && !(reading->is_for_host && is_arithmetic))
        g_ptr_array_add(request->device_flags, flag);
    return true;
}
