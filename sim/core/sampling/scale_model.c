#include "sim/core/sampling/scale_model.h"

/* Distinct lines of one array, each weighted by the iterations that it stands for. */
typedef struct {
    double read[CACHE_COPIES], all[CACHE_COPIES];
} Distinct;

typedef struct {
    GHashTable *partitions_of_line;
    GHashTable *pages; /* each with its die */
    unsigned partition;
    double requested;
    Distinct *arrays;
} Overlap;

static void count_line(const Probe *probe, G_GNUC_UNUSED const WarpOp *op,
                       const LineRequest *request, G_GNUC_UNUSED Signature *signature) {
    Overlap *overlap = probe->context;
    gpointer line = GSIZE_TO_POINTER(request->address + (request->kind == REQUEST_WRITE));
    size_t seen = GPOINTER_TO_SIZE(g_hash_table_lookup(overlap->partitions_of_line, line));
    size_t own = (size_t)1 << overlap->partition;
    const Gpu *gpu = probe->replay->gpu;
    if (probe->replay->exceeds_tlb_reach)
        g_hash_table_add(overlap->pages, GSIZE_TO_POINTER(request->address / 1024 /
                                                              gpu->tlb.page_kib * gpu_dies(gpu) +
                                                          overlap->partition % gpu_dies(gpu)));
    overlap->requested += probe->weight;
    if (seen & own || probe->new_lines == 0)
        return;
    g_hash_table_insert(overlap->partitions_of_line, line, GSIZE_TO_POINTER(seen | own));
    Distinct *lines = &overlap->arrays[array_at(probe->replay->source, request->address)];
    for (unsigned copies = IN_PARTITIONS; copies <= (seen ? IN_PARTITIONS : ON_GPU); copies++) {
        lines->all[copies] += probe->new_lines;
        lines->read[copies] += request->kind == REQUEST_WRITE ? 0 : probe->new_lines;
    }
}

static void add_block(Probe *probe, uint64_t index) {
    ((Overlap *)probe->context)->partition = (unsigned)(index % probe->replay->gpu->l2.partitions);
    probe_block(probe, index);
}

/* Where only one warp of each block was probed, the others are taken to be like it. The caller
 * frees the counts. */
static Distinct *count_for(const Probe *probe, const Census *census, uint64_t blocks) {
    const Overlap *overlap = probe->context;
    unsigned arrays = probe->replay->source->array_count + 1;
    double factor = census->mean.of[DEMAND_LINES] * (double)blocks / fmax(overlap->requested, 1);
    Distinct *counts = g_memdup2(overlap->arrays, arrays * sizeof *counts);
    for (Distinct *lines = counts; lines < counts + arrays; lines++) {
        for (unsigned copies = 0; copies < CACHE_COPIES; copies++) {
            lines->read[copies] *= factor;
            lines->all[copies] *= factor;
        }
    }
    return counts;
}

/* The first blocks often lie at a boundary and do less. Persistent ones leave the rest nothing. */
static uint64_t typical_round(const Census *census, const BlockChoice *choice, uint64_t wave) {
    uint64_t round = (choice->all_blocks - wave) / choice->all_round / 2,
             first = round * choice->all_round;
    Signature middle = work_map_mean(&census->grid, (double)first, (double)(first + wave));
    return !census->is_racy && middle.of[DEMAND_LINES] >= census->mean.of[DEMAND_LINES] / 2 ? round
                                                                                            : 0;
}

