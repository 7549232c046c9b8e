/* Allocations of all kinds. */
#pragma once

#include "sim/runtime/library/connection.h"

/* Rows of pitched memory start at multiples of this. */
enum { PITCH_ALIGNMENT = 512 };

#pragma GCC visibility push(hidden)

cudaError_t allocate(uint32_t gpu, MemoryKind kind, size_t bytes, void **pointer);

/* It does not wait for the GPU. */
cudaError_t release(void *pointer);

/* The allocation that holds an address. Its kind is MEMORY_UNKNOWN if there is none. */
Reply locate(const void *pointer);

#pragma GCC visibility pop
