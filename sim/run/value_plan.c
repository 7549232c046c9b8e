#include "sim/run/value_plan.h"

#include "sim/core/replay.h"
#include "sim/run/transfer_values.h"

/* A launch that is repeated is not compiled anew each time, as far as this many are. */
enum { MOST_KEPT_SOURCES = 32 };

/* What all launches that are alike have in common. */
typedef struct {
    GPtrArray *steering, *written; /* Allocation; null until it has been looked at */
    KernelSource *source;          /* null where it is not kept */
    GHashTable *outputs;           /* those of `written` that are wanted, or null, */
    unsigned wanted_count;         /* as worked out when that many were wanted in all */
} LaunchUse;

struct ValuePlan {
    const Workload *workload;
    const GpuConfig *config;
    unsigned jobs;
    DeviceMemory *memory;
    LaunchUse *uses;      /* by the first command of those that are alike */
    GHashTable **outputs; /* for each command, the allocations to compute, or null */
    GPtrArray *sets;      /* owns those */
    TransferValues *transfers;
    KernelSource *passing;
    unsigned kept_sources, next_fill;
};

ValuePlan *value_plan_new(const Workload *workload, const GpuConfig *config, unsigned jobs) {
    unsigned count = workload->commands->len;
    ValuePlan *plan = g_new(ValuePlan, 1);
    *plan = (ValuePlan){workload,
                        config,
                        jobs,
                        device_memory_new(),
                        g_new0(LaunchUse, count),
                        g_new0(GHashTable *, count),
                        .sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref)};
    plan->transfers = transfer_values_new(workload, plan->memory);
    return plan;
}

void value_plan_free(ValuePlan *plan) {
    for (LaunchUse *use = plan->uses; use < plan->uses + plan->workload->commands->len; use++) {
        g_clear_pointer(&use->steering, g_ptr_array_unref);
        g_clear_pointer(&use->written, g_ptr_array_unref);
        g_clear_pointer(&use->source, kernel_source_free);
    }
    g_clear_pointer(&plan->passing, kernel_source_free);
    transfer_values_free(plan->transfers);
    device_memory_free(plan->memory);
    g_ptr_array_unref(plan->sets);
    g_free(plan->uses);
    g_free(plan->outputs);
    g_free(plan);
}

DeviceMemory *value_plan_memory(const ValuePlan *plan) {
    return plan->memory;
}

KernelSource *value_plan_open(const ValuePlan *plan, unsigned command, GError **error) {
    KernelSource *source = workload_open_launch(
        plan->workload, workload_command(plan->workload, command), plan->config, error);
    if (source && source->values)
        source->values->use_memory(source->values, plan->memory);
    return source;
}

static LaunchUse *use_of(const ValuePlan *plan, unsigned command) {
    return &plan->uses[workload_command(plan->workload, command)->first_alike];
}

static void note_arrays(LaunchUse *use, const KernelSource *source) {
    use->steering = g_ptr_array_new();
    use->written = g_ptr_array_new();
    for (unsigned i = 0; i < source->array_count; i++) {
        const ArrayExtent *array = &source->arrays[i];
        if (array->allocation && array->steers)
            g_ptr_array_add(use->steering, array->allocation);
        if (array->allocation && array->is_written)
            g_ptr_array_add(use->written, array->allocation);
    }
}

KernelSource *value_plan_look_at(ValuePlan *plan, unsigned command, GError **error) {
    LaunchUse *use = use_of(plan, command);
    if (use->source)
        return use->source;
    g_clear_pointer(&plan->passing, kernel_source_free);
    g_autoptr(KernelSource) source = value_plan_open(plan, command, error);
    if (!source || !replay_check(&plan->config->gpu, source, error))
        return NULL;
    if (!use->written)
        note_arrays(use, source);
    bool keeps = use->written->len > 0 && plan->kept_sources < MOST_KEPT_SOURCES;
    plan->kept_sources += keeps;
    return *(keeps ? &use->source : &plan->passing) = g_steal_pointer(&source);
}

static GHashTable *wanted_outputs(ValuePlan *plan, const LaunchUse *use, GHashTable *wanted) {
    GHashTable *outputs = NULL;
    for (unsigned i = 0; i < use->written->len; i++) {
        if (!g_hash_table_contains(wanted, use->written->pdata[i]))
            continue;
        if (!outputs)
            g_ptr_array_add(plan->sets, outputs = g_hash_table_new(NULL, NULL));
        g_hash_table_add(outputs, use->written->pdata[i]);
    }
    return outputs;
}

/* A launch may write only a part of a buffer, so what is wanted after it is wanted before it too.
 */
static bool plan_launch(ValuePlan *plan, unsigned command, GHashTable *wanted, GError **error) {
    LaunchUse *use = use_of(plan, command);
    if (!use->written && !value_plan_look_at(plan, command, error))
        return false;
    if (use->wanted_count != g_hash_table_size(wanted)) {
        use->wanted_count = g_hash_table_size(wanted);
        use->outputs = wanted_outputs(plan, use, wanted);
        KernelSource *source = use->outputs ? value_plan_look_at(plan, command, error) : NULL;
        if (use->outputs && !source)
            return false;
        if (source)
            source->values->list_inputs(source->values, use->outputs, wanted);
    }
    plan->outputs[command] = use->outputs;
    return true;
}

