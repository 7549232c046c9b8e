/* Builds a workload from a recording's folder. */
#include "model/support/json_tree.h"
#include "model/support/line_reader.h"
#include "model/support/scope.h"
#include "traces/isa/language/language_kernel.h"
#include "traces/readers/recording/members.h"
#include "traces/readers/recording/recording.h"
#include "traces/readers/recording/words.h"
#include "traces/toolchain/device_unit.h"
#include "traces/workload/builder.h"

#include <inttypes.h>

typedef struct {
    Workload *workload;
    const char *folder;
    GPtrArray *modules, *buffers, *calls; /* which the workload owns */
    unsigned launches;
    GError **error; /* never null, so that it tells whether to go on */
} Reader;

static void read_module(Reader *reader, yajl_val entry) {
    g_autofree char *folder = g_build_filename(reader->folder, RECORDING_CODE, NULL);
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(device_unit_unref);
    Items numbers = items_of(entry, "modules", false, reader->error);
    for (size_t i = 0; i < numbers.count && !*reader->error; i++) {
        uint64_t number = whole_up_to(numbers.values[i], "modules", UINT32_MAX, reader->error);
        DeviceUnit *unit = device_unit_load(folder, (unsigned)number, reader->error);
        if (unit)
            g_ptr_array_add(units, unit);
    }
    if (*reader->error)
        return;
    SourceModule *module = source_module_of_units(reader->workload->inputs, units, reader->error);
    g_ptr_array_add(reader->modules, workload_keep(reader->workload, module, source_module_free));
}

static Buffer *read_contents(Reader *reader, const char *name, uint64_t bytes) {
    g_autofree char *plain = g_path_get_basename(name);
    g_autofree char *path = g_build_filename(reader->folder, RECORDING_DATA, plain, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, reader->error);
    if (file && g_mapped_file_get_length(file) != bytes)
        fail(reader->error, "%s has %zu bytes, and should have %" PRIu64, path,
             g_mapped_file_get_length(file), bytes);
    if (*reader->error)
        return NULL;
    workload_add_file(reader->workload, path);
    g_autoptr(GBytes) contents = g_mapped_file_get_bytes(file);
    return buffer_of_bytes(contents, 1);
}

static void read_buffer(Reader *reader, yajl_val entry) {
    uint64_t bytes = whole_member(entry, "bytes", MAX_BUFFER_BYTES, reader->error);
    uint64_t address = whole_member(entry, "address", BUFFER_ADDRESS_END - bytes, reader->error);
    const char *file = text_member(entry, "file", reader->error);
    if (address < FIRST_BUFFER_ADDRESS)
        fail(reader->error, "'address' lies outside device memory");
    if (*reader->error)
        return;
    Buffer *buffer = file ? read_contents(reader, file, bytes) : buffer_of_zeros(bytes, 1);
    if (!buffer)
        return;
    buffer->name = intern(needed_text(entry, "name", reader->error));
    buffer->address = address;
    buffer->owner = whole_member(entry, "on_host", 1, reader->error)
                        ? OWNED_BY_HOST
                        : (int)whole_member(entry, "owner", reader->workload->gpus, reader->error);
    buffer->is_given = true;
    g_ptr_array_add(reader->buffers,
                    workload_keep(reader->workload, buffer, (GDestroyNotify)buffer_free));
}

static void read_library_call(Reader *reader, yajl_val entry, const char *kernel) {
    Items given = items_of(member_named(entry, "settings"), "settings", true, reader->error);
    g_autofree Setting *settings = g_new0(Setting, given.count + 1);
    for (size_t i = 0; i < given.count; i++)
        settings[i] = (Setting){given.keys[i], .text = needed_text(member_named(entry, "settings"),
                                                                   given.keys[i], reader->error)};
    const char *shown_as = needed_text(entry, "library_call", reader->error);
    if (!embedded_find(BUNDLED_KERNELS, kernel))
        fail(reader->error, "no bundled kernel is named '%s'", kernel);
    if (*reader->error)
        return;
    KernelCall call = {bundled_kernel(reader->workload, kernel), .settings = settings,
                       .shown_as = intern(shown_as)};
    g_ptr_array_add(reader->calls, (gpointer)workload_keep_call(reader->workload, &call));
}

static Dim3 read_shape(yajl_val entry, const char *key, uint64_t most, GError **error) {
    Items items = list_member(entry, key, error);
    uint64_t sides[3] = {0};
    double volume = items.count == 3;
    for (size_t i = 0; items.count == 3 && i < 3; i++)
        volume *= (double)(sides[i] = whole_up_to(items.values[i], key, UINT32_MAX, error));
    if (volume < 1 || volume > (double)most)
        fail(error, "'%s' has to be three sizes, whose product is 1 to %" PRIu64, key, most);
    return (Dim3){sides[0], sides[1], sides[2]};
}

static GArray *read_arguments(yajl_val entry, GError **error) {
    GArray *arguments = arguments_new();
    Items texts = list_member(entry, "arguments", error);
    for (size_t i = 0; i < texts.count; i++) {
        if (!YAJL_IS_STRING(texts.values[i]))
            fail(error, "'arguments' has to hold text");
        size_t size = 0;
        g_autofree uint8_t *bytes = g_base64_decode(*error ? "" : texts.values[i]->u.string, &size);
        Argument argument = argument_of_struct(bytes, size, 1);
        g_array_append_val(arguments, argument);
    }
    return arguments;
}

