#include "sim/runtime/cc/toolkit.h"

#include "model/support/embedded.h"
#include "sim/runtime/cc/link.h"
#include "sim/runtime/cc/refusals.h"
#include "traces/toolchain/headers.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define TEMPLATES "sim/runtime/cc/toolkit/"
#define ARCHIVE "libwarpsim-runtime.a"

static void append_quoted(GString *command, const char *before, const char *word) {
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(command, "%s%s", before, quoted);
}

static void append_option(GString *command, const char *option, const char *value) {
    g_autofree char *whole = value && strchr(value, '/') ? absolute_path(value) : NULL;
    if (value)
        append_quoted(command, option, whole ? whole : value);
}

/* For the shell. */
static char *own_command(const BuildRequest *request) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *file =
        g_file_test(request->gpu, G_FILE_TEST_IS_REGULAR) ? absolute_path(request->gpu) : NULL;
    GString *command = g_string_new(NULL);
    append_quoted(command, "", self ? self : "warpsim");
    append_option(command, " cc --gpu ", file ? file : request->gpu);
    append_option(command, " --compiler ", request->clang);
    for (unsigned i = 0; i < request->overrides->len; i++)
        append_quoted(command, " --set ", request->overrides->pdata[i]);
    return g_string_free(command, false);
}

static bool write_templates(const BuildRequest *request, GError **error) {
    g_autofree char *command = own_command(request),
                    *target = g_shell_quote(request->config->target);
    g_autofree char *clang = g_shell_quote(request->clang ? request->clang : installed_clang());
    for (const EmbeddedFile *file = NULL; (file = embedded_next(TEMPLATES, file));) {
        const char *name = file->path + strlen(TEMPLATES);
        g_autoptr(GString) text = g_string_new(file->text);
        g_string_replace(text, "@TARGET@", target, 0);
        g_string_replace(text, "@CLANG@", clang, 0);
        g_string_replace(text, "@WARPSIM_CC@", command, 0);
        g_autofree char *path = g_build_filename(request->toolkit, name, NULL);
        if (!workspace_write(request->toolkit, name, text->str, error))
            return false;
        if (g_str_has_prefix(name, "bin/"))
            g_chmod(path, 0755);
    }
    return true;
}

static bool add_link(const char *folder, const char *name, const char *to, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return symlink(to, path) == 0 || errno == EEXIST ||
           fail(error, "cannot make %s: %s", path, g_strerror(errno));
}

/* As one object, which any linker takes whole. A program and its shared libraries would otherwise
 * each get parts of the runtime, with a state of their own. */
static bool write_archive(const char *folder, GError **error) {
    g_autoptr(Workspace) workspace = workspace_new(error);
    if (!workspace)
        return false;
    g_autoptr(GBytes) bytes = runtime_archive();
    g_autofree char *parts = g_build_filename(workspace, "parts.a", NULL);
    g_autofree char *whole = g_build_filename(workspace, "runtime.o", NULL);
    g_autofree char *relative = g_build_filename(folder, "lib64", ARCHIVE, NULL),
                    *path = as_path(relative);
    g_autoptr(GStrvBuilder) join = g_strv_builder_new(), pack = g_strv_builder_new();
    g_strv_builder_add_many(join, "ld", "-r", "--whole-archive", parts, "-o", whole, NULL);
    g_unlink(path);
    g_strv_builder_add_many(pack, "ar", "rcs", path, whole, NULL);
    return write_bytes(parts, bytes, 0600, error) && run_command(join, error) &&
           run_command(pack, error);
}

static bool write_libraries(const char *folder, GError **error) {
    if (!write_archive(folder, error))
        return false;
    for (const char *const *library = OWN_LIBRARIES; *library; library++) {
        g_autofree char *name = g_strdup_printf("lib64/lib%s.a", *library);
        if (!add_link(folder, name, ARCHIVE, error))
            return false;
    }
    return add_link(folder, "lib", "lib64", error);
}

/* Never a real toolkit, nor a folder such as /usr. */
static bool check_folder(const char *folder, GError **error) {
    g_autofree char *mark = g_build_filename(folder, "bin", TOOLKIT_MARK, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing && g_dir_read_name(listing) && !g_file_test(mark, G_FILE_TEST_EXISTS))
        return fail(error, "--toolkit: %s has other files in it; give a new folder", folder);
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           fail(error, "--toolkit: cannot make '%s': %s", folder, g_strerror(errno));
}

/* CMake knows a CUDA toolkit by its folder nvvm/libdevice. */
bool write_toolkit(const BuildRequest *request, GError **error) {
    const char *folder = request->toolkit;
    return check_folder(folder, error) && write_templates(request, error) &&
           write_headers(folder, error) && write_libraries(folder, error) &&
           workspace_write(folder, "nvvm/libdevice/README",
                           "The headers have the math functions.\n", error);
}
