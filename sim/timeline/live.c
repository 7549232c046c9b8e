#include "sim/timeline/live.h"

#include "sim/timeline/builder.h"
#include "sim/timeline/engine.h"

#include <math.h>

struct LiveTimeline {
    GArray *activities;
    GraphBuilder builder;
    Engine *engine;
    unsigned run_activities; /* at the last advance */
};

LiveTimeline *live_timeline_new(const char *companion_path, const Gpu *gpu, unsigned gpus,
                                const char *name, GError **error) {
    LiveTimeline *live = g_new0(LiveTimeline, 1);
    live->activities = g_array_new(false, false, sizeof(Activity));
    GraphBuilder *builder = &live->builder;
    *builder = builder_for(gpu, (Hosts){gpus, name, true}, live->activities, error);
    if (builder_start(builder)) {
        platform_connect_all(&builder->platform);
        live->engine = engine_new(companion_path, builder->graph, &builder->platform, error);
    }
    if (!live->engine)
        g_clear_pointer(&live, live_timeline_free);
    return live;
}

void live_timeline_free(LiveTimeline *live) {
    g_clear_pointer(&live->engine, engine_free);
    builder_clear(&live->builder);
    g_array_unref(live->activities);
    g_free(live);
}

void live_timeline_add(LiveTimeline *live, Activity activity) {
    g_array_append_val(live->activities, activity);
}

GArray *live_timeline_activities(const LiveTimeline *live) {
    return live->activities;
}

static bool catch_up(LiveTimeline *live, GError **error) {
    live->builder.error = error;
    live->run_activities = live->activities->len;
    return builder_catch_up(&live->builder);
}

bool live_timeline_advance(LiveTimeline *live, GError **error) {
    if (live->run_activities == live->activities->len)
        return true;
    if (!catch_up(live, error))
        return false;
    unsigned *host = host_of(&live->builder, 0);
    if (*host == NO_TASK)
        *host = add_delay(&live->builder, 0, SPENT_ON_HOST, 0, NO_TASK);
    return engine_run_until(live->engine, *host, error);
}

static double end_of(const LiveTimeline *live, unsigned task) {
    return task == NO_TASK ? 0 : engine_spans(live->engine)[task].end_us;
}

double live_timeline_now_us(const LiveTimeline *live) {
    return end_of(live, *host_of(&live->builder, 0));
}

bool live_timeline_is_idle(const LiveTimeline *live, unsigned gpu, uint64_t stream) {
    const GPtrArray *busy = live->builder.queues[gpu].busy;
    for (unsigned i = 0; i < busy->len; i++) {
        const Stream *each = busy->pdata[i];
        if ((stream == EVERY_STREAM || each->number == stream) && isnan(end_of(live, each->last)))
            return false;
    }
    return true;
}

double live_timeline_event_us(const LiveTimeline *live, unsigned gpu, const char *event) {
    return end_of(live, task_of_event(&live->builder, gpu, event));
}

Timeline *live_timeline_finish(LiveTimeline *live, GError **error) {
    return catch_up(live, error) && engine_run_until(live->engine, EVERY_TASK, error)
               ? timeline_of_spans(&live->builder, live->activities, engine_spans(live->engine))
               : NULL;
}
