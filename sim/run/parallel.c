#include "sim/run/parallel.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    void (*work)(void *context, size_t index);
    void *context;
} Batch;

static void run_one(gpointer item, gpointer data) {
    const Batch *batch = data;
    batch->work(batch->context, GPOINTER_TO_SIZE(item) - 1);
}

void parallel_for(size_t count, unsigned jobs, void (*work)(void *context, size_t index),
                  void *context) {
    Batch batch = {work, context};
    int threads = (int)(jobs ? jobs : g_get_num_processors());
    GThreadPool *pool = g_thread_pool_new(run_one, &batch, threads, false, NULL);
    for (size_t index = 0; index < count; index++)
        g_thread_pool_push(pool, GSIZE_TO_POINTER(index + 1), NULL); /* an item cannot be null */
    g_thread_pool_free(pool, false, true);
}
