#include "sim/runtime/library/streams.h"

#include "sim/runtime/library/capture.h"
#include "sim/runtime/library/errors.h"

#include <stdlib.h>

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -1 };

/* runtime.h defines it in files that are compiled for a default stream in each thread. */
extern char warpsim_per_thread_default_stream __attribute__((weak));

static Stream legacy_streams[MOST_GPUS], *streams;

uint64_t new_stream_number(void) {
    static uint64_t last;
    return ++last;
}

uint64_t new_event_number(void) {
    static uint64_t last;
    return ++last;
}

static Stream *new_stream(unsigned flags, int priority) {
    Stream stream = {.number = new_stream_number(),
                     .gpu = current_gpu,
                     .flags = flags,
                     .priority = priority,
                     .is_behind = legacy_streams[current_gpu].is_ahead,
                     .next = streams};
    return streams = duplicate(&stream, sizeof stream);
}

static Stream *legacy_stream(uint32_t gpu) {
    legacy_streams[gpu].gpu = gpu;
    return &legacy_streams[gpu];
}

static Stream *threads_stream(void) {
    static _Thread_local Stream *own[MOST_GPUS];
    if (!own[current_gpu])
        own[current_gpu] = new_stream(cudaStreamDefault, LEAST_PRIORITY);
    return own[current_gpu];
}

Stream *find_stream(cudaStream_t handle) {
    if (handle == cudaStreamPerThread || (!handle && &warpsim_per_thread_default_stream))
        return threads_stream();
    if (!handle || handle == cudaStreamLegacy)
        return legacy_stream(current_gpu);
    Stream *stream = streams;
    while (stream && stream != handle)
        stream = stream->next;
    return stream;
}

Stream *first_stream(void) {
    return streams;
}

bool is_legacy(const Stream *stream) {
    return stream->number == 0;
}

bool is_blocking(const Stream *stream) {
    return !(stream->flags & cudaStreamNonBlocking);
}

static Request request_in(const Stream *stream) {
    return (Request){.gpu = stream->gpu, .stream = stream->number};
}

void mark_stream(Request in_stream, RequestKind kind, uint64_t event) {
    in_stream.kind = kind;
    in_stream.event = event;
    tell(in_stream);
}

static void order_streams(const Stream *earlier, const Stream *later) {
    static uint64_t event;
    if (!event)
        event = new_event_number();
    mark_stream(request_in(earlier), REQUEST_RECORD, event);
    mark_stream(request_in(later), REQUEST_WAIT, event);
}

static void let_legacy_wait_for(Stream *stream) {
    if (stream->is_ahead && is_blocking(stream))
        order_streams(stream, legacy_stream(stream->gpu));
    stream->is_ahead = false;
}

/* Work in the legacy stream waits for all blocking streams, and theirs waits for it. */
static void order_next_work(Stream *stream) {
    if (is_legacy(stream)) {
        for (Stream *other = streams; other; other = other->next)
            if (other->gpu == stream->gpu) {
                let_legacy_wait_for(other);
                other->is_behind = true;
            }
    } else if (stream->is_behind && is_blocking(stream)) {
        order_streams(legacy_stream(stream->gpu), stream);
    }
    stream->is_behind = false;
    stream->is_ahead = true;
}

cudaError_t submit(cudaStream_t handle, WorkFunction *work, const void *arguments, size_t bytes) {
    Stream *stream = find_stream(handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (stream->capture)
        return capture_work(stream, (Work){work, (void *)arguments, bytes});
    if (is_legacy(stream) && break_captures(stream->gpu, true))
        return cudaErrorStreamCaptureImplicit;
    order_next_work(stream);
    return work(request_in(stream), arguments);
}

cudaError_t wait_for_gpu(uint32_t gpu) {
    cudaError_t status = tell((Request){.kind = REQUEST_SYNC, .gpu = gpu, .stream = ALL_STREAMS});
    legacy_streams[gpu].is_ahead = false;
    for (Stream *stream = streams; stream; stream = stream->next)
        if (stream->gpu == gpu)
            stream->is_ahead = stream->is_behind = false;
    return after_wait(gpu, status);
}

cudaError_t cudaDeviceSynchronize(void) {
    BEGIN_CALL;
    if (break_captures(current_gpu, false))
        return noted(cudaErrorStreamCaptureUnsupported);
    return noted(wait_for_gpu(current_gpu));
}

static cudaError_t ask_if_done(cudaStream_t handle, RequestKind kind) {
    BEGIN_CALL;
    Stream *stream = find_stream(handle);
    if (!stream)
        return noted(cudaErrorInvalidResourceHandle);
    if (stream->capture)
        return noted(break_capture(stream->capture, cudaErrorStreamCaptureUnsupported));
    if (is_legacy(stream))
        order_next_work(stream);
    Request request = request_in(stream);
    request.kind = kind;
    cudaError_t status = tell(request);
    if (status == cudaErrorNotReady)
        return status;
    stream->is_ahead = false;
    return noted(after_wait(stream->gpu, status));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return ask_if_done(stream, REQUEST_SYNC);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return ask_if_done(stream, REQUEST_QUERY);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    BEGIN_CALL;
    if (!stream || flags > cudaStreamNonBlocking)
        return noted(cudaErrorInvalidValue);
    *stream = new_stream(flags, priority < LEAST_PRIORITY ? GREATEST_PRIORITY : LEAST_PRIORITY);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    BEGIN_CALL;
    Stream **link = &streams;
    while (*link && *link != stream)
        link = &(*link)->next;
    if (!*link)
        return noted(cudaErrorInvalidResourceHandle);
    let_legacy_wait_for(stream);
    *link = stream->next;
    free(stream->captured_last.each);
    free(stream);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = LEAST_PRIORITY;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

#define STREAM_GETTER(name, Type, field)                                                           \
    cudaError_t name(cudaStream_t stream, __typeof__(Type) *value) {                               \
        BEGIN_CALL;                                                                                \
        const Stream *found = find_stream(stream);                                                 \
        if (!found || !value)                                                                      \
            return noted(found ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle);          \
        *value = (Type)found->field;                                                               \
        return cudaSuccess;                                                                        \
    }

STREAM_GETTER(cudaStreamGetFlags, unsigned, flags)
STREAM_GETTER(cudaStreamGetPriority, int, priority)
STREAM_GETTER(cudaStreamGetDevice, int, gpu)
