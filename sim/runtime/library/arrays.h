/* Arrays, which textures read. Real GPUs keep them in tiles; here they are pitched memory. */
#pragma once

#include "sim/runtime/library/connection.h"

typedef struct cudaArray {
    cudaPitchedPtr memory;
    cudaChannelFormatDesc format;
    cudaExtent size; /* in elements, and at least 1 along each axis */
} Array;

#pragma GCC visibility push(hidden)

/* 0 if the format is not valid. */
size_t element_bytes(cudaChannelFormatDesc format);

#pragma GCC visibility pop
