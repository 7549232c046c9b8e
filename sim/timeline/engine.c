#include "sim/timeline/engine.h"

#include "model/support/socket_io.h"

#include <errno.h>
#include <math.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct Engine {
    const char *path;
    const TaskGraph *graph;
    GPid companion;
    int socket;
    unsigned sent_waits;
    GArray *spans; /* of the tasks that were sent */
};

static bool blame_companion(const Engine *engine, GError **error) {
    return fail(error,
                "%s did not finish the timeline; see that it starts by itself, or run 'make' to "
                "rebuild it with warpsim",
                engine->path);
}

static bool start_companion(Engine *engine, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot hand the timeline to %s: %s", engine->path, g_strerror(errno));
    engine->socket = ends[0];
    g_autoptr(GError) cause = NULL;
    bool has_started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *[]){engine->path, NULL}, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, ends[1], ends[1], -1,
        NULL, NULL, 0, &engine->companion, NULL, NULL, NULL, &cause);
    close(ends[1]);
    return has_started ||
           fail(error, "cannot start the timeline: %s; 'make' builds it beside warpsim",
                cause->message);
}

Engine *engine_new(const char *companion_path, const TaskGraph *graph, const Platform *platform,
                   GError **error) {
    g_autoptr(Engine) engine = g_new(Engine, 1);
    *engine = (Engine){companion_path, graph, .socket = -1,
                       .spans = g_array_new(false, false, sizeof(Span))};
    if (!start_companion(engine, error))
        return NULL;
    g_autofree char *xml = platform_xml(platform);
    GraphHeader header = {PROTOCOL_VERSION, strlen(xml), graph->gpus, graph->kernel_slots};
    if (send_all(engine->socket, &header, sizeof header) &&
        send_all(engine->socket, xml, header.platform_bytes))
        return g_steal_pointer(&engine);
    blame_companion(engine, error);
    return NULL;
}

void engine_free(Engine *engine) {
    if (engine->socket >= 0) {
        shutdown(engine->socket, SHUT_RDWR);
        close(engine->socket);
    }
    if (engine->companion)
        TEMP_FAILURE_RETRY(waitpid(engine->companion, NULL, 0));
    g_array_unref(engine->spans);
    g_free(engine);
}

static void append_from(GByteArray *message, GArray *items, unsigned first) {
    unsigned size = g_array_get_element_size(items);
    if (first < items->len)
        g_byte_array_append(message, (const uint8_t *)items->data + (size_t)first * size,
                            (items->len - first) * size);
}

static bool send_batch(Engine *engine, unsigned awaited) {
    const TaskGraph *graph = engine->graph;
    BatchHeader header = {graph->tasks->len - engine->spans->len,
                          graph->waits->len - engine->sent_waits, awaited};
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const uint8_t *)&header, sizeof header);
    append_from(message, graph->tasks, engine->spans->len);
    append_from(message, graph->waits, engine->sent_waits);
    engine->sent_waits = graph->waits->len;
    while (engine->spans->len < graph->tasks->len)
        g_array_append_vals(engine->spans, &(Span){NAN, NAN}, 1);
    return send_all(engine->socket, message->data, message->len);
}

static bool receive_spans(Engine *engine) {
    uint64_t count = 0;
    if (!receive_all(engine->socket, &count, sizeof count) || count > engine->spans->len)
        return false;
    g_autofree EndedTask *ended = g_new0(EndedTask, count);
    if (!receive_all(engine->socket, ended, count * sizeof *ended))
        return false;
    for (uint64_t i = 0; i < count; i++)
        g_array_index(engine->spans, Span, ended[i].task) = ended[i].span;
    return true;
}

bool engine_run_until(Engine *engine, unsigned task, GError **error) {
    return (send_batch(engine, task) && receive_spans(engine)) || blame_companion(engine, error);
}

const Span *engine_spans(const Engine *engine) {
    return (const Span *)engine->spans->data;
}
