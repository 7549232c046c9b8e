/* What all requests have in common. */
#include "sim/runtime/driver/driver.h"

/* A program that ignores a fault may be waiting for a result that will never come. */
enum { MOST_REQUESTS_AFTER_FAULT = 100000, MOST_COMPLAINTS = 10 };

bool refuse_request(Driver *driver, Exchange *exchange, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    bool is_fault = status == driver->fault;
    if (is_fault || g_hash_table_size(driver->said) < MOST_COMPLAINTS) {
        if (g_hash_table_add(driver->said, text))
            driver->options->complain(text);
    } else {
        g_free(text);
    }
    exchange->reply.status = is_fault ? STATUS_OK : status;
    return true;
}

static bool handle_stop(Driver *driver, Exchange *exchange, GError **error) {
    return fail(error, "%s: %s", driver->run->workload->name, payload_text(exchange));
}

static Handler *const HANDLERS[REQUEST_KIND_COUNT] = {[REQUEST_HELLO] = handle_hello,
                                                      [REQUEST_MODULE] = handle_module,
                                                      [REQUEST_KERNEL] = handle_kernel,
                                                      [REQUEST_VARIABLE] = handle_variable,
                                                      [REQUEST_RESOURCES] = handle_resources,
                                                      [REQUEST_ALLOCATE] = handle_allocate,
                                                      [REQUEST_FREE] = handle_free,
                                                      [REQUEST_LOCATE] = handle_locate,
                                                      [REQUEST_FREE_BYTES] = handle_free_bytes,
                                                      [REQUEST_COPY] = handle_copy,
                                                      [REQUEST_SET] = handle_set,
                                                      [REQUEST_TOUCHED] = handle_touched,
                                                      [REQUEST_PREFETCH] = handle_prefetch,
                                                      [REQUEST_LAUNCH] = handle_launch,
                                                      [REQUEST_OPERATOR] = handle_operator,
                                                      [REQUEST_RECORD] = handle_record,
                                                      [REQUEST_WAIT] = handle_wait,
                                                      [REQUEST_SYNC] = handle_sync,
                                                      [REQUEST_QUERY] = handle_query,
                                                      [REQUEST_EVENT_TIME] = handle_event_time,
                                                      [REQUEST_NOW] = handle_now,
                                                      [REQUEST_RESET] = handle_reset,
                                                      [REQUEST_STOP] = handle_stop};

static bool check_request(Driver *driver, const Request *request, GError **error) {
    const char *name = driver->run->workload->name;
    if (request->kind >= REQUEST_KIND_COUNT || request->gpu >= driver->options->gpus)
        return fail(error, "%s sent a damaged request; it may have overwritten its own memory",
                    name);
    if (request->kind != REQUEST_HELLO && request->process != driver->process)
        return fail(error, "%s uses the GPU from two processes at once, which is not simulated",
                    name);
    driver->requests_since_fault = driver->fault ? driver->requests_since_fault + 1 : 0;
    return driver->requests_since_fault < MOST_REQUESTS_AFTER_FAULT ||
           fail(error, "%s was stopped, as it goes on using a GPU whose kernel has failed", name);
}

/* A loop that waits for the GPU makes no other requests. */
static bool only_asks(RequestKind kind) {
    return kind == REQUEST_QUERY || kind == REQUEST_EVENT_TIME || kind == REQUEST_NOW;
}

bool handle_request(Driver *driver, Exchange *exchange, GError **error) {
    const Request *request = &exchange->request;
    if (!check_request(driver, request, error))
        return false;
    if (request->host_us > 0 && request->kind != REQUEST_HELLO) {
        Command work = command_for(request, COMMAND_HOST);
        work.text = "host code";
        work.host_us = request->host_us;
        submit_command(driver, work);
    }
    if (!only_asks(request->kind))
        driver->polling_us = 0;
    bool can_go_on = HANDLERS[request->kind](driver, exchange, error);
    exchange->reply.fault = driver->fault;
    exchange->reply.payload_bytes = exchange->answer->len;
    return can_go_on;
}
