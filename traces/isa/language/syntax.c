#include "traces/isa/language/syntax.h"

#include <string.h>

void kernel_file_free(KernelFile *file) {
    g_free(file->path);
    g_free(file->text);
    g_array_unref(file->tokens);
    g_ptr_array_unref(file->nodes);
    memo_free(file->tunings);
    g_free(file);
}

bool kernel_file_fail(const KernelFile *file, const Token *token, GError **error,
                      const char *format, va_list arguments) {
    enum { CONTEXT = 80 };
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    const char *start = token->start;
    while (start > file->text && start[-1] != '\n' && token->start - start < CONTEXT)
        start--;
    int column = (int)(token->start - start);
    int length = column + (int)MIN(strcspn(token->start, "\n"), CONTEXT);
    return fail_at(error, file->path, token->line, "%s\n    %.*s\n    %*s^", cause, length, start,
                   column, "");
}

static char *comment_at(const char *text) {
    text += strspn(text, " \t;");
    if (*text != '#' && strncmp(text, "//", 2) != 0)
        return g_strdup("");
    text += strspn(text, "#/");
    return g_strstrip(g_strndup(text, strcspn(text, "\n")));
}

char *kernel_file_summary(const KernelFile *file) {
    return comment_at(file->text);
}

char *comment_after(const Token *token) {
    return comment_at(token->end);
}
