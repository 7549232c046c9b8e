/* Starts the program, serves it until it ends, and collects what it did. */
#include "model/support/socket_io.h"
#include "sim/runtime/driver/launch_timing.h"
#include "sim/runtime/driver/lazy_values.h"
#include "sim/runtime/driver/process.h"
#include "sim/runtime/driver/snapshots.h"
#include "traces/workload/builder.h"

#include <inttypes.h>
#include <sys/wait.h>

enum { MOST_PAYLOAD_BYTES = 1 << 30 };

static void kernel_entry_free(void *data) {
    g_clear_pointer(&((ProgramKernel *)data)->timings, g_array_unref);
    g_free(data);
}

static bool driver_init(Driver *driver, GError **error) {
    const ExecOptions *options = driver->options;
    const Gpu *gpu = &options->config->gpu;
    driver->units = g_ptr_array_new();
    driver->modules = g_ptr_array_new();
    driver->kernels = g_ptr_array_new_with_free_func(kernel_entry_free);
    driver->operators = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    driver->events = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    driver->said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    driver->launches = launches_new();
    driver->timer = timer_new(options);
    driver->lazy = lazy_values_new();
    driver->snapshots = snapshots_new();
    return program_memory_init(&driver->memory, options->gpus,
                               (uint64_t)(gpu->dram.size_gib * 0x1p30), error) &&
           workload_set_gpus(driver->run->workload, options->gpus, error) &&
           (driver->timeline = live_timeline_new(options->sim->companion_path, gpu, options->gpus,
                                                 driver->run->workload->name, error));
}

static void driver_clear(Driver *driver) {
    g_clear_pointer(&driver->timeline, live_timeline_free);
    snapshots_free(driver->snapshots);
    lazy_values_free(driver->lazy);
    timer_free(driver->timer);
    launches_free(driver->launches);
    program_memory_clear(&driver->memory);
    g_hash_table_unref(driver->said);
    g_hash_table_unref(driver->events);
    g_hash_table_unref(driver->operators);
    g_ptr_array_unref(driver->kernels);
    g_ptr_array_unref(driver->modules);
    g_ptr_array_unref(driver->units);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Driver, driver_clear)

static void exchange_clear(Exchange *exchange) {
    g_clear_pointer(&exchange->payload, g_bytes_unref);
    g_byte_array_unref(exchange->answer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exchange, exchange_clear)

static bool receive_request(int socket, Exchange *exchange) {
    if (!receive_all(socket, &exchange->request, sizeof exchange->request) ||
        exchange->request.payload_bytes > MOST_PAYLOAD_BYTES)
        return false;
    size_t size = exchange->request.payload_bytes;
    uint8_t *payload = g_malloc0(size + 1);
    exchange->payload = g_bytes_new_with_free_func(payload, size, g_free, payload);
    return receive_all(socket, payload, size);
}

/* Until the program hangs up, or cannot go on. */
static bool serve_requests(Driver *driver, const Process *process, GError **error) {
    for (;;) {
        g_auto(Exchange) exchange = {.answer = g_byte_array_new()};
        if (!process_has_request(process) || !receive_request(process->socket, &exchange))
            return true;
        if (!handle_request(driver, &exchange, error))
            return false;
        g_byte_array_prepend(exchange.answer, (const uint8_t *)&exchange.reply, sizeof(Reply));
        if (!send_all(process->socket, exchange.answer->data, exchange.answer->len))
            return true;
    }
}

static void warn_of_values(const Driver *driver) {
    Warnings *warnings = &driver->run->prediction->warnings;
    uint64_t skipped = lazy_skipped_launches(driver->lazy);
    if (skipped > 0)
        add_warning(warnings, 0,
                    "--skip-values left out the values of %" PRIu64 " of %u launches. The times "
                    "hold, but the results that the program prints, saves or checks do not",
                    skipped, driver->run->prediction->kernels->len);
    if (!driver->process)
        add_warning(warnings, 0,
                    "%s made no call to a simulated GPU; only what 'warpsim cc' builds can",
                    driver->run->workload->name);
}

static bool collect(Driver *driver, GError **error) {
    ProgramRun *run = driver->run;
    Timeline *timeline = live_timeline_finish(driver->timeline, error);
    if (!timeline)
        return false;
    prediction_take_timeline(run->prediction, timeline);
    for (unsigned i = 0; i < timeline->activities->len; i++)
        if (!workload_submit(run->workload, activity_at(timeline->activities, i)->command, error))
            return false;
    warn_of_values(driver);
    return true;
}

ProgramRun *run_program(const char *name, const char *const *arguments,
                        const ExecOptions *options) {
    ProgramRun *run = g_new(ProgramRun, 1);
    *run = (ProgramRun){workload_new(options->sim->inputs, name), g_hash_table_new(NULL, NULL),
                        .prediction = prediction_new()};
    run->workload->has_one_host = true;
    run->prediction->has_counters = true;
    g_auto(Driver) driver = {options, .run = run};
    Process process;
    if (!driver_init(&driver, &run->error) ||
        !process_start(&process, arguments, driver.memory.file, options->diverts_output,
                       &run->error)) {
        g_clear_pointer(&run->prediction, prediction_free);
        return run;
    }
    int status = process_end(&process, !serve_requests(&driver, &process, &run->error));
    run->signal = WIFSIGNALED(status) && !run->error ? WTERMSIG(status) : 0;
    run->exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    if (!collect(&driver, &run->error))
        g_clear_pointer(&run->prediction, prediction_free);
    return run;
}

void program_run_free(ProgramRun *run) {
    g_clear_pointer(&run->prediction, prediction_free);
    g_hash_table_unref(run->units);
    workload_free(run->workload);
    g_free(run->refused_launch);
    g_clear_error(&run->error);
    g_free(run);
}
