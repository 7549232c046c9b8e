#include "sim/core/sampling/scale_model.h"

enum { LEAST_SMS = 8 };

/* The reads of some blocks, each weighted by the trips that it stands for. */
typedef struct {
    GHashTable *partitions_of_line;
    unsigned partition;
    double reads, new_in_partition, new_on_gpu;
} Overlap;

static void count_read(void *context, uint64_t address, double weight) {
    Overlap *overlap = context;
    gpointer line = GSIZE_TO_POINTER(address);
    size_t seen = GPOINTER_TO_SIZE(g_hash_table_lookup(overlap->partitions_of_line, line));
    size_t own = (size_t)1 << overlap->partition;
    overlap->reads += weight;
    overlap->new_on_gpu += seen ? 0 : weight;
    if (seen & own)
        return;
    overlap->new_in_partition += weight;
    g_hash_table_insert(overlap->partitions_of_line, line, GSIZE_TO_POINTER(seen | own));
}

/* Adds those blocks of the real first wave that the model has, or those that it has not. */
static Overlap add_blocks(Overlap overlap, const Replay *replay, const Survey *survey,
                          const ScaleModel *model, bool are_own) {
    for (uint64_t index = 0; index < MIN(model->real_wave, dim3_volume(replay->source->grid));
         index++) {
        bool is_own = index % model->real_round < model->sm_count &&
                      model_block_of(model, index) < MIN(model->wave, model->blocks);
        if (is_own != are_own)
            continue;
        overlap.partition = (unsigned)(index % replay->gpu->l2.partitions);
        survey_reads(survey, replay, index, count_read, &overlap);
    }
    overlap.reads = fmax(overlap.reads, 1);
    return overlap;
}

static double footprint(const Overlap *overlap, const Survey *survey) {
    return (1 - survey->store_share) * overlap->new_in_partition / overlap->reads +
           survey->store_share;
}

/* Compares the model's first wave with the real one. */
static void find_sharing(ScaleModel *model, const Replay *replay, const Survey *survey) {
    uint64_t own_blocks = MIN(model->wave, model->blocks);
    uint64_t all_blocks = MIN(model->real_wave, dim3_volume(replay->source->grid));
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    Overlap own = add_blocks((Overlap){.partitions_of_line = lines}, replay, survey, model, true);
    Overlap all = add_blocks(own, replay, survey, model, false);
    double share = own.reads / all.reads;
    model->first_in_partition = share * all.new_in_partition / fmax(own.new_in_partition, 1);
    model->first_on_gpu = share * all.new_on_gpu / fmax(own.new_on_gpu, 1);
    model->capacity_share = fmin((double)own_blocks / (double)all_blocks * footprint(&own, survey) /
                                     fmax(footprint(&all, survey), 1e-9),
                                 1);
}

ScaleModel scale_model_of(const Replay *replay, const Survey *survey) {
    const Gpu *gpu = replay->gpu;
    uint64_t blocks = dim3_volume(replay->source->grid), all_sms = gpu->sm.count;
    uint64_t together = MAX(replay->source->cluster_blocks, 1);
    uint64_t sms = round_up(LEAST_SMS, gpu->group_cache.size_kib ? gpu->group_cache.sms : 1);
    sms = round_up(sms, gpu->l2.partitions);
    /* How many larger clusters fit depends on the size of each GPC. */
    if (!survey->is_tiled || together > 2 || sms % together || 2 * sms > MIN(all_sms, blocks))
        return (ScaleModel){0};
    ScaleModel model = {.sm_count = (unsigned)sms,
                        .wave = sms * replay->occupancy.blocks_per_sm,
                        .real_wave =
                            all_sms / together * together * replay->occupancy.blocks_per_sm};
    /* Without matrix units, tiles come through the L1, so each SM gets the blocks that it would. */
    model.real_round = survey->multiplies ? sms : all_sms / together * together;
    uint64_t last_wave = divide_up(blocks % model.real_wave * model.wave, model.real_wave);
    model.blocks = MAX(blocks / model.real_wave * model.wave + round_up(last_wave, together), sms);
    model.rate_share = blocks < model.real_wave ? (double)model.blocks / (double)blocks
                                                : (double)model.wave / (double)model.real_wave;
    find_sharing(&model, replay, survey);
    return model;
}

void scale_model_fetch_for(const ScaleModel *model, L2 *l2, unsigned partition,
                           const Request *request) {
    double lot = (double)scramble(request->address / l2->line_bytes) * 0x1p-64;
    if (lot >= model->first_in_partition)
        l2_touch(l2, partition, request);
    else if (lot >= model->first_on_gpu)
        l2_touch(l2, (partition + 1) % l2->gpu->l2.partitions, request);
}
