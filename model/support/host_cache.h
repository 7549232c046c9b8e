/* Hints to the caches of the computer that runs the simulation. */
#pragma once

#include <stddef.h>

enum { HOST_LINE_BYTES = 64 };

/* Any address will do. Without the empty statement, GCC takes a function that only prefetches for
 * one that does nothing, and drops its calls. */
static inline void host_prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}

static inline void host_prefetch_bytes(const void *start, size_t bytes) {
    for (size_t offset = 0; start && offset < bytes; offset += HOST_LINE_BYTES)
        host_prefetch((const char *)start + offset);
}
