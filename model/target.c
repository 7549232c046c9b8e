#include "model/target.h"

#include "model/config_file.h"
#include "model/support/scope.h"

static const char *inherited_text(const config_setting_t *family, const config_setting_t *entry,
                                  const char *key) {
    return setting_text(config_setting_get_member(entry, key) ? entry : family, key);
}

static unsigned idioms_among(const char *words) {
    static const char *const NAMES[IDIOM_COUNT] = {"warp_atomics", "redux", "popc_inc",
                                                   "f2fp",         "i2fp",  "int64"};
    unsigned idioms = 0;
    for (unsigned i = 0; i < IDIOM_COUNT; i++)
        idioms |= (unsigned)lists_word(words, NAMES[i]) << i;
    return idioms;
}

static bool runs_amdgcn(const config_setting_t *family) {
    return g_str_equal(setting_text(family, "isa"), "amdgcn");
}

static Toolchain read_toolchain(const config_setting_t *family, const config_setting_t *entry) {
    int ptx_version = 0, unrolls_by = 0;
    config_setting_lookup_int(family, "unrolls_by", &unrolls_by);
    config_setting_lookup_int(entry, "ptx_version", &ptx_version);
    return (Toolchain){.runs_amdgcn = runs_amdgcn(family),
                       .clang_ptx = inherited_text(family, entry, "clang_ptx"),
                       .nvcc_ptx = inherited_text(family, entry, "nvcc_ptx"),
                       .stand_in = setting_text(entry, "stand_in"),
                       .older_clang = inherited_text(family, entry, "older_clang"),
                       .native = inherited_text(family, entry, "native"),
                       .warp_widths = inherited_text(family, entry, "warp_widths"),
                       .swap_loops = inherited_text(family, entry, "swap_loops"),
                       .ptx_version = (unsigned)ptx_version,
                       .idioms = idioms_among(inherited_text(family, entry, "idioms")),
                       .unrolls_by = (unsigned)unrolls_by};
}

static Target read_target(const config_setting_t *family, const config_setting_t *entry) {
    Target target = {.name = setting_text(entry, "name"),
                     .architecture = setting_text(entry, "architecture"),
                     .compute_capability = setting_text(entry, "compute_capability"),
                     .first_cuda = setting_text(entry, "first_cuda"),
                     .last_cuda = setting_text(entry, "last_cuda"),
                     .first_rocm = setting_text(entry, "first_rocm"),
                     .later_rocm = setting_text(entry, "later_rocm"),
                     .aliases = setting_text(entry, "aliases"),
                     .qualifiers = setting_text(family, "qualifiers"),
                     .products = setting_text(entry, "products"),
                     .toolchain = read_toolchain(family, entry)};
    const char *present = setting_text(entry, "features");
    for (const config_setting_t *feature = NULL;
         (feature = setting_next(family, "features", feature));) {
        g_assert(target.feature_count < MAX_FEATURES);
        const char *key = intern(config_setting_name(feature));
        target.features[target.feature_count++] =
            (Feature){key, intern(config_setting_get_string(feature)), lists_word(present, key)};
    }
    return target;
}

/* The table is a constant, which every launch of a trace consults, so a process parses it once. */
static const config_setting_t *table_of_targets(void) {
    static config_t tree;
    static gsize is_read;
    if (g_once_init_enter(&is_read)) {
        config_file_read_bundled(embedded_find("arch_configs/", "targets"), &tree);
        g_once_init_leave(&is_read, true);
    }
    return config_root_setting(&tree);
}

const config_setting_t *family_of_target(const char *name) {
    const config_setting_t *root = table_of_targets();
    for (const config_setting_t *family = NULL; (family = setting_next(root, "families", family));)
        for (const config_setting_t *entry = NULL;
             (entry = setting_next(family, "targets", entry));)
            if (g_str_equal(setting_text(entry, "name"), name))
                return family;
    return NULL;
}

bool target_runs_amdgcn(const char *name) {
    const config_setting_t *family = family_of_target(name);
    return family && runs_amdgcn(family);
}

GArray *targets_read(void) {
    const config_setting_t *root = table_of_targets();
    GArray *targets = g_array_new(false, false, sizeof(Target));
    for (const config_setting_t *family = NULL;
         (family = setting_next(root, "families", family));) {
        for (const config_setting_t *entry = NULL;
             (entry = setting_next(family, "targets", entry));) {
            Target target = read_target(family, entry);
            g_array_append_val(targets, target);
        }
    }
    return targets;
}

const Target *target_named(const GArray *targets, const char *name) {
    for (unsigned i = 0; i < targets->len; i++)
        if (g_str_equal(g_array_index(targets, Target, i).name, name))
            return &g_array_index(targets, Target, i);
    return NULL;
}

const char *target_first_rocm(const Target *target, const char *product) {
    g_auto(GStrv) words = g_strsplit_set(target->later_rocm, " =", -1);
    for (GStrv pair = words; pair[0] && pair[1]; pair += 2)
        if (g_strcmp0(pair[0], product) == 0)
            return intern(pair[1]);
    return target->first_rocm;
}

bool target_has_width(const Target *target, unsigned warp_width) {
    g_autofree char *width = g_strdup_printf("%u", warp_width);
    return lists_word(target->toolchain.warp_widths, width);
}

bool feature_is_on(const Feature *feature, const Gpu *gpu) {
    return feature->is_present &&
           (gpu->matrix.fp16_fmas || !lists_word("tensor_cores mfma wmma", feature->key));
}
