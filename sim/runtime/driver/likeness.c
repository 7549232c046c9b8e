#include "sim/runtime/driver/likeness.h"

#include "model/support/bits.h"

#include <math.h>

static const double SAME_WORK = 0.02, SAME_CACHES = 0.1;

/* Where only kernels have changed what steers a call, its count of steps is exact, and its outline
 * is that of a small sample of changing data. */
static const double SAME_SAMPLE = 0.2;

/* A new call is timed, however like it looks, for as long as that is cheap. */
enum { LEAST_TIMED_CALLS = 4, MOST_TIMED_CALLS = 64 };
static const double CHEAP_EFFORT = 3e6;

uint64_t steering_state(const PreparedLaunch *launch) {
    uint64_t state = 0;
    FOR_EACH_USE (use, launch)
        if (use->steers)
            state = scramble(state + 1) + use->allocation->values->version;
    return state;
}

static uint64_t host_state(const PreparedLaunch *launch) {
    uint64_t state = 0;
    FOR_EACH_USE (use, launch)
        if (use->steers && !use->allocation->is_constant)
            state = MAX(state, use->allocation->host_version);
    return state;
}

static double cached_share(const PreparedLaunch *launch, const Gpu *gpu, uint64_t used_bytes) {
    uint64_t cache_bytes = (uint64_t)MAX(gpu->l2.size_kib, gpu->l3.size_kib) << 10U;
    double all = 0, cached = 0;
    FOR_EACH_USE (use, launch) {
        const ProgramAllocation *allocation = use->allocation;
        double bytes = use->is_loaded || use->is_written ? (double)allocation->buffer.bytes : 0;
        all += bytes;
        if (allocation->used_at && used_bytes - allocation->used_at < cache_bytes &&
            allocation->used_from == use->from)
            cached += bytes;
    }
    return all > 0 ? cached / all : 0;
}

static uint64_t remote_data(const PreparedLaunch *launch, unsigned gpu) {
    uint64_t hash = 0;
    FOR_EACH_USE (use, launch) {
        int owner = use->allocation->buffer.owner;
        if (owner && owner != (int)gpu + 1)
            hash += scramble((uint64_t)owner) * (use->is_loaded + 2U * use->is_written);
    }
    return hash;
}

static void refresh_outline(PreparedLaunch *launch, const Gpu *gpu, uint64_t state) {
    if (launch->has_outline && state == launch->outline_state)
        return;
    launch->outline = outline_of(launch->source, gpu);
    launch->outline_state = state;
    launch->has_outline = true;
}

LaunchSignature launch_signature(PreparedLaunch *launch, const Gpu *gpu, unsigned number,
                                 uint64_t used_bytes) {
    uint64_t state = steering_state(launch);
    if (launch->kernel->module)
        refresh_outline(launch, gpu, state);
    return (LaunchSignature){number,
                             launch->likeness + scramble(host_state(launch)),
                             launch->source->block,
                             launch->source->needs.shared_bytes,
                             launch->source->cluster_blocks,
                             remote_data(launch, number),
                             cached_share(launch, gpu, used_bytes),
                             launch->outline,
                             .steering_state = state};
}

double work_distance(const LaunchSignature *one, const LaunchSignature *other) {
    double of_steps = one->steps && other->steps
                          ? relative_distance((double)one->steps, (double)other->steps)
                          : 0;
    double of_outlines = outline_distance(&one->outline, &other->outline);
    return fmax(of_steps, of_outlines * (one->call == other->call ? SAME_WORK / SAME_SAMPLE : 1));
}

/* A library's kernel has no outline, so only its own call is like it. */
static bool trusts_outlines(const ProgramKernel *kernel) {
    return kernel->module && kernel->timed_calls >= LEAST_TIMED_CALLS &&
           (kernel->timed_calls >= MOST_TIMED_CALLS || kernel->timing_effort > CHEAP_EFFORT);
}

static bool is_comparable(const Timing *timing, const LaunchSignature *other) {
    const LaunchSignature *one = &timing->signature;
    return one->gpu == other->gpu && one->shared_bytes == other->shared_bytes &&
           one->cluster_blocks == other->cluster_blocks && one->remote_data == other->remote_data &&
           memcmp(&one->block, &other->block, sizeof one->block) == 0 &&
           (timing->ignores_caches || fabs(one->cached_share - other->cached_share) <= SAME_CACHES);
}

const Timing *find_like(const ProgramKernel *kernel, const LaunchSignature *signature) {
    const Timing *best = NULL;
    double least = SAME_WORK;
    for (unsigned i = 0; kernel->timings && i < kernel->timings->len; i++) {
        const Timing *timing = &g_array_index(kernel->timings, Timing, i);
        if ((timing->signature.call != signature->call && !trusts_outlines(kernel)) ||
            !is_comparable(timing, signature))
            continue;
        double distance = work_distance(&timing->signature, signature);
        if (distance <= least) {
            best = timing;
            least = distance;
        }
    }
    return best;
}

/* Warm caches can save no more than its waits for memory, and of those only the share that fits. */
bool can_ignore_caches(const KernelResult *cold, const Gpu *gpu) {
    const Counters *counters = &cold->counters;
    double waiting =
        share_of(counters->stalled[STALL_MEMORY] + counters->stalled[STALL_MISS_LIMIT] +
                     counters->stalled[STALL_ASYNC],
                 counters_stalled(counters));
    double fitting = 1024.0 * MAX(gpu->l2.size_kib, gpu->l3.size_kib) /
                     (double)(counters->dram_read_bytes + counters->dram_write_bytes + 1);
    return fmax(waiting, cold->load[RESOURCE_DRAM]) * fmin(fitting, 1) < SAME_WORK;
}

void remember_timing(ProgramKernel *kernel, Timing timing, double effort) {
    if (!kernel->timings)
        kernel->timings = g_array_new(false, false, sizeof(Timing));
    bool is_new_call = true;
    for (unsigned i = 0; i < kernel->timings->len; i++)
        is_new_call &=
            g_array_index(kernel->timings, Timing, i).signature.call != timing.signature.call;
    kernel->timed_calls += is_new_call;
    kernel->timing_effort += effort;
    g_array_append_val(kernel->timings, timing);
}
