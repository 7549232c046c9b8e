#include "traces/readers/inference/model_config.h"

#include "model/support/json_tree.h"
#include "model/support/line_reader.h"
#include "model/support/quantity.h"

#include <string.h>

enum { LARGEST_SIZE = 1 << 24 };

static const char *const ALL_SPELLINGS[] = {
#define SPELLINGS(names) (names),
#include "traces/readers/inference/spellings.def"
#undef SPELLINGS
};

static const struct {
    const char *types, *defaults;
} FAMILIES[] = {
#define FAMILY(types, ...) {(types), #__VA_ARGS__},
#include "traces/readers/inference/families.def"
#undef FAMILY
};

/* Where a multimodal file keeps its language model, and the keys that it may keep outside. */
static const char *const TEXT_PARTS[] = {"text_config", "llm_config", "language_config",
                                         "thinker_config.text_config"};
static const char OUTER_KEYS[] =
    "tie_word_embeddings torch_dtype vocab_size quantization_config is_encoder_decoder";

Json *json_read_file(const char *path, GError **error) {
    g_autofree char *text = read_text_file(path, error);
    if (!text)
        return NULL;
    g_autoptr(GRegex) outside_strings = g_regex_new(
        "\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|\\b(Infinity|NaN)\\b", G_REGEX_RAW, 0, NULL);
    g_autofree char *strict =
        g_regex_replace_literal(outside_strings, text, -1, 0, "1e308", 0, NULL);
    return json_tree_parse(path, strict ? strict : text, error);
}

/* Of a key that is given twice the last counts, as in Python. `read` may be null. */
static const Json *follow(const Json *object, const char *path, GHashTable *read) {
    while (object && *path) {
        size_t length = strcspn(path, ".");
        const Json *found = NULL;
        for (size_t i = 0; YAJL_IS_OBJECT(object) && i < object->u.object.len; i++) {
            const char *key = object->u.object.keys[i];
            if (strncmp(key, path, length) != 0 || key[length])
                continue;
            found = object->u.object.values[i];
            if (read)
                g_hash_table_add(read, object->u.object.values[i]);
        }
        object = found;
        path += length + (path[length] == '.');
    }
    return object;
}

const Json *json_member(const Json *object, const char *path) {
    return follow(object, path, NULL);
}

bool json_is_set(const Json *value) {
    return YAJL_IS_TRUE(value) || json_length(value) > 0 ||
           (YAJL_IS_NUMBER(value) && YAJL_GET_DOUBLE(value) != 0) ||
           (YAJL_IS_STRING(value) && *value->u.string) ||
           (YAJL_IS_OBJECT(value) && value->u.object.len > 0);
}

bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; *at; at += strspn(at, " ")) {
        size_t its_length = strcspn(at, " ");
        if (its_length == length && strncmp(at, word, length) == 0)
            return true;
        at += its_length;
    }
    return false;
}

static Json *defaults_of(const char *type) {
    g_autofree char *family =
        g_strndup(type, strlen(type) - (g_str_has_suffix(type, "_text") ? strlen("_text") : 0));
    g_autoptr(GString) members = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
        if (is_among(family, FAMILIES[i].types))
            g_string_append_printf(members, "%c%s", members->len ? ',' : '{', FAMILIES[i].defaults);
    return members->len ? yajl_tree_parse(g_string_append_c(members, '}')->str, NULL, 0) : NULL;
}

bool model_config_open(ModelConfig *config, const char *path, GError **error) {
    *config = (ModelConfig){path, .root = json_read_file(path, error),
                            .read = g_hash_table_new(NULL, NULL)};
    config->text = config->root;
    for (size_t i = G_N_ELEMENTS(TEXT_PARTS); i-- > 0;) {
        const Json *part = json_member(config->root, TEXT_PARTS[i]);
        if (YAJL_IS_OBJECT(part))
            config->text = part;
    }
    const Json *type = json_member(config->text, "model_type");
    type = json_is_set(type) ? type : json_member(config->root, "model_type");
    config->type = YAJL_GET_STRING(type);
    config->family = config->type ? defaults_of(config->type) : NULL;
    return config->root != NULL;
}

void model_config_clear(ModelConfig *config) {
    yajl_tree_free(config->root);
    yajl_tree_free(config->family);
    g_clear_pointer(&config->read, g_hash_table_unref);
    g_clear_error(&config->error);
    g_clear_error(&config->doubt);
}

