/* The timeline of a program that is still running, and that asks what time it is. One host thread
 * drives all GPUs. */
#pragma once

#include "sim/timeline/timeline.h"

typedef struct LiveTimeline LiveTimeline;

/* All arguments outlive it. */
LiveTimeline *live_timeline_new(const char *companion_path, const Gpu *gpu, unsigned gpus,
                                const char *name, GError **error);
void live_timeline_free(LiveTimeline *live);

void live_timeline_add(LiveTimeline *live, Activity activity);

/* Every Activity so far. */
GArray *live_timeline_activities(const LiveTimeline *live);

/* Lets time pass until the host has done all that was added, waits included. The three queries
 * below tell how things stand at that moment. */
bool live_timeline_advance(LiveTimeline *live, GError **error);
double live_timeline_now_us(const LiveTimeline *live);
bool live_timeline_is_idle(const LiveTimeline *live, unsigned gpu, uint64_t stream);

/* NaN where it has yet to happen. */
double live_timeline_event_us(const LiveTimeline *live, unsigned gpu, const char *event);

/* Runs what is left. Nothing can be added after this. */
Timeline *live_timeline_finish(LiveTimeline *live, GError **error);
