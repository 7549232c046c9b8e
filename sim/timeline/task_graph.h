/* A graph of tasks. engine.h runs it. */
#pragma once

#include "model/support/error.h"
#include "sim/timeline/protocol.h"

#define NO_TASK G_MAXUINT

typedef struct {
    GArray *tasks, *waits;
    unsigned gpus, kernel_slots; /* the second for each GPU */
} TaskGraph;

TaskGraph *task_graph_new(unsigned gpus, unsigned kernel_slots);
void task_graph_free(TaskGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TaskGraph, task_graph_free)

static inline const Task *task_at(const TaskGraph *graph, unsigned number) {
    return &g_array_index(graph->tasks, Task, number);
}

/* Returns the task's number. In both, what is awaited may be NO_TASK. */
unsigned task_graph_add(TaskGraph *graph, Task task, unsigned awaited);
void task_graph_await(TaskGraph *graph, unsigned task, unsigned awaited);

/* The numbers of tasks of which each waits for the next, and the last for the first. It is empty
 * where there are none. The caller frees it. */
GArray *task_graph_find_cycle(const TaskGraph *graph);

/* A span for each task, as if it shared nothing with another. The caller frees them. */
Span *task_graph_add_up(const TaskGraph *graph);

/* Whether any two kernels or transfers run at once. */
bool task_graph_has_overlaps(const TaskGraph *graph, const Span *spans);

/* The tasks that the end of the last one waited for, backwards. The caller frees it. */
GArray *task_graph_critical_path(const TaskGraph *graph, const Span *spans);
