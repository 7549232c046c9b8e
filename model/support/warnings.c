#include "model/support/warnings.h"

#include <inttypes.h>
#include <stdbool.h>

Warnings warnings_new(void) {
    return (Warnings){g_ptr_array_new_with_free_func(g_free),
                      g_array_new(false, true, sizeof(uint64_t))};
}

void warnings_destroy(Warnings *warnings) {
    g_ptr_array_unref(warnings->texts);
    g_array_unref(warnings->instructions);
}

void add_warning(Warnings *warnings, uint64_t instructions, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    unsigned index = 0;
    if (!g_ptr_array_find_with_equal_func(warnings->texts, text, g_str_equal, &index)) {
        index = warnings->texts->len;
        g_ptr_array_add(warnings->texts, g_steal_pointer(&text));
        g_array_set_size(warnings->instructions, index + 1);
    }
    g_array_index(warnings->instructions, uint64_t, index) += instructions;
}

void warnings_merge(Warnings *warnings, const Warnings *more) {
    for (unsigned i = 0; i < more->texts->len; i++)
        add_warning(warnings, g_array_index(more->instructions, uint64_t, i), "%s",
                    (char *)more->texts->pdata[i]);
}

char *warning_at(const Warnings *warnings, unsigned index) {
    const char *text = warnings->texts->pdata[index];
    uint64_t count = g_array_index(warnings->instructions, uint64_t, index);
    if (count == 0)
        return g_strdup(text);
    return g_strdup_printf("%s (%" PRIu64 " instruction%s)", text, count, count == 1 ? "" : "s");
}
