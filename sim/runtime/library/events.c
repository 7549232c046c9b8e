/* Events, and functions of the host's in a stream. */
#include "sim/runtime/library/capture.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/managed.h"

#include <stdlib.h>

typedef struct CUevent_st {
    uint64_t number; /* 0 once destroyed */
    uint32_t gpu;
    unsigned flags;
    bool is_recorded;
    Capture *capture; /* where it was last recorded in one */
    Nodes captured_last;
    struct CUevent_st *next_destroyed;
} Event;

/* They are kept for reuse and not freed, so that a stale handle is an error and no crash. */
static Event *destroyed;

static bool is_event(const Event *event) {
    return event && event->number;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    BEGIN_CALL;
    if (!event)
        return noted(cudaErrorInvalidValue);
    *event = destroyed ? destroyed : resized(NULL, sizeof(Event));
    destroyed = destroyed ? destroyed->next_destroyed : NULL;
    **event = (Event){new_event_number(), current_gpu, .flags = flags};
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    BEGIN_CALL;
    if (!is_event(event))
        return noted(cudaErrorInvalidResourceHandle);
    free(event->captured_last.each);
    *event = (Event){.next_destroyed = destroyed};
    destroyed = event;
    return cudaSuccess;
}

static cudaError_t run_record(Request in_stream, const void *number) {
    mark_stream(in_stream, REQUEST_RECORD, *(const uint64_t *)number);
    return cudaSuccess;
}

static cudaError_t run_wait(Request in_stream, const void *number) {
    mark_stream(in_stream, REQUEST_WAIT, *(const uint64_t *)number);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    BEGIN_CALL;
    const Stream *found = find_stream(stream);
    if (!is_event(event) || !found)
        return noted(cudaErrorInvalidResourceHandle);
    event->gpu = found->gpu;
    event->capture = found->capture;
    event->captured_last.count = 0;
    event->is_recorded = !found->capture;
    if (!found->capture)
        return noted(submit(stream, run_record, &event->number, sizeof event->number));
    add_nodes(&event->captured_last, found->captured_last.each, found->captured_last.count);
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    BEGIN_CALL;
    Stream *found = find_stream(stream);
    if (!is_event(event) || !found)
        return noted(cudaErrorInvalidResourceHandle);
    if (flags)
        refuse("cudaStreamWaitEvent: waits for events outside a graph are not simulated");
    if (event->capture)
        return noted(join_capture(found, event->capture, &event->captured_last));
    if (!event->is_recorded)
        return cudaSuccess;
    if (found->capture)
        return noted(break_capture(found->capture, cudaErrorStreamCaptureIsolation));
    return noted(submit(stream, run_wait, &event->number, sizeof event->number));
}

static Reply ask_about(const Event *event, RequestKind kind) {
    return ask((Request){.kind = kind, .gpu = event->gpu, .event = event->number}, NULL);
}

static cudaError_t ask_if_happened(const Event *event, RequestKind kind) {
    BEGIN_CALL;
    if (!is_event(event))
        return noted(cudaErrorInvalidResourceHandle);
    if (event->capture)
        return noted(cudaErrorCapturedEvent);
    if (!event->is_recorded)
        return cudaSuccess;
    cudaError_t status = (cudaError_t)ask_about(event, kind).status;
    return status == cudaErrorNotReady ? status : noted(after_wait(event->gpu, status));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return ask_if_happened(event, REQUEST_SYNC);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return ask_if_happened(event, REQUEST_QUERY);
}

static bool has_time(const Event *event) {
    return is_event(event) && event->is_recorded && !(event->flags & cudaEventDisableTiming);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    BEGIN_CALL;
    if (!milliseconds)
        return noted(cudaErrorInvalidValue);
    if (!has_time(start) || !has_time(end))
        return noted(cudaErrorInvalidResourceHandle);
    Reply first = ask_about(start, REQUEST_EVENT_TIME), last = ask_about(end, REQUEST_EVENT_TIME);
    if (first.status || last.status)
        return noted((cudaError_t)(first.status ? first.status : last.status));
    *milliseconds = (float)((last.time_us - first.time_us) / 1e3);
    return cudaSuccess;
}

/* The stream's earlier work has had its effect, so the function runs at once, in this thread. */
cudaError_t run_host_function(Request in_stream, const void *arguments) {
    (void)in_stream;
    const cudaHostNodeParams *call = arguments;
    print_kernel_output();
    call_unlocked(call->fn, call->userData);
    expect_host_touches();
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    BEGIN_CALL;
    cudaHostNodeParams call = {function, data};
    return noted(function ? submit(stream, run_host_function, &call, sizeof call)
                          : cudaErrorInvalidValue);
}

typedef struct {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *data;
} Callback;

static void call_back(void *data) {
    const Callback *callback = data;
    callback->function(callback->stream, cudaSuccess, callback->data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
    BEGIN_CALL;
    const Stream *found = find_stream(stream);
    if (!callback || flags)
        return noted(cudaErrorInvalidValue);
    if (found && found->capture)
        return noted(break_capture(found->capture, cudaErrorStreamCaptureUnsupported));
    return cudaLaunchHostFunc(stream, call_back, &(Callback){callback, stream, data});
}