/* Returns the chosen blocks' share of the pages. */
static double probe_wave(const Replay *replay, const Census *census, const BlockChoice *choice,
                         double budget, Distinct **own, Distinct **all) {
    uint64_t own_blocks = MIN(choice->blocks, choice->round * choice->rounds_per_wave);
    uint64_t all_blocks = MIN(choice->all_blocks, choice->all_round * choice->rounds_per_wave);
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL),
                          pages = g_hash_table_new(NULL, NULL);
    g_autofree Distinct *arrays = g_new0(Distinct, replay->source->array_count + 1);
    Overlap overlap = {lines, pages, .arrays = arrays};
    bool is_dear = census->least_effort * (double)all_blocks > budget;
    Probe probe = {replay,
                   count_line,
                   &overlap,
                   1,
                   is_dear ? census->loading_warp : ALL_WARPS,
                   .is_aligned = true};
    uint64_t round = typical_round(census, choice, all_blocks);
    for (uint64_t number = 0; number < own_blocks; number++)
        add_block(&probe, chosen_block(choice, round * choice->round + number));
    *own = count_for(&probe, census, own_blocks);
    unsigned own_pages = g_hash_table_size(pages);
    for (uint64_t index = round * choice->all_round; index < round * choice->all_round + all_blocks;
         index++)
        if (index - chosen_block(choice, index / choice->all_round * choice->round) >=
            choice->round)
            add_block(&probe, index);
    *all = count_for(&probe, census, all_blocks);
    replay->source->skipping->seek_block(replay->source, 0);
    return share_of(own_pages, g_hash_table_size(pages));
}

static double share_between(double own, double all, double least) {
    return all > 0 ? CLAMP(own / all, least, 1) : least;
}

/* Lines are shared for as long as they stay cached: for a wave, or where all fit, for ever. Returns
 * the share of the cache that the chosen blocks need. */
static double compare_lines(ScaleModel *model, const Replay *whole, const Census *census,
                            unsigned kind, const Distinct *own, const Distinct *all) {
    const Gpu *gpu = whole->gpu;
    double copies = kind == ON_GPU ? 1 : gpu->l2.partitions,
           lines_per_byte = copies / whole->l1_line_bytes;
    double all_waves =
        fmax((double)census->blocks / (gpu->sm.count * whole->occupancy.blocks_per_sm), 1);
    double cache_kib = kind == ON_GPU ? gpu_largest_cache_kib(gpu) : gpu->l2.size_kib;
    double waves =
        locality_footprint(census->locality).all_bytes * copies <= 1024 * cache_kib ? all_waves : 1;
    double share = model->choice.is_slab ? share_of(model->choice.round, model->choice.all_round)
                                         : model->scale.rates,
           own_room = 0, all_room = 0, brought = 0, unshared = 0;
    /* Many laps round data that is far larger than the cache find nothing of the lap before. */
    double all_bytes = locality_footprint(census->locality).all_bytes;
    bool is_cyclic = all_bytes > 3 * 1024 * cache_kib &&
                     census->mean.of[DEMAND_NEW_BYTES] * (double)census->blocks > 16 * all_bytes;
    for (unsigned i = 0; i <= whole->source->array_count; i++) {
        Footprint bytes = locality_array_footprint(census->locality, i);
        double most = bytes.all_bytes * lines_per_byte,
               most_read = bytes.read_bytes * lines_per_byte;
        own_room += fmin(own[i].all[kind] * waves, most);
        all_room += fmin(all[i].all[kind] * waves, most);
        /* Blocks that each cover an array share it, if it stays cached until the last has. */
        double covered = bytes.read_bytes * copies <= 1024 * cache_kib ? most_read : INFINITY;
        model->first[i][kind] =
            share / share_between(fmin(own[i].read[kind] * waves, covered),
                                  fmin(all[i].read[kind] * waves, covered), share);
        double read = own[i].read[kind] * all_waves;
        brought += read;
        unshared += model->choice.is_slab || is_cyclic ? read * model->first[i][kind]
                                                       : fmin(read, most_read * share);
    }
    if (kind == ON_GPU)
        model->shared_share = 1 - unshared / fmax(brought, 1e-9);
    else
        model->l2_fullness = all_room * whole->l1_line_bytes / fmax(1024.0 * gpu->l2.size_kib, 1);
    return share_between(own_room, all_room, share) * model->scale.rates / share;
}

static bool is_at_edge(const Cache *cache, unsigned size_kib, double bytes) {
    return cache->held > 0 && bytes > 0.35 * 1024 * size_kib && bytes < 2.0 * 1024 * size_kib;
}

