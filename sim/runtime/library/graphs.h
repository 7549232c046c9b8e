/* Graphs: work whose order is given by dependencies. */
#pragma once

#include "sim/runtime/library/work.h"

/* A set. */
typedef struct {
    cudaGraphNode_t *each;
    size_t count;
} Nodes;

typedef struct CUgraph_st {
    Nodes nodes;
} Graph;

typedef struct CUgraphNode_st {
    const Graph *graph;
    size_t index; /* in the graph */
    Work work;
    Nodes after;
} Node;

#pragma GCC visibility push(hidden)

void add_nodes(Nodes *set, const cudaGraphNode_t *nodes, size_t count);

/* It keeps a copy of the work's arguments. */
Node *add_node(Graph *graph, const cudaGraphNode_t *after, size_t count, Work work);

Work copy_of_work(Work work);

/* Replaces work that is a launch by another launch. */
cudaError_t replace_launch(Work *work, const cudaKernelNodeParams *launch);

/* Its arguments are a cudaGraphExec_t. */
WorkFunction run_graph;

#pragma GCC visibility pop
