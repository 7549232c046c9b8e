/* The kernels and variables that clang's constructors register, and how warpsim knows them. */
#pragma once

#include "sim/runtime/library/connection.h"

/* Exports a function under a name that clang's code calls. */
#define ENTRY_POINT(name, function)                                                                \
    extern __typeof__(function)(name) __attribute__((alias(#function)))

typedef struct {
    uint32_t number;
    KernelLayout layout;
    ParameterPlace *parameters;
    uint64_t allowed_shared_bytes; /* by cudaFuncSetAttribute, or 0 */
    int carveout;
} Kernel;

#pragma GCC visibility push(hidden)

/* By the address of its launch stub. NULL if there is none. */
Kernel *find_kernel(const void *stub);

/* By the address of its shadow on the host. The value is its address on the current GPU. */
Reply find_variable(const void *shadow);

#pragma GCC visibility pop
