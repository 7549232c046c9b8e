#include "tests/support/files.h"
#include "traces/toolchain/unit/unit.h"

#include <glib/gstdio.h>

TestSuite(device_unit, .fini = remove_scratch);

static DeviceUnit *unit_of(const char *path, const char *folder, const char *flag) {
    GpuConfig config;
    g_autoptr(GError) error = NULL;
    Source source;
    CompileOptions options = {.include_folders = (const char *[]){folder, NULL},
                              .flags = (const char *[]){flag, NULL}};
    config_load("h100-sxm5", &config, &error);
    source_init_for_program(&source, path, &options, &error);
    require_no_error(error);
    DeviceUnit *unit = device_unit_new(&source, &config, false);
    source_clear(&source);
    return unit;
}

static const char *ptx_of(DeviceUnit *unit, unsigned warp_size) {
    g_auto(Built) built = {0};
    g_autoptr(GError) error = NULL;
    if (!build_unit(unit, &(Build){CLANG_TO_PTX, .warp_size = warp_size}, NULL, &built, &error))
        return take_message(&error);
    g_autofree char *text = text_of_bytes(built.output);
    return kept(text);
}

Test(device_unit, a_saved_one_can_be_moved_and_outlasts_its_files) {
    const char *header = write_file("inc/h.h", "#define N 12345\n");
    const char *path = write_file("src/k.cu", "#include <h.h>\n"
                                              "__global__ void k(int *x) { *x = N; }\n");
    g_autoptr(DeviceUnit) unit = unit_of(path, text_of("%s/inc", scratch_folder()), NULL);
    EXPECT_SAYS(ptx_of(unit, 32), "12345");
    const char *saved = text_of("%s/saved", scratch_folder()), *moved = text_of("%s2", saved);
    g_autoptr(GError) error = NULL;
    device_unit_save(unit, saved, 3, &error);
    require_no_error(error);
    g_rename(saved, moved);

    write_file("inc/h.h", "#define N 1\n");
    EXPECT_SAYS(ptx_of(unit, 32), "12345");
    EXPECT_SAYS(ptx_of(unit, 64), "h.h has changed since the program was built");

    g_remove(header);
    g_remove(path);
    g_autoptr(DeviceUnit) loaded = device_unit_load(moved, 3, &error);
    require_no_error(error);
    EXPECT_SAYS(ptx_of(loaded, 32), "12345");
}

Test(device_unit, one_that_is_cut_short_or_would_load_a_plugin_is_refused) {
    g_autoptr(DeviceUnit) unit = unit_of("/k.cu", NULL, "-fplugin=x.so");
    g_autoptr(GBytes) whole = device_unit_write(unit);
    g_autoptr(GBytes) part = g_bytes_new_from_bytes(whole, 0, g_bytes_get_size(whole) - 1);
    GError *error = NULL;
    cr_expect(!device_unit_read(whole, &error));
    EXPECT_SAYS(take_message(&error), "'-fplugin=x.so', which is not allowed");
    cr_expect(!device_unit_read(part, &error));
    EXPECT_SAYS(take_message(&error), "build the program again");
}
