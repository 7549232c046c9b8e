#include "sim/study/profile/scaling.h"

#include "sim/study/roofline.h"

/* Times add up as a norm of this order: the longest counts most, and a near second counts too. */
static const double OVERLAP = 4;

/* What counters cannot tell, such as whether the data fit into another GPU's cache. */
static const double COUNTER_ERROR = 0.3;

/* Reads that need less than this on average are taken to be scattered over memory. */
static const double SCATTERED_BYTES = 48;

static double busy_sms(const ProfiledWork *work, const Gpu *gpu) {
    return fmin(fmax(work->blocks, isnan(work->blocks) ? INFINITY : 1), gpu->sm.count);
}

/* For each microsecond. */
static double rate_of(Use use, const ProfiledWork *work, const Gpu *gpu) {
    Roofline roofline = roofline_of(gpu, &(Counters){0}, (Mma){0});
    double share = busy_sms(work, gpu) / gpu->sm.count / 1e6;
    double ports = busy_sms(work, gpu) * gpu->l1.fill_bytes_per_cycle * gpu->sm.clock_mhz;
    switch (use) {
    case USES_DRAM: return fmin(gpu->dram.bandwidth_gbs * gpu->dram.efficiency * 1e3, ports);
    case USES_L2:
        return fmin(gpu->l2.size_kib ? roofline.levels[ROOF_L2].peak_bytes / 1e6 : INFINITY, ports);
    case USES_L1: return share * roofline.levels[ROOF_L1].peak_bytes;
    case USES_WARP_INSTRUCTIONS: /* in lanes, so that a wave counts twice */
        return busy_sms(work, gpu) * gpu->sm.clock_mhz *
               MIN(gpu->fp32.lanes, gpu->sm.schedulers * gpu->sm.warp_width);
    case USES_MATRIX_FLOPS:
        return share * peak_of(gpu, (Precision){OP_MATRIX, {.format = FORMAT_FP16}});
    default: return share * peak_flops(gpu, use == USES_FP64_FLOPS ? OP_FP64 : OP_FP32);
    }
}

/* In proportion to the time of a kernel that only waits for memory. */
static double waiting_of(const ProfiledWork *work, const Gpu *gpu) {
    double latency_us = gpu->l2.hit_latency_cycles / gpu->sm.clock_mhz +
                        gpu->dram.latency_ns / 1e3 +
                        (gpu->l3.size_kib ? gpu->l3.latency_ns / 1e3 : 0);
    double waves = work->blocks * work->threads / gpu->sm.count / gpu->sm.max_threads;
    return isnan(waves) ? latency_us : latency_us * fmax(waves, 1);
}

/* By how much larger sectors add to the bytes that reads move, or smaller ones take from them. */
static double growth_of(Use use, const Usage *usage, const Gpu *from, const Gpu *to) {
    double needed = usage->read_bytes / usage->reads;
    if (!(needed > 0) || (usage->counts_whole_lines && needed >= from->l1.sector_bytes))
        return 1;
    if (use == USES_L2)
        return fmax(needed, to->l1.sector_bytes) / fmax(needed, from->l1.sector_bytes);
    if (use == USES_DRAM && needed < SCATTERED_BYTES)
        return (double)MAX(to->dram.fetch_bytes, to->l1.sector_bytes) /
               MAX(from->dram.fetch_bytes, from->l1.sector_bytes);
    return 1;
}

/* Of all its launches, on the GPU that was profiled. */
static double busy_us_of(Use use, const ProfiledWork *work, const Gpu *gpu) {
    const Usage *usage = &work->usage;
    double amount = usage->amounts[use];
    if (use == USES_L2 && usage->counts_whole_lines)
        amount += usage->reads * gpu->l1.sector_bytes;
    if (use == USES_WARP_INSTRUCTIONS)
        amount *= gpu->sm.warp_width;
    return fmax(amount / rate_of(use, work, gpu), usage->busy_us[use]);
}

