/* Where one launch keeps the contents of each array whose values it needs. */
#pragma once

#include "traces/simt/program.h"
#include "traces/workload/memory/device_memory.h"

/* An array that belongs to a block, or to the launch. */
typedef struct {
    Region region;
    FormulaUse formula;
} BlockRegion;

typedef struct {
    Allocation *allocation; /* where it outlives the launch */
    Region *region;         /* of global and constant memory: the allocation's, or `own` */
    BlockRegion own;
    unsigned block_slot; /* of shared and local memory: its place among a block's regions */
} ArrayHome;

typedef enum {
    STORES_LAST,       /* they go to device memory */
    STORES_ARE_SCRATCH /* they go to a copy: a timed run need not execute every block */
} StoreScope;

typedef struct {
    const Program *program;
    StoreScope scope;
    ArrayHome *homes; /* for each array */
    unsigned block_slots;
    uint64_t steps;   /* that warps have taken under run_grid */
    GString *printed; /* where printf writes, if anywhere; borrowed */
    GMutex atomics;   /* held while global memory is updated */
} LaunchMemory;

/* It borrows the program. Buffers have their initial contents, until device memory is attached. */
LaunchMemory *launch_memory_new(const Program *program, StoreScope scope, unsigned warp_width);
void launch_memory_attach(LaunchMemory *memory, DeviceMemory *device);
void launch_memory_free(LaunchMemory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchMemory, launch_memory_free)

void launch_memory_forget_stores(LaunchMemory *memory);

/* Sets up the `block_slots` regions of one block. Each thread's local array follows the last's. */
void launch_memory_init_block(const LaunchMemory *memory, BlockRegion *regions,
                              unsigned warp_width);

/* Null for an array that belongs to the launch. */
Allocation *allocation_of(DeviceMemory *device, const Array *array);
