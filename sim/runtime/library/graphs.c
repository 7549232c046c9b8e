/* Building a graph node by node. */
#include "sim/runtime/library/graphs.h"

#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/transfers.h"

#include <stdlib.h>

static void append_node(Nodes *set, Node *node) {
    set->each = resized(set->each, (set->count + 1) * sizeof(Node *));
    set->each[set->count++] = node;
}

void add_nodes(Nodes *set, const cudaGraphNode_t *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        while (place < set->count && set->each[place] != nodes[i])
            place++;
        if (place == set->count)
            append_node(set, nodes[i]);
    }
}

Work copy_of_work(Work work) {
    work.arguments = duplicate(work.arguments, work.bytes);
    return work;
}

Node *add_node(Graph *graph, const cudaGraphNode_t *after, size_t count, Work work) {
    Node *node =
        duplicate(&(Node){graph, graph->nodes.count, .work = copy_of_work(work)}, sizeof *node);
    add_nodes(&node->after, after, count);
    append_node(&graph->nodes, node);
    return node;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    if (!graph || flags)
        return noted(cudaErrorInvalidValue);
    *graph = duplicate(&(Graph){0}, sizeof(Graph));
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
    cudaError_t error = graph ? cudaGraphCreate(clone, 0) : noted(cudaErrorInvalidValue);
    if (error)
        return error;
    const Nodes *originals = &graph->nodes, *copies = &(*clone)->nodes;
    for (size_t i = 0; i < originals->count; i++)
        add_node(*clone, NULL, 0, originals->each[i]->work);
    for (size_t i = 0; i < originals->count; i++)
        for (size_t k = 0; k < originals->each[i]->after.count; k++)
            append_node(&copies->each[i]->after,
                        copies->each[originals->each[i]->after.each[k]->index]);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    if (!graph)
        return noted(cudaErrorInvalidValue);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        free(graph->nodes.each[i]->work.arguments);
        free(graph->nodes.each[i]->after.each);
        free(graph->nodes.each[i]);
    }
    free(graph->nodes.each);
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    if (!graph || !count)
        return noted(cudaErrorInvalidValue);
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->nodes.count ? graph->nodes.each[i] : NULL;
    if (!nodes || *count > graph->nodes.count)
        *count = graph->nodes.count;
    return cudaSuccess;
}

static bool are_nodes_of(const Graph *graph, const cudaGraphNode_t *nodes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!nodes || !nodes[i] || nodes[i]->graph != graph)
            return false;
    return graph != NULL;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count) {
    if (!are_nodes_of(graph, from, count) || !are_nodes_of(graph, to, count))
        return noted(cudaErrorInvalidValue);
    for (size_t i = 0; i < count; i++)
        add_nodes(&to[i]->after, &from[i], 1);
    return cudaSuccess;
}

/* The parameters with which each call that adds a node starts. */
#define NEW_NODE                                                                                   \
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count

static cudaError_t add_work(NEW_NODE, Work work) {
    if (!node || !are_nodes_of(graph, after, count))
        return noted(cudaErrorInvalidValue);
    *node = add_node(graph, after, count, work);
    return cudaSuccess;
}

cudaError_t cudaGraphAddEmptyNode(NEW_NODE) {
    return add_work(node, graph, after, count, (Work){0});
}

cudaError_t cudaGraphAddKernelNode(NEW_NODE, const cudaKernelNodeParams *launch) {
    BEGIN_CALL;
    Work work = {0};
    cudaError_t error = prepare_launch(launch, &work);
    if (!error)
        error = add_work(node, graph, after, count, work);
    free(work.arguments);
    return noted(error);
}

static cudaError_t add_transfer(NEW_NODE, Transfer transfer) {
    cudaError_t error = check_transfer(&transfer);
    return error ? noted(error)
                 : add_work(node, graph, after, count,
                            (Work){run_transfer, &transfer, sizeof transfer});
}

cudaError_t cudaGraphAddMemcpyNode(NEW_NODE, const cudaMemcpy3DParms *copy) {
    Transfer transfer;
    cudaError_t error = box_copy(copy, &transfer);
    return error ? noted(error) : add_transfer(node, graph, after, count, transfer);
}

cudaError_t cudaGraphAddMemcpyNode1D(NEW_NODE, void *to, const void *from, size_t bytes,
                                     cudaMemcpyKind kind) {
    return add_transfer(node, graph, after, count, linear_copy(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemsetNode(NEW_NODE, const cudaMemsetParams *fill) {
    if (!fill || (fill->elementSize != 1 && fill->elementSize != 2 && fill->elementSize != 4))
        return noted(cudaErrorInvalidValue);
    Transfer transfer = linear_fill(fill->dst, fill->value, fill->elementSize, fill->width);
    transfer.to.pitch = fill->pitch;
    transfer.size.height = fill->height;
    return add_transfer(node, graph, after, count, transfer);
}

cudaError_t cudaGraphAddHostNode(NEW_NODE, const cudaHostNodeParams *call) {
    if (!call || !call->fn)
        return noted(cudaErrorInvalidValue);
    return add_work(node, graph, after, count,
                    (Work){run_host_function, (void *)call, sizeof *call});
}

/* The child's executable stays to the program's end, since any copy of the node may launch it. */
cudaError_t cudaGraphAddChildGraphNode(NEW_NODE, cudaGraph_t child) {
    cudaGraphExec_t executable = NULL;
    cudaError_t error = cudaGraphInstantiateWithFlags(&executable, child, 0);
    return error ? error
                 : add_work(node, graph, after, count,
                            (Work){run_graph, &executable, sizeof(cudaGraphExec_t)});
}

cudaError_t replace_launch(Work *work, const cudaKernelNodeParams *launch) {
    BEGIN_CALL;
    Work replacement = {0};
    cudaError_t error = prepare_launch(launch, &replacement);
    if (!error && (!work || work->function != replacement.function))
        error = cudaErrorInvalidValue;
    free(error ? replacement.arguments : work->arguments);
    if (!error)
        *work = replacement;
    return noted(error);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *launch) {
    return replace_launch(node ? &node->work : NULL, launch);
}