/* The part of every kernel's duration that is no work does not scale with the rest. */
static double fixed_share(const ProfiledWork *work, const Gpu *from) {
    return fmin(work->launches * from->launch.kernel_us / work->time_us, 1);
}

static double with_fixed_part(double ratio, const ProfiledWork *work, const Gpu *from,
                              const Gpu *to) {
    double share = fixed_share(work, from);
    return share > 0 ? (1 - share) * ratio + share * to->launch.kernel_us / from->launch.kernel_us
                     : ratio;
}

Scaling scale_by_counters(const ProfiledWork *work, const Gpu *from, const Gpu *to) {
    double before = 0, after = 0;
    for (Use use = 0; use < USES_COUNT; use++) {
        double busy_us = busy_us_of(use, work, from);
        before += pow(busy_us, OVERLAP);
        after += pow(busy_us * growth_of(use, &work->usage, from, to) * rate_of(use, work, from) /
                         rate_of(use, work, to),
                     OVERLAP);
    }
    double working_us = work->time_us * (1 - fixed_share(work, from));
    double waiting = fmax(pow(working_us, OVERLAP) - before, 0);
    after += waiting * pow(waiting_of(work, to) / waiting_of(work, from), OVERLAP);
    double ratio = with_fixed_part(after > 0 ? pow(after / (before + waiting), 1 / OVERLAP) : 1,
                                   work, from, to);
    return (Scaling){ratio, ratio / (1 + COUNTER_ERROR), ratio * (1 + COUNTER_ERROR)};
}

/* FP64 is left out: it would stretch the range thirtyfold towards a gaming card. */
Scaling scale_within_bounds(const ProfiledWork *work, const Gpu *from, const Gpu *to) {
    double low = waiting_of(work, to) / waiting_of(work, from), high = low, logs = log(low);
    unsigned count = 1;
    for (Use use = 0; use < USES_COUNT; use++) {
        if (use == USES_FP64_FLOPS)
            continue;
        double ratio = rate_of(use, work, from) / rate_of(use, work, to);
        low = fmin(low, ratio);
        high = fmax(high, ratio);
        logs += log(ratio);
        count++;
    }
    return (Scaling){with_fixed_part(exp(logs / count), work, from, to),
                     with_fixed_part(low, work, from, to), with_fixed_part(high, work, from, to)};
}

static double link_us_of(const ProfiledWork *work, const Gpu *gpu) {
    if (work->kind != WORK_COLLECTIVE) {
        Route route = work->kind == WORK_UPLOAD ? route_between(gpu, THE_HOST, 0)
                                                : route_between(gpu, 0, THE_HOST);
        return gpu->host.latency_us +
               (route.length ? work->bytes / link_gbs(gpu, route.links[0]) / 1e3 : 0);
    }
    bool fits = work->collective.count > 0 && work->collective.count <= system_gpus(gpu) &&
                collective_fits_nodes(gpu, &work->collective);
    return fits ? collective_schedule(gpu, &work->collective).alone_us : NAN;
}

bool scale_by_links(const ProfiledWork *work, const Gpu *from, const Gpu *to, Scaling *scaling) {
    double before_us = link_us_of(work, from), change = link_us_of(work, to) / before_us;
    if (!isfinite(change))
        return false;
    double ratio = 1 + fmin(work->launches * before_us / work->time_us, 1) * (change - 1);
    *scaling = (Scaling){ratio, fmin(ratio, change), fmax(ratio, change)};
    return true;
}

static double first_link_gbs(const ProfiledWork *work, const Gpu *gpu) {
    Route route =
        route_between(gpu, 0, work->kind == WORK_COLLECTIVE && system_gpus(gpu) > 1 ? 1 : THE_HOST);
    return route.length ? link_gbs(gpu, route.links[0]) : gpu->dram.bandwidth_gbs;
}

Scaling scale_unknown_transfer(const ProfiledWork *work, const Gpu *from, const Gpu *to) {
    double change = first_link_gbs(work, from) / first_link_gbs(work, to);
    return (Scaling){1, fmin(change, 1), fmax(change, 1)};
}
