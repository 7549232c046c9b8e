#include "sim/core/sampling/work_map.h"

#include <glib.h>
#include <math.h>

static void merge_pairs(WorkMap *map) {
    for (unsigned i = 1; i < map->bin_count; i++) {
        WorkBin bin = map->bins[i];
        map->bins[i] = (WorkBin){0};
        signature_add(&map->bins[i / 2].sum, 1, &bin.sum);
        map->bins[i / 2].weight += bin.weight;
    }
    map->width *= 2;
}

void work_map_add(WorkMap *map, unsigned most_bins, uint64_t position, double weight,
                  const Signature *sample) {
    if (!map->bins)
        *map = (WorkMap){most_bins, 1, .bins = g_new0(WorkBin, most_bins)};
    g_assert(map->bins);
    while (position / map->width >= map->bin_count)
        merge_pairs(map);
    WorkBin *bin = &map->bins[position / map->width];
    signature_add(&bin->sum, weight, sample);
    bin->weight += weight;
    map->samples++;
    map->end = MAX(map->end, position + 1);
}

static unsigned bins_in_use(const WorkMap *map) {
    return (unsigned)((map->end - 1) / map->width + 1);
}

void work_map_finish(WorkMap *map, unsigned samples_per_bin) {
    if (!map->bins)
        return;
    while (bins_in_use(map) > MAX(map->samples / samples_per_bin, 1))
        merge_pairs(map);
    map->bin_count = bins_in_use(map);
    map->before = g_new0(Signature, map->bin_count + 1);
    const WorkBin *known = map->bins;
    while (known->weight == 0)
        known++;
    for (unsigned i = 0; i < map->bin_count; i++) {
        known = map->bins[i].weight > 0 ? &map->bins[i] : known;
        map->before[i + 1] = map->before[i];
        signature_add(&map->before[i + 1], (double)map->width / known->weight, &known->sum);
    }
}

void work_map_destroy(WorkMap *map) {
    g_free(map->bins);
    g_free(map->before);
    *map = (WorkMap){0};
}

static Signature sum_up_to(const WorkMap *map, double position) {
    double bins = position / (double)map->width;
    unsigned bin = (unsigned)fmin(bins, map->bin_count - 1);
    Signature sum = signature_times(&map->before[bin], 1 - (bins - bin));
    signature_add(&sum, bins - bin, &map->before[bin + 1]);
    return sum;
}

Signature work_map_sum(const WorkMap *map, double first, double end) {
    if (!map->before)
        return (Signature){0};
    Signature sum = sum_up_to(map, end), before = sum_up_to(map, first);
    signature_add(&sum, -1, &before);
    for (Demand demand = 0; demand < DEMAND_COUNT; demand++)
        sum.of[demand] = fmax(sum.of[demand], 0);
    return sum;
}
