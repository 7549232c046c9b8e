#include "sim/runtime/driver/prepared_launch.h"

#include "model/support/bits.h"
#include "sim/runtime/driver/launch_timing.h"
#include "sim/runtime/driver/reach.h"
#include "sim/runtime/driver/variables.h"
#include "traces/workload/builder.h"

enum { MOST_KEPT_BYTES = 64 << 20, LEAST_BYTES = 64 << 10 };

struct Launches {
    GHashTable *by_key; /* -> its link in `kept` */
    GQueue kept;        /* PreparedLaunch, the latest used first */
    uint64_t bytes;
};

Launches *launches_new(void) {
    Launches *launches = g_new0(Launches, 1);
    launches->by_key = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    return launches;
}

void launches_free(Launches *launches) {
    g_hash_table_unref(launches->by_key);
    g_queue_clear_full(&launches->kept, prepared_launch_unref);
    g_free(launches);
}

static void clear_launch(void *data) {
    PreparedLaunch *launch = data;
    g_clear_pointer(&launch->source, kernel_source_free);
    g_clear_pointer(&launch->uses, g_array_unref);
    g_clear_pointer(&launch->constants, g_byte_array_unref);
    g_clear_pointer(&launch->key, g_bytes_unref);
    workload_free(launch->workload);
}

void prepared_launch_unref(void *launch) {
    g_rc_box_release_full(launch, clear_launch);
}

static uint64_t bytes_of(const PreparedLaunch *launch) {
    return LEAST_BYTES + launch->source->host_bytes;
}

static void drop(Launches *launches, GList *link) {
    PreparedLaunch *launch = link->data;
    launches->bytes -= bytes_of(launch);
    g_hash_table_remove(launches->by_key, launch->key);
    g_queue_delete_link(&launches->kept, link);
    prepared_launch_unref(launch);
}

static PreparedLaunch *keep(Launches *launches, PreparedLaunch *launch, GBytes *key) {
    while (launches->bytes > MOST_KEPT_BYTES)
        drop(launches, launches->kept.tail);
    launch->key = g_bytes_ref(key);
    launches->bytes += bytes_of(launch);
    g_queue_push_head(&launches->kept, launch);
    g_hash_table_insert(launches->by_key, key, launches->kept.head);
    return prepared_launch_ref(launch);
}

const Use *use_of(const PreparedLaunch *launch, const ProgramAllocation *allocation) {
    FOR_EACH_USE (use, launch)
        if (use->allocation == allocation)
            return use;
    return NULL;
}

bool is_outdated_by(const PreparedLaunch *launch, const ProgramAllocation *freed) {
    FOR_EACH_USE (use, launch)
        if (use->allocation == freed || use->allocation->buffer.is_freed)
            return true;
    return !freed;
}

void forget_launches_of(Driver *driver, const ProgramAllocation *allocation) {
    for (GList *link = driver->launches->kept.head, *next; link; link = next) {
        next = link->next;
        if (is_outdated_by(link->data, allocation))
            drop(driver->launches, link);
    }
    const PreparedLaunch *previous = timer_previous_launch(driver->timer);
    if (previous && is_outdated_by(previous, allocation))
        timer_forget_previous_launch(driver->timer);
}

static GByteArray *constants_of(const PreparedLaunch *launch) {
    GByteArray *bytes = g_byte_array_new();
    FOR_EACH_USE (use, launch)
        if (use->allocation->is_constant)
            g_byte_array_append(bytes, use->allocation->buffer.shared,
                                (unsigned)use->allocation->buffer.bytes);
    return bytes;
}

bool has_its_constants(const PreparedLaunch *launch) {
    g_autoptr(GByteArray) constants = constants_of(launch);
    return !constants->len || memcmp(constants->data, launch->constants->data, constants->len) == 0;
}

static bool is_current(const Driver *driver, const PreparedLaunch *launch) {
    return (!launch->source->follows_pointers || launch->allocations_made == driver->memory.made) &&
           has_its_constants(launch);
}

static PreparedLaunch *find_kept(Driver *driver, GBytes *key) {
    Launches *launches = driver->launches;
    GList *link = g_hash_table_lookup(launches->by_key, key);
    if (link && !is_current(driver, link->data)) {
        drop(launches, link);
        link = NULL;
    }
    if (!link)
        return NULL;
    g_queue_unlink(&launches->kept, link);
    g_queue_push_head_link(&launches->kept, link);
    return prepared_launch_ref(link->data);
}

KernelSource *prepared_launch_open(const Driver *driver, const PreparedLaunch *launch,
                                   GError **error) {
    KernelSource *source = workload_open_launch(
        launch->workload, workload_command(launch->workload, 0), driver->options->config, error);
    if (source)
        source->values->use_memory(source->values, driver->memory.values);
    return source;
}

