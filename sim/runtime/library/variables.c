/* The calls that reach __device__ and __constant__ variables. */
#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/modules.h"
#include "sim/runtime/library/transfers.h"

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    BEGIN_CALL;
    Reply variable = find_variable(symbol);
    if (pointer && variable.status == STATUS_OK)
        *pointer = pointer_to(variable.value);
    return noted(pointer ? (cudaError_t)variable.status : cudaErrorInvalidValue);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
    BEGIN_CALL;
    Reply variable = find_variable(symbol);
    if (bytes && variable.status == STATUS_OK)
        *bytes = variable.bytes;
    return noted(bytes ? (cudaError_t)variable.status : cudaErrorInvalidValue);
}

/* The copy's side that has no address yet is the variable's. */
static cudaError_t copy_variable(const void *symbol, size_t offset, Transfer *copy, Place *side,
                                 cudaStream_t stream) {
    BEGIN_CALL;
    Reply variable = find_variable(symbol);
    if (variable.status != STATUS_OK)
        return noted((cudaError_t)variable.status);
    if (offset > variable.bytes || copy->size.width > variable.bytes - offset)
        return noted(cudaErrorInvalidValue);
    side->start = pointer_to(variable.value + offset);
    return transfer_async(*copy, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    Transfer copy = linear_copy(NULL, from, bytes, kind);
    copy.is_synchronous = true;
    return copy_variable(symbol, offset, &copy, &copy.to, NULL);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    Transfer copy = linear_copy(to, NULL, bytes, kind);
    copy.is_synchronous = true;
    return copy_variable(symbol, offset, &copy, &copy.from, NULL);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    Transfer copy = linear_copy(NULL, from, bytes, kind);
    return copy_variable(symbol, offset, &copy, &copy.to, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    Transfer copy = linear_copy(to, NULL, bytes, kind);
    return copy_variable(symbol, offset, &copy, &copy.from, stream);
}
