#include "traces/toolchain/tool.h"

#include "model/support/scope.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <glob.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* The signals of a program that uses the library are its own business. */
static void mask_interrupt(int how) {
    if (scope_current())
        return;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(how, &signals, NULL);
}

static bool has_interrupt(const sigset_t *signals) {
    return !scope_current() && sigismember(signals, SIGINT);
}

/* Only the outermost workspace lets Ctrl-C through again, so the others are marked. */
#define INNER "warpsim-inner-"

Workspace *workspace_new_in(const char *folder, GError **error) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    g_autofree char *path =
        g_build_filename(folder, has_interrupt(&blocked) ? INNER "XXXXXX" : "warpsim-XXXXXX", NULL);
    if (!g_mkdtemp(path)) {
        fail(error, "cannot make a folder in %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    /* Ctrl-C ends the tool at once, and this thread when the folder is gone. */
    mask_interrupt(SIG_BLOCK);
    return g_steal_pointer(&path);
}

Workspace *workspace_new(GError **error) {
    Workspace *workspace = workspace_new_in(g_get_tmp_dir(), error);
    if (!workspace)
        g_prefix_error(error, "the compiler needs a temporary folder; set TMPDIR to one that can "
                              "be written: ");
    return workspace;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED) {
    return g_remove(path);
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void workspace_free(Workspace *workspace) {
    remove_tree(workspace);
    if (!g_str_has_prefix(strrchr(workspace, '/') + 1, INNER))
        mask_interrupt(SIG_UNBLOCK);
    g_free(workspace);
}

bool workspace_write(const Workspace *workspace, const char *name, const char *text,
                     GError **error) {
    g_autofree char *path = g_build_filename(workspace, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    g_unlink(path); /* GLib would leave the end of a longer file */
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

GBytes *read_bytes(const char *path, GError **error) {
    char *data = NULL;
    size_t size = 0;
    return g_file_get_contents(path, &data, &size, error) ? g_bytes_new_take(data, size) : NULL;
}

char *text_of_bytes(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_strndup(size ? data : "", size);
}

bool write_bytes(const char *path, GBytes *bytes, int mode, GError **error) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    /* A device or a pipe, such as /dev/null, is not to be replaced. */
    bool is_special =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (!is_special)
        return g_file_set_contents_full(
            path, data, (gssize)size,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, error);
    FILE *file = fopen(path, "wbe");
    bool is_written = file && fwrite(data, 1, size, file) == size;
    return (file && fclose(file) == 0 && is_written) ||
           fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

char *first_file_like(const char *pattern) {
    glob_t found = {0};
    char *path = glob(pattern, 0, NULL, &found) == 0 ? g_strdup(found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path;
}

void command_add(GStrvBuilder *command, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *argument = g_strdup_vprintf(format, values);
    va_end(values);
    g_strv_builder_add(command, argument);
}

bool run_command(GStrvBuilder *command, GError **error) {
    g_auto(GStrv) arguments = g_strv_builder_end(command);
    g_autofree char *messages = tool_run_within(arguments, TOOL_UNLIMITED, error);
    return messages != NULL;
}

char *absolute_path(const char *path) {
    g_autofree char *here = g_get_current_dir();
    return strstr(path, "..") ? g_build_filename(g_path_is_absolute(path) ? "" : here, path, NULL)
                              : g_canonicalize_filename(path, here);
}

char *as_path(const char *path) {
    return g_strconcat(strchr("-@=", path[0]) ? "./" : "", path, NULL);
}

static void prepare_child(void *limit) {
    mask_interrupt(SIG_UNBLOCK);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* Unlike an alarm, this also binds the programs that the tool starts. */
    if (*(const ToolLimit *)limit == TOOL_LIMITED)
        setrlimit(RLIMIT_CPU, &(struct rlimit){TOOL_LIMIT_SECONDS, TOOL_LIMIT_SECONDS});
}

static bool check_not_interrupted(GError **error) {
    sigset_t pending;
    sigpending(&pending);
    return has_interrupt(&pending) ? fail(error, "interrupted")
                                   : check_not_cancelled(scope_current(), error);
}

char *tool_run(GStrv arguments, GError **error) {
    return tool_run_within(arguments, TOOL_LIMITED, error);
}

char *tool_run_within(GStrv arguments, ToolLimit limit, GError **error) {
    g_autofree char *output = NULL, *complaints = NULL;
    int status = 0;
    if (!check_not_interrupted(error) ||
        !g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, prepare_child, &limit, &output,
                      &complaints, &status, error))
        return NULL;
    g_autofree char *messages = g_strchomp(g_strconcat(complaints, output, NULL));
    if (status == 0)
        return g_steal_pointer(&messages);
    if (WIFSIGNALED(status) && limit == TOOL_UNLIMITED)
        fail(error, "%s was stopped (%s)", arguments[0], g_strsignal(WTERMSIG(status)));
    else if (WIFSIGNALED(status))
        fail(error, "%s%s%s was stopped (%s); a compiler may take %d s of processor time", messages,
             *messages ? "\n" : "", arguments[0], g_strsignal(WTERMSIG(status)),
             TOOL_LIMIT_SECONDS);
    else if (*messages)
        fail(error, "%s", messages);
    else
        fail(error, "%s failed with status %d and no message", arguments[0], WEXITSTATUS(status));
    return NULL;
}

char *first_match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *first_complaint(const char *messages) {
    char *complaint = first_match("\\b(?:error|fatal) *: (.*)", messages);
    return complaint ? complaint : g_strndup(messages, strcspn(messages, "\n"));
}
