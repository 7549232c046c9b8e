/* A graph of tasks, and running it on SimGrid. SimGrid allows one engine per process and aborts on
 * errors, so it runs in a companion, warpsim-timeline, which lies beside this program. */
#pragma once

#include "model/support/error.h"
#include "sim/timeline/protocol.h"

typedef struct {
    double host_link_gbs;
    GArray *tasks, *waits;
} TaskGraph;

TaskGraph *task_graph_new(double host_link_gbs);
void task_graph_free(TaskGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TaskGraph, task_graph_free)

/* Returns the task's number. */
unsigned task_graph_add(TaskGraph *graph, Task task);

/* Makes the task added last wait for an earlier one. */
void task_graph_await(TaskGraph *graph, unsigned awaited);

/* A span for each task. The caller frees them. */
Span *task_graph_run(const TaskGraph *graph, GError **error);
