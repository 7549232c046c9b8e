/* LeakSanitizer speaks up as a test's process exits, when Criterion has already counted the test as
 * passed and no longer heeds its status. A signal it does heed. */
#ifdef __SANITIZE_ADDRESS__
#include <glib.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

const char *__asan_default_options(void) {
    return "abort_on_error=1";
}

/* GLib leaks its table of interned strings on purpose when it outgrows it (gquark.c), and no
 * suppression can name that allocation, since GLib is built without frame pointers. So the few
 * tests that read thousands of distinct words are not checked for leaks. */
int __lsan_is_turned_off(void) {
    enum { STRINGS_IN_FIRST_TABLE = 2048 };
    return g_quark_to_string(STRINGS_IN_FIRST_TABLE) != NULL;
}
#else
typedef int NothingToDo; /* ISO C forbids an empty file */
#endif
