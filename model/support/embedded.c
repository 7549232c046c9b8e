#include "model/support/embedded.h"

const EmbeddedFile *embedded_next(const char *folder, const EmbeddedFile *after) {
    for (const EmbeddedFile *file = after ? after + 1 : EMBEDDED_FILES; file->path; file++)
        if (g_str_has_prefix(file->path, folder))
            return file;
    return NULL;
}

const EmbeddedFile *embedded_find(const char *folder, const char *name) {
    const EmbeddedFile *file = embedded_next(folder, NULL);
    while (file && g_ascii_strcasecmp(file->name, name) != 0)
        file = embedded_next(folder, file);
    return file;
}
