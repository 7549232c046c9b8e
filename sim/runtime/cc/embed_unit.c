#include "sim/runtime/cc/embed_unit.h"

#include "sim/runtime/cc/device_symbols.h"
#include "traces/toolchain/unit/unit.h"

/* Null where the file has neither kernels nor device variables. */
static const char *section_for_unit(GBytes *object) {
    static const char *const NAMES[] = {".nv_fatbin", ".hip_fatbin"};
    size_t size = 0;
    const char *data = g_bytes_get_data(object, &size);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (memmem(data, size, NAMES[i], strlen(NAMES[i]) + 1))
            return NAMES[i];
    return NULL;
}

/* Host code names a device variable by the address of a twin, which clang keeps to one file. */
static void share_variables(GStrvBuilder *command, const char *ir) {
    g_auto(GStrv) names = shared_variables(ir);
    for (GStrv name = names; *name; name++)
        command_add(command, "--globalize-symbol=%s", *name);
}

static bool fill_section(const char *object, const char *section, const DeviceUnit *unit,
                         const char *code, GError **error) {
    g_autofree char *path = g_strconcat(object, ".unit", NULL);
    g_autoptr(GBytes) bytes = device_unit_write(unit);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, "objcopy");
    command_add(command, "--update-section=%s=%s", section, path);
    if (unit->is_relocatable)
        share_variables(command, code);
    g_strv_builder_add(command, object);
    return write_bytes(path, bytes, 0600, error) && run_command(command, error);
}

static GBytes *with_stand_ins(const Workspace *workspace, const char *object,
                              const DeviceUnit *unit, const char *ir, GError **error) {
    g_autofree char *assembly = stand_ins_for(ir);
    g_autofree char *both = g_build_filename(workspace, "both.o", NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, unit->source.clang, "-r", "-nostdlib", "-o", both, object,
                            NULL);
    command_add(command, "%s/stand_ins.s", workspace);
    return workspace_write(workspace, "stand_ins.s", assembly, error) && run_command(command, error)
               ? read_bytes(both, error)
               : NULL;
}

GBytes *embed_unit(GBytes *object, const DeviceUnit *unit, const char *code, GError **error) {
    const char *section = section_for_unit(object);
    if (!section)
        return g_bytes_ref(object);
    g_autoptr(Workspace) workspace = workspace_new(error);
    g_autofree char *path = workspace ? g_build_filename(workspace, "host.o", NULL) : NULL;
    if (!path || !write_bytes(path, object, 0600, error) ||
        !fill_section(path, section, unit, code, error))
        return NULL;
    return unit->is_relocatable ? with_stand_ins(workspace, path, unit, code, error)
                                : read_bytes(path, error);
}
