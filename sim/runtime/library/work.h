/* Work that is ready for a stream or for a graph's node. */
#pragma once

#include "sim/runtime/library/connection.h"

typedef struct {
    WorkFunction *function; /* NULL in an empty node */
    void *arguments;        /* from malloc */
    size_t bytes;
} Work;

#pragma GCC visibility push(hidden)

cudaError_t prepare_launch(const cudaKernelNodeParams *launch, Work *work);

/* Its arguments are a cudaHostNodeParams. */
WorkFunction run_host_function;

#pragma GCC visibility pop
