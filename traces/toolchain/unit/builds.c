/* The compiled code that a unit carries, and any more that is asked of it. */
#include "traces/toolchain/choice.h"
#include "traces/toolchain/unit/unit.h"

/* A refusal is kept too, since it is why PTX stands in for AMD's code. */
static GVariant *pack(const Built *built, const GError *refusal) {
    g_autoptr(GBytes) output = refusal ? g_bytes_new("", 0) : g_bytes_ref(built->output);
    g_autofree char *compiler = g_utf8_make_valid(built->compiler, -1);
    return g_variant_ref_sink(g_variant_new(
        "(@ay^ayssb)", g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, output, true),
        refusal ? refusal->message : "", compiler, built->architecture, built->has_device_library));
}

static bool unpack(GVariant *packed, Built *built, GError **error) {
    g_autoptr(GVariant) output = NULL;
    g_autofree char *refusal = NULL;
    gboolean has_device_library = false;
    g_variant_get(packed, "(@ay^ayssb)", &output, &refusal, &built->compiler, &built->architecture,
                  &has_device_library);
    built->output = g_variant_get_data_as_bytes(output);
    built->has_device_library = has_device_library;
    return !*refusal || fail(error, "%s", refusal);
}

static GVariant *compile_unit(DeviceUnit *unit, const Build *build, const char *added_flag) {
    Source source = source_copy(&unit->source, added_flag);
    g_autofree char *id = g_strconcat("-cuid=", unit->id, NULL);
    char *as_ir[] = {"-fgpu-rdc", "-emit-llvm", id, NULL};
    CompileJob job = {.source = &source, .own_flags = unit->is_relocatable ? as_ir : NULL};
    g_auto(Built) built = {0};
    g_autoptr(GError) refusal = NULL;
    if (run_build(build, job, &built, &refusal) && unit->is_relocatable) {
        g_autoptr(GBytes) ir = built.output;
        built.output = rename_own_symbols(unit, ir);
    }
    note_unit_files(unit, built.inputs);
    source_clear(&source);
    return pack(&built, refusal);
}

static GVariant *find_build(DeviceUnit *unit, const char *name) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&unit->lock);
    GVariant *packed = g_hash_table_lookup(unit->builds, name);
    return packed ? g_variant_ref(packed) : NULL;
}

bool build_unit(DeviceUnit *unit, const Build *build, const char *added_flag, Built *built,
                GError **error) {
    g_autofree char *plain = build_name(build), *name = g_strjoin(" ", plain, added_flag, NULL);
    g_autoptr(GVariant) packed = find_build(unit, name);
    if (packed)
        return unpack(packed, built, error);
    if (!check_unit_files(unit, error)) {
        g_prefix_error(error, "more code is needed for %s, but ", build_architecture(build));
        return false;
    }
    packed = compile_unit(unit, build, added_flag);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&unit->lock);
    g_hash_table_insert(unit->builds, g_steal_pointer(&name), g_variant_ref(packed));
    return unpack(packed, built, error);
}

/* Its kernels are only known once it is linked, so it gets just the usual build. */
static bool prepare_relocatable(DeviceUnit *unit, const GpuConfig *config, Maker *maker,
                                Built *first, GError **error) {
    g_autoptr(GArray) targets = targets_read();
    const Target *target = target_named(targets, config->target);
    unsigned lanes = unit->warp_size;
    g_autoptr(GError) refusal = NULL;
    *maker = CLANG_TO_AMDGCN;
    if (unit->is_for_amd && target_has_width(target, lanes) &&
        build_unit(unit, &(Build){*maker, target, lanes, lanes}, NULL, first, &refusal))
        return true;
    built_clear(first);
    *maker = CLANG_TO_PTX;
    return build_unit(unit, &(Build){*maker, target, .warp_size = lanes}, NULL, first,
                      refusal ? NULL : error) ||
           (refusal && fail(error, "%s", refusal->message));
}

bool prepare_unit(DeviceUnit *unit, const GpuConfig *config, Maker *maker, Built *first,
                  GError **error) {
    if (unit->is_relocatable)
        return prepare_relocatable(unit, config, maker, first, error);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, unit);
    g_autoptr(Compilation) compilation = compilation_of_units(alone, NULL, NULL);
    Wanted wanted = {compilation, .config = config};
    ChosenCode usual, choice;
    g_autoptr(GError) refusal = NULL;
    /* Unless the file has just one kernel this fails, but only after finding the code. */
    choose_code(&wanted, &usual, &refusal);
    if (!usual.code)
        return fail(error, "%s", refusal->message);
    const GPtrArray *kernels = usual.code->exports->kernels;
    for (unsigned i = 0; (unit->is_for_amd || unit->warp_size != 32) && i < kernels->len; i++) {
        wanted.kernel = ((const ExportedKernel *)kernels->pdata[i])->name;
        choose_code(&wanted, &choice, NULL);
    }
    const char *text = code_text(usual.code);
    first->output = g_bytes_new(text, strlen(text));
    /* Inline PTX in a kernel leaves the rest of the file to AMD's compiler. */
    Build native = {CLANG_TO_AMDGCN, usual.target, unit->warp_size, unit->warp_size};
    bool has_amds = unit->is_for_amd && target_has_width(usual.target, unit->warp_size) &&
                    compilation_build(compilation, native, NULL);
    *maker = has_amds ? CLANG_TO_AMDGCN : CLANG_TO_PTX;
    return true;
}
