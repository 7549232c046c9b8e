/* Checks that report what they found, and let the test go on. */
#pragma once

#include <criterion/criterion.h>
#include <glib.h>
#include <stdint.h>

/* For suites that could hang. It is the same for all, because Criterion 2.4 forgets a running
 * test's deadline, and leaks it, when an earlier one is set. */
enum { TIMEOUT_SECONDS = 300 };

#define EXPECT_EQ(actual, expected) expect_eq(G_STRLOC, (int64_t)(actual), (int64_t)(expected))
/* `tolerance` is a share of the expected value. */
#define EXPECT_NEAR(actual, expected, tolerance)                                                   \
    expect_near(G_STRLOC, (double)(actual), (double)(expected), tolerance)
#define EXPECT_LESS(smaller, larger) expect_less(G_STRLOC, (double)(smaller), (double)(larger))
#define EXPECT_TEXT(actual, expected) expect_text(G_STRLOC, actual, expected)
/* In the pattern, '*' stands for any text; it may match anywhere. */
#define EXPECT_SAYS(text, pattern) expect_says(G_STRLOC, text, pattern)

void expect_eq(const char *where, int64_t actual, int64_t expected);
void expect_near(const char *where, double actual, double expected, double tolerance);
void expect_less(const char *where, double smaller, double larger);
void expect_text(const char *where, const char *actual, const char *expected);
void expect_says(const char *where, const char *text, const char *pattern);

/* Names the case of a loop in the failures that follow. */
void now_checking(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Ends the test as failed where there is an error. */
void require_no_error(const GError *error);

/* Text that lasts as long as the test's process, and so needs no freeing. */
const char *kept(const char *text);
const char *text_of(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The error's message, which lasts in the same way, or "no error". The error is cleared. */
const char *take_message(GError **error);
