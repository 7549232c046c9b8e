#include "sim/runtime/library/blas/handle.h"

#include "sim/runtime/library/connection.h"

#include <stdlib.h>

BlasStatus blas_create(BlasHandle **handle) {
    if (!handle)
        return BLAS_BAD_POINTER;
    *handle = calloc(1, sizeof **handle);
    return *handle ? BLAS_OK : BLAS_NO_MEMORY;
}

/* The real ones free device memory here, and so wait for the GPU. */
BlasStatus blas_destroy(BlasHandle *handle) {
    if (!handle)
        return BLAS_NO_HANDLE;
    cudaDeviceSynchronize();
    free(handle);
    return BLAS_OK;
}

BlasStatus blas_set_stream(BlasHandle *handle, void *stream) {
    if (!handle)
        return BLAS_NO_HANDLE;
    handle->stream = stream;
    return BLAS_OK;
}

static BlasStatus set_mode(int *member, int mode, int last) {
    if (mode < 0 || mode > last)
        return BLAS_BAD_ENUMERATION;
    *member = mode;
    return BLAS_OK;
}

BlasStatus blas_set_pointer_mode(BlasHandle *handle, int mode) {
    return handle ? set_mode(&handle->pointer_mode, mode, 1) : BLAS_NO_HANDLE;
}

BlasStatus blas_set_atomics_mode(BlasHandle *handle, int mode) {
    return handle ? set_mode(&handle->atomics_mode, mode, 1) : BLAS_NO_HANDLE;
}

BlasStatus blas_set_math_mode(BlasHandle *handle, int mode) {
    enum { ALL_FLAGS = 31 };
    return handle ? set_mode(&handle->math_mode, mode, ALL_FLAGS) : BLAS_NO_HANDLE;
}

static BlasStatus copy_matrix(MatrixCopy copy, bool is_async, cudaStream_t stream) {
    if (copy.rows < 0 || copy.columns < 0 || copy.element_bytes < 1 || copy.from_step < 1 ||
        copy.to_step < 1)
        return BLAS_BAD_SIZE;
    if (!copy.rows || !copy.columns)
        return BLAS_OK;
    size_t bytes = (size_t)copy.element_bytes, width = bytes * (size_t)copy.rows;
    size_t to_pitch = bytes * (size_t)copy.to_step, from_pitch = bytes * (size_t)copy.from_step;
    size_t height = (size_t)copy.columns;
    if (to_pitch == width && from_pitch == width) {
        to_pitch = from_pitch = width *= height;
        height = 1;
    }
    cudaError_t error = is_async ? cudaMemcpy2DAsync(copy.to, to_pitch, copy.from, from_pitch,
                                                     width, height, cudaMemcpyDefault, stream)
                                 : cudaMemcpy2D(copy.to, to_pitch, copy.from, from_pitch, width,
                                                height, cudaMemcpyDefault);
    return error ? BLAS_COPY_FAILED : BLAS_OK;
}

BlasStatus blas_transfer(MatrixCopy copy) {
    return copy_matrix(copy, false, NULL);
}

BlasStatus blas_transfer_async(MatrixCopy copy, void *stream) {
    return copy_matrix(copy, true, stream);
}
