/* Copies and fills. Each is of a box of bytes: `depth` slices of `height` rows of `width` bytes. */
#pragma once

#include "sim/runtime/library/connection.h"

/* Where a box lies. */
typedef struct {
    char *start;
    size_t pitch, slice_pitch; /* in bytes, from one row or slice to the next */
} Place;

typedef struct {
    Place to, from;
    cudaExtent size;
    cudaMemcpyKind kind;
    bool is_synchronous;
    unsigned pattern, pattern_bytes; /* where the latter is not 0, this is a fill without `from` */
} Transfer;

#pragma GCC visibility push(hidden)

Transfer linear_copy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);
Transfer linear_fill(void *to, unsigned pattern, unsigned pattern_bytes, size_t count);

cudaError_t box_copy(const cudaMemcpy3DParms *parameters, Transfer *copy);

cudaError_t check_transfer(const Transfer *transfer);
WorkFunction run_transfer;

/* Each is a whole call of the runtime's. */
cudaError_t transfer_async(Transfer transfer, cudaStream_t stream);
cudaError_t transfer_now(Transfer transfer);

/* Writes the library's own data to the device, in no simulated time. */
void write_untimed(uint64_t address, const void *data, size_t bytes);

#pragma GCC visibility pop
