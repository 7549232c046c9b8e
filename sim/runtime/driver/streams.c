/* Streams, events and the host's clock. */
#include "model/support/scope.h"
#include "sim/runtime/driver/driver.h"

#include <inttypes.h>
#include <math.h>

/* A query takes time, or a loop of them would never end. Each takes this share of the time for
 * which the loop has run, so a long wait needs few. */
static const double LEAST_QUERY_US = 1, QUERY_SHARE = 0.005;

typedef struct {
    uint64_t number;
    const char *name;
    unsigned gpu; /* that recorded it last */
} Event;

Command command_for(const Request *request, CommandKind kind) {
    return (Command){kind,
                     request->caller == CALLED_IN_GRAPH         ? BY_GRAPH
                     : request->caller == CALLED_FIRST_OF_GRAPH ? BY_GRAPH_LAUNCH
                                                                : BY_HOST,
                     .stream = request->stream == ALL_STREAMS ? EVERY_STREAM : request->stream,
                     .first_gpu = request->gpu, .gpu_count = 1};
}

void submit_command(Driver *driver, Command command) {
    live_timeline_add(driver->timeline, (Activity){.command = command});
}

static Event *event_of(const Driver *driver, const Exchange *exchange) {
    return g_hash_table_lookup(driver->events, &exchange->request.event);
}

static void submit_on_event(Driver *driver, const Request *request, CommandKind kind,
                            const Event *event) {
    Command command = command_for(request, kind);
    command.event = event->name;
    command.text = event->name;
    command.peer = (int)event->gpu;
    submit_command(driver, command);
}

bool handle_record(Driver *driver, Exchange *exchange, G_GNUC_UNUSED GError **error) {
    Event *event = event_of(driver, exchange);
    if (!event) {
        g_autofree char *name = g_strdup_printf("event %u", g_hash_table_size(driver->events) + 1);
        event = g_memdup2(&(Event){exchange->request.event, .name = intern(name)}, sizeof *event);
        g_hash_table_insert(driver->events, &event->number, event);
    }
    event->gpu = exchange->request.gpu;
    submit_on_event(driver, &exchange->request, COMMAND_RECORD, event);
    return true;
}

/* An event that was never recorded counts as past. */
bool handle_wait(Driver *driver, Exchange *exchange, G_GNUC_UNUSED GError **error) {
    const Event *event = event_of(driver, exchange);
    if (event)
        submit_on_event(driver, &exchange->request, COMMAND_WAIT, event);
    return true;
}

bool handle_sync(Driver *driver, Exchange *exchange, G_GNUC_UNUSED GError **error) {
    const Event *event = event_of(driver, exchange);
    if (event) {
        submit_on_event(driver, &exchange->request, COMMAND_SYNC, event);
    } else if (!exchange->request.event) {
        Command sync = command_for(&exchange->request, COMMAND_SYNC);
        sync.text = "synchronisation";
        submit_command(driver, sync);
    }
    return true;
}

static double event_time_us(const Driver *driver, const Event *event) {
    return event ? live_timeline_event_us(driver->timeline, event->gpu, event->name) : 0;
}

static void answer_whether_done(Driver *driver, Exchange *exchange, bool is_done) {
    Command query = command_for(&exchange->request, COMMAND_HOST);
    query.text = "polling";
    query.host_us = fmax(LEAST_QUERY_US, QUERY_SHARE * driver->polling_us);
    driver->polling_us = is_done ? 0 : driver->polling_us + query.host_us;
    exchange->reply.status = is_done ? STATUS_OK : STATUS_NOT_READY;
    if (!is_done)
        submit_command(driver, query);
}

bool handle_query(Driver *driver, Exchange *exchange, GError **error) {
    const Request *request = &exchange->request;
    if (!live_timeline_advance(driver->timeline, error))
        return false;
    answer_whether_done(driver, exchange,
                        request->event
                            ? !isnan(event_time_us(driver, event_of(driver, exchange)))
                            : live_timeline_is_idle(driver->timeline, request->gpu,
                                                    command_for(request, COMMAND_SYNC).stream));
    return true;
}

bool handle_event_time(Driver *driver, Exchange *exchange, GError **error) {
    if (!live_timeline_advance(driver->timeline, error))
        return false;
    exchange->reply.time_us = event_time_us(driver, event_of(driver, exchange));
    answer_whether_done(driver, exchange, !isnan(exchange->reply.time_us));
    return true;
}

bool handle_now(Driver *driver, Exchange *exchange, GError **error) {
    if (!live_timeline_advance(driver->timeline, error))
        return false;
    exchange->reply.time_us = live_timeline_now_us(driver->timeline);
    return true;
}
