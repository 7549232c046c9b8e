#include "sim/run/predict.h"

#include "sim/timeline/timeline.h"

typedef struct {
    const Workload *workload;
    const GpuConfig *config;
    const PredictOptions *options;
    Device *device;
    unsigned commands_done, commands_in_all;
} Run;

static const Command *command_at(const Workload *workload, unsigned index) {
    return &g_array_index(workload->commands, Command, index);
}

static void clear_kernel(gpointer kernel) {
    kernel_result_clear(&((TimedKernel *)kernel)->result);
}

void prediction_free(Prediction *prediction) {
    g_array_unref(prediction->kernels);
    warnings_destroy(&prediction->warnings);
    g_free(prediction);
}

/* So that the last kernel of a long list is not found wanting after all the others have run. */
static bool check_launches(const Workload *workload, const Gpu *gpu, GError **error) {
    for (unsigned i = 1; i < workload->commands->len; i++) {
        if (command_at(workload, i)->kind != COMMAND_LAUNCH)
            continue;
        g_autoptr(KernelSource) source =
            workload_open_launch(workload, command_at(workload, i), gpu, error);
        if (!source || !replay_check(gpu, source, error))
            return false;
    }
    return true;
}

static void report_progress(void *context, double share_of_launch) {
    const Run *run = context;
    const ReplayOptions *caller = &run->options->replay;
    if (caller->on_progress)
        caller->on_progress(caller->context,
                            (run->commands_done + share_of_launch) / run->commands_in_all);
}

static void warn_of_other_target(const Run *run, const KernelSource *source, Warnings *warnings) {
    g_autofree char *recorded = g_strdup_printf("sm_%u", source->recorded_sm);
    if (source->recorded_sm && strcmp(recorded, run->config->target) != 0)
        add_warning(
            warnings, 0,
            "the trace was recorded for %s, and its instructions were mapped to the units of "
            "%s as they are",
            recorded, run->config->name);
}

static bool run_launch(Run *run, const Command *launch, Prediction *prediction, GError **error) {
    g_autoptr(KernelSource) source =
        workload_open_launch(run->workload, launch, &run->config->gpu, error);
    ReplayOptions options = run->options->replay;
    options.on_progress = report_progress;
    options.context = run;
    options.is_last = run->commands_done + 1 == run->commands_in_all;
    TimedKernel kernel = {0};
    if (!source || !replay_launch(run->device, source, &options, &kernel.result, error))
        return false;
    g_array_append_val(prediction->kernels, kernel);
    prediction->kernel_time_us += kernel.result.time_us;
    counters_add(&prediction->totals, &kernel.result.counters);
    warn_of_other_target(run, source, &prediction->warnings);
    source->methods->add_warnings(source, &prediction->warnings);
    return true;
}

/* Launches are replayed one at a time in the order of submission, each with the GPU to itself. */
static Prediction *run_launches(Run *run, GError **error) {
    g_autoptr(Prediction) prediction = g_new0(Prediction, 1);
    prediction->kernels = g_array_new(false, false, sizeof(TimedKernel));
    g_array_set_clear_func(prediction->kernels, clear_kernel);
    prediction->warnings = warnings_new();
    for (unsigned i = 0; i < run->workload->commands->len; i++, run->commands_done++) {
        const Command *command = command_at(run->workload, i);
        if (command->kind == COMMAND_LAUNCH && !run_launch(run, command, prediction, error))
            return NULL;
        prediction->copies += command->kind != COMMAND_LAUNCH;
        prediction->copied_bytes += command->bytes;
    }
    return g_steal_pointer(&prediction);
}

static bool place_on_timeline(const Run *run, Prediction *prediction, GError **error) {
    unsigned count = run->workload->commands->len;
    g_autofree Activity *activities = g_new(Activity, count);
    TimedKernel *kernels = &g_array_index(prediction->kernels, TimedKernel, 0), *kernel = kernels;
    for (unsigned i = 0; i < count; i++) {
        const Command *command = command_at(run->workload, i);
        activities[i] = (Activity){.kind = command->kind, .bytes = command->bytes};
        if (command->kind == COMMAND_LAUNCH) {
            const KernelResult *result = &kernel++->result;
            activities[i].stream = result->stream;
            activities[i].solo_us = result->time_us;
            activities[i].gpu_share = result->gpu_share;
        }
    }
    if (!timeline_schedule(&run->config->gpu, activities, count, error))
        return false;
    kernel = kernels;
    for (const Activity *activity = activities; activity < activities + count; activity++) {
        prediction->time_us = fmax(prediction->time_us, activity->end_us);
        if (activity->kind == COMMAND_LAUNCH) {
            kernel->start_us = activity->start_us;
            kernel++->end_us = activity->end_us;
        }
    }
    return true;
}

Prediction *predict(const Workload *workload, const GpuConfig *config,
                    const PredictOptions *options, GError **error) {
    if (!check_launches(workload, &config->gpu, error))
        return NULL;
    g_autoptr(Device) device = device_new(&config->gpu);
    Run run = {workload, config, options, device,
               .commands_in_all = workload->commands->len * (options->warm ? 2 : 1)};
    if (options->warm) {
        g_autoptr(Prediction) rehearsal = run_launches(&run, error);
        if (!rehearsal)
            return NULL;
    }
    g_autoptr(Prediction) prediction = run_launches(&run, error);
    if (!prediction || !place_on_timeline(&run, prediction, error))
        return NULL;
    return g_steal_pointer(&prediction);
}
