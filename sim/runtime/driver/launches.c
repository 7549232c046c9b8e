/* Launches: what the real runtimes check, and what becomes of a kernel that fails. */
#include "model/support/scope.h"
#include "sim/runtime/driver/launch_timing.h"
#include "traces/isa/language/language_kernel.h"
#include "traces/workload/launch_limits.h"

#include <inttypes.h>

static Dim3 dim3_of(const uint32_t sides[3]) {
    return (Dim3){sides[0], sides[1], sides[2]};
}

static Status check_shape(const Gpu *gpu, const ExportedKernel *kernel, const LaunchRequest *launch,
                          GError **cause) {
    KernelSource shape = {.grid = dim3_of(launch->grid), .block = dim3_of(launch->block)};
    double threads = (double)shape.block.x * (double)shape.block.y * (double)shape.block.z;
    double blocks = (double)shape.grid.x * (double)shape.grid.y * (double)shape.grid.z;
    if (threads == 0 || blocks == 0)
        fail(cause, "its %s has a side of 0", threads == 0 ? "block" : "grid");
    else if (threads > gpu->sm.max_block_threads)
        fail(cause, "a block of %.0f threads exceeds the limit of %u", threads,
             gpu->sm.max_block_threads);
    else if (check_launch_limits(gpu, &shape, cause) && blocks > (double)MAX_GRID_BLOCKS)
        fail(cause, "a grid of %.0f blocks would never end", blocks);
    if (*cause)
        return STATUS_INVALID_CONFIGURATION;
    if (kernel->most_threads && threads > (double)kernel->most_threads)
        fail(cause, "a block of %.0f threads exceeds its launch bounds of %" PRIu64, threads,
             kernel->most_threads);
    else if (launch->shared_bytes > (uint64_t)gpu->shared.max_block_kib << 10U)
        fail(cause, "%" PRIu64 " bytes of shared memory exceed the limit of %u KiB",
             launch->shared_bytes, gpu->shared.max_block_kib);
    return *cause ? STATUS_INVALID_VALUE : STATUS_OK;
}

static Status check_resources(const Gpu *gpu, const KernelSource *source,
                              const LaunchRequest *launch, GError **cause) {
    const BlockNeeds *needs = &source->needs;
    if (occupancy_needs_opt_in(gpu, needs) && launch->shared_bytes > launch->allowed_shared_bytes) {
        fail(cause,
             "%" PRIu64 " bytes of shared memory exceed %u KiB; raise the kernel's attribute "
             "MaxDynamicSharedMemorySize first",
             needs->shared_bytes, gpu->shared.default_block_kib);
        return STATUS_INVALID_VALUE;
    }
    Occupancy occupancy = occupancy_of(gpu, needs);
    if (!occupancy_check_launch(gpu, needs, cause))
        return occupancy.limiter == LIMITER_SHARED_MEMORY ? STATUS_INVALID_VALUE
                                                          : STATUS_OUT_OF_RESOURCES;
    uint64_t resident = (uint64_t)occupancy.blocks_per_sm * gpu->sm.count;
    if (launch->is_cooperative && dim3_volume(source->grid) > resident) {
        fail(cause,
             "a cooperative grid has to be resident, and only %" PRIu64 " of its %" PRIu64
             " blocks fit",
             resident, dim3_volume(source->grid));
        return STATUS_COOPERATIVE_TOO_LARGE;
    }
    return replay_check(gpu, source, cause) ? STATUS_OK : STATUS_INVALID_CONFIGURATION;
}

static bool refuse_launch(Driver *driver, Exchange *exchange, const ProgramKernel *kernel,
                          Status status, const GError *cause) {
    const LaunchRequest *launch = &exchange->request.launch;
    g_autofree char *place =
        launch->line ? g_strdup_printf("%s:%u: ", payload_text(exchange) + launch->parameter_bytes,
                                       launch->line)
                     : g_strdup("");
    g_autofree char *text =
        g_strdup_printf("%sthe launch of %s fails: %s", place, kernel->name, cause->message);
    if (!driver->run->refused_launch)
        driver->run->refused_launch = g_strdup(text);
    return refuse_request(driver, exchange, status, "%s", text);
}

static Status status_of_fault(const GError *error) {
    return error->code == ERROR_ILLEGAL_ADDRESS ? STATUS_ILLEGAL_ADDRESS
           : error->code == ERROR_ASSERTION     ? STATUS_ASSERT
           : error->code == ERROR_KERNEL_FAULT  ? STATUS_LAUNCH_FAILURE
                                                : STATUS_OK;
}

