/* The GPU's global memory, which outlives launches. One simulation owns it. */
#pragma once

#include "traces/workload/buffers/buffer.h"
#include "traces/workload/memory/region.h"

typedef struct DeviceMemory DeviceMemory;

/* A buffer, or a variable of a module. */
typedef struct {
    Region region;
    uint64_t version;     /* 0 at first, and a new number after each launch that writes it */
    bool has_lost_values; /* something that is timed but not computed has written it */
} Allocation;

DeviceMemory *device_memory_new(void);
void device_memory_free(DeviceMemory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceMemory, device_memory_free)

/* Gives it its initial contents again. */
void allocation_reset(Allocation *allocation);

/* The same for every allocation. */
void device_memory_reset(DeviceMemory *memory);

/* The same for one variable, if it has an allocation. */
void device_memory_refill(DeviceMemory *memory, const void *variable);

void device_memory_note_write(DeviceMemory *memory, Allocation *allocation);

/* What kernels have printed under KernelValues.execute. The caller may empty it. */
GString *device_memory_printed(DeviceMemory *memory);

/* Both make the allocation on first use. The buffer outlives the memory. */
Allocation *device_memory_buffer(DeviceMemory *memory, const Buffer *buffer);

/* Forgets a buffer that is about to be freed. */
void device_memory_release(DeviceMemory *memory, const Buffer *buffer);

/* `variable` only tells it from others. `initial` is copied; without it there are zeros. */
Allocation *device_memory_variable(DeviceMemory *memory, const void *variable, uint64_t size,
                                   const uint8_t *initial);
