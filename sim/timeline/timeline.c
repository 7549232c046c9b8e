/* Runs the tasks, and reads the timeline from their times. */
#include "sim/timeline/builder.h"
#include "sim/timeline/engine.h"

#include <math.h>

double timeline_chain_interval_us(const Gpu *gpu, double solo_us, bool is_graph) {
    return fmax(solo_us + gap_after_us(gpu, solo_us, is_graph ? BY_GRAPH : BY_HOST),
                is_graph ? 0 : gpu->launch.host_us);
}

Timeline *timeline_of_total(unsigned gpus, double time_us) {
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){gpus,
                           time_us,
                           g_array_new(false, false, sizeof(Activity)),
                           g_array_new(false, false, sizeof(Placement)),
                           g_array_new(false, false, sizeof(PathStep)),
                           .links = g_array_new(false, false, sizeof(LinkUse))};
    return timeline;
}

void timeline_free(Timeline *timeline) {
    g_array_unref(timeline->activities);
    g_array_unref(timeline->placements);
    g_array_unref(timeline->critical_path);
    g_array_unref(timeline->links);
    g_free(timeline);
}

static void place_activities(Timeline *timeline, const GraphBuilder *builder, const Span *spans) {
    for (unsigned i = builder->stretches->len; i-- > 0;) {
        const Stretch *stretch = &g_array_index(builder->stretches, Stretch, i);
        Activity *activity = activity_at(timeline->activities, stretch->activity);
        activity->start_us = spans[stretch->first].start_us;
        activity->end_us = spans[stretch->last].end_us;
        g_array_index(timeline->placements, Placement, i) =
            (Placement){stretch->activity, stretch->gpu, activity->start_us, activity->end_us};
        timeline->time_us = fmax(timeline->time_us, activity->end_us);
    }
}

static void trace_critical_path(Timeline *timeline, const GraphBuilder *builder,
                                const Span *spans) {
    g_autoptr(GArray) tasks = task_graph_critical_path(builder->graph, spans);
    GArray *path = timeline->critical_path;
    for (unsigned i = tasks->len; i-- > 0;) {
        unsigned task = g_array_index(tasks, unsigned, i);
        PathStep step =
            g_array_index(builder->steps, PathStep, task_at(builder->graph, task)->label);
        step.time_us = spans[task].end_us - spans[task].start_us;
        PathStep *last = path->len ? &g_array_index(path, PathStep, path->len - 1) : NULL;
        if (last && last->activity == step.activity && last->spent == step.spent)
            last->time_us += step.time_us;
        else if (step.time_us > 0)
            g_array_append_val(path, step);
    }
}

/* A moment at which a GPU's number of running kernels or transfers changes. */
typedef struct {
    unsigned gpu;
    double time_us;
    int kernels, transfers;
} Change;

static int by_gpu_and_time(gconstpointer a, gconstpointer b) {
    const Change *left = a, *right = b;
    if (left->gpu != right->gpu)
        return left->gpu < right->gpu ? -1 : 1;
    return (left->time_us > right->time_us) - (left->time_us < right->time_us);
}

static void measure_communication(Timeline *timeline) {
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    for (unsigned i = 0; i < timeline->placements->len; i++) {
        const Placement *at = &g_array_index(timeline->placements, Placement, i);
        const Command *command = &activity_at(timeline->activities, at->activity)->command;
        int kernels = command->kind == COMMAND_LAUNCH, transfers = command_communicates(command);
        const Change both[] = {{at->gpu, at->start_us, kernels, transfers},
                               {at->gpu, at->end_us, -kernels, -transfers}};
        g_array_append_vals(changes, both, 2);
    }
    g_array_sort(changes, by_gpu_and_time);
    Change now = {0};
    double all_us = 0, exposed_us = 0;
    for (unsigned i = 0; i < changes->len; i++) {
        Change next = g_array_index(changes, Change, i);
        double passed_us = now.transfers ? next.time_us - now.time_us : 0;
        all_us = next.gpu == now.gpu ? all_us + passed_us : 0;
        exposed_us = next.gpu == now.gpu ? exposed_us + (now.kernels ? 0 : passed_us) : 0;
        if (exposed_us > timeline->exposed_us ||
            (exposed_us == timeline->exposed_us && all_us > timeline->communication_us)) {
            timeline->exposed_us = exposed_us;
            timeline->communication_us = all_us;
        }
        now = (Change){next.gpu, next.time_us, now.kernels + next.kernels,
                       now.transfers + next.transfers};
    }
}

bool timeline_check(const Gpu *gpu, Hosts hosts, const GArray *activities, GError **error) {
    g_auto(GraphBuilder) builder = builder_for(gpu, hosts, activities, error);
    return builder_build(&builder);
}

Timeline *timeline_of_spans(const GraphBuilder *builder, GArray *activities, const Span *spans) {
    Timeline *timeline = timeline_of_total(builder->gpus, 0);
    g_array_unref(timeline->activities);
    timeline->activities = g_array_ref(activities);
    for (unsigned i = 0; i < builder->platform.links->len; i++) {
        const LinkUse *use = &g_array_index(builder->platform.links, LinkUse, i);
        if (use->is_used)
            g_array_append_vals(timeline->links, use, 1);
    }
    g_array_set_size(timeline->placements, builder->stretches->len);
    place_activities(timeline, builder, spans);
    trace_critical_path(timeline, builder, spans);
    measure_communication(timeline);
    return timeline;
}

Timeline *timeline_new(const char *companion_path, const Gpu *gpu, Hosts hosts, GArray *activities,
                       GError **error) {
    g_auto(GraphBuilder) builder = builder_for(gpu, hosts, activities, error);
    if (!builder_build(&builder))
        return NULL;
    if (builder.stretches->len == 0) {
        fail(error, "%s: nothing in it takes any time on this system", hosts.path);
        return NULL;
    }
    /* SimGrid decides how things are shared, and is slow to start where there is nothing to decide.
     */
    bool is_alone = activities->len == 1 && builder.platform.links->len == 0;
    if (is_alone || builder.gpus == 1) {
        g_autofree Span *spans = task_graph_add_up(builder.graph);
        if (is_alone || !task_graph_has_overlaps(builder.graph, spans))
            return timeline_of_spans(&builder, activities, spans);
    }
    g_autoptr(Engine) engine = engine_new(companion_path, builder.graph, &builder.platform, error);
    return engine && engine_run_until(engine, EVERY_TASK, error)
               ? timeline_of_spans(&builder, activities, engine_spans(engine))
               : NULL;
}

double timeline_repeated_us(const Timeline *timeline, unsigned end, bool only_communication) {
    double total_us = 0, reached_us = 0;
    for (unsigned i = 0; i < MIN(end, timeline->activities->len); i++) {
        const Activity *activity = activity_at(timeline->activities, i);
        if (!only_communication || command_communicates(&activity->command))
            total_us += fmax(activity->end_us - reached_us, 0) * command_runs(&activity->command);
        reached_us = fmax(reached_us, activity->end_us);
    }
    return total_us;
}
