#include "sim/core/sampling/warming.h"

#include "traces/workload/block_walk.h"

static L2 *l2_of(const Warmer *warmer) {
    return &warmer->replay->device->l2;
}

void warmer_flush(Warmer *warmer) {
    const struct WaitingRequest *end = warmer->waiting + warmer->waiting_count;
    for (const struct WaitingRequest *one = warmer->waiting; one < end; one++)
        l2_prefetch_lines(l2_of(warmer), one->partition, one->place, one->request.address);
    for (const struct WaitingRequest *one = warmer->waiting; one < end; one++) {
        if (warmer->model && one->request.kind == REQUEST_READ)
            scale_model_prepare_read(warmer->model, warmer->replay, one->partition, &one->request,
                                     AT_ONCE);
        l2_warm(l2_of(warmer), one->partition, &one->request,
                (Warming){warmer->replay->events.now, AT_ONCE, false, &warmer->counters});
    }
    warmer->waiting_count = 0;
}

static void send(Warmer *warmer, const LineRequest *request) {
    L2Place place = l2_place_of(l2_of(warmer), warmer->partition, request);
    l2_prefetch_sets(l2_of(warmer), warmer->partition, place, request->address);
    warmer->waiting[warmer->waiting_count++] =
        (struct WaitingRequest){*request, warmer->partition, place};
    if (warmer->waiting_count == WAITING_REQUESTS)
        warmer_flush(warmer);
}

static void warm_request(void *context, G_GNUC_UNUSED const WarpOp *op,
                         const LineRequest *request) {
    Warmer *warmer = context;
    uint64_t key = scramble(((request->address + request->kind) << 8U | request->pieces) * 32 +
                            warmer->partition);
    if (warmer->recent[key % RECENT_REQUESTS] != key)
        send(warmer, request);
    warmer->recent[key % RECENT_REQUESTS] = key;
    warmer->counters.l1_lines++;
    warmer->effort += (double)LINE_EFFORT / UNTIMED_SPEEDUP;
}

void warm_op(void *context, const WarpOp *op) {
    Warmer *warmer = context;
    warmer->effort += 1.0 / UNTIMED_SPEEDUP;
    if (makes_requests(op))
        visit_requests(warmer->replay, op, 0, warm_request, warmer);
}

typedef struct {
    BlockWalk walk;
    unsigned partition;
} WarmedBlock;

static bool start_block(const Warmer *warmer, uint64_t index, WarmedBlock *block) {
    const Gpu *gpu = warmer->replay->gpu;
    KernelSource *source = warmer->replay->source;
    bool is_dealt_in_turn = gpu->l2.per_die || index < gpu->sm.count;
    block->partition = (unsigned)((is_dealt_in_turn ? index : scramble(index)) %
                                  MIN(gpu->l2.partitions, gpu->sm.count));
    source->skipping->seek_block(source, index);
    return !source->error && block_walk_start(&block->walk, source, gpu->sm.warp_width);
}

void warm_block(Warmer *warmer, uint64_t index) {
    WarmedBlock block;
    if (!start_block(warmer, index, &block))
        return;
    warmer->partition = block.partition;
    for (WarpOp op; block_walk_next(&block.walk, &op);)
        warm_op(warmer, &op);
    block_walk_end(&block.walk);
}

/* Each of its warps goes on to its next access. False once the block has ended. */
static bool take_turn(Warmer *warmer, WarmedBlock *block) {
    warmer->partition = block->partition;
    for (unsigned accesses = 0; accesses < block->walk.warps;) {
        WarpOp op;
        if (!block_walk_next(&block->walk, &op))
            return false;
        warm_op(warmer, &op);
        if (makes_requests(&op)) {
            accesses++;
            block_walk_pass_turn(&block->walk);
        }
    }
    return true;
}

void warm_wave(Warmer *warmer, uint64_t first, uint64_t end) {
    g_autofree WarmedBlock *blocks = g_new(WarmedBlock, end - first);
    size_t count = 0;
    for (uint64_t number = first; number < end; number++)
        count += start_block(warmer, real_block(warmer->model, number), &blocks[count]);
    while (count) {
        size_t running = 0;
        for (WarmedBlock *block = blocks; block < blocks + count; block++) {
            if (take_turn(warmer, block))
                blocks[running++] = *block;
            else
                block_walk_end(&block->walk);
        }
        count = running;
    }
}

void warmer_read(Warmer *warmer, double factor, Tally *sum) {
    warmer_flush(warmer);
    tally_add_counters(sum, factor, &warmer->counters);
    tally_add_fills(sum, factor, l2_of(warmer));
}