static GStrv spellings_of(const char *key) {
    for (size_t i = 0; i < G_N_ELEMENTS(ALL_SPELLINGS); i++)
        if (g_str_has_prefix(ALL_SPELLINGS[i], key) && ALL_SPELLINGS[i][strlen(key)] == ' ')
            return g_strsplit(ALL_SPELLINGS[i], " ", -1);
    return g_strsplit(key, " ", -1);
}

const Json *config_value(ModelConfig *config, const char *key) {
    const Json *scopes[] = {config->overrides, config->text,
                            is_among(key, OUTER_KEYS) ? config->root : NULL};
    g_auto(GStrv) names = spellings_of(key);
    const Json *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        for (GStrv name = names; *name; name++) {
            const Json *value = follow(scopes[i], *name, config->read);
            if (value && (!found || YAJL_IS_NULL(found)))
                found = value;
        }
    }
    found = found ? found : json_member(config->family, key);
    return YAJL_IS_NULL(found) ? NULL : found;
}

static void reject(ModelConfig *config, const char *key, const char *expected) {
    g_auto(GStrv) names = spellings_of(key);
    GStrv name = names;
    while (*name && !json_member(config->text, *name))
        name++;
    fail(&config->error, "%s: %s must be %s", config->path, *name ? *name : key, expected);
}

uint64_t config_size(ModelConfig *config, const char *key, uint64_t if_missing_or_zero) {
    const Json *value = config_value(config, key);
    if (config->layer < json_length(value))
        value = value->u.array.values[config->layer];
    if (!value || g_strcmp0(YAJL_GET_STRING(value), "auto") == 0)
        return if_missing_or_zero;
    double size = YAJL_IS_DOUBLE(value) ? YAJL_GET_DOUBLE(value) : -1;
    if (is_whole(size) && size >= 0 && size <= LARGEST_SIZE)
        return size > 0 ? (uint64_t)size : if_missing_or_zero;
    reject(config, key, "a whole number up to 2^24");
    return 1;
}

uint64_t config_required_size(ModelConfig *config, const char *key) {
    uint64_t size = config_size(config, key, 0);
    if (size == 0 && config->type)
        fail(&config->error, "%s has no %s, which warpsim needs for a model_type of '%.60s'",
             config->path, key, config->type);
    if (size == 0)
        fail(&config->error,
             "%s has no %s. A .json workload is a PyTorch profile, or a language model's "
             "config.json with all of its sizes written out",
             config->path, key);
    return MAX(size, 1);
}

double config_factor(ModelConfig *config, const char *key, double otherwise) {
    const Json *value = config_value(config, key);
    if (YAJL_IS_DOUBLE(value) && YAJL_GET_DOUBLE(value) >= 0 && YAJL_GET_DOUBLE(value) <= 1024)
        return YAJL_GET_DOUBLE(value);
    if (value)
        reject(config, key, "a number from 0 to 1024");
    return otherwise;
}

bool config_flag(ModelConfig *config, const char *key, bool otherwise) {
    const Json *value = config_value(config, key);
    if (value && !YAJL_IS_TRUE(value) && !YAJL_IS_FALSE(value) && !YAJL_IS_INTEGER(value))
        reject(config, key, "true or false");
    return value ? json_is_set(value) : otherwise;
}

const char *config_text(ModelConfig *config, const char *key, const char *otherwise) {
    const Json *value = config_value(config, key);
    if (value && !YAJL_IS_STRING(value))
        reject(config, key, "a text");
    return YAJL_IS_STRING(value) ? value->u.string : otherwise;
}

void config_pass_over(ModelConfig *config, const char *keys) {
    g_auto(GStrv) each = g_strsplit(keys, " ", -1);
    for (GStrv key = each; *key; key++)
        config_value(config, *key);
}

void config_refuse(ModelConfig *config, const char *key, const char *value) {
    g_autofree char *what = value ? g_strdup_printf("%.80s '%.80s'", key, value)
                                  : g_strdup_printf("the key %.80s", key);
    g_autofree char *printable = g_strescape(what, NULL);
    fail(&config->error,
         "%s: warpsim does not understand %s, so it cannot tell this model's size or speed; "
         "describe a layer in a .workload file",
         config->path, printable);
}
