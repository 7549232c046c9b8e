#include "tests/bench/bench.h"

#include <sys/resource.h>
#include <sys/wait.h>

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

/* Closes the pipe. The caller frees the text. */
static char *read_to_end(int pipe) {
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(pipe);
    g_io_channel_set_close_on_unref(channel, true);
    g_io_channel_set_encoding(channel, NULL, NULL);
    char *text = NULL;
    gsize length = 0;
    g_io_channel_read_to_end(channel, &text, &length, NULL);
    return text ? text : g_strdup("");
}

bool measure(const char *const *command, Cost *cost, GError **error) {
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL;
    GPid child = 0;
    int error_pipe = -1, status = 0;
    gint64 start = g_get_monotonic_time();
    if (!g_spawn_async_with_pipes(NULL, (char **)command, NULL, flags, NULL, NULL, &child, NULL,
                                  NULL, &error_pipe, error))
        return false;
    g_autofree char *complaint = read_to_end(error_pipe);
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || status != 0) {
        g_autofree char *line = g_strjoinv(" ", (char **)command);
        return fail(error, "'%s' failed: %s", line, g_strchomp(complaint));
    }
    *cost = (Cost){.cpu_s = seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
                   .wall_s = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC,
                   .peak_mb = (double)usage.ru_maxrss * 1024 / 1e6};
    return true;
}

bool measure_best(const char *const *command, Cost *best, GError **error) {
    for (unsigned i = 0; i < BEST_OF; i++) {
        Cost cost = {0};
        if (!measure(command, &cost, error))
            return false;
        if (i == 0 || cost.cpu_s < best->cpu_s)
            *best = cost;
    }
    return true;
}
