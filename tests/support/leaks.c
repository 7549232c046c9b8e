/* LeakSanitizer speaks up as a test's process exits, when Criterion has already counted the test as
 * passed and no longer heeds its status. A signal it does heed. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

const char *__asan_default_options(void) {
    return "abort_on_error=1";
}
#else
typedef int NothingToDo; /* ISO C forbids an empty file */
#endif
