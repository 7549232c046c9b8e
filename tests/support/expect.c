#include "tests/support/expect.h"

#include <inttypes.h>
#include <math.h>

/* Each test runs in a process of its own. */
static const char *current_case = "";
static GStringChunk *kept_texts;

const char *kept(const char *text) {
    if (!kept_texts)
        kept_texts = g_string_chunk_new(4096);
    return text ? g_string_chunk_insert(kept_texts, text) : NULL;
}

void now_checking(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    current_case = kept(text);
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return kept(text);
}

static void report(const char *where, const char *finding) {
    cr_expect_fail("%s: %s %s", where, finding, current_case);
}

void expect_eq(const char *where, int64_t actual, int64_t expected) {
    if (actual != expected)
        report(where, text_of("%" PRId64 " is not %" PRId64, actual, expected));
}

void expect_near(const char *where, double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance * fabs(expected)))
        report(where, text_of("%g is not within %g%% of %g", actual, 100 * tolerance, expected));
}

void expect_less(const char *where, double smaller, double larger) {
    if (!(smaller < larger))
        report(where, text_of("%g is not less than %g", smaller, larger));
}

void expect_text(const char *where, const char *actual, const char *expected) {
    if (g_strcmp0(actual, expected) != 0)
        report(where, text_of("'%s' is not '%s'", actual ? actual : "(null)", expected));
}

void expect_says(const char *where, const char *text, const char *pattern) {
    if (!g_pattern_match_simple(text_of("*%s*", pattern), text))
        report(where, text_of("'%s' does not say '%s'", text, pattern));
}

void require_no_error(const GError *error) {
    if (error)
        cr_assert_fail("%s %s", error->message, current_case);
}

const char *take_message(GError **error) {
    const char *message = *error ? kept((*error)->message) : "no error";
    g_clear_error(error);
    return message;
}
