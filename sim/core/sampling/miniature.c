#include "sim/core/sampling/miniature.h"

#include "sim/core/sampling/sampling.h"

enum {
    MOST_SHRINKING = 8,
    LEAST_SMS = 40,
    LEAST_SMS_IF_REGULAR = 16,
    LEAST_SMS_IF_LASTING = 8 /* its blocks run so long that chance evens out on a few */
};

enum { MOST_ROUGH_WAVES = 40 }; /* with more, leaving blocks out saves more */

static unsigned whole_partitions(const Gpu *gpu, double wanted) {
    uint64_t count = (uint64_t)wanted;
    if (gpu->group_cache.size_kib)
        count = round_up(count, gpu->group_cache.sms);
    count = round_up(count, gpu->l2.partitions);
    return count < gpu->sm.count / 2 ? (unsigned)count : gpu->sm.count;
}

/* Partitions and groups stay equal, and a miniature that saves little is not worth its error. */
static unsigned fit_to_layout(const Gpu *gpu, double wanted) {
    bool dies_are_equal = gpu->sm.count % gpu->l2.partitions == 0;
    return dies_are_equal ? whole_partitions(gpu, wanted) : gpu->sm.count;
}

bool blocks_drift_apart(const Replay *replay, const Survey *survey) {
    double wave = (double)replay->gpu->sm.count * replay->occupancy.blocks_per_sm;
    return survey->is_regular && survey->mean_lines > LONG_BLOCK_LINES &&
           survey->mean_work < 2 * LINE_WORK * survey->mean_lines &&
           (double)dim3_volume(replay->source->grid) >= MANY_WAVES * wave;
}

bool passes_outlast_l2(const Replay *replay, const Survey *survey) {
    return survey->makes_passes &&
           (double)replay->source->global_bytes > 4 * 1024.0 * replay->gpu->l2.size_kib;
}

/* The miniature fails where long blocks share data only because they run together, and where the
 * order within a wave decides whether data about as large as the L2 is still there on the next lap.
 */
static bool depends_on_whole_wave(const Replay *replay, const Survey *survey, double wave) {
    double l2_bytes = replay->gpu->l2.size_kib * 1024.0, wave_bytes = survey->block_bytes * wave;
    double near_bytes = l2_bytes / replay->gpu->l2.partitions;
    double array_bytes = (double)replay->source->global_bytes;
    if (passes_outlast_l2(replay, survey))
        return false;
    if (survey->is_regular &&
        array_bytes <= near_bytes * cache_easy_share(replay->gpu->l2.evenness))
        return false;
    /* Out of step, a block follows the last reader of its data by the lap's share of a wave. */
    bool shares_nothing =
        blocks_drift_apart(replay, survey) &&
        (array_bytes > wave_bytes || array_bytes * array_bytes / wave_bytes > 1.5 * l2_bytes);
    if (shares_nothing ||
        (survey->is_regular && array_bytes > 2 * wave_bytes && array_bytes > 2 * l2_bytes))
        return false;
    if (survey->mean_lines > LONG_BLOCK_LINES && wave_bytes > 1.25 * l2_bytes)
        return true;
    return survey->laps > 3 && array_bytes > near_bytes / 2 && array_bytes < 2 * l2_bytes &&
           (!survey->is_regular || wave_bytes > l2_bytes / 4);
}

unsigned miniature_for_many_waves(const Replay *replay, const Survey *survey) {
    const Gpu *gpu = replay->gpu;
    double wave = (double)gpu->sm.count * replay->occupancy.blocks_per_sm;
    /* Stragglers hold slots, of which a miniature has too few to spare. */
    if (survey->stragglers->len > 0 || depends_on_whole_wave(replay, survey, wave))
        return gpu->sm.count;
    double waves = (double)dim3_volume(replay->source->grid) / wave;
    double most = fmin(survey->is_regular ? gpu->sm.count : MOST_SHRINKING, 0.5 * waves);
    double shrinking =
        CLAMP(survey->mean_work * wave / ROUND_WORK * (survey->is_regular ? 4 : 1), 1, most);
    double least = !survey->is_regular                     ? LEAST_SMS
                   : survey->mean_lines > LONG_BLOCK_LINES ? LEAST_SMS_IF_LASTING
                                                           : LEAST_SMS_IF_REGULAR;
    return fit_to_layout(gpu, fmax(gpu->sm.count / shrinking, least));
}

/* The caches must not notice that blocks are missing: either each block streams through data of its
 * own, or all go round data that stays cached, so often that fetching it hardly counts. */
unsigned miniature_for_few_waves(const Replay *replay, const Survey *survey) {
    const Gpu *gpu = replay->gpu;
    double array_bytes = (double)replay->source->global_bytes;
    double blocks = (double)dim3_volume(replay->source->grid);
    double read_bytes = survey->mean_lines * replay->l1_line_bytes * blocks;
    bool streams =
        read_bytes <= 1.15 * array_bytes && array_bytes > 8 * 1024.0 * gpu_largest_cache_kib(gpu);
    bool circles = array_bytes <= gpu->l2.size_kib * 1024.0 / gpu->l2.partitions &&
                   read_bytes > 50 * array_bytes * gpu->sm.count;
    bool is_even = (uint64_t)blocks % gpu->sm.count == 0;
    return survey->is_regular && is_even && (streams || circles)
               ? fit_to_layout(gpu, LEAST_SMS_IF_LASTING)
               : gpu->sm.count;
}

unsigned miniature_for_rough_run(const Replay *replay, const Survey *survey) {
    const Gpu *gpu = replay->gpu;
    double blocks_per_sm = (double)dim3_volume(replay->source->grid) / gpu->sm.count;
    if (survey->stragglers->len > 0 || blocks_per_sm < 2 ||
        blocks_per_sm > MOST_ROUGH_WAVES * replay->occupancy.blocks_per_sm)
        return gpu->sm.count;
    return whole_partitions(gpu, LEAST_SMS_IF_REGULAR);
}
