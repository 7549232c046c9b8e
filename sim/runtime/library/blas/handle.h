/* A BLAS's handle, and its copies between the host and the device. */
#pragma once

#include <stdbool.h>

/* Each spelling has its own numbers for these. */
typedef enum {
    BLAS_OK,
    BLAS_NO_HANDLE,
    BLAS_BAD_ENUMERATION,
    BLAS_BAD_SIZE,
    BLAS_BAD_POINTER,
    BLAS_NOT_SUPPORTED,
    BLAS_NO_MEMORY,
    BLAS_COPY_FAILED,
    BLAS_EXECUTION_FAILED,
    BLAS_STATUS_COUNT
} BlasStatus;

typedef struct {
    void *stream;
    int pointer_mode; /* 1 where scalars lie in device memory, in every spelling */
    int atomics_mode, math_mode;
} BlasHandle;

#pragma GCC visibility push(hidden)

BlasStatus blas_create(BlasHandle **handle);
BlasStatus blas_destroy(BlasHandle *handle);
BlasStatus blas_set_stream(BlasHandle *handle, void *stream);
BlasStatus blas_set_pointer_mode(BlasHandle *handle, int mode);
BlasStatus blas_set_atomics_mode(BlasHandle *handle, int mode);
BlasStatus blas_set_math_mode(BlasHandle *handle, int mode);

#define BLAS_GET(handle, member, value)                                                            \
    (!(handle)  ? BLAS_NO_HANDLE                                                                   \
     : !(value) ? BLAS_BAD_POINTER                                                                 \
                : (*(value) = (handle)->member, BLAS_OK))

/* A matrix that is stored by columns. A vector is one row of it. */
typedef struct {
    int rows, columns, element_bytes;
    const void *from;
    int from_step;
    void *to;
    int to_step;
} MatrixCopy;

BlasStatus blas_transfer(MatrixCopy copy);
BlasStatus blas_transfer_async(MatrixCopy copy, void *stream);

#pragma GCC visibility pop
