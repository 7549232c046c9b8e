/* A device unit as bytes. After its header comes a GVariant, which GLib reads safely whatever it
 * holds. */
#include "traces/toolchain/unit/unit.h"

#include "traces/isa/kernel_names.h"
#include "traces/toolchain/unit_header.h"

/* Raise it with any change to the types here, or to what warpsim expects of compiled code. */
enum { UNIT_VERSION = 1, ID_DIGITS = 12 };

/* The version, and then: the source's path, folders, definitions, flags and limit of registers; the
 * id and whether it is relocatable; the GPU; the files, builds and own symbols. */
#define UNIT_TYPE "(uv)"
#define BODY_TYPE "(ayaayaayaayusbsbua(ays)a{s" BUILT_TYPE "}as)"
#define BODY_FORMAT "(^ay^aay^aay^aayusbsbu@a(ays)@a{s" BUILT_TYPE "}^as)"

static DeviceUnit *unit_without_source(void) {
    DeviceUnit *unit = g_atomic_rc_box_new0(DeviceUnit);
    g_mutex_init(&unit->lock);
    unit->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    unit->builds =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
    unit->own_symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return unit;
}

static void unit_clear(void *data) {
    DeviceUnit *unit = data;
    source_clear(&unit->source);
    g_free(unit->id);
    g_free(unit->gpu);
    g_hash_table_unref(unit->files);
    g_hash_table_unref(unit->builds);
    g_hash_table_unref(unit->own_symbols);
    g_mutex_clear(&unit->lock);
}

void device_unit_unref(void *unit) {
    if (unit)
        g_atomic_rc_box_release_full(unit, unit_clear);
}

bool is_amds(const GpuConfig *config) {
    g_autoptr(GArray) targets = targets_read();
    const Target *target = target_named(targets, config->target);
    return target && target->toolchain.runs_amdgcn;
}

unsigned warp_size_on(const GpuConfig *config) {
    return config_code_width(config) > 32 ? 64 : 32;
}

static void digest_options(const Source *source, Digest *digest) {
    const GStrv lists[] = {source->include_folders, source->definitions, source->flags};
    digest_text(digest, source->path);
    digest_number(digest, source->most_registers);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *joined = g_strjoinv("\n", lists[i]);
        digest_text(digest, joined);
    }
}

DeviceUnit *device_unit_new(const Source *source, const GpuConfig *config, bool is_relocatable) {
    DeviceUnit *unit = unit_without_source();
    unit->source = source_copy(source, NULL);
    g_auto(Digest) id = digest_new();
    digest_options(source, &id);
    unit->id = g_strndup(digest_finish(&id), ID_DIGITS);
    unit->is_relocatable = is_relocatable;
    unit->gpu = g_utf8_make_valid(config->name, -1);
    unit->is_for_amd = is_amds(config);
    unit->warp_size = warp_size_on(config);
    return unit;
}

bool device_unit_is_relocatable(const DeviceUnit *unit) {
    return unit->is_relocatable;
}

char *device_unit_symbol(const DeviceUnit *unit, const char *registered) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new((GMutex *)&unit->lock);
    return g_hash_table_contains(unit->own_symbols, registered)
               ? g_strconcat(registered, PRIVATE_SYMBOL_ENDING, unit->id, NULL)
               : g_strdup(registered);
}

/* Host code sees the vendor's macros and warpSize, but not the target. */
bool device_unit_suits(const DeviceUnit *unit, const GpuConfig *config, GError **error) {
    bool is_same_vendor = unit->is_for_amd == is_amds(config);
    return (is_same_vendor && unit->warp_size == warp_size_on(config)) ||
           fail(error,
                "%s was compiled for %s, and %s has %s; rebuild it with 'warpsim cc --gpu %s'",
                unit->source.path, unit->gpu, config->name,
                is_same_vendor ? "warps of another width" : "another vendor's runtime",
                config->name);
}

static GList *sorted_keys(GHashTable *table) {
    return g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)g_strcmp0);
}

static GVariant *pack_files(const DeviceUnit *unit) {
    GVariantBuilder files = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ays)"));
    g_autoptr(GList) paths = sorted_keys(unit->files);
    for (const GList *path = paths; path; path = path->next)
        g_variant_builder_add(&files, "(^ays)", path->data,
                              g_hash_table_lookup(unit->files, path->data));
    return g_variant_builder_end(&files);
}

static GVariant *pack_builds(const DeviceUnit *unit) {
    GVariantBuilder builds = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{s" BUILT_TYPE "}"));
    g_autoptr(GList) names = sorted_keys(unit->builds);
    for (const GList *name = names; name; name = name->next)
        g_variant_builder_add(&builds, "{s@" BUILT_TYPE "}", name->data,
                              g_hash_table_lookup(unit->builds, name->data));
    return g_variant_builder_end(&builds);
}

