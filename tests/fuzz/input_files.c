/* Turns one input into the files that a reader opens. */
#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

static const char MARK[] = "\n==> ";

enum { MOST_OPEN_FOLDERS = 8, MOST_SQL_STEPS = 100000, LONGEST_SQL_VALUE = 1 << 16 };

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place) {
    return g_remove(path);
}

static int interrupt(G_GNUC_UNUSED void *context) {
    return true;
}

/* Changed bytes would mostly try SQLite itself. The statements can reach no other file. */
static void write_database(const char *path, const char *sql) {
    sqlite3 *database = NULL;
    sqlite3_open(path, &database);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, LONGEST_SQL_VALUE);
    sqlite3_progress_handler(database, MOST_SQL_STEPS, interrupt, NULL);
    sqlite3_exec(database, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    sqlite3_exec(database, sql, NULL, NULL, NULL);
    sqlite3_close(database);
}

/* A name that could lead out of the folder is passed over. */
void write_input_file(const char *name, const char *data, size_t size) {
    if (!*name || strstr(name, ".."))
        return;
    g_autofree char *path = g_strconcat(INPUT_FOLDER, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path), *text = g_strndup(data, size);
    g_mkdir_with_parents(folder, 0700);
    if (g_str_has_suffix(name, ".db"))
        write_database(path, text);
    else
        g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static const char *end_of_file(const char *start, const char *end) {
    const char *mark = memmem(start, (size_t)(end - start), MARK, strlen(MARK));
    return mark ? mark : end;
}

char *unpack_input(const char *data, size_t size, const char *main_file) {
    nftw(INPUT_FOLDER, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    const char *end = data + size, *main_end = end_of_file(data, end);
    for (const char *mark = main_end; mark < end;) {
        const char *name_start = mark + strlen(MARK);
        mark = end_of_file(name_start, end);
        const char *name_end = memchr(name_start, '\n', (size_t)(mark - name_start));
        if (!name_end)
            continue;
        g_autofree char *name = g_strndup(name_start, (size_t)(name_end - name_start));
        write_input_file(name, name_end + 1, (size_t)(mark - name_end - 1));
    }
    write_input_file(main_file, data, (size_t)(main_end - data));
    return g_strndup(data, (size_t)(main_end - data));
}
