#include "model/support/error.h"

#include <inttypes.h>

static GQuark own_domain(void) {
    return g_quark_from_static_string("warpsim");
}

bool is_misfit(const GError *error) {
    return error->domain == own_domain() &&
           (error->code == ERROR_CANNOT_LAUNCH || error->code == ERROR_OUT_OF_MEMORY);
}

bool fail(GError **error, const char *format, ...) {
    if (error && !*error) {
        va_list arguments;
        va_start(arguments, format);
        *error = g_error_new_valist(own_domain(), ERROR_BAD_INPUT, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool fail_as(GError **error, ErrorCode code, const char *format, ...) {
    if (error && !*error) {
        va_list arguments;
        va_start(arguments, format);
        *error = g_error_new_valist(own_domain(), (int)code, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool fail_at(GError **error, const char *file, uint64_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, "%s:%" PRIu64 ": %s", file, line, message);
}

bool check_host_memory(double bytes, const char *what, GError **error) {
    g_autofree void *trial = bytes < (double)G_MAXSSIZE ? g_try_malloc((size_t)bytes + 1) : NULL;
    return trial || fail(error,
                         "out of memory: %s needs %.3g GiB on this computer; use a smaller one, or "
                         "allow more memory",
                         what, bytes / 0x1p30);
}