static void read_memory(Reader *reader, yajl_val entry, KernelCall *call) {
    Items buffers = list_member(entry, "buffers", reader->error);
    for (size_t i = 0; i < buffers.count; i++)
        g_ptr_array_add(call->buffers, thing_numbered(reader->buffers, buffers.values[i], "buffers",
                                                      reader->error));
    Items homes = items_of(member_named(entry, "variables"), "variables", true, reader->error);
    for (size_t i = 0; i < homes.count; i++)
        g_hash_table_insert(
            call->homes, (gpointer)intern(homes.keys[i]),
            thing_numbered(reader->buffers, homes.values[i], "variables", reader->error));
}

static void read_call(Reader *reader, yajl_val entry) {
    GError **error = reader->error;
    const char *kernel = needed_text(entry, "kernel", error);
    if (member_named(entry, "library_call")) {
        read_library_call(reader, entry, kernel);
        return;
    }
    SourceModule *module =
        thing_numbered(reader->modules, member_named(entry, "module"), "module", error);
    g_autoptr(GArray) arguments = read_arguments(entry, error);
    g_autoptr(GPtrArray) buffers = g_ptr_array_new();
    g_autoptr(GHashTable) homes = g_hash_table_new(g_str_hash, g_str_equal);
    KernelCall call = {module ? source_module_kernel(module, kernel) : NULL,
                       read_shape(entry, "grid", MAX_GRID_BLOCKS, error),
                       read_shape(entry, "block", MAX_BLOCK_THREADS, error),
                       whole_member(entry, "cluster", MAX_BLOCK_THREADS, error),
                       whole_member(entry, "shared_bytes", UINT32_MAX, error),
                       whole_member(entry, "registers", UINT16_MAX, error),
                       arguments,
                       .buffers = buffers,
                       .homes = homes};
    read_memory(reader, entry, &call);
    if (!*error)
        g_ptr_array_add(reader->calls, (gpointer)workload_keep_call(reader->workload, &call));
}

static void read_command(Reader *reader, yajl_val entry) {
    GError **error = reader->error;
    unsigned last_gpu = reader->workload->gpus - 1;
    const char *event = text_member(entry, "event", error);
    Command command = {word_member(entry, "kind", KIND_WORDS, error),
                       word_member(entry, "by", SUBMITTER_WORDS, error),
                       .stream = whole_member(entry, "stream", UINT64_MAX, error),
                       .first_gpu = (unsigned)whole_member(entry, "gpu", last_gpu, error),
                       .gpu_count = 1,
                       .bytes = whole_member(entry, "bytes", MAX_BUFFER_BYTES, error),
                       .paging = word_member(entry, "paging", PAGING_WORDS, error),
                       .peer = (int)whole_member(entry, "peer", last_gpu, error),
                       .event = event ? intern(event) : NULL,
                       .host_us = (double)whole_member(entry, "host_ns", INT64_MAX, error) / 1000};
    needed_text(entry, "kind", error);
    if (command.kind == COMMAND_RECORD || command.kind == COMMAND_WAIT)
        needed_text(entry, "event", error);
    if (command.kind == COMMAND_LAUNCH) {
        command.call = thing_numbered(reader->calls, member_named(entry, "call"), "call", error);
        command.timed_as = (unsigned)whole_member(entry, "timed_as", reader->launches++, error);
    } else {
        command.text = needed_text(entry, "text", error);
    }
    if (!*error)
        workload_submit(reader->workload, command, error);
}

static void read_each(Reader *reader, yajl_val root, const char *key,
                      void (*read_one)(Reader *, yajl_val)) {
    Items items = list_member(root, key, reader->error);
    for (size_t i = 0; i < items.count && !*reader->error; i++) {
        read_one(reader, items.values[i]);
        g_prefix_error(reader->error, "entry %zu of '%s': ", i, key);
    }
}

static void read_manifest(Reader *reader, yajl_val root) {
    uint64_t format = whole_member(root, "format", UINT32_MAX, reader->error);
    if (format != RECORDING_FORMAT)
        fail(reader->error, "it has format %" PRIu64 ", and this warpsim reads format %d", format,
             RECORDING_FORMAT);
    reader->workload->has_one_host = true;
    if (!*reader->error)
        workload_set_gpus(reader->workload, whole_member(root, "gpus", UINT32_MAX, reader->error),
                          reader->error);
    read_each(reader, root, "modules", read_module);
    read_each(reader, root, "buffers", read_buffer);
    read_each(reader, root, "calls", read_call);
    read_each(reader, root, "commands", read_command);
    if (reader->workload->commands->len == 0)
        fail(reader->error, "its program asked nothing of a GPU");
}

static bool build(const Recipe *recipe, Workload *workload, G_GNUC_UNUSED const Setting *settings,
                  GError **error) {
    g_autofree char *path = g_build_filename(recipe->path, RECORDING_MANIFEST, NULL);
    g_autofree char *text = read_text_file(path, error);
    if (!text)
        return false;
    workload_add_file(workload, path);
    yajl_val root = json_tree_parse(path, text, error);
    if (!root)
        return false;
    g_autoptr(GPtrArray) modules = g_ptr_array_new(), buffers = g_ptr_array_new(),
                         calls = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;
    read_manifest(&(Reader){workload, recipe->path, modules, buffers, calls, .error = &cause},
                  root);
    yajl_tree_free(root);
    return !cause || fail(error, "%s: %s", path, cause->message);
}

Recipe *recording_open(Inputs *inputs, const char *path) {
    static const RecipeMethods METHODS = {.build = build};
    g_autofree char *folder =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    return recipe_new(sizeof(Recipe), &METHODS, inputs, folder);
}
