/* Runs a graph of tasks on SimGrid, while the graph may still grow. SimGrid allows one engine per
 * process and aborts on errors, so it runs in a companion, warpsim-timeline. */
#pragma once

#include "sim/timeline/platform.h"
#include "sim/timeline/task_graph.h"

typedef struct Engine Engine;

/* The graph has no cycle, and outlives the engine. The platform has all its routes by now. */
Engine *engine_new(const char *companion_path, const TaskGraph *graph, const Platform *platform,
                   GError **error);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Lets time pass until that task, or EVERY_TASK, has ended. Of the tasks that are added after this,
 * only delays may start any earlier. */
bool engine_run_until(Engine *engine, unsigned task, GError **error);

/* One for each task up to the last run. Those that have not ended have NaN. */
const Span *engine_spans(const Engine *engine);
