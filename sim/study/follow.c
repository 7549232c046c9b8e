#include "sim/study/follow.h"

#include "model/support/parallel.h"
#include "sim/run/value_plan.h"

#include <inttypes.h>

typedef struct {
    const Workload *workload;
    const StudyOptions *options;
    Followed *followed;
    GError *errors[MOST_FOLLOWED_GPUS];
} Batch;

/* Without a watch, the launch is only run for what it leaves in the caches. */
static bool run_command(const Batch *batch, const ValuePlan *values, Device *device, unsigned index,
                        Watch *watch, GError **error) {
    const Command *command = workload_command(batch->workload, index);
    if (command->kind != COMMAND_LAUNCH)
        return true;
    ReplayOptions options = {.exact = batch->options->predict.replay.exact,
                             .tolerance = batch->options->predict.replay.tolerance,
                             .on_progress = batch->options->on_progress,
                             .context = batch->options->context,
                             .watch = watch};
    if (!watch && !options.exact) {
        g_autoptr(KernelSource) source = value_plan_open(values, index, NULL);
        if (source && replay_rehearse(device, source))
            return true;
    }
    g_autoptr(KernelSource) source = value_plan_open(values, index, error);
    KernelResult result;
    if (!source || !replay_launch(device, source, &options, &result, error))
        return false;
    kernel_result_clear(&result);
    return true;
}

/* What a launch leaves in the caches is left again by a repeat of it before the turn `end`. */
static bool is_repeated_before(const Workload *workload, unsigned turn, unsigned end) {
    unsigned commands = workload->commands->len;
    const Command *launch = workload_command(workload, turn % commands);
    for (unsigned later = turn + 1;
         launch->call && !command_has_trait(launch, KERNEL_IS_STREAMED) && later < end; later++) {
        const Command *other = workload_command(workload, later % commands);
        if (other->call && other->first_alike == launch->first_alike)
            return true;
    }
    return false;
}

/* With warm caches, all of the workload has run once before. */
static bool run_earlier(const Batch *batch, ValuePlan *values, Device *device, GError **error) {
    unsigned commands = batch->workload->commands->len;
    unsigned earlier =
        batch->followed->pick.command + (batch->options->predict.warm ? commands : 0);
    for (unsigned turn = 0;; turn++) {
        if (turn > 0 && turn % commands == 0)
            value_plan_restart(values);
        value_plan_before(values, turn % commands);
        if (turn == earlier)
            return true;
        bool leaves_data = batch->options->predict.replay.exact ||
                           !is_repeated_before(batch->workload, turn, earlier);
        if ((leaves_data && !run_command(batch, values, device, turn % commands, NULL, error)) ||
            !value_plan_after(values, turn % commands, error))
            return false;
    }
}

static void watch_on_gpu(void *context, size_t gpu) {
    Batch *batch = context;
    const Pick *pick = &batch->followed->pick;
    GError **error = &batch->errors[gpu];
    const GpuConfig *config = config_at(batch->followed->configs, gpu);
    g_auto(Simulation) simulation = simulation_start(batch->options->sim, config);
    Device *device = simulation.device;
    g_autoptr(ValuePlan) values = value_plan_new(batch->workload, config, batch->options->jobs);
    if (!value_plan_settle(values, NULL, error) || !run_earlier(batch, values, device, error))
        return;
    Watch *watch = &batch->followed->watches[gpu];
    watch->name = pick->choice.access;
    if (run_command(batch, values, device, pick->command, watch, error) && !watch_has_caught(watch))
        fail(error,
             "thread %" PRIu64 " of block %" PRIu64 " does not make access %" PRIu64
             " at %s, as its path depends on timing; try %s 0 --access 1",
             watch->name.thread, watch->name.block, watch->name.number, watch->name.where,
             pick->block_option);
}

Followed *follow(const Workload *workload, const GArray *configs, const FollowChoice *choice,
                 const StudyOptions *options, GError **error) {
    if (configs->len > MOST_FOLLOWED_GPUS) {
        fail(error, "at most %d GPUs fit side by side, and --gpu names %u", MOST_FOLLOWED_GPUS,
             configs->len);
        return NULL;
    }
    g_autoptr(Followed) followed = g_new0(Followed, 1);
    followed->configs = configs;
    if (!follow_pick(workload, configs, choice, options, &followed->pick, error))
        return NULL;
    Batch batch = {workload, options, followed, {NULL}};
    parallel_for(configs->len, options->jobs, watch_on_gpu, &batch);
    bool is_whole = true;
    for (unsigned i = 0; i < configs->len; i++) {
        g_autoptr(GError) cause = batch.errors[i];
        if (cause)
            is_whole = fail(error, "on %s: %s", config_at(configs, i)->name, cause->message);
    }
    return is_whole ? g_steal_pointer(&followed) : NULL;
}

void followed_free(Followed *followed) {
    g_free(followed->pick.kernel);
    site_name_clear(&followed->pick.site);
    g_free(followed);
}
