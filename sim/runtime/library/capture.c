#include "sim/runtime/library/capture.h"

#include "sim/runtime/library/errors.h"

#include <stdlib.h>
#include <string.h>

/* It is never freed, since events may still point to it. */
struct Capture {
    Graph *graph; /* NULL once it has ended */
    const Stream *origin;
    bool is_broken, owns_graph;
};

cudaError_t capture_work(Stream *stream, Work work) {
    if (stream->capture->is_broken)
        return cudaErrorStreamCaptureInvalidated;
    Nodes *last = &stream->captured_last;
    Node *node = add_node(stream->capture->graph, last->each, last->count, work);
    last->count = 0;
    add_nodes(last, &node, 1);
    return cudaSuccess;
}

cudaError_t join_capture(Stream *stream, Capture *capture, const Nodes *after) {
    if (!capture->graph)
        return cudaErrorInvalidValue;
    if (is_legacy(stream))
        return break_capture(capture, cudaErrorStreamCaptureImplicit);
    if (stream->capture && stream->capture != capture)
        return break_capture(capture, cudaErrorStreamCaptureMerge);
    if (stream->gpu != capture->origin->gpu)
        refuse("a graph is captured from the streams of several GPUs, which is not simulated");
    stream->capture = capture;
    add_nodes(&stream->captured_last, after->each, after->count);
    return cudaSuccess;
}

cudaError_t break_capture(Capture *capture, cudaError_t error) {
    capture->is_broken = true;
    return error;
}

bool break_captures(uint32_t gpu, bool only_blocking) {
    bool has_any = false;
    for (const Stream *stream = first_stream(); stream; stream = stream->next)
        if (stream->capture && stream->gpu == gpu && (!only_blocking || is_blocking(stream)))
            has_any = stream->capture->is_broken = true;
    return has_any;
}

static cudaError_t begin_capture(cudaStream_t handle, Graph *graph, const cudaGraphNode_t *after,
                                 size_t count) {
    BEGIN_CALL;
    Stream *stream = find_stream(handle);
    if (!stream)
        return noted(cudaErrorInvalidResourceHandle);
    if (is_legacy(stream) || stream->capture)
        return noted(stream->capture ? cudaErrorIllegalState : cudaErrorStreamCaptureUnsupported);
    stream->capture = duplicate(&(Capture){graph, stream, .owns_graph = !graph}, sizeof(Capture));
    add_nodes(&stream->captured_last, after, count);
    return graph ? cudaSuccess : cudaGraphCreate(&stream->capture->graph, 0);
}

/* The mode says which unsafe calls are errors. None is unsafe here. */
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    (void)mode;
    return begin_capture(stream, NULL, NULL, 0);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *after,
                                          const struct cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode) {
    (void)mode;
    if (!graph || edges || (count && !after))
        return noted(cudaErrorInvalidValue);
    return begin_capture(stream, graph, after, count);
}

static void mark_nodes(const Nodes *nodes, bool *marks) {
    for (size_t i = 0; i < nodes->count; i++)
        marks[nodes->each[i]->index] = true;
}

/* Whether the origin has waited for the last work of all streams. A captured node only depends on
 * earlier ones, so one pass backwards finds all that it has waited for. */
static bool are_all_joined(const Capture *capture) {
    const Nodes *nodes = &capture->graph->nodes;
    bool *is_joined = memset(resized(NULL, nodes->count), 0, nodes->count), are_all = true;
    mark_nodes(&capture->origin->captured_last, is_joined);
    for (size_t i = nodes->count; i-- > 0;)
        if (is_joined[i])
            mark_nodes(&nodes->each[i]->after, is_joined);
    for (const Stream *stream = first_stream(); stream; stream = stream->next)
        for (size_t i = 0; stream->capture == capture && i < stream->captured_last.count; i++)
            are_all &= is_joined[stream->captured_last.each[i]->index];
    free(is_joined);
    return are_all;
}

static cudaError_t end_capture(Capture *capture, cudaGraph_t *graph) {
    cudaError_t error = are_all_joined(capture) ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
    if (capture->is_broken)
        error = cudaErrorStreamCaptureInvalidated;
    for (Stream *stream = first_stream(); stream; stream = stream->next)
        if (stream->capture == capture) {
            stream->capture = NULL;
            stream->captured_last.count = 0;
        }
    if (graph)
        *graph = error ? NULL : capture->graph;
    if (capture->owns_graph && (error || !graph))
        cudaGraphDestroy(capture->graph);
    capture->graph = NULL;
    return error;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    BEGIN_CALL;
    const Stream *found = find_stream(stream);
    if (!found || !found->capture)
        return noted(found ? cudaErrorIllegalState : cudaErrorInvalidResourceHandle);
    if (found->capture->origin != found)
        return noted(break_capture(found->capture, cudaErrorStreamCaptureUnmatched));
    return noted(end_capture(found->capture, graph));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    BEGIN_CALL;
    const Stream *found = find_stream(stream);
    if (!found || !status)
        return noted(cudaErrorInvalidValue);
    *status = cudaStreamCaptureStatusNone;
    if (found->capture)
        *status = found->capture->is_broken ? cudaStreamCaptureStatusInvalidated
                                            : cudaStreamCaptureStatusActive;
    return cudaSuccess;
}
