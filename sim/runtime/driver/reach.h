/* Which allocations a launch is given. Lowering and its analyses grow with their number, so they
 * are only those that its arguments point to, unless its kernel finds pointers in memory. */
#pragma once

#include "sim/runtime/driver/prepared_launch.h"

/* Buffer, by ascending address. The caller frees the list. */
GPtrArray *buffers_in_reach(const Driver *driver, const ProgramKernel *kernel,
                            const uint8_t *parameters);

/* Each Use that the opened launch makes. The caller frees the array. */
GArray *uses_of_source(const Driver *driver, const KernelSource *source, const uint8_t *parameters,
                       size_t size);

/* A hash of the parameters, in which a pointer counts by its offset and its allocation's size. */
uint64_t hash_without_addresses(const Driver *driver, const uint8_t *parameters, size_t size);
