#include "model/config.h"

#include "model/config_file.h"
#include "model/support/embedded.h"
#include "model/support/line_reader.h"
#include "model/support/suggest.h"

#include <string.h>

const char BUNDLED_FITS[] = "validate/fitted/";
static const char ALL_CONFIGS[] = "arch_configs/";
static const char GENERATIONS[] = "arch_configs/generations/";

const char *origin_name(Origin origin) {
    static const char *const NAMES[] = {"missing", "documented", "fitted", "assumed", "overridden"};
    return NAMES[origin];
}

static bool is_generation(const EmbeddedFile *file) {
    return g_str_has_prefix(file->path, GENERATIONS);
}

GPtrArray *config_catalogue(void) {
    GPtrArray *names = g_ptr_array_new();
    for (const EmbeddedFile *file = NULL; (file = embedded_next(ALL_CONFIGS, file));)
        if (!is_generation(file))
            g_ptr_array_add(names, (gpointer)file->name);
    return names;
}

static bool refuse_unknown(const char *name, GError **error) {
    if (strchr(name, '/') || g_str_has_suffix(name, ".cfg"))
        return fail(error, "there is no config file '%s'; check the path", name);
    Suggestion suggestion = suggestion_for(name);
    for (const EmbeddedFile *file = NULL; (file = embedded_next(ALL_CONFIGS, file));)
        suggestion_offer(&suggestion, file->name);
    return fail(error, "unknown GPU '%s'%s", name,
                *suggestion.text ? suggestion.text : "; 'warpsim gpus' lists them");
}

/* A name is a bundled config, or else a path, which starts from the folder of `child`. */
static char *path_of(const char *name, const ConfigFile *child) {
    if (!child || g_path_is_absolute(name))
        return g_strdup(name);
    g_autofree char *folder = g_path_get_dirname(child->path);
    return strcmp(folder, ".") == 0 ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

static bool blame_inherits(const ConfigFile *child, GError **error) {
    if (child)
        g_prefix_error(error, "%s:%u: ", child->path,
                       config_setting_source_line(config_lookup(&child->tree, "inherits")));
    return false;
}

static bool apply_fit(const char *name, GHashTable *fits, GpuConfig *config, GError **error) {
    const EmbeddedFile *bundled = embedded_find(BUNDLED_FITS, name);
    const char *text = fits ? g_hash_table_lookup(fits, name) : bundled ? bundled->text : NULL;
    if (!text)
        return true;
    ConfigFile file = {.path = name, .name = name, .text = text};
    bool applied = config_file_parse(&file, error) && config_file_apply(&file, config, error);
    config_destroy(&file.tree);
    return applied;
}

static bool load(const char *name, const ConfigFile *child, unsigned depth, GHashTable *fits,
                 GpuConfig *config, GError **error) {
    if (depth > MAX_INHERITANCE_DEPTH) {
        fail(error, "configs inherit in a circle, or more than %d deep; inherit a bundled GPU",
             MAX_INHERITANCE_DEPTH);
        return blame_inherits(child, error);
    }
    const EmbeddedFile *bundled = embedded_find(ALL_CONFIGS, name);
    g_autofree char *path = bundled ? g_strdup(bundled->path) : path_of(name, child);
    if (!bundled && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        refuse_unknown(name, error);
        return blame_inherits(child, error);
    }
    g_autofree char *text = bundled ? g_strdup(bundled->text) : read_text_file(path, error);
    if (!text)
        return false;
    g_autofree char *base = g_path_get_basename(path);
    if (g_str_has_suffix(base, ".cfg"))
        *strrchr(base, '.') = '\0';

    ConfigFile file = {.path = path, .name = g_intern_string(base), .text = text};
    const char *parent = NULL;
    bool loaded = config_file_parse(&file, error) &&
                  config_file_text(&file, "inherits", &parent, error) &&
                  (!parent || load(parent, &file, depth + 1, fits, config, error)) &&
                  config_file_apply(&file, config, error) &&
                  (!bundled || apply_fit(file.name, fits, config, error));
    config_destroy(&file.tree);
    config->name = file.name;
    config->is_stock = bundled != NULL;
    if (bundled)
        *(is_generation(bundled) ? &config->generation : &config->product) = file.name;
    return loaded;
}

bool config_load(const char *name_or_path, GpuConfig *config, GError **error) {
    return config_load_with_fits(name_or_path, NULL, config, error);
}

bool config_load_with_fits(const char *name_or_path, GHashTable *fits, GpuConfig *config,
                           GError **error) {
    *config = (GpuConfig){.description = "", .target = ""};
    if (!load(name_or_path, NULL, 0, fits, config, error))
        return false;
    for (size_t i = 0; i < PARAM_COUNT; i++)
        if (config->sources[i].origin == ORIGIN_MISSING)
            return fail(error,
                        "%s gives no value for %s; set it, or use or inherit a product that "
                        "'warpsim gpus' lists",
                        name_or_path, PARAMS[i].key);
    return true;
}

bool config_override(GpuConfig *config, const char *assignment, GError **error) {
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) != 2)
        return fail(error, "'%s' has no value; write KEY=VALUE, as in sm.count=64", assignment);
    const Param *param = param_find(g_strstrip(sides[0]), error);
    if (!param || !param_set_text(param, &config->gpu, sides[1], error))
        return false;
    config->sources[param - PARAMS].origin = ORIGIN_OVERRIDDEN;
    config->sources[param - PARAMS].file = "--set";
    config->is_stock = false;
    return true;
}
