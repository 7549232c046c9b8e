/* Says by name what a program needs that is not simulated. Each function fails where it finds any.
 */
#pragma once

#include "model/support/error.h"

/* Always fails. `sign` is how the need shows, such as a header or an option. */
bool refuse_feature(const char *what, const char *sign, GError **error);

/* Those that the runtime library stands in for, by their names after -l. It ends with null. */
extern const char *const OWN_LIBRARIES[];

/* By its name after -l. `*is_ours` says whether the runtime library stands in for it. */
bool check_library(const char *name, bool *is_ours, GError **error);

/* After a compiler or the linker has failed. */
bool check_compilers_messages(const char *messages, GError **error);
bool check_linkers_messages(const char *messages, GError **error);
