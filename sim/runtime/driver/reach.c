#include "sim/runtime/driver/reach.h"

#include "model/support/bits.h"

/* So that an access through a stale pointer in memory can name what was freed. */
enum { FREED_IN_REACH = 4 };

/* Any aligned word of a struct may be a pointer. The last may be short. */
static uint64_t word_at(const uint8_t *bytes, size_t size, size_t offset) {
    uint64_t word = 0;
    memcpy(&word, bytes + offset, MIN(sizeof word, size - offset));
    return word;
}

static void add_once(GPtrArray *buffers, ProgramAllocation *allocation) {
    if (allocation && !g_ptr_array_find(buffers, &allocation->buffer, NULL))
        g_ptr_array_add(buffers, &allocation->buffer);
}

/* Libraries have hundreds of variables of one word, which are empty tags that nothing points to. */
static void add_all(const Driver *driver, GPtrArray *buffers) {
    g_autoptr(GPtrArray) all = all_allocations(&driver->memory);
    for (unsigned i = 0; i < all->len; i++) {
        ProgramAllocation *each = all->pdata[i];
        if (!each->buffer.is_freed && !(each->is_constant && each->buffer.bytes <= 4))
            g_ptr_array_add(buffers, &each->buffer);
    }
    const GList *freed = driver->memory.freed.tail;
    for (unsigned i = 0; freed && i < FREED_IN_REACH; i++, freed = freed->prev)
        add_once(buffers, freed->data);
}

static int by_address(gconstpointer a, gconstpointer b) {
    uint64_t left = (*(const Buffer *const *)a)->address,
             right = (*(const Buffer *const *)b)->address;
    return (left > right) - (left < right);
}

GPtrArray *buffers_in_reach(const Driver *driver, const ProgramKernel *kernel,
                            const uint8_t *parameters) {
    GPtrArray *buffers = g_ptr_array_new();
    if (kernel->follows_pointers)
        add_all(driver, buffers);
    size_t size = kernel->exported->parameter_bytes;
    for (size_t at = 0; at < size; at += sizeof(uint64_t))
        add_once(buffers, allocation_near(&driver->memory, word_at(parameters, size, at)));
    g_ptr_array_sort(buffers, by_address);
    return buffers;
}

GArray *uses_of_source(const Driver *driver, const KernelSource *source, const uint8_t *parameters,
                       size_t size) {
    GArray *uses = g_array_new(false, false, sizeof(Use));
    g_autoptr(GHashTable) pointers = g_hash_table_new(NULL, NULL);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = word_at(parameters, size, at);
        g_hash_table_insert(pointers, allocation_near(&driver->memory, word),
                            GSIZE_TO_POINTER(word));
    }
    for (const ArrayExtent *array = source->arrays; array < source->arrays + source->array_count;
         array++) {
        if (!array->buffer)
            continue;
        ProgramAllocation *allocation = allocation_of_buffer(array->buffer);
        Use use = {allocation, GPOINTER_TO_SIZE(g_hash_table_lookup(pointers, allocation)),
                   array->is_loaded || allocation->is_constant, array->is_written, array->steers};
        g_array_append_val(uses, use);
    }
    return uses;
}

uint64_t hash_without_addresses(const Driver *driver, const uint8_t *parameters, size_t size) {
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = word_at(parameters, size, at);
        const ProgramAllocation *target = allocation_near(&driver->memory, word);
        if (target)
            word = word - target->buffer.address + scramble(target->buffer.bytes);
        hash = scramble(hash + 1) + word;
    }
    return hash;
}
