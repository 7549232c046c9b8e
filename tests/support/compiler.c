/* Tests give the same results with and without the CUDA toolkit, and clang is the faster. So only a
 * test that names nvcc, or that clears this variable, gets it. */
#include <glib.h>

__attribute__((constructor)) static void prefer_clang(void) {
    g_setenv("WARPSIM_COMPILER", "clang", TRUE);
}

/* Not the user's own cache. One beside the tests saves time when they are run again. */
__attribute__((constructor)) static void choose_cache(void) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *cache = g_build_filename(folder, "cache", NULL);
    g_setenv("WARPSIM_CACHE", cache, FALSE);
}
