#include "sim/timeline/timeline.h"

#include "sim/timeline/task_graph.h"

#include <math.h>

enum { HOST_LANE = 0 };

typedef struct {
    unsigned lane;
    unsigned last_task;
    double gap_us;   /* after that task */
    bool is_awaited; /* by a copy, since that task */
} Stream;

static Stream *stream_numbered(GHashTable *streams, const uint64_t *number) {
    Stream *stream = g_hash_table_lookup(streams, number);
    if (!stream) {
        stream = g_new(Stream, 1);
        *stream = (Stream){.lane = HOST_LANE + 1 + g_hash_table_size(streams), .is_awaited = true};
        g_hash_table_insert(streams, (gpointer)number, stream);
    }
    return stream;
}

/* After a kernel of this duration. It is negative where the next one's set-up overlaps. */
static double gap_after_us(const Gpu *gpu, double solo_us, bool is_graph) {
    double gap = is_graph ? gpu->launch.graph_us - gpu->launch.kernel_us
                          : gpu->launch.stream_us - gpu->launch.kernel_us;
    return fmax(gap, gpu->launch.interval_us - solo_us);
}

double timeline_chain_interval_us(const Gpu *gpu, double solo_us, bool is_graph) {
    return fmax(solo_us + gap_after_us(gpu, solo_us, is_graph), is_graph ? 0 : gpu->launch.host_us);
}

/* Returns the task that stands for the activity. */
static unsigned add_copy(TaskGraph *graph, const Gpu *gpu, const Activity *copy, GPtrArray *busy) {
    task_graph_add(graph, (Task){HOST_LANE, TASK_DELAY, gpu->host.latency_us, 0});
    for (unsigned i = 0; i < busy->len; i++) {
        Stream *stream = busy->pdata[i];
        task_graph_await(graph, stream->last_task);
        stream->is_awaited = true;
    }
    g_ptr_array_set_size(busy, 0);
    TaskKind direction = copy->kind == COMMAND_UPLOAD ? TASK_UPLOAD : TASK_DOWNLOAD;
    return task_graph_add(graph, (Task){HOST_LANE, direction, (double)copy->bytes, 0});
}

static unsigned add_launch(TaskGraph *graph, const Gpu *gpu, const Activity *launch, Stream *stream,
                           GPtrArray *busy) {
    unsigned submission =
        task_graph_add(graph, (Task){HOST_LANE, TASK_DELAY, gpu->launch.host_us, 0});
    if (!stream->is_awaited && stream->gap_us > 0)
        task_graph_add(graph, (Task){stream->lane, TASK_DELAY, stream->gap_us, 0});
    stream->gap_us = gap_after_us(gpu, launch->solo_us, false);
    stream->last_task = task_graph_add(
        graph, (Task){stream->lane, TASK_KERNEL, launch->solo_us, launch->gpu_share});
    task_graph_await(graph, submission);
    if (stream->is_awaited)
        g_ptr_array_add(busy, stream);
    stream->is_awaited = false;
    return stream->last_task;
}

bool timeline_schedule(const Gpu *gpu, Activity *activities, size_t count, GError **error) {
    if (count == 1) { /* nothing can overlap, so SimGrid's start-up is saved */
        activities->start_us = gpu->launch.host_us;
        activities->end_us = activities->start_us + activities->solo_us;
        return true;
    }
    g_autoptr(TaskGraph) graph = task_graph_new(gpu->host.bandwidth_gbs);
    g_autoptr(GHashTable) streams =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    g_autoptr(GPtrArray) busy = g_ptr_array_new();
    g_autofree unsigned *tasks = g_new(unsigned, count);
    for (size_t i = 0; i < count; i++) {
        const Activity *activity = &activities[i];
        tasks[i] = activity->kind == COMMAND_LAUNCH
                       ? add_launch(graph, gpu, activity,
                                    stream_numbered(streams, &activity->stream), busy)
                       : add_copy(graph, gpu, activity, busy);
    }
    g_autofree Span *spans = task_graph_run(graph, error);
    for (size_t i = 0; spans && i < count; i++) {
        activities[i].start_us = spans[tasks[i]].start_us;
        activities[i].end_us = spans[tasks[i]].end_us;
    }
    return spans != NULL;
}
