/* The memory that the program shares with warpsim. protocol.h has its layout. */
#pragma once

#include "sim/runtime/library/connection.h"

#pragma GCC visibility push(hidden)

void map_arena(int file);

/* Puts the device's part out of the host's reach, unless the two have one memory. */
void guard_device_memory(bool is_shared_with_host);

/* The library's own view of an address in the arena, through which it reaches all of it. */
void *arena_view(uint64_t address);

#pragma GCC visibility pop

static inline uint64_t address_of(const void *pointer) {
    return (uintptr_t)pointer;
}

static inline void *pointer_to(uint64_t address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline bool is_in_arena(const void *pointer) {
    return address_of(pointer) - ARENA_START < 2 * ARENA_PART_BYTES;
}

static inline bool is_on_device(const void *pointer) {
    return address_of(pointer) - ARENA_START < ARENA_PART_BYTES;
}
