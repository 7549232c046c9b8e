/* A program's device memory: one file in memory, which both processes map (protocol.h). */
#pragma once

#include "sim/runtime/protocol.h"
#include "traces/workload/memory/device_memory.h"

typedef struct {
    Buffer buffer;
    Allocation *values;
    uint64_t reserved_bytes; /* of addresses, which it keeps when it is freed */
    MemoryKind kind;
    unsigned gpu;
    bool is_variable, is_constant;
    GBytes *initial; /* of a variable: its first bytes, of which the rest are zeros; may be null */
    uint64_t host_version;    /* that `values` had after the host last wrote it */
    uint64_t on_host, on_gpu; /* bytes of managed memory; the rest has never been touched */

    /* For launch_timing.c: how much data launches had used in all when one last used this, or 0;
     * and where in it that launch's argument pointed. */
    uint64_t used_at, used_from;
    bool is_needed, is_stale;  /* for lazy_values.c */
    const Buffer *snapshot;    /* for snapshots.c: the latest, */
    uint64_t snapshot_version; /* and of which values it is */
} ProgramAllocation;

typedef struct {
    int file;
    uint8_t *bytes;
    DeviceMemory *values;
    GTree *by_address; /* ProgramAllocation */
    GQueue freed;      /* the latest that were, whose addresses are not given out again */
    uint64_t next[2];  /* address, in the device's part and in the host's */
    uint64_t *taken;   /* bytes of each GPU */
    uint64_t capacity, made, named;
} ProgramMemory;

bool program_memory_init(ProgramMemory *memory, unsigned gpus, uint64_t capacity, GError **error);
void program_memory_clear(ProgramMemory *memory);

/* It is zeroed. Null where the GPU has no room. Without a name, it gets a number. */
ProgramAllocation *allocate(ProgramMemory *memory, MemoryKind kind, unsigned gpu, uint64_t bytes,
                            const char *name);
void release(ProgramMemory *memory, ProgramAllocation *allocation);

/* Null unless a live one holds all of these bytes. */
ProgramAllocation *allocation_holding(const ProgramMemory *memory, uint64_t address,
                                      uint64_t bytes);

/* The one, live or freed, that a pointer is in or just beside; or null. */
ProgramAllocation *allocation_near(const ProgramMemory *memory, uint64_t address);

/* All of them, by address. The caller frees the list. */
GPtrArray *all_allocations(const ProgramMemory *memory);

/* Gives it its initial contents. */
void restore_variable(ProgramMemory *memory, ProgramAllocation *variable);

void note_host_write(ProgramMemory *memory, ProgramAllocation *allocation);

static inline bool is_in_arena(uint64_t address) {
    return address - ARENA_START < 2 * ARENA_PART_BYTES;
}

/* Every Buffer that a launch of the program has is the first member of one. */
static inline ProgramAllocation *allocation_of_buffer(const Buffer *buffer) {
    return (ProgramAllocation *)buffer;
}
