/* The user's files that a unit was compiled from, and their copies in a recording. */
#include "traces/toolchain/unit/unit.h"

#include <errno.h>
#include <glib/gstdio.h>

/* Under it, each copy has the whole path of its original, so includes such as "../x.h" hold. */
#define COPIES "sources"

static char *digest_of(const char *path) {
    g_auto(Digest) digest = digest_new();
    digest_file(&digest, path);
    return g_strdup(digest_finish(&digest));
}

void note_unit_files(DeviceUnit *unit, GStrv inputs) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&unit->lock);
    for (; inputs && *inputs; inputs++) {
        g_autofree char *path = absolute_path(*inputs);
        if (!is_installed_file(path) && !g_hash_table_contains(unit->files, path))
            g_hash_table_insert(unit->files, g_strdup(path), digest_of(path));
    }
}

GStrv unit_file_paths(const DeviceUnit *unit) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new((GMutex *)&unit->lock);
    g_autofree void *paths = (void *)g_hash_table_get_keys_as_array(unit->files, NULL);
    return g_strdupv(paths);
}

static gboolean has_changed(void *path, void *then, void *changed) {
    g_autofree char *now = digest_of(path);
    *(const char **)changed = path;
    return !g_str_equal(now, then);
}

bool check_unit_files(const DeviceUnit *unit, GError **error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new((GMutex *)&unit->lock);
    const char *path = NULL;
    return !g_hash_table_find(unit->files, has_changed, (void *)&path) ||
           fail(error, "%s has %s since the program was built; build it again", path,
                g_file_test(path, G_FILE_TEST_EXISTS) ? "changed" : "gone");
}

void list_unit_files(const DeviceUnit *unit, InputFiles *files) {
    g_auto(GStrv) paths = unit_file_paths(unit);
    for (GStrv path = paths; *path; path++)
        input_files_add(files, *path);
}

static char *place_of_copy(const char *folder, const char *path) {
    g_autofree char *original = g_canonicalize_filename(path, "/");
    g_autofree char *inside = g_strconcat(original, "/", NULL);
    if (is_installed_file(inside))
        return g_steal_pointer(&original);
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    return g_build_filename(whole, COPIES, original, NULL);
}

static bool make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail(error, "cannot make the folder %s: %s", path, g_strerror(errno));
}

static bool copy_into(const char *folder, const char *path, GError **error) {
    g_autofree char *copy = place_of_copy(folder, path), *parent = g_path_get_dirname(copy);
    g_autoptr(GBytes) bytes = read_bytes(path, error);
    return bytes && make_folder(parent, error) && write_bytes(copy, bytes, 0666, error);
}

static char *unit_path(const char *folder, unsigned number) {
    return g_strdup_printf("%s/unit-%u", folder, number);
}

bool device_unit_save(const DeviceUnit *unit, const char *folder, unsigned number, GError **error) {
    if (!check_unit_files(unit, error) || !make_folder(folder, error))
        return false;
    g_auto(GStrv) paths = unit_file_paths(unit);
    for (GStrv path = paths; *path; path++)
        if (!copy_into(folder, *path, error))
            return false;
    /* One may have no copy in it, and still be on the way to one, as in <../x.h>. */
    for (GStrv include = unit->source.include_folders; *include; include++) {
        g_autofree char *copy = place_of_copy(folder, *include);
        if (g_file_test(*include, G_FILE_TEST_IS_DIR) && !make_folder(copy, error))
            return false;
    }
    g_autoptr(GBytes) whole = device_unit_write(unit);
    g_autoptr(DeviceUnit) bare = device_unit_read(whole, error);
    if (!bare)
        return false;
    g_hash_table_remove_all(bare->builds);
    g_autoptr(GBytes) bytes = device_unit_write(bare);
    g_autofree char *path = unit_path(folder, number);
    return write_bytes(path, bytes, 0666, error);
}

/* A path may end an option, as in -isystem/path. */
static void point_at_copy(char **word, const char *folder) {
    g_autofree char *option = first_match("\\A(|-i\\w+|--include=)/", *word);
    if (!option)
        return;
    g_autofree char *old = *word, *copy = place_of_copy(folder, old + strlen(option));
    *word = g_strconcat(option, copy, NULL);
}

DeviceUnit *device_unit_load(const char *folder, unsigned number, GError **error) {
    g_autofree char *path = unit_path(folder, number);
    g_autoptr(GBytes) bytes = read_bytes(path, error);
    DeviceUnit *unit = bytes ? device_unit_read(bytes, error) : NULL;
    if (!unit) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    point_at_copy(&unit->source.path, folder);
    for (GStrv include = unit->source.include_folders; *include; include++)
        point_at_copy(include, folder);
    for (GStrv flag = unit->source.flags; *flag; flag++)
        point_at_copy(flag, folder);
    /* The copies are taken as they are now, so that they can be edited. */
    g_auto(GStrv) files = unit_file_paths(unit);
    for (GStrv file = files; *file; file++)
        point_at_copy(file, folder);
    g_hash_table_remove_all(unit->files);
    g_hash_table_remove_all(unit->builds);
    note_unit_files(unit, files);
    return unit;
}
