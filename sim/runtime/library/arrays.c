/* Arrays, and the copies that can have one on either side. */
#include "sim/runtime/library/arrays.h"

#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/transfers.h"

#include <stdlib.h>

/* One, two or four channels of one size. */
size_t element_bytes(cudaChannelFormatDesc format) {
    int bits = format.x, least_bits = format.f == cudaChannelFormatKindFloat ? 16 : 8;
    bool is_valid = format.f < cudaChannelFormatKindNone && bits >= least_bits &&
                    (bits == 8 || bits == 16 || bits == 32) && (!format.y || format.y == bits) &&
                    (!format.z || format.z == format.y) && format.w == format.z;
    return is_valid ? (size_t)(bits + format.y + format.z + format.w) / 8 : 0;
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
    BEGIN_CALL;
    if (!array || !format || !extent.width ||
        (extent.width | extent.height | extent.depth) > INT32_MAX)
        return noted(cudaErrorInvalidValue);
    if (!element_bytes(*format))
        return noted(cudaErrorInvalidChannelDescriptor);
    if (flags & cudaArrayCubemap)
        refuse("cudaMalloc3DArray: cubemaps are not simulated");
    Array made = {
        .format = *format,
        .size = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1}};
    cudaExtent bytes = {extent.width * element_bytes(*format), made.size.height, made.size.depth};
    cudaError_t error = cudaMalloc3D(&made.memory, bytes);
    *array = error ? NULL : duplicate(&made, sizeof made);
    return error;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
    return cudaMalloc3DArray(array, format, (cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    cudaError_t error = cudaFree(array ? array->memory.ptr : NULL);
    free(array);
    return error;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
    if (!format || !array)
        return noted(cudaErrorInvalidValue);
    *format = array->format;
    return cudaSuccess;
}

static Place place_in(cudaPitchedPtr memory, cudaPos at) {
    size_t slice_pitch = memory.pitch * memory.ysize;
    char *start =
        memory.ptr ? (char *)memory.ptr + at.z * slice_pitch + at.y * memory.pitch + at.x : NULL;
    return (Place){start, memory.pitch, slice_pitch};
}

/* Positions and widths are in bytes here. A box that does not fit gets no start, which is an error.
 */
static Place place_in_array(const Array *array, cudaPos at, cudaExtent size) {
    bool fits = array && at.x + size.width <= array->memory.xsize &&
                at.y + size.height <= array->size.height && at.z + size.depth <= array->size.depth;
    return fits ? place_in(array->memory, at) : (Place){.pitch = size.width};
}

static Place side_of_box(const Array *array, cudaPitchedPtr memory, cudaPos at, cudaExtent size) {
    if (!array)
        return place_in(memory, at);
    at.x *= element_bytes(array->format);
    return place_in_array(array, at, size);
}

cudaError_t box_copy(const cudaMemcpy3DParms *parameters, Transfer *copy) {
    if (!parameters)
        return cudaErrorInvalidValue;
    const Array *array = parameters->dstArray ? parameters->dstArray : parameters->srcArray;
    cudaExtent size = parameters->extent;
    size.width *= array ? element_bytes(array->format) : 1;
    *copy =
        (Transfer){side_of_box(parameters->dstArray, parameters->dstPtr, parameters->dstPos, size),
                   side_of_box(parameters->srcArray, parameters->srcPtr, parameters->srcPos, size),
                   size, .kind = parameters->kind};
    return cudaSuccess;
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
    Transfer transfer;
    cudaError_t error = box_copy(copy, &transfer);
    return error ? noted(error) : transfer_now(transfer);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    Transfer transfer;
    cudaError_t error = box_copy(copy, &transfer);
    return error ? noted(error) : transfer_async(transfer, stream);
}

static Transfer copy_to_array(const Array *to, cudaPos at, const void *from, size_t pitch,
                              cudaExtent size, cudaMemcpyKind kind) {
    return (Transfer){place_in_array(to, at, size), {(char *)from, pitch, 0}, size, .kind = kind};
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
    return transfer_now(
        copy_to_array(to, (cudaPos){x, y, 0}, from, pitch, (cudaExtent){width, height, 1}, kind));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
    return transfer_async(
        copy_to_array(to, (cudaPos){x, y, 0}, from, pitch, (cudaExtent){width, height, 1}, kind),
        stream);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
    cudaExtent size = {width, height, 1};
    return transfer_now((Transfer){
        {to, pitch, 0}, place_in_array(from, (cudaPos){x, y, 0}, size), size, .kind = kind});
}

/* Copies a run of bytes that goes on from row to row: the rest of a row, whole rows, and a last
 * part. */
static cudaError_t copy_run(const Array *array, cudaPos at, char *linear, size_t bytes,
                            cudaMemcpyKind kind, bool is_to_array) {
    if (!array || at.x >= array->memory.xsize)
        return noted(cudaErrorInvalidValue);
    cudaError_t error = cudaSuccess;
    while (bytes && !error) {
        size_t room = array->memory.xsize - at.x, width = bytes < room ? bytes : room;
        size_t rows = width == array->memory.xsize ? bytes / width : 1;
        error =
            is_to_array
                ? cudaMemcpy2DToArray((Array *)array, at.x, at.y, linear, width, width, rows, kind)
                : cudaMemcpy2DFromArray(linear, width, array, at.x, at.y, width, rows, kind);
        at = (cudaPos){0, at.y + rows, 0};
        linear += width * rows;
        bytes -= width * rows;
    }
    return error;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              cudaMemcpyKind kind) {
    return copy_run(to, (cudaPos){x, y, 0}, (char *)from, bytes, kind, true);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    return copy_run(from, (cudaPos){x, y, 0}, to, bytes, kind, false);
}
