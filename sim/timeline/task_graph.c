#include "sim/timeline/task_graph.h"

TaskGraph *task_graph_new(unsigned gpus, unsigned kernel_slots) {
    TaskGraph *graph = g_new(TaskGraph, 1);
    *graph = (TaskGraph){g_array_new(false, false, sizeof(Task)),
                         g_array_new(false, false, sizeof(Wait)), gpus, kernel_slots};
    return graph;
}

void task_graph_free(TaskGraph *graph) {
    g_array_unref(graph->tasks);
    g_array_unref(graph->waits);
    g_free(graph);
}

unsigned task_graph_add(TaskGraph *graph, Task task, unsigned awaited) {
    g_array_append_val(graph->tasks, task);
    task_graph_await(graph, graph->tasks->len - 1, awaited);
    return graph->tasks->len - 1;
}

void task_graph_await(TaskGraph *graph, unsigned task, unsigned awaited) {
    if (awaited != NO_TASK)
        g_array_append_vals(graph->waits, &(Wait){task, awaited}, 1);
}
