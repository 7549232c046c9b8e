/* Writes a recording's manifest, data and code into an empty folder. */
#include "traces/readers/recording/write.h"

#include "traces/readers/recording/recording.h"
#include "traces/readers/recording/words.h"
#include "traces/toolchain/device_unit.h"
#include "traces/workload/argument.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <yajl/yajl_gen.h>

/* Things in the order of their first use, which numbers them. */
typedef struct {
    GPtrArray *items;
    GHashTable *numbers;
} Numbering;

static Numbering numbering_new(void) {
    return (Numbering){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
}

static void numbering_clear(Numbering *numbering) {
    g_ptr_array_unref(numbering->items);
    g_hash_table_unref(numbering->numbers);
}

static unsigned number_of(Numbering *numbering, const void *item) {
    if (!g_hash_table_contains(numbering->numbers, item)) {
        g_hash_table_insert(numbering->numbers, (gpointer)item,
                            GUINT_TO_POINTER(numbering->items->len));
        g_ptr_array_add(numbering->items, (gpointer)item);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbering->numbers, item));
}

typedef struct {
    yajl_gen json;
    const char *folder;
    Numbering calls, buffers, modules;
} Writer;

static void writer_clear(Writer *writer) {
    yajl_gen_free(writer->json);
    numbering_clear(&writer->calls);
    numbering_clear(&writer->buffers);
    numbering_clear(&writer->modules);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

static void put_text(yajl_gen json, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    yajl_gen_string(json, (const unsigned char *)valid, strlen(valid));
}

/* Both leave out a member that is null or 0. */
static void put_text_member(yajl_gen json, const char *key, const char *text) {
    if (!text)
        return;
    put_text(json, key);
    put_text(json, text);
}

static void put_member(yajl_gen json, const char *key, uint64_t number) {
    if (!number)
        return;
    put_text(json, key);
    yajl_gen_integer(json, (long long)number);
}

static void open_list(yajl_gen json, const char *key) {
    put_text(json, key);
    yajl_gen_array_open(json);
}

static void put_shape(yajl_gen json, const char *key, Dim3 shape) {
    open_list(json, key);
    for (unsigned axis = 0; axis < 3; axis++)
        yajl_gen_integer(json, (long long)dim3_along(shape, axis));
    yajl_gen_array_close(json);
}

static void put_command(Writer *writer, const Command *command) {
    yajl_gen json = writer->json;
    yajl_gen_map_open(json);
    put_text_member(json, "kind", KIND_WORDS[command->kind]);
    put_text_member(json, "text", command->text);
    put_text_member(json, "by", command->submitter ? SUBMITTER_WORDS[command->submitter] : NULL);
    put_text_member(json, "paging", command->paging ? PAGING_WORDS[command->paging] : NULL);
    put_text_member(json, "event", command->event);
    put_member(json, "gpu", command->first_gpu);
    put_member(json, "stream", command->stream); /* -1 for all of them */
    put_member(json, "peer", (uint64_t)command->peer);
    put_member(json, "bytes", command->bytes);
    put_member(json, "host_ns", (uint64_t)(1000 * command->host_us + 0.5));
    put_member(json, "call", command->call ? number_of(&writer->calls, command->call) : 0);
    put_member(json, "timed_as", command->timed_as);
    yajl_gen_map_close(json);
}

static void put_library_call(yajl_gen json, const KernelCall *call) {
    put_text_member(json, "library_call", call->shown_as);
    put_text(json, "settings");
    yajl_gen_map_open(json);
    for (const Setting *setting = call->settings; setting->name; setting++)
        put_text_member(json, setting->name, setting->text);
    yajl_gen_map_close(json);
}

static void put_memory(Writer *writer, const KernelCall *call) {
    yajl_gen json = writer->json;
    open_list(json, "buffers");
    for (unsigned i = 0; i < call->buffers->len; i++)
        yajl_gen_integer(json, number_of(&writer->buffers, call->buffers->pdata[i]));
    yajl_gen_array_close(json);
    put_text(json, "variables");
    yajl_gen_map_open(json);
    GHashTableIter each;
    g_hash_table_iter_init(&each, call->homes);
    for (gpointer name = NULL, home = NULL; g_hash_table_iter_next(&each, &name, &home);) {
        put_text(json, name);
        yajl_gen_integer(json, number_of(&writer->buffers, home));
    }
    yajl_gen_map_close(json);
}

static void put_kernel_call(Writer *writer, const KernelCall *call) {
    yajl_gen json = writer->json;
    put_member(json, "module", number_of(&writer->modules, call->kernel->module));
    put_shape(json, "grid", call->grid);
    put_shape(json, "block", call->block);
    put_member(json, "cluster", call->cluster_blocks);
    put_member(json, "shared_bytes", call->shared_bytes);
    put_member(json, "registers", call->registers);
    open_list(json, "arguments");
    for (unsigned i = 0; i < call->arguments->len; i++) {
        size_t size = 0;
        const void *bytes =
            g_bytes_get_data(g_array_index(call->arguments, Argument, i).bytes, &size);
        g_autofree char *text = g_base64_encode(bytes, size);
        put_text(json, text);
    }
    yajl_gen_array_close(json);
    put_memory(writer, call);
}

static void put_calls(Writer *writer) {
    open_list(writer->json, "calls");
    for (unsigned i = 0; i < writer->calls.items->len; i++) {
        const KernelCall *call = writer->calls.items->pdata[i];
        yajl_gen_map_open(writer->json);
        put_text_member(writer->json, "kernel", call->kernel->name);
        if (call->shown_as)
            put_library_call(writer->json, call);
        else
            put_kernel_call(writer, call);
        yajl_gen_map_close(writer->json);
    }
    yajl_gen_array_close(writer->json);
}

static bool write_sparsely(int file, const char *bytes, size_t size) {
    static const char ZEROS[1 << 16];
    for (size_t done = 0; done < size;) {
        size_t piece = MIN(sizeof ZEROS, size - done);
        ssize_t written = memcmp(bytes + done, ZEROS, piece) == 0
                              ? (ssize_t)piece
                              : pwrite(file, bytes + done, piece, (off_t)done);
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    return ftruncate(file, (off_t)size) == 0;
}

/* Stretches of zeros take no room on the disk. */
static bool save_data(const char *path, const char *bytes, size_t size, GError **error) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    bool is_saved = (file >= 0 && write_sparsely(file, bytes, size)) ||
                    fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return file >= 0 && g_close(file, is_saved ? error : NULL) && is_saved;
}

static bool put_buffers(Writer *writer, GError **error) {
    yajl_gen json = writer->json;
    g_autofree char *folder = g_build_filename(writer->folder, RECORDING_DATA, NULL);
    g_mkdir(folder, 0777);
    open_list(json, "buffers");
    for (unsigned i = 0; i < writer->buffers.items->len; i++) {
        const Buffer *buffer = writer->buffers.items->pdata[i];
        const char *bytes = (const char *)buffer_contents(buffer).bytes;
        g_autofree char *name = g_strdup_printf("%u.bin", i);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (bytes && !save_data(path, bytes, buffer->bytes, error))
            return false;
        yajl_gen_map_open(json);
        put_text_member(json, "name", buffer->name);
        put_member(json, "address", buffer->address);
        put_member(json, "bytes", buffer->bytes);
        put_member(json, "on_host", buffer->owner == OWNED_BY_HOST);
        put_member(json, "owner", (uint64_t)MAX(buffer->owner, 0));
        put_text_member(json, "file", bytes ? name : NULL);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    return true;
}

static bool put_modules(Writer *writer, GHashTable *units, GError **error) {
    g_autofree char *folder = g_build_filename(writer->folder, RECORDING_CODE, NULL);
    open_list(writer->json, "modules");
    for (unsigned i = 0, number = 0; i < writer->modules.items->len; i++) {
        const GPtrArray *own = g_hash_table_lookup(units, writer->modules.items->pdata[i]);
        yajl_gen_array_open(writer->json);
        for (unsigned k = 0; k < own->len; k++) {
            if (!device_unit_save(own->pdata[k], folder, number, error))
                return false;
            yajl_gen_integer(writer->json, number++);
        }
        yajl_gen_array_close(writer->json);
    }
    yajl_gen_array_close(writer->json);
    return true;
}

bool write_recording(const Workload *workload, GHashTable *units, const char *gpu,
                     const char *folder, GError **error) {
    g_auto(Writer) writer = {yajl_gen_alloc(NULL), folder, numbering_new(), numbering_new(),
                             numbering_new()};
    yajl_gen json = writer.json;
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, " ");
    yajl_gen_map_open(json);
    put_member(json, "format", RECORDING_FORMAT);
    put_text_member(json, "program", workload->name);
    put_text_member(json, "recorded_on", gpu);
    put_member(json, "gpus", workload->gpus);
    open_list(json, "commands");
    for (unsigned i = 0; i < workload->commands->len; i++)
        put_command(&writer, workload_command(workload, i));
    yajl_gen_array_close(json);
    put_calls(&writer);
    if (!put_buffers(&writer, error) || !put_modules(&writer, units, error))
        return false;
    yajl_gen_map_close(json);
    const unsigned char *text = NULL;
    size_t length = 0;
    yajl_gen_get_buf(json, &text, &length);
    g_autofree char *path = g_build_filename(folder, RECORDING_MANIFEST, NULL);
    return g_file_set_contents(path, (const char *)text, (gssize)length, error);
}