void digest_unit(const DeviceUnit *unit, Digest *digest) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new((GMutex *)&unit->lock);
    g_autoptr(GVariant) files = g_variant_ref_sink(pack_files(unit));
    digest_bytes(digest, g_variant_get_data(files), g_variant_get_size(files));
    digest_options(&unit->source, digest);
}

GBytes *device_unit_write(const DeviceUnit *unit) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new((GMutex *)&unit->lock);
    const Source *source = &unit->source;
    g_autofree void *symbols = (void *)g_hash_table_get_keys_as_array(unit->own_symbols, NULL);
    GVariant *body = g_variant_new(BODY_FORMAT, source->path, source->include_folders,
                                   source->definitions, source->flags, source->most_registers,
                                   unit->id, unit->is_relocatable, unit->gpu, unit->is_for_amd,
                                   unit->warp_size, pack_files(unit), pack_builds(unit), symbols);
    g_autoptr(GVariant) whole = g_variant_ref_sink(g_variant_new(UNIT_TYPE, UNIT_VERSION, body));
    UnitHeader header = {.bytes = sizeof header + g_variant_get_size(whole)};
    memcpy(header.magic, UNIT_MAGIC, sizeof header.magic);
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)&header, sizeof header);
    g_byte_array_append(bytes, g_variant_get_data(whole), (guint)g_variant_get_size(whole));
    return g_byte_array_free_to_bytes(bytes);
}

static void unpack_tables(DeviceUnit *unit, GVariant *files, GVariant *builds, GStrv symbols) {
    GVariantIter each;
    char *name = NULL;
    g_variant_iter_init(&each, files);
    for (char *digest; g_variant_iter_next(&each, "(^ays)", &name, &digest);)
        g_hash_table_insert(unit->files, name, digest);
    g_variant_iter_init(&each, builds);
    for (GVariant *built; g_variant_iter_next(&each, "{s@" BUILT_TYPE "}", &name, &built);)
        g_hash_table_insert(unit->builds, name, built);
    for (; *symbols; symbols++)
        g_hash_table_add(unit->own_symbols, g_strdup(*symbols));
}

/* A recording may come from anyone, and its flags go to clang. */
static bool check_options(const DeviceUnit *unit, GError **error) {
    for (GStrv flag = unit->source.flags; *flag; flag++)
        if (!is_unit_flag(*flag))
            return fail(error, "the GPU's code asks for the flag '%s', which is not allowed",
                        *flag);
    return (g_path_is_absolute(unit->source.path) &&
            g_regex_match_simple("\\A[0-9a-f]+\\z", unit->id, G_REGEX_RAW, 0)) ||
           fail(error, "the GPU's code is damaged; build the program again");
}

static DeviceUnit *unpack(GVariant *body, GError **error) {
    g_autoptr(DeviceUnit) unit = unit_without_source();
    g_autofree char *path = NULL;
    g_auto(GStrv) folders = NULL, definitions = NULL, flags = NULL, symbols = NULL;
    g_autoptr(GVariant) files = NULL, builds = NULL;
    gboolean is_relocatable = false, is_for_amd = false;
    unsigned most_registers = 0;
    g_variant_get(body, BODY_FORMAT, &path, &folders, &definitions, &flags, &most_registers,
                  &unit->id, &is_relocatable, &unit->gpu, &is_for_amd, &unit->warp_size, &files,
                  &builds, &symbols);
    unit->is_relocatable = is_relocatable;
    unit->is_for_amd = is_for_amd;
    unpack_tables(unit, files, builds, symbols);
    CompileOptions options = {NULL, (const char **)folders, (const char **)definitions,
                              .flags = (const char **)flags};
    if (!source_init_for_program(&unit->source, path, &options, error))
        return NULL;
    unit->source.most_registers = most_registers;
    return check_options(unit, error) ? g_steal_pointer(&unit) : NULL;
}

static GVariant *body_of(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    UnitHeader header = {0};
    if (size >= sizeof header)
        memcpy(&header, data, sizeof header);
    if (memcmp(header.magic, UNIT_MAGIC, sizeof header.magic) != 0 ||
        header.bytes < sizeof header || header.bytes > size)
        return NULL;
    g_autoptr(GBytes) rest = g_bytes_new(data + sizeof header, header.bytes - sizeof header);
    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(UNIT_TYPE), rest, false));
    g_autoptr(GVariant) body = NULL;
    unsigned version = 0;
    g_variant_get(whole, UNIT_TYPE, &version, &body);
    return version == UNIT_VERSION && g_variant_is_of_type(body, G_VARIANT_TYPE(BODY_TYPE))
               ? g_steal_pointer(&body)
               : NULL;
}

DeviceUnit *device_unit_read(GBytes *bytes, GError **error) {
    g_autoptr(GVariant) body = body_of(bytes);
    if (body)
        return unpack(body, error);
    fail(error, "the GPU's code was not compiled by this version of warpsim; build the program "
                "again with 'warpsim cc'");
    return NULL;
}
