#include "traces/toolchain/device_library.h"

#include "traces/toolchain/tool.h"

#include <string.h>

/* ROCm's own, and then Debian's and Ubuntu's. */
static const char *const PLACES[] = {"/opt/rocm", "/usr/lib/*-linux-gnu",
                                     "/usr/lib/llvm-*/lib/clang/*"};

static char *folder_under(const char *place) {
    g_autofree char *pattern = g_build_filename(place, "amdgcn/bitcode/ocml.bc", NULL);
    g_autofree char *library = first_file_like(pattern);
    return library ? g_path_get_dirname(library) : NULL;
}

static char *find_folder(void) {
    const char *rocm = g_getenv("ROCM_PATH");
    if (rocm && *rocm)
        return folder_under(rocm);
    char *folder = NULL;
    for (size_t i = 0; !folder && i < G_N_ELEMENTS(PLACES); i++)
        folder = folder_under(PLACES[i]);
    return folder;
}

/* Releases differ in the options that they have. */
static bool add_if_there(GStrvBuilder *files, const char *folder, const char *option,
                         const char *value) {
    g_autofree char *path = g_strdup_printf("%s/oclc_%s_%s.bc", folder, option, value);
    bool is_there = g_file_test(path, G_FILE_TEST_EXISTS);
    if (is_there)
        g_strv_builder_add(files, path);
    return is_there;
}

/* The library only asks whether the GPU is at least of some version. So for a GPU that is newer
 * than the library, the newest version before it serves. */
static bool add_version(GStrvBuilder *files, const char *folder, const char *architecture) {
    for (guint64 version = g_ascii_strtoull(architecture + strlen("gfx"), NULL, 16); version > 0;
         version--) {
        g_autofree char *digits = g_strdup_printf("%x", (unsigned)version);
        if (add_if_there(files, folder, "isa_version", digits))
            return true;
    }
    return false;
}

GStrv device_library_files(const char *architecture, unsigned wave_width, bool is_fast_math) {
    g_autofree char *folder = find_folder();
    if (!folder)
        return NULL;
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autofree char *library = g_build_filename(folder, "ocml.bc", NULL);
    g_strv_builder_add(files, library);
    add_if_there(files, folder, "daz_opt", "off");
    add_if_there(files, folder, "correctly_rounded_sqrt", "on");
    add_if_there(files, folder, "unsafe_math", is_fast_math ? "on" : "off");
    add_if_there(files, folder, "finite_only", is_fast_math ? "on" : "off");
    add_if_there(files, folder, "wavefrontsize64", wave_width == 64 ? "on" : "off");
    return add_version(files, folder, architecture) ? g_strv_builder_end(files) : NULL;
}
