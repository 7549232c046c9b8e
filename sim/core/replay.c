#include "model/support/scope.h"
#include "sim/core/async/async.h"
#include "sim/core/sampling/sampled_launch.h"
#include "sim/core/stages.h"
#include "traces/workload/launch_limits.h"

static bool refuse_launch(const KernelSource *source, ErrorCode code, GError **error) {
    g_prefix_error(error, "%s: cannot launch: ", source->origin);
    if (error)
        (*error)->code = (int)code;
    return false;
}

bool replay_check(const Gpu *gpu, const KernelSource *source, GError **error) {
    double needed_gib = (double)source->global_bytes / 0x1p30;
    bool is_too_large = needed_gib > gpu->dram.size_gib;
    if (is_too_large)
        fail(error, "its arrays take %.4g GiB, and the GPU has %.4g; use a smaller size",
             needed_gib, gpu->dram.size_gib);
    else if (occupancy_check_launch(gpu, &source->needs, error) &&
             check_launch_limits(gpu, source, error) && cluster_check(gpu, source, error))
        return true;
    return refuse_launch(source, is_too_large ? ERROR_OUT_OF_MEMORY : ERROR_CANNOT_LAUNCH, error);
}

/* A small launch touches few of the caches' tags, and should not pay for huge pages of them. */
static void expect_launch(Device *device, const KernelSource *source) {
    enum { MOST_SPARSE_THREADS = 1024 };
    if ((double)dim3_volume(source->grid) * source->needs.threads > MOST_SPARSE_THREADS)
        arena_use_huge_pages(&device->arena);
}

bool replay_rehearse(Device *device, KernelSource *source) {
    if (!source->skipping || !replay_check(&device->gpu, source, NULL))
        return false;
    expect_launch(device, source);
    g_autoptr(Replay) replay = replay_new(device, source);
    if (!warm_caches_for(replay) || source->error)
        return false;
    device->now = l2_end_launch(&device->l2, device->now);
    return true;
}

bool replay_launch(Device *device, KernelSource *source, const ReplayOptions *options,
                   KernelResult *result, GError **error) {
    if (!options->substitutes && !capabilities_check(&device->gpu, source->capabilities, error))
        return refuse_launch(source, ERROR_CANNOT_LAUNCH, error);
    if (!check_not_cancelled(scope_current(), error) || !replay_check(&device->gpu, source, error))
        return false;
    expect_launch(device, source);
    device_land_uploads(device);
    g_autoptr(Replay) replay = replay_new(device, source);
    replay->watch = options->watch;
    replay->warp_log = options->warp_log;
    if (source->skipping && !options->exact && !options->watch)
        return sample_launch(replay, options, result, error);
    return replay_whole(replay, options, result, error);
}
