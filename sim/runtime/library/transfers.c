#include "sim/runtime/library/transfers.h"

#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/mirrors.h"

#include <string.h>

Transfer linear_copy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    return (Transfer){.to = {to, bytes, 0},
                      .from = {(char *)from, bytes, 0},
                      .size = {bytes, 1, 1},
                      .kind = kind};
}

Transfer linear_fill(void *to, unsigned pattern, unsigned pattern_bytes, size_t count) {
    Transfer fill = linear_copy(to, NULL, count * pattern_bytes, cudaMemcpyDefault);
    fill.pattern = pattern;
    fill.pattern_bytes = pattern_bytes;
    return fill;
}

static bool is_empty(cudaExtent size) {
    return !size.width || !size.height || !size.depth;
}

/* From the box's first byte to its last, or UINT64_MAX if that is beyond counting. */
static uint64_t span(Place place, cudaExtent size) {
    uint64_t slices = 0, rows = 0, bytes = 0;
    bool overflows = __builtin_mul_overflow(size.depth - 1, place.slice_pitch, &slices) ||
                     __builtin_mul_overflow(size.height - 1, place.pitch, &rows) ||
                     __builtin_add_overflow(slices, rows, &bytes) ||
                     __builtin_add_overflow(bytes, size.width, &bytes);
    return overflows ? UINT64_MAX : bytes;
}

static cudaError_t check_place(Place place, cudaExtent size) {
    if (size.width > place.pitch && size.height > 1)
        return cudaErrorInvalidPitchValue;
    return place.start && span(place, size) <= ARENA_PART_BYTES ? cudaSuccess
                                                                : cudaErrorInvalidValue;
}

cudaError_t check_transfer(const Transfer *transfer) {
    if ((unsigned)transfer->kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    if (is_empty(transfer->size))
        return cudaSuccess;
    cudaError_t error = check_place(transfer->to, transfer->size);
    return error || transfer->pattern_bytes ? error : check_place(transfer->from, transfer->size);
}

static void fill_row(char *row, const Transfer *fill) {
    if (fill->pattern_bytes == 1)
        memset(row, (int)fill->pattern, fill->size.width);
    else
        for (size_t i = 0; i < fill->size.width; i += fill->pattern_bytes)
            memcpy(row + i, &fill->pattern, fill->pattern_bytes);
}

static void move_bytes(const Transfer *transfer) {
    Place to = transfer->to, from = transfer->from;
    to.start = host_view(to.start);
    from.start = host_view(from.start);
    for (size_t z = 0; z < transfer->size.depth; z++)
        for (size_t y = 0; y < transfer->size.height; y++) {
            char *row = to.start + z * to.slice_pitch + y * to.pitch;
            if (transfer->pattern_bytes)
                fill_row(row, transfer);
            else
                memmove(row, from.start + z * from.slice_pitch + y * from.pitch,
                        transfer->size.width);
        }
}

/* Even a synchronous call returns early from a fill, and from a copy between devices. */
static bool makes_host_wait(const Transfer *transfer) {
    return transfer->is_synchronous && !transfer->pattern_bytes &&
           !(is_on_device(transfer->to.start) && is_on_device(transfer->from.start));
}

/* Pageable memory is filled from a staging buffer, so even an asynchronous call waits for that. */
static bool is_staged_download(const Request *request) {
    return !request->copy.is_blocking && request->caller == CALLED_ALONE &&
           !is_in_arena(pointer_to(request->copy.to)) &&
           is_in_arena(pointer_to(request->copy.from));
}

cudaError_t run_transfer(Request request, const void *arguments) {
    const Transfer *transfer = arguments;
    cudaExtent size = transfer->size;
    if (is_empty(size))
        return cudaSuccess;
    request.kind = transfer->pattern_bytes ? REQUEST_SET : REQUEST_COPY;
    request.copy =
        (CopyRequest){.to = device_address(transfer->to.start),
                      .from = device_address(transfer->from.start),
                      .to_span = span(transfer->to, size),
                      .from_span = transfer->pattern_bytes ? 0 : span(transfer->from, size),
                      .bytes = size.width * size.height * size.depth,
                      .is_blocking = makes_host_wait(transfer)};
    cudaError_t error = tell(request);
    if (request.copy.is_blocking)
        error = after_wait(request.gpu, error);
    if (!error)
        move_bytes(transfer);
    if (!error && is_staged_download(&request)) {
        Request sync = {.kind = REQUEST_SYNC, .gpu = request.gpu, .stream = request.stream};
        error = after_wait(request.gpu, tell(sync));
    }
    return error;
}

cudaError_t transfer_async(Transfer transfer, cudaStream_t stream) {
    BEGIN_CALL;
    cudaError_t error = check_transfer(&transfer);
    return noted(error ? error : submit(stream, run_transfer, &transfer, sizeof transfer));
}

cudaError_t transfer_now(Transfer transfer) {
    transfer.is_synchronous = true;
    return transfer_async(transfer, NULL);
}

void write_untimed(uint64_t address, const void *data, size_t bytes) {
    CopyRequest copy = {address, address_of(data), bytes, bytes, bytes, .is_untimed = true};
    if (tell((Request){.kind = REQUEST_COPY, .gpu = current_gpu, .copy = copy}) == cudaSuccess)
        memcpy(arena_view(address), data, bytes);
}
