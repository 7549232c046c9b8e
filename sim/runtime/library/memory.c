#include "sim/runtime/library/memory.h"

#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/managed.h"
#include "sim/runtime/library/mirrors.h"
#include "sim/runtime/library/streams.h"

cudaError_t allocate(uint32_t gpu, MemoryKind kind, size_t bytes, void **pointer) {
    if (!pointer)
        return cudaErrorInvalidValue;
    *pointer = NULL;
    if (!bytes)
        return cudaSuccess;
    Reply reply = ask(
        (Request){.kind = REQUEST_ALLOCATE, .gpu = gpu, .memory = {.kind = kind, .bytes = bytes}},
        NULL);
    if (reply.status == STATUS_OK)
        *pointer = pointer_to(reply.value);
    return (cudaError_t)reply.status;
}

cudaError_t release(void *pointer) {
    forget_managed(pointer);
    return tell(
        (Request){.kind = REQUEST_FREE, .gpu = current_gpu, .memory.address = address_of(pointer)});
}

Reply locate(const void *pointer) {
    Request request = {
        .kind = REQUEST_LOCATE, .gpu = current_gpu, .memory.address = address_of(pointer)};
    Reply reply =
        is_in_arena(pointer) ? ask(request, NULL) : (Reply){.status = STATUS_INVALID_VALUE};
    if (reply.status != STATUS_OK)
        reply.kind = MEMORY_UNKNOWN;
    return reply;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    BEGIN_CALL;
    return noted(allocate(current_gpu, MEMORY_DEVICE, bytes, pointer));
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    if (!pitch)
        return noted(cudaErrorInvalidValue);
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    size_t bytes = 0;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes))
        return noted(cudaErrorMemoryAllocation);
    return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
    size_t rows = 0;
    if (!pointer || __builtin_mul_overflow(extent.height, extent.depth, &rows))
        return noted(cudaErrorInvalidValue);
    *pointer = (cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

/* All pinned memory is portable and mapped, as under unified addressing. */
cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    (void)flags;
    BEGIN_CALL;
    return noted(allocate(current_gpu, MEMORY_PINNED, bytes, pointer));
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFree(void *pointer) {
    BEGIN_CALL;
    if (!pointer)
        return cudaSuccess;
    cudaError_t fault = wait_for_gpu(current_gpu);
    return noted(fault ? fault : release(pointer));
}

cudaError_t cudaFreeHost(void *pointer) {
    return is_on_device(pointer) ? noted(cudaErrorInvalidValue) : cudaFree(pointer);
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    BEGIN_CALL;
    if (free_bytes)
        *free_bytes = ask((Request){.kind = REQUEST_FREE_BYTES, .gpu = current_gpu}, NULL).bytes;
    if (total_bytes)
        *total_bytes = gpu_facts()->memory_bytes;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
    static const cudaMemoryType TYPES[] = {[MEMORY_DEVICE] = cudaMemoryTypeDevice,
                                           [MEMORY_PINNED] = cudaMemoryTypeHost,
                                           [MEMORY_MANAGED] = cudaMemoryTypeManaged,
                                           [MEMORY_UNKNOWN] = cudaMemoryTypeUnregistered};
    BEGIN_CALL;
    if (!attributes)
        return noted(cudaErrorInvalidValue);
    Reply found = locate(pointer_to(device_address(pointer)));
    /* Only a __managed__ variable has its twin in the device's memory. */
    MemoryKind kind =
        found.kind == MEMORY_DEVICE && !is_in_arena(pointer) ? MEMORY_MANAGED : found.kind;
    *attributes = (cudaPointerAttributes){
        .type = TYPES[kind],
        .device = kind == MEMORY_UNKNOWN ? cudaInvalidDeviceId : (int)found.gpu,
        .devicePointer = kind == MEMORY_UNKNOWN ? NULL : expose_to_kernels(pointer),
        .hostPointer = kind == MEMORY_DEVICE ? NULL : (void *)pointer,
        .isManaged = kind == MEMORY_MANAGED};
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags) {
    cudaPointerAttributes attributes = {0};
    cudaError_t error = cudaPointerGetAttributes(&attributes, on_host);
    if (error)
        return error;
    if (!on_device || flags || !attributes.hostPointer || !attributes.devicePointer)
        return noted(cudaErrorInvalidValue);
    *on_device = attributes.devicePointer;
    return cudaSuccess;
}
