#include "traces/toolchain/compiler_run.h"

#include "model/support/input_files.h"
#include "traces/toolchain/cache.h"

#include <glib/gstdio.h>

/* An entry of the cache: the inputs' names, their fingerprint, whether the compiler succeeded, its
 * messages and its output. */
#define ENTRY_TYPE "(aayaybayay)"
#define ENTRY_FORMAT "(^aay^ayb^ay@ay)"

void compiler_run_clear(CompilerRun *run) {
    g_clear_pointer(&run->output, g_bytes_unref);
    g_clear_pointer(&run->messages, g_free);
    g_clear_pointer(&run->inputs, g_strfreev);
}

bool is_own_header(const char *path) {
    return strstr(path, "/headers-") &&
           g_regex_match_simple("/headers-[0-9a-f]{40}/", path, G_REGEX_RAW, 0);
}

bool is_installed_file(const char *path) {
    static const char *const PLACES[] = {"/usr/include/",   "/usr/lib",           "/usr/bin/../",
                                         "/usr/local/cuda", "/opt/rocm",          "/lib/gcc/",
                                         "/bin/../",        "/usr/local/include/"};
    for (size_t i = 0; i < G_N_ELEMENTS(PLACES); i++)
        if (g_str_has_prefix(path, PLACES[i]))
            return true;
    return is_own_header(path);
}

/* With the workspace's random name taken out, so that equal input gives equal output. */
static char *without_workspace(const char *text, const Workspace *workspace) {
    GString *result = g_string_new(text);
    g_string_replace(result, workspace, "/warpsim", 0);
    return g_string_free(result, false);
}

static char *entry_path(GStrv command, const Workspace *workspace) {
    static const char *const VARIABLES[] = {
        "CPATH",      "C_INCLUDE_PATH",     "CPLUS_INCLUDE_PATH", "COMPILER_PATH",
        "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    g_auto(Digest) key = digest_new();
    g_autofree char *here = g_get_current_dir();
    digest_text(&key, here);
    for (size_t i = 0; i < G_N_ELEMENTS(VARIABLES); i++)
        digest_text(&key, g_getenv(VARIABLES[i]));
    for (GStrv word = command; *word; word++) {
        g_autofree char *steady = without_workspace(*word, workspace), *stamp = file_stamp(*word);
        digest_text(&key, steady);
        /* The compiler does not list itself, nor bitcode, among what it read. */
        if (g_str_has_prefix(*word, workspace))
            digest_file(&key, *word);
        else if (word == command || g_str_has_suffix(*word, ".bc"))
            digest_text(&key, stamp);
    }
    return cache_path("compiled", &key, NULL);
}

/* Where the user might put a header that would be found ahead of one that was read. */
static GPtrArray *users_folders(GStrv command, GStrv inputs) {
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (GStrv word = command; *word; word++) {
        char *folder = first_match("\\A-(?:I|isystem|iquote)\"?([^\"]+)", *word);
        if (folder)
            g_hash_table_add(folders, folder);
    }
    for (GStrv input = inputs; *input; input++)
        if (!is_installed_file(*input))
            g_hash_table_add(folders, g_path_get_dirname(*input));
    GPtrArray *sorted = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(folders), (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name; name = name->next)
        g_ptr_array_add(sorted, g_strdup(name->data));
    return sorted;
}

/* Adds each file under the folder that an #include of one of the inputs could mean. */
static void digest_namesakes(Digest *digest, const char *folder, GStrv inputs) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_hash_table_add(names, g_strdup(name));
    for (GStrv input = inputs; *input; input++)
        for (const char *tail = *input; *tail; tail += strspn(tail, "/")) {
            g_autofree char *first = g_strndup(tail, strcspn(tail, "/"));
            g_autofree char *path =
                g_hash_table_contains(names, first) ? g_build_filename(folder, tail, NULL) : NULL;
            if (path && g_file_test(path, G_FILE_TEST_EXISTS))
                digest_text(digest, path);
            tail += strlen(first);
        }
}

/* Installed headers are many, and only change with a new file. */
static char *fingerprint_of(GStrv command, GStrv inputs) {
    g_auto(Digest) digest = digest_new();
    for (GStrv input = inputs; *input; input++) {
        g_autofree char *stamp = is_installed_file(*input) ? file_stamp(*input) : NULL;
        digest_text(&digest, stamp);
        if (!stamp)
            digest_file(&digest, *input);
    }
    g_autoptr(GPtrArray) folders = users_folders(command, inputs);
    for (unsigned i = 0; i < folders->len; i++)
        digest_namesakes(&digest, folders->pdata[i], inputs);
    return g_strdup(digest_finish(&digest));
}

