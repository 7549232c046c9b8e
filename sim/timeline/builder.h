/* The state of turning commands into tasks. */
#pragma once

#include "sim/timeline/task_graph.h"
#include "sim/timeline/timeline.h"

typedef struct {
    uint64_t number;
    unsigned last;         /* task */
    double last_kernel_us; /* where that is a kernel which the host has not waited for; else 0 */
} Stream;

typedef struct {
    unsigned host;       /* its thread's last task */
    GHashTable *streams; /* by number */
    GPtrArray *busy;     /* the streams that the host has not waited for */
    GHashTable *events;  /* an interned name -> the task that it was last recorded after */
} GpuQueues;

/* A placement, until its tasks have times. */
typedef struct {
    unsigned activity, gpu, first, last;
} Stretch;

typedef struct {
    const Gpu *gpu;
    unsigned gpus;
    const GArray *activities;
    const char *path;
    bool has_one_host;
    GError **error;
    bool shares_dram; /* between kernels and transfers */
    TaskGraph *graph;
    Platform platform;
    GpuQueues *queues; /* of each GPU */
    GArray *steps;     /* PathStep: what a task's label stands for */
    GArray *stretches; /* Stretch */
    GHashTable
        *messages; /* a pair of GPUs -> a GQueue of the sends, or receives, that are unmatched */
    unsigned activity; /* that is being added */
} GraphBuilder;

static inline GraphBuilder builder_for(const Gpu *gpu, Hosts hosts, const GArray *activities,
                                       GError **error) {
    return (GraphBuilder){gpu,        hosts.gpus,         activities,
                          hosts.path, hosts.has_one_host, .error = error};
}

/* builder.c. After a failure it still has to be cleared. */
bool builder_build(GraphBuilder *builder);

/* The same in steps, for a list of activities that grows. */
bool builder_start(GraphBuilder *builder);
bool builder_catch_up(GraphBuilder *builder);
void builder_clear(GraphBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GraphBuilder, builder_clear)

/* timeline.c: reads the timeline from a span for each task. */
Timeline *timeline_of_spans(const GraphBuilder *builder, GArray *activities, const Span *spans);

static inline unsigned *host_of(const GraphBuilder *builder, unsigned gpu) {
    return &builder->queues[builder->has_one_host ? 0 : gpu].host;
}

/* NO_TASK where the GPU has not recorded it. */
unsigned task_of_event(const GraphBuilder *builder, unsigned gpu, const char *event);

double gap_after_us(const Gpu *gpu, double solo_us, Submitter next);

static inline const Command *current_command(const GraphBuilder *builder) {
    return &activity_at(builder->activities, builder->activity)->command;
}

static inline unsigned peer_of(const GraphBuilder *builder, unsigned gpu) {
    const Command *command = current_command(builder);
    int count = (int)builder->gpus;
    return (unsigned)(command->peer_is_relative ? ((int)gpu + count + command->peer) % count
                                                : command->peer);
}

/* A task of the current activity. */
unsigned add_task(GraphBuilder *builder, unsigned gpu, Spent spent, Task task, unsigned awaited);

static inline unsigned add_delay(GraphBuilder *builder, unsigned gpu, Spent spent, double time_us,
                                 unsigned awaited) {
    return add_task(builder, gpu, spent, (Task){TASK_DELAY, .amount = time_us}, awaited);
}

/* A task that ends when the command has been submitted, and its stream is free for it. */
unsigned start_in_stream(GraphBuilder *builder, unsigned gpu);
void end_in_stream(GraphBuilder *builder, unsigned gpu, unsigned first, unsigned last);

/* Names the command's line. Returns false. */
bool refuse_command(const GraphBuilder *builder, unsigned activity, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* transfers.c */
bool add_copy(GraphBuilder *builder, unsigned gpu);
bool add_collective(GraphBuilder *builder, unsigned first, unsigned count);
bool add_messages(GraphBuilder *builder, unsigned gpu);
bool check_messages_matched(const GraphBuilder *builder);
void free_unmatched(gpointer queue);
