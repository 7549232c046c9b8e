/* A source that hands every call on to another, and changes the operations that come back. */
#include "model/support/error.h"
#include "traces/workload/rewrite/addresses.h"
#include "traces/workload/rewrite/omissions.h"

typedef struct {
    KernelSource source;
    KernelSource *inner;
    const Rewrite *rewrite;
    unsigned warps_per_block;
    GPtrArray *blocks, *spare_blocks;
    unsigned warp_width;
    uint64_t effort; /* so far */
} Rewritten;

typedef struct {
    Rewritten *launch;
    void *inner;
    Tile *tile;
    WarpHistory history;
    uint64_t addresses[MAX_WARP_WIDTH];
} Warp;

typedef struct {
    BlockStream stream, *inner;
    Warp *warps;
    Tile tile;
} Block;

static void block_free(gpointer data) {
    Block *block = data;
    g_free(block->stream.warps);
    g_free(block->warps);
    g_free(block->tile.pieces);
    g_free(block);
}

static Block *block_new(Rewritten *launch) {
    Block *block = g_new(Block, 1);
    *block = (Block){.stream.warps = g_new(void *, launch->warps_per_block),
                     .warps = g_new(Warp, launch->warps_per_block),
                     .tile = tile_new(launch->rewrite->tile_bytes)};
    for (unsigned i = 0; i < launch->warps_per_block; i++) {
        block->warps[i] = (Warp){.launch = launch, .tile = &block->tile};
        block->stream.warps[i] = &block->warps[i];
    }
    g_ptr_array_add(launch->blocks, block);
    return block;
}

static void take_over_error(Rewritten *launch) {
    if (launch->inner->error && !launch->source.error)
        launch->source.error = g_error_copy(launch->inner->error);
}

static BlockStream *open_block(KernelSource *source) {
    Rewritten *launch = (Rewritten *)source;
    BlockStream *inner = launch->inner->methods->open_block(launch->inner);
    source->register_count = launch->inner->register_count;
    source->site_count = launch->inner->site_count;
    take_over_error(launch);
    if (!inner)
        return NULL;
    GPtrArray *spare = launch->spare_blocks;
    Block *block =
        spare->len ? g_ptr_array_steal_index_fast(spare, spare->len - 1) : block_new(launch);
    block->inner = inner;
    block->stream.index = inner->index;
    tile_empty(&block->tile);
    for (unsigned i = 0; i < launch->warps_per_block; i++) {
        block->warps[i].inner = inner->warps[i];
        block->warps[i].history =
            (WarpHistory){i, launch->warps_per_block, .width = launch->warp_width};
    }
    return &block->stream;
}

static void close_block(KernelSource *source, BlockStream *stream) {
    Rewritten *launch = (Rewritten *)source;
    launch->inner->methods->close_block(launch->inner, ((Block *)stream)->inner);
    g_ptr_array_add(launch->spare_blocks, stream);
}

/* One for the instruction, and about one for each cache line that it touches. */
static uint64_t effort_of(const WarpOp *op) {
    enum { LINE_BYTES = 128 };
    const WarpAccess *access = &op->access;
    if (!is_memory_class(op->instruction->op_class) || op->space != SPACE_GLOBAL || !access->mask ||
        !access->bytes)
        return 1;
    uint64_t first = lane_address(access, lowest_bit(access->mask));
    uint64_t last = lane_address(access, highest_bit(access->mask));
    return 2 + MIN((MAX(first, last) - MIN(first, last)) / LINE_BYTES, count_bits(access->mask));
}

static bool is_out_of_time(Rewritten *launch) {
    uint64_t most = launch->rewrite->most_effort;
    bool is_out = most && launch->effort > most;
    if (is_out && !launch->source.error)
        fail(&launch->source.error, "the changed kernel takes too long to simulate");
    return is_out;
}

static bool next(void *stream, WarpOp *op) {
    Warp *warp = stream;
    Rewritten *launch = warp->launch;
    while (!is_out_of_time(launch) && launch->inner->methods->next(warp->inner, op)) {
        if (rewrite_omits(launch->rewrite, &warp->history, op)) {
            launch->effort++;
            continue;
        }
        rewrite_op(launch->rewrite, warp->tile, op, warp->addresses);
        launch->effort += effort_of(op);
        return true;
    }
    take_over_error(launch);
    return false;
}

static SiteName name_site(const KernelSource *source, uint32_t site) {
    const KernelSource *inner = ((const Rewritten *)source)->inner;
    return inner->methods->name_site(inner, site);
}

static void add_warnings(const KernelSource *source, Warnings *warnings) {
    const KernelSource *inner = ((const Rewritten *)source)->inner;
    inner->methods->add_warnings(inner, warnings);
}

static void free_rewritten(KernelSource *source) {
    Rewritten *launch = (Rewritten *)source;
    kernel_source_free(launch->inner);
    g_ptr_array_unref(launch->blocks);
    g_ptr_array_unref(launch->spare_blocks);
    g_free(launch);
}

static const SourceMethods METHODS = {open_block,   close_block,    next, name_site,
                                      add_warnings, free_rewritten, NULL};

static void seek_block(KernelSource *source, uint64_t index) {
    KernelSource *inner = ((Rewritten *)source)->inner;
    inner->skipping->seek_block(inner, index);
}

static uint64_t trips_left(const void *stream, unsigned loop) {
    const Warp *warp = stream;
    return warp->launch->inner->skipping->trips_left(warp->inner, loop);
}

static void skip_trips(void *stream, unsigned loop, uint64_t trips) {
    Warp *warp = stream;
    warp->launch->inner->skipping->skip_trips(warp->inner, loop, trips);
}

typedef struct {
    Warp *warp;
    OpVisitor visit;
    void *context;
} Trip;

static void visit_rewritten(void *context, const WarpOp *original) {
    const Trip *trip = context;
    if (rewrite_omits(trip->warp->launch->rewrite, &trip->warp->history, original))
        return;
    WarpOp op = *original;
    uint64_t addresses[MAX_WARP_WIDTH]; /* the warp's own belong to the operation last pulled */
    rewrite_op(trip->warp->launch->rewrite, trip->warp->tile, &op, addresses);
    trip->visit(trip->context, &op);
}

static void run_trip(void *stream, unsigned loop, OpVisitor visit, void *context) {
    Warp *warp = stream;
    warp->launch->inner->skipping->run_trip(warp->inner, loop, visit_rewritten,
                                            &(Trip){warp, visit, context});
    take_over_error(warp->launch);
}

static const SkipMethods SKIPPING = {seek_block, trips_left, skip_trips, run_trip};

KernelSource *rewrite_source(KernelSource *source, const Rewrite *rewrite, const Gpu *gpu) {
    Rewritten *launch = g_new(Rewritten, 1);
    *launch = (Rewritten){*source,
                          source,
                          rewrite,
                          (unsigned)divide_up(source->needs.threads, gpu->sm.warp_width),
                          g_ptr_array_new_with_free_func(block_free),
                          g_ptr_array_new(),
                          .warp_width = gpu->sm.warp_width};
    KernelSource *outer = &launch->source;
    outer->methods = &METHODS;
    outer->skipping = source->skipping ? &SKIPPING : NULL;
    outer->name = g_strdup(source->name);
    outer->origin = g_strdup(source->origin);
    outer->needs.registers -= MIN(rewrite->fewer_registers, outer->needs.registers);
    outer->needs.shared_bytes =
        (uint64_t)MAX((int64_t)outer->needs.shared_bytes + rewrite->more_shared_bytes, 0);
    return outer;
}
