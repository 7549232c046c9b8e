/* Reads the members of a manifest's objects. Each gives a harmless value after an error, and only
 * the first error is kept, so a caller can read on and look once. */
#pragma once

#include "model/support/error.h"

#include <yajl/yajl_tree.h>

/* Null where the object, which may be null, has none. */
yajl_val member_named(yajl_val object, const char *key);

/* 0 for null. `key` is for the message. */
uint64_t whole_up_to(yajl_val value, const char *key, uint64_t most, GError **error);

static inline uint64_t whole_member(yajl_val object, const char *key, uint64_t most,
                                    GError **error) {
    return whole_up_to(member_named(object, key), key, most, error);
}

/* Null where there is none. */
const char *text_member(yajl_val object, const char *key, GError **error);
const char *needed_text(yajl_val object, const char *key, GError **error);

/* Its place among the words, or 0 where there is none. */
unsigned word_member(yajl_val object, const char *key, const char *const *words, GError **error);

typedef struct {
    const char **keys; /* null in a list */
    yajl_val *values;
    size_t count;
} Items;

/* Of a list, or with `has_keys` of an object. */
Items items_of(yajl_val value, const char *key, bool has_keys, GError **error);

static inline Items list_member(yajl_val object, const char *key, GError **error) {
    return items_of(member_named(object, key), key, false, error);
}

/* The one of `things` that the value numbers, or null. */
void *thing_numbered(const GPtrArray *things, yajl_val value, const char *key, GError **error);
