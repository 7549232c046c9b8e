#include "sim/runtime/driver/snapshots.h"

#include "model/support/bits.h"
#include "traces/workload/builder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_FILED_BYTES = 64 << 10 };

struct Snapshots {
    int file; /* -1 until it is needed */
    uint64_t bytes;
};

Snapshots *snapshots_new(void) {
    return g_memdup2(&(Snapshots){.file = -1}, sizeof(Snapshots));
}

void snapshots_free(Snapshots *snapshots) {
    if (snapshots->file >= 0)
        close(snapshots->file);
    g_free(snapshots);
}

typedef struct {
    void *start;
    size_t size;
} Mapping;

static void unmap(void *data) {
    const Mapping *mapping = data;
    munmap(mapping->start, mapping->size);
    g_free(data);
}

/* Pages that were never touched, such as most of the heap of malloc, stay holes in both files. */
static bool write_touched_pages(const Snapshots *snapshots, int memory_file, const Buffer *buffer) {
    off_t start = (off_t)(buffer->address - ARENA_START), end = start + (off_t)buffer->bytes;
    off_t place = (off_t)snapshots->bytes;
    for (off_t at = start; (at = lseek(memory_file, at, SEEK_DATA)) >= 0 && at < end;) {
        off_t hole = lseek(memory_file, at, SEEK_HOLE);
        ssize_t written = pwrite(snapshots->file, buffer->shared + (at - start),
                                 (size_t)(MIN(hole, end) - at), place + (at - start));
        if (written <= 0)
            return false;
        at += written;
    }
    return ftruncate(snapshots->file, place + (end - start)) == 0;
}

static bool append_to_file(Snapshots *snapshots, int memory_file, const Buffer *buffer,
                           GError **error) {
    g_autofree char *path = NULL;
    if (snapshots->file < 0 && (snapshots->file = g_file_open_tmp(NULL, &path, error)) < 0)
        return false;
    if (path)
        g_unlink(path);
    return write_touched_pages(snapshots, memory_file, buffer) ||
           fail(error, "cannot keep the program's data in %s: %s; set TMPDIR to another folder",
                g_get_tmp_dir(), g_strerror(errno));
}

static GBytes *copy_of(const Driver *driver, const Buffer *buffer, GError **error) {
    Snapshots *snapshots = driver->snapshots;
    if (buffer->bytes < LEAST_FILED_BYTES)
        return g_bytes_new(buffer->shared, buffer->bytes);
    if (!append_to_file(snapshots, driver->memory.file, buffer, error))
        return NULL;
    Mapping mapping = {
        mmap(NULL, buffer->bytes, PROT_READ, MAP_SHARED, snapshots->file, (off_t)snapshots->bytes),
        buffer->bytes};
    snapshots->bytes += round_up(buffer->bytes, (uint64_t)sysconf(_SC_PAGESIZE));
    if (mapping.start != MAP_FAILED)
        return g_bytes_new_with_free_func(mapping.start, mapping.size, unmap,
                                          g_memdup2(&mapping, sizeof mapping));
    fail(error, "cannot keep the program's data: %s", g_strerror(errno));
    return NULL;
}

/* What steers the launch is kept as it is now. What else it reads might steer another GPU's code,
 * and is kept as it was at the kernel's first launch, which bounds the size. */
static const Buffer *snapshot_of(Driver *driver, const Use *use, bool is_first, GError **error) {
    ProgramAllocation *allocation = use->allocation;
    const Buffer *live = &allocation->buffer;
    bool is_exact = use->steers || allocation->is_constant || (use->is_loaded && is_first);
    if (allocation->snapshot &&
        (!is_exact || allocation->snapshot_version == allocation->values->version))
        return allocation->snapshot;
    g_autoptr(GBytes) bytes = use->is_loaded ? copy_of(driver, live, error) : NULL;
    if (use->is_loaded && !bytes)
        return NULL;
    Buffer *copy = bytes ? buffer_of_bytes(bytes, 1) : buffer_of_zeros(live->bytes, 1);
    copy->name = live->name;
    copy->address = live->address;
    copy->owner = live->owner;
    copy->is_given = true;
    if (bytes) {
        allocation->snapshot = copy;
        allocation->snapshot_version = allocation->values->version;
    }
    return workload_keep(driver->run->workload, copy, (GDestroyNotify)buffer_free);
}

static bool take_memory(Driver *driver, const PreparedLaunch *launch, KernelCall *call,
                        GError **error) {
    Workload *workload = driver->run->workload;
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL); /* by the live Buffer */
    FOR_EACH_USE (use, launch) {
        const Buffer *copy = snapshot_of(driver, use, !launch->kernel->timings, error);
        if (!copy)
            return false;
        g_hash_table_insert(copies, &use->allocation->buffer, (gpointer)copy);
    }
    const KernelCall *live = prepared_call(launch);
    call->buffers = workload_keep(workload, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < live->buffers->len; i++)
        g_ptr_array_add(call->buffers, g_hash_table_lookup(copies, live->buffers->pdata[i]));
    call->homes = workload_keep(workload, g_hash_table_new(g_str_hash, g_str_equal),
                                (GDestroyNotify)g_hash_table_unref);
    GHashTableIter each;
    g_hash_table_iter_init(&each, live->homes);
    for (gpointer name = NULL, home = NULL; g_hash_table_iter_next(&each, &name, &home);)
        if (g_hash_table_contains(copies, home))
            g_hash_table_insert(call->homes, name, g_hash_table_lookup(copies, home));
    return true;
}

const KernelCall *snapshot_call(Driver *driver, const PreparedLaunch *launch, GError **error) {
    KernelCall call = *prepared_call(launch);
    if (!driver->options->keeps_memory)
        call = (KernelCall){.kernel = call.kernel};
    else if (call.buffers && !take_memory(driver, launch, &call, error))
        return NULL;
    return workload_keep_call(driver->run->workload, &call);
}
