#include "sim/runtime/driver/allocations.h"

#include "model/support/bits.h"
#include "model/support/scope.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

/* Allocations lie at least their own size apart, so that a stray access rarely meets another. */
enum { LEAST_MARGIN = 16 << 10, LARGE_PAGE_BYTES = 2 << 20, REMEMBERED_FREES = 1024 };

static int by_address(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void free_record(void *allocation) {
    g_clear_pointer(&((ProgramAllocation *)allocation)->initial, g_bytes_unref);
    g_free(allocation);
}

bool program_memory_init(ProgramMemory *memory, unsigned gpus, uint64_t capacity, GError **error) {
    *memory = (ProgramMemory){memfd_create("warpsim device memory", MFD_CLOEXEC),
                              MAP_FAILED,
                              device_memory_new(),
                              g_tree_new_full(by_address, NULL, NULL, free_record),
                              .next = {ARENA_START, HOST_PART_START},
                              g_new0(uint64_t, gpus),
                              capacity};
    if (memory->file >= 0 && ftruncate(memory->file, 2 * ARENA_PART_BYTES) == 0)
        memory->bytes = mmap(NULL, 2 * ARENA_PART_BYTES, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_NORESERVE, memory->file, 0);
    if (memory->bytes == MAP_FAILED)
        return fail(error,
                    "cannot reserve addresses for device memory (%s); lift any limit that "
                    "'ulimit -v' or 'ulimit -f' has set",
                    g_strerror(errno));
    (void)madvise(memory->bytes, 2 * ARENA_PART_BYTES, MADV_DONTDUMP);
    return true;
}

void program_memory_clear(ProgramMemory *memory) {
    g_queue_clear(&memory->freed);
    device_memory_free(memory->values);
    g_tree_unref(memory->by_address);
    g_free(memory->taken);
    if (memory->bytes != MAP_FAILED)
        munmap(memory->bytes, 2 * ARENA_PART_BYTES);
    if (memory->file >= 0)
        close(memory->file);
}

static uint64_t margin_of(uint64_t bytes) {
    return MAX(bytes / 2, LEAST_MARGIN);
}

static uint64_t reach_end(const ProgramAllocation *allocation) {
    return allocation->buffer.address + allocation->reserved_bytes +
           margin_of(allocation->reserved_bytes);
}

static ProgramAllocation *value_of(GTreeNode *node) {
    return node ? g_tree_node_value(node) : NULL;
}

static ProgramAllocation *last_up_to(const ProgramMemory *memory, uint64_t address) {
    GTreeNode *after = g_tree_upper_bound(memory->by_address, GSIZE_TO_POINTER(address));
    return value_of(after ? g_tree_node_previous(after) : g_tree_node_last(memory->by_address));
}

/* Addresses go round their part, so a pointer to freed memory stays invalid for long. They depend
 * on nothing but the program's calls. Returns 0 where there is no room. */
static uint64_t find_place(ProgramMemory *memory, unsigned part, uint64_t bytes) {
    uint64_t start = ARENA_START + part * ARENA_PART_BYTES, margin = margin_of(bytes);
    uint64_t *next = &memory->next[part];
    for (unsigned rounds = 0; rounds < 2;) {
        uint64_t address =
            round_up(*next + margin, bytes >= LARGE_PAGE_BYTES / 2 ? LARGE_PAGE_BYTES : 4096);
        uint64_t end = address + bytes + margin;
        const ProgramAllocation *last = last_up_to(memory, end);
        bool is_taken = last && reach_end(last) > address - margin;
        if (end > start + ARENA_PART_BYTES) {
            *next = start;
            rounds++;
            continue;
        }
        *next = is_taken ? reach_end(last) : end;
        if (!is_taken)
            return address;
    }
    return 0;
}

ProgramAllocation *allocate(ProgramMemory *memory, MemoryKind kind, unsigned gpu, uint64_t bytes,
                            const char *name) {
    bool fits = kind == MEMORY_DEVICE ? bytes <= memory->capacity - memory->taken[gpu]
                                      : bytes <= MAX_BUFFER_BYTES;
    uint64_t address = fits ? find_place(memory, kind != MEMORY_DEVICE, bytes) : 0;
    if (!address)
        return NULL;
    memory->made++;
    memory->taken[gpu] += kind == MEMORY_DEVICE ? bytes : 0;
    g_autofree char *number = name ? NULL : g_strdup_printf("allocation %" PRIu64, ++memory->named);
    ProgramAllocation *allocation = g_new(ProgramAllocation, 1);
    *allocation =
        (ProgramAllocation){{intern(name ? name : number), address, bytes, 1, .is_given = true,
                             .shared = memory->bytes + (address - ARENA_START)},
                            .reserved_bytes = bytes,
                            kind,
                            gpu};
    allocation->buffer.owner = kind == MEMORY_PINNED   ? OWNED_BY_HOST
                               : kind == MEMORY_DEVICE ? (int)gpu + 1
                                                       : 0;
    allocation->values = device_memory_buffer(memory->values, &allocation->buffer);
    g_tree_insert(memory->by_address, GSIZE_TO_POINTER(address), allocation);
    return allocation;
}

/* They read as zeros afterwards. */
static void give_pages_back(const ProgramMemory *memory, const Buffer *buffer) {
    (void)fallocate(memory->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                    (off_t)(buffer->address - ARENA_START),
                    (off_t)round_up(buffer->bytes, REGION_PAGE_BYTES));
}

void release(ProgramMemory *memory, ProgramAllocation *allocation) {
    Buffer *buffer = &allocation->buffer;
    memory->taken[allocation->gpu] -= allocation->kind == MEMORY_DEVICE ? buffer->bytes : 0;
    give_pages_back(memory, buffer);
    device_memory_release(memory->values, buffer);
    buffer->is_freed = true;
    buffer->bytes = 0;
    buffer->shared = NULL;
    allocation->values = device_memory_buffer(memory->values, buffer);
    g_queue_push_tail(&memory->freed, allocation);
    if (memory->freed.length <= REMEMBERED_FREES)
        return;
    const ProgramAllocation *oldest = g_queue_pop_head(&memory->freed);
    device_memory_release(memory->values, &oldest->buffer);
    g_tree_remove(memory->by_address, GSIZE_TO_POINTER(oldest->buffer.address));
}

ProgramAllocation *allocation_holding(const ProgramMemory *memory, uint64_t address,
                                      uint64_t bytes) {
    ProgramAllocation *allocation = last_up_to(memory, address);
    const Buffer *buffer = allocation ? &allocation->buffer : NULL;
    bool holds = buffer && !buffer->is_freed && bytes <= buffer->bytes &&
                 address - buffer->address <= buffer->bytes - bytes;
    return holds ? allocation : NULL;
}

ProgramAllocation *allocation_near(const ProgramMemory *memory, uint64_t address) {
    if (!is_in_arena(address))
        return NULL;
    ProgramAllocation *before = last_up_to(memory, address);
    if (before && address < reach_end(before))
        return before;
    ProgramAllocation *after =
        value_of(g_tree_upper_bound(memory->by_address, GSIZE_TO_POINTER(address)));
    return after && after->buffer.address - address <= margin_of(after->reserved_bytes) ? after
                                                                                        : NULL;
}

GPtrArray *all_allocations(const ProgramMemory *memory) {
    GPtrArray *all = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(memory->by_address); node;
         node = g_tree_node_next(node))
        g_ptr_array_add(all, g_tree_node_value(node));
    return all;
}

void restore_variable(ProgramMemory *memory, ProgramAllocation *variable) {
    give_pages_back(memory, &variable->buffer);
    size_t size = 0;
    const void *bytes = variable->initial ? g_bytes_get_data(variable->initial, &size) : NULL;
    if (size > 0)
        memcpy(variable->buffer.shared, bytes, size);
    note_host_write(memory, variable);
}

void note_host_write(ProgramMemory *memory, ProgramAllocation *allocation) {
    device_memory_note_write(memory->values, allocation->values);
    allocation->host_version = allocation->values->version;
}
