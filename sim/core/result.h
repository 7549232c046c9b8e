/* What the replay of one launch found. */
#pragma once

#include "sim/core/counters.h"
#include "sim/core/sampling/plan.h"
#include "traces/workload/source.h"

enum { MOST_KEPT_SITES = 100 };

typedef struct {
    uint32_t site;
    SiteName name;
    SiteCounters counters;
} CostlySite;

typedef struct {
    char *name;
    const char *operator_name; /* interned: the library operator that it stands for, or null */
    Dim3 grid, block;
    BlockNeeds needs;
    uint64_t stream;
    Occupancy occupancy;
    unsigned sms_used;

    Cycle cycles; /* its duration as a profiler shows it */
    double time_us;
    double clock_mhz; /* on average; heavy work lowers it */
    bool is_power_limited, is_sampled, leaves_holes;
    double sampling_error;    /* an estimate, as a share of the time */
    double replayed_share;    /* of the instructions */
    SamplingPlan plan;        /* copies of a result share its jumps */
    unsigned substituted;     /* the capabilities that it needs and the GPU lacks */
    Mma product;              /* one of the format in which it does most matrix work */
    bool is_emulated;         /* that format runs as a wider one */
    double matrix_peak_flops; /* for its mix of formats; 0 without matrix work */
    Counters counters;
    double load[RESOURCE_COUNT]; /* the share of the duration for which each was busy */

    Bottleneck bottleneck;
    double bottleneck_share;
    const char *share_words; /* what that is a share of */
    double gpu_share;        /* of the whole GPU, which a kernel in another stream cannot have */

    GArray *sites; /* CostlySite, the costliest first; copies of a result share it */
} KernelResult;

static inline const CostlySite *kernel_site(const KernelResult *result, unsigned rank) {
    return &g_array_index(result->sites, CostlySite, rank);
}

KernelResult kernel_result_copy(const KernelResult *result);
void kernel_result_clear(KernelResult *result);

/* Bottlenecks that are neither a resource nor a stall reason. */
extern const Bottleneck LAUNCH_BOTTLENECK, TURNAROUND_BOTTLENECK;

/* Reads the bottleneck from the counters and loads. */
void find_bottleneck(KernelResult *result, const Gpu *gpu);

void find_costliest_sites(KernelResult *result, const KernelSource *source,
                          const SiteCounters *sites, unsigned count);