static bool recall(const char *path, GStrv command, CompilerRun *run) {
    g_autoptr(GBytes) bytes = path && cache_has(path) ? read_bytes(path, NULL) : NULL;
    if (!bytes)
        return false;
    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), bytes, false));
    g_autoptr(GVariant) output = NULL;
    g_autofree char *then = NULL;
    gboolean has_output = false;
    g_variant_get(entry, ENTRY_FORMAT, &run->inputs, &then, &has_output, &run->messages, &output);
    run->output = has_output ? g_variant_get_data_as_bytes(output) : NULL;
    g_autofree char *now = fingerprint_of(command, run->inputs);
    if (g_str_equal(now, then))
        return true;
    compiler_run_clear(run);
    return false;
}

/* If so, the compiler may have read it as it was before. */
static bool any_changed_since(GStrv inputs, gint64 start_us) {
    for (GStatBuf file; *inputs; inputs++)
        if (g_stat(*inputs, &file) != 0 ||
            file.st_ctim.tv_sec * G_USEC_PER_SEC + file.st_ctim.tv_nsec / 1000 >= start_us)
            return true;
    return false;
}

/* An error in the source will come again, which a missing header or a crash may not. */
static bool will_recur(const CompilerRun *run) {
    return *run->inputs && (run->output || (g_regex_match_simple("\\d errors? generated",
                                                                 run->messages, G_REGEX_RAW, 0) &&
                                            !strstr(run->messages, "fatal error")));
}

static void remember(const char *path, GStrv command, const CompilerRun *run, gint64 start_us) {
    g_autofree char *fingerprint = fingerprint_of(command, run->inputs);
    if (any_changed_since(run->inputs, start_us))
        return;
    g_autoptr(GBytes) output = run->output ? g_bytes_ref(run->output) : g_bytes_new("", 0);
    g_autoptr(GVariant) entry = g_variant_ref_sink(
        g_variant_new(ENTRY_FORMAT, run->inputs, fingerprint, run->output != NULL, run->messages,
                      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, output, true)));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(entry);
    cache_store(path, bytes, 0600, NULL);
}

/* The compiler lists them as a rule for make, which escapes spaces, # and $. */
static GStrv read_inputs(const char *rule_path, const Workspace *workspace) {
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    g_autofree char *rule = NULL;
    g_file_get_contents(rule_path, &rule, NULL, NULL);
    g_auto(GStrv) words =
        g_regex_split_simple("(?<!\\\\) |\\\\?\n", rule ? rule : "", G_REGEX_RAW, 0);
    for (GStrv word = words; *word; word++) {
        g_autoptr(GString) name = g_string_new(*word);
        g_string_replace(name, "\\ ", " ", 0);
        g_string_replace(name, "\\#", "#", 0);
        g_string_replace(name, "$$", "$", 0);
        if (!g_str_has_prefix(name->str, workspace) &&
            g_file_test(name->str, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(inputs, name->str);
    }
    return g_strv_builder_end(inputs);
}

static void run_anew(GStrv command, const Workspace *workspace, ToolLimit limit, CompilerRun *run) {
    g_autofree char *rule = g_build_filename(workspace, "dependencies", NULL);
    g_autofree char *output = g_build_filename(workspace, "output", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    /* Clang's driver takes -MD to be for the host's half of a HIP file only. */
    if (g_strv_contains((const char **)command, "--cuda-device-only"))
        g_strv_builder_add_many(builder, "-Xclang", "-dependency-file", "-Xclang", rule, "-Xclang",
                                "-MT", "-Xclang", "output", "-Xclang", "-sys-header-deps", NULL);
    else
        g_strv_builder_add_many(builder, "-MD", "-MF", rule, NULL);
    g_strv_builder_add_many(builder, "-o", output, NULL);
    g_auto(GStrv) whole = g_strv_builder_end(builder);
    g_autoptr(GError) refusal = NULL;
    g_autofree char *messages = tool_run_within(whole, limit, &refusal);
    run->messages = without_workspace(messages ? messages : refusal->message, workspace);
    run->output = messages ? read_bytes(output, NULL) : NULL;
    run->inputs = read_inputs(rule, workspace);
    if (messages && !run->output) {
        g_free(run->messages);
        run->messages = g_strdup("it wrote no code; check the flags that it was given");
    }
}

bool run_compiler(GStrv command, const Workspace *workspace, ToolLimit limit, CompilerRun *run,
                  GError **error) {
    g_autofree char *path = entry_path(command, workspace);
    if (!recall(path, command, run)) {
        gint64 start_us = g_get_real_time();
        run_anew(command, workspace, limit, run);
        if (path && will_recur(run))
            remember(path, command, run, start_us);
    }
    return run->output || fail(error, "%s", run->messages);
}
