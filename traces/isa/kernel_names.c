#include "traces/isa/kernel_names.h"

#include <string.h>

/* The C++ ABI's demangler, which has no C header. */
char *cxa_demangle(const char *name, char *buffer, size_t *size,
                   int *status) __asm__("__cxa_demangle");

char *demangled(const char *symbol) {
    const char *ending = strstr(symbol, PRIVATE_SYMBOL_ENDING);
    g_autofree char *mangled =
        ending ? g_strndup(symbol, (size_t)(ending - symbol)) : g_strdup(symbol);
    /* Without the prefix, a kernel named f would be taken for the type float. */
    char *name = g_str_has_prefix(mangled, "_Z") ? cxa_demangle(mangled, NULL, NULL, NULL) : NULL;
    return name ? name : g_strdup(mangled);
}

/* The last `wanted` in the text that is outside all brackets, or null. */
static char *last_outside_brackets(char *text, char wanted) {
    int depth = 0;
    for (size_t i = strlen(text); i-- > 0;) {
        depth += (strchr(")>]}", text[i]) != NULL) - (strchr("(<[{", text[i]) != NULL);
        if (depth == 0 && text[i] == wanted)
            return &text[i];
    }
    return NULL;
}

/* Ends a demangled name before its parameters, and returns those; or null where it has none. */
static char *cut_parameters(char *name) {
    char *open = g_str_has_suffix(name, ")") ? last_outside_brackets(name, '(') : NULL;
    if (!open)
        return NULL;
    name[strlen(name) - 1] = '\0';
    *open = '\0';
    return open + 1;
}

char *kernel_plain_name(const char *mangled) {
    g_autofree char *name = demangled(mangled);
    cut_parameters(name);
    const char *after_return_type = last_outside_brackets(name, ' ');
    /* The second is the namespace that nvcc puts static functions in. */
    g_autoptr(GRegex) unnamed =
        g_regex_new("(\\(anonymous namespace\\)|\\b_INTERNAL_\\w+)::", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(unnamed, after_return_type ? after_return_type + 1 : name, -1, 0,
                                   "", 0, NULL);
}

GStrv kernel_parameter_types(const ExportedKernel *kernel) {
    unsigned count = kernel->parameters->len;
    GStrv types = g_new0(char *, count + 1);
    g_autofree char *name = demangled(kernel->name);
    char *list = cut_parameters(name);
    unsigned left = count;
    for (char *comma; list && left > 1 && (comma = last_outside_brackets(list, ','));) {
        types[--left] = g_strdup(comma + strlen(", "));
        *comma = '\0';
    }
    /* The two lists differ where a template has a parameter pack that the demangler leaves shut. */
    if (list && left == 1 && *list && !last_outside_brackets(list, ',')) {
        types[0] = g_strdup(list);
        return types;
    }
    for (unsigned i = 0; i < count; i++) {
        g_free(types[i]);
        types[i] = g_strdup(g_array_index(kernel->parameters, ExportedParameter, i).type);
    }
    return types;
}
