#include "tests/support/json.h"

#include "tests/support/expect.h"

#include <math.h>
#include <yajl/yajl_tree.h>

static yajl_val member(yajl_val parent, const char *name) {
    if (YAJL_IS_ARRAY(parent)) {
        uint64_t index = g_ascii_strtoull(name, NULL, 10);
        return index < parent->u.array.len ? parent->u.array.values[index] : NULL;
    }
    return parent ? yajl_tree_get(parent, (const char *[]){name, NULL}, yajl_t_any) : NULL;
}

static const char *describe(yajl_val value) {
    if (!value)
        return "missing";
    switch (value->type) {
    case yajl_t_string: return kept(value->u.string);
    case yajl_t_number: return kept(value->u.number.r);
    case yajl_t_array: return text_of("[%zu]", value->u.array.len);
    case yajl_t_true: return "true";
    case yajl_t_false: return "false";
    case yajl_t_null: return "null";
    default: return "{}";
    }
}

const char *json_at(const char *json, const char *path) {
    yajl_val root = yajl_tree_parse(json, NULL, 0), value = root;
    cr_assert(root, "not JSON: %s", json);
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    for (GStrv name = names; *name; name++)
        value = member(value, *name);
    const char *text = describe(value);
    yajl_tree_free(root);
    return text;
}

double json_number(const char *json, const char *path) {
    char *end = NULL;
    double number = g_ascii_strtod(json_at(json, path), &end);
    return *end ? NAN : number;
}
