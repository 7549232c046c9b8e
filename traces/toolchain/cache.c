#include "traces/toolchain/cache.h"

#include "model/support/embedded.h"
#include "traces/toolchain/tool.h"

#include <errno.h>
#include <fts.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

/* Another process may be about to read an entry that it has just found, so recent ones stay. */
enum { USUAL_LIMIT_MIB = 1024, SPARED_SECONDS = 600 };

static bool can_write_to(const char *folder) {
    return g_mkdir_with_parents(folder, 0700) == 0 && g_access(folder, W_OK) == 0;
}

/* Programs are run from the cache, so nobody else may be able to put them there. */
static bool is_private(const char *folder) {
    GStatBuf status;
    return g_lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static char *find_folder(GError **error) {
    const char *chosen = g_getenv("WARPSIM_CACHE");
    bool is_chosen = chosen && *chosen;
    g_autofree char *folder = is_chosen ? g_canonicalize_filename(chosen, NULL)
                                        : g_build_filename(g_get_user_cache_dir(), "warpsim", NULL);
    if (can_write_to(folder))
        return g_steal_pointer(&folder);
    const char *reason = g_strerror(errno);
    /* Containers and the nodes of clusters often have no home to write to. */
    g_autofree char *spare = g_strdup_printf("%s/warpsim-cache-%u", g_get_tmp_dir(), getuid());
    if (!is_chosen && can_write_to(spare) && is_private(spare))
        return g_steal_pointer(&spare);
    fail(error, "cannot keep compilations in %s: %s; set WARPSIM_CACHE to a folder for them",
         folder, reason);
    return NULL;
}

char *cache_path(const char *kind, Digest *key, GError **error) {
    g_autofree char *folder = find_folder(error);
    return folder ? g_strdup_printf("%s/%s-%s", folder, kind, digest_finish(key)) : NULL;
}

bool cache_has(const char *path) {
    return g_utime(path, NULL) == 0;
}

typedef struct {
    char *path;
    time_t used;
    uint64_t bytes;
} Entry;

static void entry_clear(void *entry) {
    g_free(((Entry *)entry)->path);
}

static int newest_first(const void *a, const void *b) {
    time_t first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
    return (first < second) - (first > second);
}

/* The folder is the user's choice, and may hold other things. */
static GArray *list_entries(char *folder) {
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    g_autoptr(GRegex) ours =
        g_regex_new("\\A[a-z]+-[0-9a-f]{40}(\\.\\w+)?\\z", G_REGEX_RAW, 0, NULL);
    FTS *walk =
        fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (FTSENT *file; walk && (file = fts_read(walk));) {
        if (file->fts_level == 0 || (file->fts_info != FTS_F && file->fts_info != FTS_D))
            continue;
        if (file->fts_level == 1 && !g_regex_match(ours, file->fts_name, 0, NULL)) {
            fts_set(walk, file, FTS_SKIP);
            continue;
        }
        if (file->fts_level == 1)
            g_array_append_vals(
                entries, &(Entry){g_strdup(file->fts_path), .used = file->fts_statp->st_mtime}, 1);
        g_array_index(entries, Entry, entries->len - 1).bytes += (uint64_t)file->fts_statp->st_size;
    }
    if (walk)
        fts_close(walk);
    return entries;
}

static uint64_t limit_bytes(void) {
    const char *text = g_getenv("WARPSIM_CACHE_MIB");
    guint64 mib = USUAL_LIMIT_MIB;
    if (text)
        g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &mib, NULL);
    return mib << 20U;
}

/* Under another name, so that nobody finds half a folder. */
static void evict(const char *path) {
    g_autofree char *doomed =
        g_strdup_printf("%.*s.old", (int)(strrchr(path, '-') - path) + 41, path);
    if (g_rename(path, doomed) == 0 || errno == ENOTEMPTY)
        remove_tree(doomed);
}

static void make_room(const char *new_path) {
    g_autofree char *folder = g_path_get_dirname(new_path);
    g_autoptr(GArray) entries = list_entries(folder);
    g_array_sort(entries, newest_first);
    uint64_t bytes = 0, limit = limit_bytes();
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        bytes += entry->bytes;
        if (bytes > limit && entry->used < time(NULL) - SPARED_SECONDS)
            evict(entry->path);
    }
}

bool cache_store(const char *path, GBytes *contents, int mode, GError **error) {
    make_room(path);
    return write_bytes(path, contents, mode, error);
}

bool cache_store_folder(const char *path, FillFolder *fill, const void *context, GError **error) {
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    if (!g_mkdtemp(draft))
        return fail(error, "cannot make %s: %s", draft, g_strerror(errno));
    /* If another process was quicker, its folder is as good. */
    bool is_stored =
        fill(draft, context, error) &&
        (g_rename(draft, path) == 0 || cache_has(path) || fail(error, "cannot make %s", path));
    remove_tree(draft);
    return is_stored;
}

static bool write_embedded(const char *folder, const void *embedded_folder, GError **error) {
    for (const EmbeddedFile *file = NULL; (file = embedded_next(embedded_folder, file));)
        if (!workspace_write(folder, file->path + strlen(embedded_folder), file->text, error))
            return false;
    return true;
}

char *cache_unpack(const char *kind, const char *embedded_folder, const char *name,
                   GError **error) {
    g_auto(Digest) key = digest_new();
    for (const EmbeddedFile *file = NULL; (file = embedded_next(embedded_folder, file));) {
        digest_text(&key, file->path);
        digest_text(&key, file->text);
    }
    g_autofree char *folder = cache_path(kind, &key, error);
    bool is_there = folder && (cache_has(folder) ||
                               cache_store_folder(folder, write_embedded, embedded_folder, error));
    return is_there ? g_build_filename(folder, name, NULL) : NULL;
}
