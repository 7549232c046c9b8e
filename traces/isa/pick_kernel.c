/* Finds the kernel that a user means. */
#include "model/support/suggest.h"
#include "traces/isa/kernel_names.h"

enum { MOST_LISTED = 40 };

/* From the worst to the best. Only the kernels that fit best are candidates. */
typedef enum { NO_FIT, FIRST_ARGUMENTS, PART, TEMPLATE, UNQUALIFIED, PLAIN, EXACT } Fit;

/* Drops what people and the demangler write differently: blanks, the 'u' of 64u, the cast of
 * (short)3, the 'int' of unsigned int and the underscores of __half. */
static char *simplified(const char *name) {
    g_autoptr(GRegex) noise = g_regex_new("(?<=unsigned) int\\b|\\s|\\b\\d+\\K[uUlL]+\\b|"
                                          "\\([\\w: ]+\\)(?=-?\\d)|\\b__(?=half|nv_)",
                                          G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(noise, name, -1, 0, "", 0, NULL);
}

static bool ends_with_name(const char *qualified, const char *name) {
    g_autofree char *ending = g_strconcat("::", name, NULL);
    return g_str_equal(qualified, name) || g_str_has_suffix(qualified, ending);
}

/* As gemm<64> is to gemm<64, 8>, whose last argument may be a default. */
static bool gives_first_arguments(const char *plain, const char *wanted) {
    if (!g_str_has_suffix(wanted, ">"))
        return false;
    g_autofree char *start = g_strdup(wanted);
    start[strlen(start) - 1] = g_str_has_suffix(wanted, "<>") ? '\0' : ',';
    return strstr(plain, start);
}

static Fit fit_of(const char *mangled, const char *typed) {
    if (!typed || g_str_equal(mangled, typed))
        return EXACT;
    g_autofree char *plain_name = kernel_plain_name(mangled), *whole_name = demangled(mangled);
    g_autofree char *plain = simplified(plain_name), *whole = simplified(whole_name);
    g_autofree char *wanted = simplified(typed), *template = g_strndup(plain, strcspn(plain, "<"));
    if (g_str_equal(plain, wanted))
        return PLAIN;
    if (ends_with_name(plain, wanted))
        return UNQUALIFIED;
    if (ends_with_name(template, wanted))
        return TEMPLATE;
    if (strstr(whole, wanted) || strstr(plain, wanted))
        return PART;
    return gives_first_arguments(plain, wanted) ? FIRST_ARGUMENTS : NO_FIT;
}

static GPtrArray *best_fits(const Exports *exports, const char *wanted) {
    GPtrArray *kernels = g_ptr_array_new();
    Fit best = NO_FIT;
    for (unsigned i = 0; i < exports->kernels->len; i++) {
        ExportedKernel *kernel = exports->kernels->pdata[i];
        Fit fit = fit_of(kernel->name, wanted);
        if (fit > best)
            g_ptr_array_set_size(kernels, 0);
        best = MAX(best, fit);
        if (fit == best && fit != NO_FIT)
            g_ptr_array_add(kernels, kernel);
    }
    return kernels;
}

bool names_a_kernel(const Exports *exports, const char *wanted) {
    g_autoptr(GPtrArray) kernels = best_fits(exports, wanted);
    return kernels->len > 0;
}

static char *listed(const GPtrArray *kernels) {
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(kernels->len, MOST_LISTED); i++) {
        const ExportedKernel *kernel = kernels->pdata[i];
        g_auto(GStrv) types = kernel_parameter_types(kernel);
        g_autofree char *name = kernel_plain_name(kernel->name);
        g_autofree char *parameters = g_strjoinv(", ", types);
        g_string_append_printf(list, "\n  %s(%s)", name, parameters);
    }
    if (kernels->len > MOST_LISTED)
        g_string_append_printf(list, "\n  and %u more", kernels->len - MOST_LISTED);
    return g_string_free(list, false);
}

static Suggestion nearest_name(const GPtrArray *kernels, const char *wanted) {
    Suggestion suggestion = suggestion_for(wanted);
    for (unsigned i = 0; i < kernels->len; i++) {
        const ExportedKernel *kernel = kernels->pdata[i];
        g_autofree char *name = kernel_plain_name(kernel->name);
        suggestion_offer(&suggestion, name);
    }
    return suggestion;
}

#define TEMPLATE_ADVICE                                                                            \
    "A template is a kernel only once it is instantiated: in source, name it with its "            \
    "arguments, as in --kernel 'gemm<64, float>'"

const ExportedKernel *pick_kernel(const Exports *exports, const char *wanted, GError **error) {
    for (unsigned i = 0; wanted && i < exports->kernels->len; i++) /* spares the demangling */
        if (g_str_equal(((const ExportedKernel *)exports->kernels->pdata[i])->name, wanted))
            return exports->kernels->pdata[i];
    g_autoptr(GPtrArray) fits = best_fits(exports, wanted);
    if (fits->len == 1)
        return fits->pdata[0];
    g_autoptr(GPtrArray) all = best_fits(exports, NULL);
    g_autofree char *list = listed(fits->len ? fits : all);
    if (all->len == 0)
        fail(error, "%s: there is no kernel (__global__ function). " TEMPLATE_ADVICE,
             exports->path);
    else if (!wanted)
        fail(error, "%s: there are %u kernels; pick one with --kernel:%s", exports->path, all->len,
             list);
    else if (fits->len)
        fail(error, "%s: '%s' fits %u kernels; give more of the name or its parameters:%s",
             exports->path, wanted, fits->len, list);
    else
        fail(error, "%s: no kernel is named '%s'%s\nThe kernels are:%s\n" TEMPLATE_ADVICE,
             exports->path, wanted, nearest_name(all, wanted).text, list);
    return NULL;
}