static bool is_executable_launch(const ValuePlan *plan, unsigned index) {
    const Command *command = workload_command(plan->workload, index);
    return command_has_trait(command, KERNEL_COMPUTES_VALUES) && !command->call->buffers;
}

static void add_all(GHashTable *set, const GPtrArray *allocations) {
    for (unsigned i = 0; i < allocations->len; i++)
        g_hash_table_add(set, allocations->pdata[i]);
}

/* Where the commands are timed, what steers each is wanted too. */
static bool plan_backwards(ValuePlan *plan, unsigned end, GHashTable *wanted, bool are_timed,
                           GError **error) {
    for (unsigned i = end; i-- > 0;) {
        if (!is_executable_launch(plan, i))
            continue;
        if (!plan_launch(plan, i, wanted, error))
            return false;
        if (are_timed)
            add_all(wanted, use_of(plan, i)->steering);
    }
    g_clear_pointer(&plan->passing, kernel_source_free);
    return true;
}

bool value_plan_settle(ValuePlan *plan, GHashTable *wanted, GError **error) {
    unsigned count = plan->workload->commands->len;
    if (wanted)
        return plan_backwards(plan, count, wanted, false, error);
    g_autoptr(GHashTable) steering = g_hash_table_new(NULL, NULL);
    return count < 2 || plan_backwards(plan, count, steering, true, error);
}

uint64_t value_plan_steering_state(const ValuePlan *plan, unsigned command) {
    const GPtrArray *steering = use_of(plan, command)->steering;
    uint64_t state = 0;
    for (unsigned i = 0; steering && i < steering->len; i++)
        state = scramble(state + 1) + ((const Allocation *)steering->pdata[i])->version;
    return state;
}

void value_plan_before(ValuePlan *plan, unsigned command) {
    const GArray *fills = plan->workload->fills;
    for (; plan->next_fill < fills->len; plan->next_fill++) {
        const Fill *fill = &g_array_index(fills, Fill, plan->next_fill);
        if (fill->before_command > command)
            break;
        device_memory_refill(plan->memory, fill->variable);
    }
    transfer_values_advance(plan->transfers, command + 1);
    const GPtrArray *steering =
        is_executable_launch(plan, command) ? use_of(plan, command)->steering : NULL;
    for (unsigned i = 0; steering && i < steering->len; i++)
        transfer_values_note_use(plan->transfers, workload_command(plan->workload, command),
                                 steering->pdata[i]);
}

/* A launch may write only a part of an output, so it uses the earlier values of that too. */
static void note_gpus(ValuePlan *plan, unsigned command, KernelValues *values) {
    const Command *launch = workload_command(plan->workload, command);
    g_autoptr(GHashTable) inputs = g_hash_table_new(NULL, NULL);
    values->list_inputs(values, plan->outputs[command], inputs);
    GHashTableIter each;
    g_hash_table_iter_init(&each, inputs);
    for (gpointer input = NULL; g_hash_table_iter_next(&each, &input, NULL);)
        transfer_values_note_use(plan->transfers, launch, input);
    g_hash_table_iter_init(&each, plan->outputs[command]);
    for (gpointer output = NULL; g_hash_table_iter_next(&each, &output, NULL);) {
        transfer_values_note_use(plan->transfers, launch, output);
        transfer_values_note_write(plan->transfers, launch, output);
    }
}

bool value_plan_after(ValuePlan *plan, unsigned command, GError **error) {
    if (!plan->outputs[command])
        return true;
    KernelSource *source = value_plan_look_at(plan, command, error);
    if (source && plan->workload->gpus > 1)
        note_gpus(plan, command, source->values);
    return source &&
           source->values->compute(source->values, plan->outputs[command], plan->jobs, error);
}

bool value_plan_run_until(ValuePlan *plan, unsigned end, GError **error) {
    for (unsigned i = 0; i < end; i++) {
        value_plan_before(plan, i);
        if (!value_plan_after(plan, i, error))
            return false;
    }
    return true;
}

void value_plan_restart(ValuePlan *plan) {
    device_memory_reset(plan->memory);
    plan->next_fill = 0;
    transfer_values_free(plan->transfers);
    plan->transfers = transfer_values_new(plan->workload, plan->memory);
}

static bool prepare_for(ValuePlan *plan, unsigned command, GError **error) {
    if (command == 0 || !is_executable_launch(plan, command))
        return true;
    if (!value_plan_look_at(plan, command, error))
        return false;
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    add_all(wanted, use_of(plan, command)->steering);
    if (g_hash_table_size(wanted) > 0 && !(plan_backwards(plan, command, wanted, false, error) &&
                                           value_plan_run_until(plan, command, error)))
        return false;
    value_plan_before(plan, command);
    return true;
}

KernelSource *open_launch_in_its_turn(const Workload *workload, const GpuConfig *config,
                                      unsigned command, GError **error) {
    g_autoptr(ValuePlan) plan = value_plan_new(workload, config, 0);
    KernelSource *source =
        prepare_for(plan, command, error) ? value_plan_open(plan, command, error) : NULL;
    if (source) {
        source->kept = g_steal_pointer(&plan);
        source->free_kept = (GDestroyNotify)value_plan_free;
    }
    return source;
}
