/* What compilers have made, kept on disk from one run to the next. An entry is a file or a folder
 * whose name is a digest of all that went into it. It appears at once or not at all, so any number
 * of processes can share the cache. Those that were used longest ago make room for new ones. */
#pragma once

#include "model/support/digest.h"
#include "model/support/error.h"

/* Where the entry is, or would be. `kind` is a word in lower case. This finishes the digest. */
char *cache_path(const char *kind, Digest *key, GError **error);

/* Whether it is there. If so, it counts as used. */
bool cache_has(const char *path);

bool cache_store(const char *path, GBytes *contents, int mode, GError **error);

/* `fill` writes the entry's files into the empty folder that it is given. */
bool cache_store_folder(const char *path, bool (*fill)(const char *folder, GError **error),
                        GError **error);
