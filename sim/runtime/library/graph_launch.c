/* Executable graphs. Each chain of nodes gets a stream, and events tie the chains together. */
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/graphs.h"
#include "sim/runtime/library/streams.h"

#include <stdlib.h>
#include <string.h>

/* The stream of the first chain, which is the one that the graph is launched in. */
enum { LAUNCHING_STREAM = 0 };

typedef enum { UNPLACED, BEING_PLACED, PLACED } Progress;

typedef struct {
    Progress progress;
    uint64_t stream;
    uint64_t event;    /* recorded after it, if another stream waits for it; or 0 */
    bool is_continued; /* by a later node in its stream */
} Placement;

typedef struct CUgraphExec_st {
    Graph *graph;          /* a clone */
    Placement *placements; /* by the nodes' indices */
    Nodes order;           /* in which each node comes after its dependencies */
    uint64_t start_event;  /* which the other chains wait for; 0 if there are none */
} Executable;

static void need_event(uint64_t *event) {
    if (!*event)
        *event = new_event_number();
}

/* A node continues the chain of a dependency, unless other nodes have taken them all. */
static uint64_t choose_stream(Executable *executable, const Node *node) {
    for (size_t i = 0; i < node->after.count; i++) {
        Placement *earlier = &executable->placements[node->after.each[i]->index];
        if (!earlier->is_continued) {
            earlier->is_continued = true;
            return earlier->stream;
        }
    }
    if (!executable->order.count)
        return LAUNCHING_STREAM;
    need_event(&executable->start_event);
    return new_stream_number();
}

/* Fails if the dependencies have a cycle. */
static bool place(Executable *executable, Node *node) {
    Placement *placement = &executable->placements[node->index];
    if (placement->progress != UNPLACED)
        return placement->progress == PLACED;
    placement->progress = BEING_PLACED;
    for (size_t i = 0; i < node->after.count; i++)
        if (!place(executable, node->after.each[i]))
            return false;
    *placement = (Placement){PLACED, .stream = choose_stream(executable, node)};
    for (size_t i = 0; i < node->after.count; i++) {
        Placement *earlier = &executable->placements[node->after.each[i]->index];
        if (earlier->stream != placement->stream)
            need_event(&earlier->event);
    }
    executable->order.each[executable->order.count++] = node;
    return true;
}

static bool ends_side_chain(const Placement *placement) {
    return !placement->is_continued && placement->stream != LAUNCHING_STREAM;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags) {
    (void)flags;
    BEGIN_CALL;
    if (!executable || !graph)
        return noted(cudaErrorInvalidValue);
    size_t count = graph->nodes.count, bytes = count * sizeof(Placement);
    Executable *made = duplicate(&(Executable){0}, sizeof *made);
    made->placements = memset(resized(NULL, bytes), 0, bytes);
    made->order.each = resized(NULL, count * sizeof(Node *));
    cudaGraphClone(&made->graph, graph);
    for (size_t i = 0; i < count; i++)
        if (!place(made, made->graph->nodes.each[i])) {
            cudaGraphExecDestroy(made);
            return noted(cudaErrorInvalidValue);
        }
    for (size_t i = 0; i < count; i++)
        if (ends_side_chain(&made->placements[i]))
            need_event(&made->placements[i].event);
    *executable = made;
    return cudaSuccess;
}

static cudaError_t run_node(const Executable *executable, const Node *node, Request request) {
    const Placement *placement = &executable->placements[node->index];
    if (placement->stream != LAUNCHING_STREAM)
        request.stream = placement->stream;
    if (placement->stream != LAUNCHING_STREAM && !node->after.count)
        mark_stream(request, REQUEST_WAIT, executable->start_event);
    for (size_t i = 0; i < node->after.count; i++) {
        const Placement *earlier = &executable->placements[node->after.each[i]->index];
        if (earlier->stream != placement->stream)
            mark_stream(request, REQUEST_WAIT, earlier->event);
    }
    cudaError_t error =
        node->work.function ? node->work.function(request, node->work.arguments) : cudaSuccess;
    if (placement->event)
        mark_stream(request, REQUEST_RECORD, placement->event);
    return error;
}

cudaError_t run_graph(Request in_stream, const void *arguments) {
    const Executable *executable = *(const cudaGraphExec_t *)arguments;
    if (in_stream.caller == CALLED_ALONE)
        in_stream.caller = CALLED_FIRST_OF_GRAPH;
    if (executable->start_event)
        mark_stream(in_stream, REQUEST_RECORD, executable->start_event);
    for (size_t i = 0; i < executable->order.count; i++) {
        const Node *node = executable->order.each[i];
        cudaError_t error = run_node(executable, node, in_stream);
        if (error)
            return error;
        if (node->work.function && node->work.function != run_host_function)
            in_stream.caller = CALLED_IN_GRAPH;
    }
    for (size_t i = 0; i < executable->order.count; i++)
        if (ends_side_chain(&executable->placements[i]))
            mark_stream(in_stream, REQUEST_WAIT, executable->placements[i].event);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    BEGIN_CALL;
    return noted(executable ? submit(stream, run_graph, &executable, sizeof(cudaGraphExec_t))
                            : cudaErrorInvalidValue);
}

/* A graph's first launch is timed like the others, so there is nothing to do ahead of it. */
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    BEGIN_CALL;
    return noted(executable && find_stream(stream) ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    if (!executable)
        return noted(cudaErrorInvalidValue);
    cudaGraphDestroy(executable->graph);
    free(executable->placements);
    free(executable->order.each);
    free(executable);
    return cudaSuccess;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
    if (!executable || !node || node->index >= executable->graph->nodes.count)
        return noted(cudaErrorInvalidValue);
    return replace_launch(&executable->graph->nodes.each[node->index]->work, launch);
}

static bool have_one_shape(const Nodes *a, const Nodes *b) {
    bool is_alike = a->count == b->count;
    for (size_t i = 0; is_alike && i < a->count; i++) {
        const Node *left = a->each[i], *right = b->each[i];
        is_alike =
            left->work.function == right->work.function && left->after.count == right->after.count;
        for (size_t k = 0; is_alike && k < left->after.count; k++)
            is_alike = left->after.each[k]->index == right->after.each[k]->index;
    }
    return is_alike;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome) {
    BEGIN_CALL;
    if (!executable || !graph || !outcome)
        return noted(cudaErrorInvalidValue);
    const Nodes *own = &executable->graph->nodes;
    bool fits = have_one_shape(own, &graph->nodes);
    *outcome = (cudaGraphExecUpdateResultInfo){
        .result = fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged};
    for (size_t i = 0; fits && i < own->count; i++) {
        free(own->each[i]->work.arguments);
        own->each[i]->work = copy_of_work(graph->nodes.each[i]->work);
    }
    return noted(fits ? cudaSuccess : cudaErrorGraphExecUpdateFailure);
}
