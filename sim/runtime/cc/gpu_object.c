/* A CUDA or HIP file. Clang compiles its two halves side by side, the host's with an empty place
 * for the device's code, and the unit is then put into that place. */
#include "model/support/parallel.h"
#include "model/support/pattern.h"
#include "sim/runtime/cc/device_symbols.h"
#include "sim/runtime/cc/embed_unit.h"
#include "sim/runtime/cc/objects.h"
#include "traces/toolchain/unit/unit.h"

typedef struct {
    const BuildRequest *request;
    const char *path;
    Stage stage;
    DeviceUnit *unit;
    Maker device_maker, host_maker; /* the second is the one that the host's half goes with */
    Built device, host;
    GError *device_error, *host_error;
    GString *warnings;
} Halves;

static GStrv as_strv(const GPtrArray *list) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_all(builder, list);
    return g_strv_builder_end(builder);
}

/* warpsim's headers need C++17, and clang lets through most of what that took from older code. */
static bool init_source(Source *source, const BuildRequest *request, const char *path,
                        const GPtrArray *own_flags, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (request->standard && !matches("\\+\\+(98|0.|1[14y])\\z", request->standard))
        g_strv_builder_add(builder, request->standard);
    add_all(builder, request->shared_flags);
    add_all(builder, own_flags);
    g_auto(GStrv) flags = g_strv_builder_end(builder), folders = as_strv(request->folders);
    g_auto(GStrv) definitions = as_strv(request->definitions);
    CompileOptions options = {request->clang, (const char **)folders, (const char **)definitions,
                              .flags = (const char **)flags};
    return source_init_for_program(source, path, &options, error);
}

static DeviceUnit *new_unit(const BuildRequest *request, const char *path, bool is_relocatable,
                            GError **error) {
    g_autofree char *whole = absolute_path(path);
    Source source;
    bool is_valid = init_source(&source, request, whole, request->device_flags, error);
    source.most_registers = request->most_registers;
    DeviceUnit *unit = is_valid ? device_unit_new(&source, request->config, is_relocatable) : NULL;
    source_clear(&source);
    return unit;
}

static bool run_host_pass(Halves *halves, const GPtrArray *flags) {
    const DeviceUnit *unit = halves->unit;
    g_autofree char *id = g_strconcat("-cuid=", unit->id, NULL);
    char *own_flags[] = {halves->stage == STAGE_OBJECT ? "-c" : "-E",
                         id,
                         "-fno-addrsig", /* objcopy would spoil that table */
                         "-Xclang",
                         "-fcuda-include-gpubinary",
                         "-Xclang",
                         "/dev/null",
                         unit->is_relocatable ? "--include=warpsim/relocatable.h" : NULL,
                         NULL};
    g_autoptr(GArray) targets = targets_read();
    Build build = {halves->host_maker, target_named(targets, halves->request->config->target),
                   unit->warp_size, unit->warp_size};
    built_clear(&halves->host);
    g_clear_error(&halves->host_error);
    Source source;
    if (init_source(&source, halves->request, halves->path, flags, &halves->host_error))
        run_build(&build, (CompileJob){&source, .is_for_host = true, .own_flags = own_flags},
                  &halves->host, &halves->host_error);
    source_clear(&source);
    return !halves->host_error;
}

/* Clang's warnings are not those that the flags were written for. */
static void compile_host_half(Halves *halves) {
    const GPtrArray *given = halves->request->host_flags;
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (unsigned i = 0; i < given->len; i++)
        if (!g_regex_match_simple("\\A-(W|pedantic|ansi|fpermissive)", given->pdata[i], G_REGEX_RAW,
                                  0))
            g_ptr_array_add(flags, given->pdata[i]);
    while (!run_host_pass(halves, flags) &&
           drop_unknown_flag(flags, halves->host_error->message, halves->warnings)) {
    }
}

static void compile_half(void *data, size_t index) {
    Halves *halves = data;
    if (index == 0 && halves->stage != STAGE_PREPROCESSED)
        prepare_unit(halves->unit, halves->request->config, &halves->device_maker, &halves->device,
                     &halves->device_error);
    if (index == 1 && halves->stage != STAGE_DEVICE_CODE)
        compile_host_half(halves);
}

static bool compile_halves(Halves *halves, GError **error) {
    halves->host_maker = halves->device_maker =
        halves->unit->is_for_amd ? CLANG_TO_AMDGCN : CLANG_TO_PTX;
    parallel_for(2, 2, compile_half, halves);
    if (halves->device_error)
        return fail(error, "%s", halves->device_error->message);
    /* Where PTX stands in for the whole file, both halves take NVIDIA's side of each #if. */
    if (halves->device_maker != halves->host_maker) {
        halves->host_maker = halves->device_maker;
        compile_half(halves, 1);
    }
    return !halves->host_error || fail(error, "%s", halves->host_error->message);
}

static GStrv inputs_of(const Halves *halves) {
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    g_auto(GStrv) users = unit_file_paths(halves->unit);
    if (halves->host.inputs)
        g_strv_builder_addv(inputs, (const char **)halves->host.inputs);
    g_strv_builder_addv(inputs, (const char **)users);
    return g_strv_builder_end(inputs);
}

static GBytes *output_of(const Halves *halves, Product *product, GError **error) {
    if (halves->stage != STAGE_OBJECT)
        return g_bytes_ref(halves->stage == STAGE_DEVICE_CODE ? halves->device.output
                                                              : halves->host.output);
    g_autofree char *code = text_of_bytes(halves->device.output);
    product->undefined = halves->unit->is_relocatable ? NULL : first_undefined_symbol(code);
    return embed_unit(halves->host.output, halves->unit, code, error);
}

bool compile_gpu_source(const BuildRequest *request, const char *path, Stage stage,
                        Product *product, GError **error) {
    product->is_for_gpu = true;
    g_autoptr(DeviceUnit) unit =
        new_unit(request, path, request->is_relocatable && stage == STAGE_OBJECT, error);
    /* It holds Ctrl-C back from both threads, until each has removed its own files. */
    g_autoptr(Workspace) workspace = unit ? workspace_new(error) : NULL;
    if (!workspace)
        return false;
    Halves halves = {request, path, stage, unit, .warnings = g_string_new(NULL)};
    if (compile_halves(&halves, error)) {
        note_unit_files(unit, halves.host.inputs);
        product->run.output = output_of(&halves, product, error);
    }
    product->run.inputs = inputs_of(&halves);
    product->run.messages = g_string_free(halves.warnings, false);
    built_clear(&halves.device);
    built_clear(&halves.host);
    g_clear_error(&halves.device_error);
    g_clear_error(&halves.host_error);
    return product->run.output != NULL;
}