ScaleModel scale_model_for(const Replay *whole, const Census *census, unsigned sms, double budget) {
    const KernelSource *source = whole->source;
    ScaleModel model = {&whole->device->l2,
                        block_choice_of(census->blocks, whole->sm_count, sms,
                                        whole->occupancy.blocks_per_sm, source->cluster_blocks),
                        .scale.sms = sms,
                        .first = g_malloc0_n(source->array_count + 1, sizeof *model.first),
                        .unseen = g_new0(Counters, 1)};
    model.choice.alignment = census->is_uniform ? 0 : MAX(source->cluster_blocks, 1);
    model.scale.rates = model.choice.share;
    double bytes = locality_footprint(census->locality).all_bytes;
    const L2 *l2 = model.whole;
    model.has_uncertain_leftovers =
        is_at_edge(&l2->partitions->cache, whole->gpu->l2.size_kib, bytes) ||
        is_at_edge(&l2->behind.cache, whole->gpu->l3.size_kib, bytes);
    model.read_bytes = locality_footprint(census->locality).read_bytes *
                       share_of(model.choice.blocks, census->blocks);
    if (!census_is_uneven(census) && !census->is_racy)
        prefer_slab(&model.choice, (uint64_t)source->grid.x * source->grid.y,
                    MIN(gpu_dies(whole->gpu), sms) * MAX(source->cluster_blocks, 1));
    g_autofree Distinct *own = NULL, *all = NULL;
    model.scale.pages = probe_wave(whole, census, &model.choice, budget, &own, &all);
    model.scale.l2_size = compare_lines(&model, whole, census, IN_PARTITIONS, own, all);
    model.scale.l3_size = compare_lines(&model, whole, census, ON_GPU, own, all);
    return model;
}

void scale_model_clear(ScaleModel *model) {
    g_free(model->first);
    g_free(model->unseen);
}

Device *scale_model_device(const ScaleModel *model, Device *whole) {
    Gpu gpu = gpu_scaled(&whole->gpu, model->scale);
    Device *device = device_new(&gpu);
    arena_use_huge_pages(&device->arena);
    for (unsigned sm = 0; sm < gpu.sm.count; sm++)
        device_tlb(whole, sm);
    device->tlbs = whole->tlbs;
    device->now = whole->now;
    l2_crowd(&device->l2, cache_dirty_share(&whole->l2.partitions->cache));
    cache_crowd(&device->l2.behind.cache, cache_dirty_share(&whole->l2.behind.cache));
    return device;
}

/* A line of an earlier launch lasts until this one has used as many others as lie behind it. `own`
 * is the scale model's cache, of which those make the same share. */
static bool is_left_in(const Cache *whole, const Cache *own, const LineRequest *request) {
    double used = own->ways ? share_of(own->fills, cache_capacity(own)) : 1;
    return used < 1 && cache_age_of(whole, request->address, request->pieces) + used < 1;
}

void scale_model_prepare_read(const ScaleModel *model, const Replay *replay, unsigned partition,
                              const LineRequest *request, AccessTiming timing) {
    const L2 *whole = model->whole;
    L2 *l2 = &replay->device->l2;
    const Cache *own = &l2->partitions[partition].cache;
    Warming warming = {replay->events.now, AT_ONCE, false, model->unseen};
    if (is_left_in(&whole->partitions[partition].cache, own, request)) {
        l2_warm(l2, partition, request, warming);
        return;
    }
    warming.is_from_afar = true;
    if (is_left_in(&l2_home_of(whole, partition, request->address)->cache, own, request) ||
        is_left_in(&whole->behind.cache, &l2->behind.cache, request))
        l2_warm(l2, partition, request, warming);
    /* Blocks that share lines keep in step, since the one in front waits for them. So an absent
     * block has only just asked. */
    const double *first = model->first[array_at(replay->source, request->address)];
    double lot = (double)scramble(request->address / l2->line_bytes) * 0x1p-64;
    warming.timing = timing;
    warming.is_from_afar = lot < first[IN_PARTITIONS];
    if (lot >= fmin(first[IN_PARTITIONS], first[ON_GPU]))
        l2_warm(l2, partition, request, warming);
}