static PreparedLaunch *lower_call(Driver *driver, ProgramKernel *kernel, const KernelCall *call,
                                  unsigned gpu, GError **error) {
    g_autoptr(PreparedLaunch) launch = g_rc_box_new0(PreparedLaunch);
    launch->kernel = kernel;
    launch->allocations_made = driver->memory.made;
    launch->workload = workload_new(driver->options->sim->inputs, kernel->name);
    launch->workload->gpus = driver->options->gpus;
    if (workload_launch(launch->workload, call, (Command){COMMAND_LAUNCH, .first_gpu = gpu}, error))
        launch->source = prepared_launch_open(driver, launch, error);
    return launch->source ? g_steal_pointer(&launch) : NULL;
}

static GArray *split_into_arguments(const ExportedKernel *kernel, const uint8_t *parameters) {
    GArray *arguments = arguments_new();
    for (unsigned i = 0; i < kernel->parameters->len; i++) {
        const ExportedParameter *each = &g_array_index(kernel->parameters, ExportedParameter, i);
        Argument argument =
            argument_of_struct(parameters + each->offset, each->bytes, each->alignment);
        g_array_append_val(arguments, argument);
    }
    return arguments;
}

static PreparedLaunch *lower_launch(Driver *driver, ProgramKernel *kernel,
                                    const LaunchRequest *request, unsigned gpu,
                                    const uint8_t *parameters, GError **error) {
    if (!house_variables(driver, kernel, gpu, error))
        return NULL;
    g_autoptr(GArray) arguments = split_into_arguments(kernel->exported, parameters);
    g_autoptr(GPtrArray) buffers = buffers_in_reach(driver, kernel, parameters);
    KernelCall call = {kernel->code,
                       {request->grid[0], request->grid[1], request->grid[2]},
                       {request->block[0], request->block[1], request->block[2]},
                       request->cluster_blocks,
                       request->shared_bytes,
                       request->is_cooperative ? kernel->quoted.registers : 0,
                       arguments,
                       .buffers = buffers,
                       .homes = kernel->module->homes->pdata[gpu]};
    g_autoptr(PreparedLaunch) launch = lower_call(driver, kernel, &call, gpu, error);
    if (!launch || !launch->source->follows_pointers || kernel->follows_pointers)
        return g_steal_pointer(&launch);
    kernel->follows_pointers = true;
    return lower_launch(driver, kernel, request, gpu, parameters, error);
}

static uint64_t hash_bytes(const Driver *driver, const void *bytes, size_t size) {
    return scramble(hash_without_addresses(driver, bytes, size));
}

PreparedLaunch *prepare_launch(Driver *driver, ProgramKernel *kernel, const Request *whole,
                               const uint8_t *parameters, GError **error) {
    const LaunchRequest *request = &whole->launch;
    const uint64_t shape[] = {
        request->kernel,       request->cluster_blocks, request->grid[0],  request->grid[1],
        request->grid[2],      request->block[0],       request->block[1], request->block[2],
        request->shared_bytes, request->is_cooperative, whole->gpu};
    size_t size = kernel->exported->parameter_bytes;
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (const void *)shape, sizeof shape);
    g_autoptr(GBytes) key =
        g_byte_array_free_to_bytes(g_byte_array_append(bytes, parameters, (unsigned)size));
    PreparedLaunch *launch = find_kept(driver, key);
    if (launch || !(launch = lower_launch(driver, kernel, request, whole->gpu, parameters, error)))
        return launch;
    launch->uses = uses_of_source(driver, launch->source, parameters, size);
    launch->constants = constants_of(launch);
    launch->likeness = hash_bytes(driver, g_bytes_get_data(key, NULL), g_bytes_get_size(key)) +
                       hash_bytes(driver, launch->constants->data, launch->constants->len);
    return keep(driver->launches, launch, key);
}

static void add_operands(const Driver *driver, GArray *uses, const uint64_t *addresses,
                         size_t count, bool are_written) {
    for (size_t i = 0; i < count; i++) {
        Use use = {allocation_holding(&driver->memory, addresses[i], 1), addresses[i],
                   .is_loaded = true, .is_written = are_written};
        if (use.allocation)
            g_array_append_val(uses, use);
    }
}

PreparedLaunch *prepare_operator(Driver *driver, ProgramKernel *kernel, const OperatorCall *call,
                                 GError **error) {
    g_autoptr(GBytes) key = g_bytes_new(call, sizeof *call);
    PreparedLaunch *launch = find_kept(driver, key);
    if (launch)
        return launch;
    g_auto(GStrv) assignments = g_strsplit(call->settings, " ", 0);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(sizeof call->settings);
    g_autofree Setting *settings = settings_of((const char **)assignments, texts, error);
    KernelCall bundled = {kernel->code, .settings = settings, .shown_as = kernel->name};
    if (!settings || !(launch = lower_call(driver, kernel, &bundled, 0, error)))
        return NULL;
    launch->uses = g_array_new(false, false, sizeof(Use));
    add_operands(driver, launch->uses, call->reads, G_N_ELEMENTS(call->reads), false);
    add_operands(driver, launch->uses, call->writes, G_N_ELEMENTS(call->writes), true);
    launch->constants = constants_of(launch);
    launch->likeness = hash_bytes(driver, call->settings, strlen(call->settings));
    return keep(driver->launches, launch, key);
}
