#include "traces/workload/memory/device_memory.h"

typedef struct {
    Allocation allocation;
    uint8_t *own_initial;
} Entry;

struct DeviceMemory {
    GHashTable *entries; /* a buffer or a variable -> its Entry */
    uint64_t last_version;
    GString *printed;
};

static void entry_free(gpointer data) {
    Entry *entry = data;
    region_destroy(&entry->allocation.region);
    g_free(entry->own_initial);
    g_free(entry);
}

DeviceMemory *device_memory_new(void) {
    DeviceMemory *memory = g_new0(DeviceMemory, 1);
    memory->entries = g_hash_table_new_full(NULL, NULL, NULL, entry_free);
    memory->printed = g_string_new(NULL);
    return memory;
}

GString *device_memory_printed(DeviceMemory *memory) {
    return memory->printed;
}

void device_memory_free(DeviceMemory *memory) {
    g_hash_table_unref(memory->entries);
    g_string_free(memory->printed, true);
    g_free(memory);
}

void allocation_reset(Allocation *allocation) {
    region_reset(&allocation->region);
    allocation->version = 0;
    allocation->has_lost_values = false;
}

static void reset_entry(G_GNUC_UNUSED gpointer key, gpointer entry, G_GNUC_UNUSED gpointer unused) {
    allocation_reset(&((Entry *)entry)->allocation);
}

void device_memory_reset(DeviceMemory *memory) {
    g_hash_table_foreach(memory->entries, reset_entry, NULL);
}

void device_memory_refill(DeviceMemory *memory, const void *variable) {
    Entry *entry = g_hash_table_lookup(memory->entries, variable);
    if (entry)
        allocation_reset(&entry->allocation);
}

void device_memory_note_write(DeviceMemory *memory, Allocation *allocation) {
    allocation->version = ++memory->last_version;
}

static Entry *add_entry(DeviceMemory *memory, const void *key, uint64_t size,
                        InitialContents initial) {
    Entry *entry = g_new0(Entry, 1);
    region_init(&entry->allocation.region, size, initial);
    g_hash_table_insert(memory->entries, (gpointer)key, entry);
    return entry;
}

Allocation *device_memory_buffer(DeviceMemory *memory, const Buffer *buffer) {
    Entry *entry = g_hash_table_lookup(memory->entries, buffer);
    if (entry)
        return &entry->allocation;
    entry = add_entry(memory, buffer, buffer->bytes, buffer_contents(buffer));
    if (buffer->shared)
        region_borrow(&entry->allocation.region, buffer->shared);
    return &entry->allocation;
}

void device_memory_release(DeviceMemory *memory, const Buffer *buffer) {
    g_hash_table_remove(memory->entries, buffer);
}

Allocation *device_memory_variable(DeviceMemory *memory, const void *variable, uint64_t size,
                                   const uint8_t *initial) {
    Entry *entry = g_hash_table_lookup(memory->entries, variable);
    if (!entry) {
        uint8_t *copy = g_memdup2(initial, size);
        entry = add_entry(memory, variable, size, (InitialContents){.bytes = copy});
        entry->own_initial = copy;
    }
    return &entry->allocation;
}
