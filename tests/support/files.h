/* Files that a test writes, and the real ones kept beside the repository. Every path lasts as long
 * as the test's process. */
#pragma once

#include "tests/support/expect.h"

/* A test's own temporary folder, made on first use. A suite that uses it sets `.fini` to
 * remove_scratch. */
const char *scratch_folder(void);
void remove_scratch(void);

/* Returns the path. A name that ends in .gz, .xz, .zst or .bz2 is compressed. */
const char *write_file(const char *name, const char *text);

/* A path under ../shared. Skips the test where that folder is absent. */
const char *shared_path(const char *name);
