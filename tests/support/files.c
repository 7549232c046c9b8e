#include "tests/support/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>
#include <string.h>

static char *scratch;

const char *scratch_folder(void) {
    g_autoptr(GError) error = NULL;
    if (!scratch)
        scratch = g_dir_make_tmp("warpsim-test-XXXXXX", &error);
    require_no_error(error);
    return scratch;
}

void remove_scratch(void) {
    if (!scratch)
        return;
    g_autoptr(GDir) listing = g_dir_open(scratch, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        (void)g_remove(text_of("%s/%s", scratch, name));
    (void)g_rmdir(scratch);
    g_clear_pointer(&scratch, g_free);
}

static int filter_for(const char *name) {
    static const struct {
        const char *suffix;
        int filter;
    } FILTERS[] = {{".gz", ARCHIVE_FILTER_GZIP},
                   {".xz", ARCHIVE_FILTER_XZ},
                   {".zst", ARCHIVE_FILTER_ZSTD},
                   {".bz2", ARCHIVE_FILTER_BZIP2}};
    for (size_t i = 0; i < G_N_ELEMENTS(FILTERS); i++)
        if (g_str_has_suffix(name, FILTERS[i].suffix))
            return FILTERS[i].filter;
    return ARCHIVE_FILTER_NONE;
}

const char *write_file(const char *name, const char *text) {
    const char *path = text_of("%s/%s", scratch_folder(), name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_add_filter(archive, filter_for(name));
    archive_write_set_format_raw(archive);
    bool written = archive_write_open_filename(archive, path) == ARCHIVE_OK &&
                   archive_write_header(archive, entry) == ARCHIVE_OK &&
                   archive_write_data(archive, text, strlen(text)) >= 0;
    archive_entry_free(entry);
    written &= archive_write_free(archive) == ARCHIVE_OK;
    cr_assert(written, "cannot write %s", path);
    return path;
}

const char *shared_path(const char *name) {
    if (!g_file_test("../shared/samples", G_FILE_TEST_IS_DIR))
        cr_skip_test("needs the real traces and tables in ../shared, which is absent");
    return text_of("../shared/%s", name);
}
