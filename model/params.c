#include "model/params.h"

#include "model/support/bits.h"
#include "model/support/quantity.h"
#include "model/support/suggest.h"

#include <string.h>

const char *const GROUP_NAMES[GROUP_COUNT] = {
    "warp width", "access granularity", "L1/LDS split", "L2 and L3", "DRAM",
    "compute",    "occupancy",          "latency",      "host link"};

const Param PARAMS[PARAM_COUNT] = {
#define SECTION(section)
// NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes a name
#define PARAM(section, name, type, least, most, group, description)                                \
    {#section "." #name, PARAM_##type, GROUP_##group, offsetof(Gpu, section.name), least, most,    \
     description},
// NOLINTEND(bugprone-macro-parentheses)
#define END(section)
#include "model/params.def"
};

const Param *param_find(const char *key, GError **error) {
    char initial = g_ascii_tolower(*key);
    for (const Param *param = PARAMS; param < PARAMS + PARAM_COUNT; param++)
        if (*param->key == initial && g_ascii_strcasecmp(param->key, key) == 0)
            return param;
    Suggestion suggestion = suggestion_for(key);
    for (const Param *param = PARAMS; param < PARAMS + PARAM_COUNT; param++)
        suggestion_offer(&suggestion, param->key);
    fail(error, "unknown key '%s'%s", key,
         *suggestion.text ? suggestion.text : "; 'warpsim gpus NAME' lists the keys");
    return NULL;
}

char *param_describe_range(const Param *param) {
    static const char *const KINDS[] = {[PARAM_INT] = "a whole number",
                                        [PARAM_POW2] = "a power of two",
                                        [PARAM_REAL] = "a number",
                                        [PARAM_LIST] = "a list of up to 16 whole numbers"};
    if (param->type == PARAM_BOOL)
        return g_strdup("true or false");
    return g_strdup_printf("%s from %.10g to %.10g", KINDS[param->type], param->least, param->most);
}

bool param_refuse(const Param *param, const char *given, GError **error) {
    g_autofree char *range = param_describe_range(param);
    return fail(error, "%s cannot be %s; give %s", param->key, given, range);
}

ParamValue param_get(const Param *param, const Gpu *gpu) {
    const void *field = (const char *)gpu + param->offset;
    switch (param->type) {
    case PARAM_REAL: return (ParamValue){1, {*(const double *)field}};
    case PARAM_BOOL: return (ParamValue){1, {*(const bool *)field}};
    case PARAM_LIST: break;
    default: return (ParamValue){1, {*(const unsigned *)field}};
    }
    const NumberList *list = field;
    ParamValue value = {.count = list->count};
    for (unsigned i = 0; i < list->count; i++)
        value.numbers[i] = list->items[i];
    return value;
}

static bool accepts(const Param *param, double number) {
    if (!(number >= param->least && number <= param->most))
        return false;
    if (param->type == PARAM_REAL)
        return true;
    return is_whole(number) && (param->type != PARAM_POW2 || count_bits((uint64_t)number) == 1);
}

bool param_set(const Param *param, Gpu *gpu, const ParamValue *value, GError **error) {
    if (param->type != PARAM_LIST && value->count != 1)
        return param_refuse(param, "a list", error);
    NumberList list = {.count = value->count};
    for (unsigned i = 0; i < value->count; i++) {
        if (!accepts(param, value->numbers[i])) {
            g_autofree char *given = g_strdup_printf("%.10g", value->numbers[i]);
            return param_refuse(param, given, error);
        }
        if (param->type != PARAM_REAL) /* whose range may be wider */
            list.items[i] = (unsigned)value->numbers[i];
    }
    void *field = (char *)gpu + param->offset;
    switch (param->type) {
    case PARAM_REAL: *(double *)field = value->numbers[0]; break;
    case PARAM_BOOL: *(bool *)field = list.items[0]; break;
    case PARAM_LIST: *(NumberList *)field = list; break;
    default: *(unsigned *)field = list.items[0];
    }
    return true;
}

/* The bytes in the unit that ends the key's name, or 0 where it is no size. */
static double unit_bytes(const char *key) {
    if (g_str_has_suffix(key, "_kib"))
        return 0x1p10;
    if (g_str_has_suffix(key, "_gib"))
        return 0x1p30;
    return g_str_has_suffix(key, "_bytes") ? 1 : 0;
}

static bool parse_number(const Param *param, const char *text, double *number) {
    bool is_true = g_ascii_strcasecmp(text, "true") == 0;
    if (param->type == PARAM_BOOL && (is_true || g_ascii_strcasecmp(text, "false") == 0)) {
        *number = is_true;
        return true;
    }
    Quantity quantity;
    if (!quantity_parse(text, &quantity) || (quantity.is_bytes && unit_bytes(param->key) == 0))
        return false;
    *number = quantity.is_bytes ? quantity.value / unit_bytes(param->key) : quantity.value;
    return true;
}

bool param_set_text(const Param *param, Gpu *gpu, const char *text, GError **error) {
    g_auto(GStrv) items = g_strsplit(text, ",", param->type == PARAM_LIST ? -1 : 1);
    ParamValue value = {.count = g_strv_length(items)};
    bool parsed = value.count <= MAX_LIST_LENGTH && (*text || param->type == PARAM_LIST);
    for (unsigned i = 0; parsed && i < value.count; i++)
        parsed = parse_number(param, g_strstrip(items[i]), &value.numbers[i]);
    if (parsed)
        return param_set(param, gpu, &value, error);
    g_autofree char *given = g_strdup_printf("'%s'", text);
    return param_refuse(param, given, error);
}

bool gpus_differ_in(const Param *param, const Gpu *one, const Gpu *other) {
    ParamValue left = param_get(param, one), right = param_get(param, other);
    bool differ = left.count != right.count;
    for (unsigned i = 0; !differ && i < left.count; i++)
        differ = left.numbers[i] != right.numbers[i];
    return differ;
}

void gpu_digest(const Gpu *gpu, Digest *digest) {
    for (const Param *param = PARAMS; param < PARAMS + PARAM_COUNT; param++) {
        ParamValue value = param_get(param, gpu);
        digest_text(digest, param->key);
        for (unsigned i = 0; i < value.count; i++)
            digest_number(digest, value.numbers[i]);
    }
}