/* Managed memory comes first. The host may have written pinned memory at any time. */
static Command bring_memory(Driver *driver, const Request *request, const PreparedLaunch *launch) {
    Request rest = *request;
    FOR_EACH_USE (use, launch) {
        ProgramAllocation *allocation = use->allocation;
        if (allocation->kind == MEMORY_PINNED)
            device_memory_note_write(driver->memory.values, allocation->values);
        if (allocation->kind == MEMORY_MANAGED && (use->is_loaded || use->is_written) &&
            fault_in(driver, &rest, allocation))
            rest.caller = CALLED_IN_GRAPH; /* the host has submitted it already */
    }
    return command_for(&rest, COMMAND_LAUNCH);
}

/* As on a real GPU, the launch of a kernel that fails succeeds, and a later call has the error. */
static bool run_and_report(Driver *driver, Exchange *exchange, PreparedLaunch *launch,
                           GError **error) {
    g_autoptr(GError) cause = NULL;
    bool has_run =
        run_prepared(driver, launch, bring_memory(driver, &exchange->request, launch), &cause);
    GString *printed = device_memory_printed(driver->memory.values);
    g_byte_array_append(exchange->answer, (const uint8_t *)printed->str, (unsigned)printed->len);
    g_string_truncate(printed, 0);
    if (has_run)
        return true;
    driver->fault = status_of_fault(cause);
    if (!driver->fault) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    driver->run->has_faulted |= driver->fault != STATUS_ASSERT;
    driver->run->has_failed_assertion |= driver->fault == STATUS_ASSERT;
    return refuse_request(driver, exchange, driver->fault, "%s", cause->message);
}

bool handle_launch(Driver *driver, Exchange *exchange, GError **error) {
    const LaunchRequest *request = &exchange->request.launch;
    const Gpu *gpu = &driver->options->config->gpu;
    ProgramKernel *kernel = kernel_numbered(driver, request->kernel, error);
    if (!kernel)
        return false;
    if (request->parameter_bytes != kernel->exported->parameter_bytes ||
        request->parameter_bytes > exchange->request.payload_bytes)
        return fail(error, "the program gives %s arguments of another size", kernel->name);
    if (driver->fault)
        return true;
    g_autoptr(GError) cause = NULL;
    Status status = check_shape(gpu, kernel->exported, request, &cause);
    if (status)
        return refuse_launch(driver, exchange, kernel, status, cause);
    g_autoptr(PreparedLaunch) launch = prepare_launch(
        driver, kernel, &exchange->request, (const uint8_t *)payload_text(exchange), error);
    if (!launch)
        return false;
    status = check_resources(gpu, launch->source, request, &cause);
    return status ? refuse_launch(driver, exchange, kernel, status, cause)
                  : run_and_report(driver, exchange, launch, error);
}

static ProgramKernel *operator_for(Driver *driver, const OperatorCall *call, GError **error) {
    g_autofree char *key = g_strconcat(call->name, " ", call->kernel, NULL);
    ProgramKernel *kernel = g_hash_table_lookup(driver->operators, key);
    if (kernel)
        return kernel;
    if (!embedded_find(BUNDLED_KERNELS, call->kernel)) {
        fail(error, "%s needs the kernel '%s', which this warpsim lacks; build the program anew",
             call->name, call->kernel);
        return NULL;
    }
    kernel = add_kernel(driver, (ProgramKernel){bundled_kernel(driver->run->workload, call->kernel),
                                                .name = intern(call->name)});
    g_hash_table_insert(driver->operators, g_steal_pointer(&key), kernel);
    return kernel;
}

static OperatorCall terminated(const OperatorCall *given) {
    OperatorCall call = {0};
    memcpy(call.reads, given->reads, sizeof call.reads);
    memcpy(call.writes, given->writes, sizeof call.writes);
    memccpy(call.name, given->name, 0, sizeof call.name - 1);
    memccpy(call.kernel, given->kernel, 0, sizeof call.kernel - 1);
    memccpy(call.settings, given->settings, 0, sizeof call.settings - 1);
    return call;
}

bool handle_operator(Driver *driver, Exchange *exchange, GError **error) {
    if (exchange->request.payload_bytes != sizeof(OperatorCall))
        return fail(error, "the program sent a damaged call of a library");
    OperatorCall call = terminated(g_bytes_get_data(exchange->payload, NULL));
    ProgramKernel *kernel = operator_for(driver, &call, error);
    g_autoptr(PreparedLaunch) launch =
        kernel ? prepare_operator(driver, kernel, &call, error) : NULL;
    if (launch && (driver->fault || run_and_report(driver, exchange, launch, error)))
        return true;
    g_prefix_error(error, "%s: ", call.name);
    return false;
}
