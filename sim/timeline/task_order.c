/* What follows from who waits for whom. */
#include "sim/timeline/task_graph.h"

#include <math.h>

static const Wait *wait_at(const TaskGraph *graph, unsigned number) {
    return &g_array_index(graph->waits, Wait, number);
}

/* Ends each task whose waits have ended. `open` is left with the number that have not. */
static void end_tasks(const TaskGraph *graph, unsigned *open, Span *spans) {
    unsigned count = graph->tasks->len, ready_count = 0;
    g_autofree unsigned *first_wait = g_new0(unsigned, count), *ready = g_new0(unsigned, count);
    g_autofree unsigned *next_wait = g_new0(unsigned, graph->waits->len + 1); /* both from 1 */
    for (unsigned i = 0; i < graph->waits->len; i++) {
        open[wait_at(graph, i)->task]++;
        next_wait[i + 1] = first_wait[wait_at(graph, i)->awaited];
        first_wait[wait_at(graph, i)->awaited] = i + 1;
    }
    for (unsigned task = 0; task < count; task++)
        if (open[task] == 0)
            ready[ready_count++] = task;
    while (ready_count > 0) {
        unsigned task = ready[--ready_count];
        const Task *own = task_at(graph, task);
        spans[task].end_us =
            spans[task].start_us + (own->kind == TASK_FLOW ? own->alone_us : own->amount);
        for (unsigned wait = first_wait[task]; wait; wait = next_wait[wait]) {
            unsigned follower = wait_at(graph, wait - 1)->task;
            spans[follower].start_us = fmax(spans[follower].start_us, spans[task].end_us);
            if (--open[follower] == 0)
                ready[ready_count++] = follower;
        }
    }
}

Span *task_graph_add_up(const TaskGraph *graph) {
    g_autofree unsigned *open = g_new0(unsigned, graph->tasks->len);
    Span *spans = g_new0(Span, graph->tasks->len);
    end_tasks(graph, open, spans);
    return spans;
}

static int by_start(gconstpointer a, gconstpointer b) {
    double left = ((const Span *)a)->start_us, right = ((const Span *)b)->start_us;
    return (left > right) - (left < right);
}

bool task_graph_has_overlaps(const TaskGraph *graph, const Span *spans) {
    g_autoptr(GArray) busy = g_array_new(false, false, sizeof(Span));
    for (unsigned task = 0; task < graph->tasks->len; task++)
        if (task_at(graph, task)->kind >= TASK_KERNEL)
            g_array_append_val(busy, spans[task]);
    g_array_sort(busy, by_start);
    for (unsigned i = 1; i < busy->len; i++)
        if (g_array_index(busy, Span, i).start_us < g_array_index(busy, Span, i - 1).end_us)
            return true;
    return false;
}

GArray *task_graph_find_cycle(const TaskGraph *graph) {
    unsigned count = graph->tasks->len, task = NO_TASK;
    g_autofree unsigned *open = g_new0(unsigned, count), *blocker = g_new0(unsigned, count);
    g_autofree Span *spans = g_new0(Span, count);
    end_tasks(graph, open, spans);
    for (unsigned i = 0; i < graph->waits->len; i++) {
        if (open[wait_at(graph, i)->awaited]) {
            blocker[wait_at(graph, i)->task] = wait_at(graph, i)->awaited;
            task = MIN(task, wait_at(graph, i)->task);
        }
    }
    GArray *cycle = g_array_new(false, false, sizeof(unsigned));
    for (; task != NO_TASK && open[task]; task = blocker[task])
        open[task] = 0; /* the first that is met again lies on the cycle */
    for (; task != NO_TASK && !open[task]; task = blocker[task]) {
        open[task] = 1;
        g_array_append_val(cycle, task);
    }
    return cycle;
}

GArray *task_graph_critical_path(const TaskGraph *graph, const Span *spans) {
    g_autofree unsigned *latest = g_new0(unsigned, graph->tasks->len); /* from 1 */
    for (unsigned i = 0; i < graph->waits->len; i++) {
        const Wait *wait = wait_at(graph, i);
        unsigned *known = &latest[wait->task];
        if (!*known || spans[wait->awaited].end_us > spans[*known - 1].end_us)
            *known = wait->awaited + 1;
    }
    unsigned last = 0;
    for (unsigned task = 0; task < graph->tasks->len; task++)
        last = !last || spans[task].end_us > spans[last - 1].end_us ? task + 1 : last;
    GArray *path = g_array_new(false, false, sizeof(unsigned));
    for (; last; last = latest[last - 1])
        g_array_append_vals(path, &(unsigned){last - 1}, 1);
    return path;
}
