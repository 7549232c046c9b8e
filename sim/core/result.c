#include "sim/core/result.h"

/* Ramp-up and the tail keep even a saturated resource well under 100% over a whole kernel. */
static const double SATURATED = 0.6;

const Bottleneck LAUNCH_BOTTLENECK = {"launch", "the fixed cost of a launch",
                                      "Give each launch more work."};
const Bottleneck TURNAROUND_BOTTLENECK = {
    "block_turnaround", "the gap between one block and the next",
    "Give each block more work, or keep more blocks resident."};

KernelResult kernel_result_copy(const KernelResult *result) {
    KernelResult copy = *result;
    copy.name = g_strdup(result->name);
    for (unsigned i = 0; i < result->site_count; i++)
        copy.sites[i].name =
            (SiteName){g_strdup(result->sites[i].name.where), g_strdup(result->sites[i].name.text)};
    return copy;
}

void kernel_result_clear(KernelResult *result) {
    g_free(result->name);
    for (unsigned i = 0; i < result->site_count; i++) {
        g_free(result->sites[i].name.where);
        g_free(result->sites[i].name.text);
    }
}

static void blame(KernelResult *result, Bottleneck name, double share, const char *words) {
    result->bottleneck = name;
    result->bottleneck_share = share;
    result->share_words = words;
}

static void blame_latency(KernelResult *result, const Gpu *gpu) {
    const Counters *counters = &result->counters;
    Stall worst = counters_worst_stall(counters);
    uint64_t vacant = counters->blocks * result->occupancy.warps_per_block *
                      whole_cycles(gpu_cycles_in_ns(gpu, gpu->dispatch.turnaround_ns));
    uint64_t lost = counters_stalled(counters) + vacant;
    if (vacant > counters->stalled[worst])
        blame(result, TURNAROUND_BOTTLENECK, share_of(vacant, lost), "of lost warp time");
    else
        blame(result, STALL_INFO[worst].bottleneck, share_of(counters->stalled[worst], lost),
              "of lost warp time");
}

void find_bottleneck(KernelResult *result, const Gpu *gpu) {
    Resource busiest = 0;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (result->load[resource] > result->load[busiest])
            busiest = resource;
    double fixed = (gpu->launch.kernel_us + gpu->dispatch.turnaround_ns / 1e3) / result->time_us;
    if (fixed >= 0.5) {
        blame(result, LAUNCH_BOTTLENECK, fmin(fixed, 1), "of the time");
    } else if (result->load[busiest] >= SATURATED * (1 - fixed)) {
        blame(result, RESOURCE_INFO[busiest], result->load[busiest], "busy");
    } else {
        blame_latency(result, gpu);
    }
}

void find_costliest_sites(KernelResult *result, const KernelSource *source,
                          const SiteCounters *sites, unsigned count) {
    unsigned best[COSTLIEST_SITES + 1], found = 0;
    for (unsigned site = 0; site < count; site++) {
        if (sites[site].stalled == 0)
            continue;
        unsigned place = found;
        for (; place > 0 && sites[best[place - 1]].stalled < sites[site].stalled; place--)
            best[place] = best[place - 1];
        best[place] = site;
        found = MIN(found + 1, COSTLIEST_SITES);
    }
    result->site_count = found;
    for (unsigned i = 0; i < found; i++)
        result->sites[i] =
            (CostlySite){source->methods->name_site(source, best[i]), sites[best[i]]};
}
