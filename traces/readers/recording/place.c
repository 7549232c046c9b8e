/* A recording is written beside its folder and then takes that one's place, so that a failure
 * loses nothing. */
#include "traces/readers/recording/recording.h"

#include "traces/readers/recording/write.h"
#include "traces/toolchain/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>

bool is_recording(const char *path) {
    g_autofree char *manifest = g_build_filename(path, RECORDING_MANIFEST, NULL);
    g_autofree char *name = g_path_get_basename(path);
    return g_str_equal(name, RECORDING_MANIFEST) || g_file_test(manifest, G_FILE_TEST_EXISTS);
}

/* Replacing a symbolic link would cut it, so the folder behind it is replaced. */
static char *true_place(const char *folder) {
    char *target = realpath(folder, NULL);
    return target ? target : g_canonicalize_filename(folder, NULL);
}

static bool check_holds_nothing_else(const char *folder, GError **error) {
    static const char *const OWN[] = {RECORDING_MANIFEST, RECORDING_DATA, RECORDING_CODE, NULL};
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (!is_recording(folder) || !g_strv_contains(OWN, name))
            return fail(error, "%s holds %s, which is no part of a recording; give a new folder",
                        folder, name);
    return entries != NULL;
}

bool recording_check_place(const char *folder, GError **error) {
    if (!*folder || *folder == '-')
        return fail(error, "a recording needs the name of a folder, not '%s'", folder);
    g_autofree char *place = true_place(folder), *parent = g_path_get_dirname(place);
    if (g_file_test(place, G_FILE_TEST_EXISTS) && !g_file_test(place, G_FILE_TEST_IS_DIR))
        return fail(error, "%s is a file; a recording needs a folder", folder);
    if (g_access(parent, W_OK) != 0)
        return fail(error, "cannot write %s: %s; give another path", folder, g_strerror(errno));
    return !g_file_test(place, G_FILE_TEST_EXISTS) || check_holds_nothing_else(folder, error);
}

bool recording_save(const Workload *workload, GHashTable *units, const char *gpu,
                    const char *folder, GError **error) {
    g_autofree char *place = true_place(folder), *parent = g_path_get_dirname(place);
    g_autoptr(Workspace) workspace =
        recording_check_place(folder, error) ? workspace_new_in(parent, error) : NULL;
    if (!workspace)
        return false;
    g_autofree char *fresh = g_build_filename(workspace, "new", NULL);
    g_autofree char *earlier = g_build_filename(workspace, "earlier", NULL);
    g_mkdir(fresh, 0777);
    if (!write_recording(workload, units, gpu, fresh, error))
        return false;
    bool has_moved = g_rename(place, earlier) == 0;
    if (g_rename(fresh, place) == 0)
        return true;
    fail(error, "cannot write %s: %s", folder, g_strerror(errno));
    if (has_moved)
        g_rename(earlier, place);
    return false;
}
