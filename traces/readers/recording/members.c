#include "traces/readers/recording/members.h"

#include <inttypes.h>

yajl_val member_named(yajl_val object, const char *key) {
    return object ? yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any) : NULL;
}

uint64_t whole_up_to(yajl_val value, const char *key, uint64_t most, GError **error) {
    if (YAJL_IS_INTEGER(value) && (uint64_t)YAJL_GET_INTEGER(value) <= most)
        return (uint64_t)YAJL_GET_INTEGER(value);
    if (value)
        fail(error, "'%s' has to be a whole number from 0 to %" PRIu64, key, most);
    return 0;
}

const char *text_member(yajl_val object, const char *key, GError **error) {
    yajl_val value = member_named(object, key);
    if (value && !YAJL_IS_STRING(value))
        fail(error, "'%s' has to be text", key);
    return YAJL_GET_STRING(value);
}

const char *needed_text(yajl_val object, const char *key, GError **error) {
    const char *text = text_member(object, key, error);
    if (!text)
        fail(error, "'%s' is missing", key);
    return text ? text : "";
}

unsigned word_member(yajl_val object, const char *key, const char *const *words, GError **error) {
    const char *word = text_member(object, key, error);
    for (unsigned i = 0; word && *word && words[i]; i++)
        if (g_str_equal(word, words[i]))
            return i;
    if (word)
        fail(error, "'%s' cannot be '%s'", key, word);
    return 0;
}

Items items_of(yajl_val value, const char *key, bool has_keys, GError **error) {
    if (has_keys && YAJL_IS_OBJECT(value))
        return (Items){value->u.object.keys, value->u.object.values, value->u.object.len};
    if (!has_keys && YAJL_IS_ARRAY(value))
        return (Items){NULL, value->u.array.values, value->u.array.len};
    fail(error, "'%s' has to be %s", key, has_keys ? "an object" : "a list");
    return (Items){0};
}

void *thing_numbered(const GPtrArray *things, yajl_val value, const char *key, GError **error) {
    uint64_t number = whole_up_to(value, key, UINT32_MAX, error);
    if (number >= things->len)
        fail(error, "'%s' names number %" PRIu64 ", and there are %u", key, number, things->len);
    return number < things->len ? things->pdata[number] : NULL;
}