double warmer_capacity(const Warmer *warmer, unsigned level) {
    const Gpu *gpu = warmer->replay->gpu;
    return 1024.0 * (level == LEVEL_L2 ? gpu->l2.size_kib : gpu->l3.size_kib) /
           l2_of(warmer)->line_bytes;
}

double warmer_copies_of(const Warmer *warmer, unsigned level, double bytes) {
    const ScaleModel *model = warmer->model;
    if (level == LEVEL_L3)
        return bytes * (model ? model->scale.l3_size : 1);
    return bytes * (model ? model->whole->gpu->l2.partitions * model->scale.l2_size
                          : warmer->replay->gpu->l2.partitions);
}

bool warmer_holds_all_data(const Warmer *warmer, unsigned level) {
    const L2 *l2 = l2_of(warmer);
    const Cache *cache = level == LEVEL_L2 ? &l2->partitions->cache : &l2->behind.cache;
    double bytes =
        warmer_copies_of(warmer, level, locality_footprint(warmer->census->locality).all_bytes);
    double evenness = (double)cache->sets.run / cache->sets.count;
    return bytes / l2->line_bytes <= warmer_capacity(warmer, level) * cache_easy_share(evenness);
}

static void age_cache(const Warmer *warmer, unsigned level, Cache *cache, double fills,
                      double dirtied) {
    if (fills >= 1 && !warmer_holds_all_data(warmer, level))
        cache_age(cache, (uint64_t)fills, dirtied / fills);
}

void warmer_age(const Warmer *warmer, const Tally *skipped) {
    L2 *l2 = l2_of(warmer);
    double partitions = l2->gpu->l2.partitions;
    for (unsigned i = 0; i < partitions; i++)
        age_cache(warmer, LEVEL_L2, &l2->partitions[i].cache,
                  skipped->counts[TALLY_FILLS + LEVEL_L2] / partitions,
                  skipped->counts[TALLY_DIRTIED] / partitions);
    age_cache(warmer, LEVEL_L3, &l2->behind.cache, skipped->counts[TALLY_FILLS + LEVEL_L3],
              TALLY_OF(skipped, dram_write_bytes) / l2->line_bytes);
}

/* A launch goes through its arrays side by side, so each is warmed a part at a time. */
enum { EXTENT_PARTS = 256 };

static void warm_part(Warmer *warmer, Extent extent, unsigned part, LineRequestKind kind,
                      unsigned copies) {
    unsigned line_bytes = l2_of(warmer)->line_bytes,
             partitions = warmer->replay->gpu->l2.partitions;
    uint64_t first = extent.first / line_bytes, lines = divide_up(extent.end, line_bytes) - first;
    for (uint64_t line = lines * part / EXTENT_PARTS; line < lines * (part + 1) / EXTENT_PARTS;
         line++) {
        uint64_t address = (first + line) * line_bytes;
        Pieces pieces = pieces_touched(words_between(address, line_bytes));
        for (unsigned copy = 0; copy < copies; copy++) {
            warmer->partition = (unsigned)((scramble(address) % partitions + copy) % partitions);
            send(warmer,
                 &(LineRequest){address, (uint8_t)kind, .pieces = pieces, .covered = pieces});
        }
    }
}

void warm_footprint(Warmer *warmer) {
    const Census *census = warmer->census;
    const Gpu *gpu = warmer->replay->gpu;
    Footprint bytes = locality_footprint(census->locality);
    if (bytes.all_bytes >
        2 * 1024 * gpu_largest_cache_kib(gpu)) { /* none of it will be met again */
        double written = bytes.written_bytes / bytes.all_bytes;
        l2_crowd(l2_of(warmer),
                 written / (l2_of(warmer)->has_homes ? 2 - 1.0 / gpu->l2.partitions : 1));
        cache_crowd(&l2_of(warmer)->behind.cache, written);
        return;
    }
    double reads =
        census->mean.of[DEMAND_BYTES] * (double)census->blocks / fmax(bytes.all_bytes, 1);
    bool is_copied = reads >= 2.0 * gpu->l2.partitions &&
                     bytes.read_bytes * gpu->l2.partitions <= 2 * 1024.0 * gpu->l2.size_kib;
    for (unsigned part = 0; part < EXTENT_PARTS; part++) {
        for (unsigned i = 0; i < warmer->replay->source->array_count; i++) {
            warm_part(warmer, census->locality->extents[i][0], part, REQUEST_READ,
                      is_copied ? gpu->l2.partitions : 1);
            warm_part(warmer, census->locality->extents[i][1], part, REQUEST_WRITE, 1);
        }
    }
    warmer_flush(warmer);
}
