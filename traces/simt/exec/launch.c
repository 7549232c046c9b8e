/* Forms threads into warps, and opens blocks of them. */
#include "traces/simt/exec/executor.h"

#include <limits.h>

enum { MOST_PREFETCHED_BYTES = 8 * HOST_LINE_BYTES };

static bool has_block_values(const Program *program) {
    for (unsigned i = 0; i < program->arrays->len; i++) {
        const Array *array = program_array(program, i);
        if ((array->is_read || array->keeps_stores) &&
            (array->space == SPACE_SHARED || array->space == SPACE_LOCAL))
            return true;
    }
    return false;
}

static ThreadBlock *block_new(Launch *launch) {
    unsigned warps = launch->warps_per_block, slots = launch->program->value_slots;
    ThreadBlock *block = ARENA_NEW(&launch->arena, ThreadBlock, 1);
    block->stream.warps = ARENA_NEW(&launch->arena, void *, warps);
    block->warps = ARENA_NEW(&launch->arena, Warp, warps);
    Lanes *values = ARENA_NEW(&launch->arena, Lanes, warps * slots);
    for (unsigned i = 0; i < warps; i++) {
        block->warps[i] = (Warp){
            .launch = launch, .values = values + (size_t)i * slots, .block = block, .number = i};
        block->stream.warps[i] = &block->warps[i];
    }
    if (has_block_values(launch->program)) {
        block->regions = ARENA_NEW(&launch->arena, BlockRegion, launch->memory->block_slots);
        launch_memory_init_block(launch->memory, block->regions, launch->pool.width);
    }
    g_ptr_array_add(launch->blocks, block);
    return block;
}

/* A block can be closed before its end, so lanes may still be waiting from then. */
static void start_warp(Warp *warp, unsigned threads) {
    warp->alive = low_bits(threads);
    warp->path = (Path){.join = UINT_MAX, .mask = warp->alive};
    warp->yielded.mask = 0;
    warp->is_out_of_step = false;
    warp->unbounded_trips = warp->piece = 0;
    memset(warp->skipped_trips, 0, sizeof warp->skipped_trips);
    if (warp->parked)
        g_array_set_size(warp->parked, 0);
    if (warp->at_barrier)
        g_array_set_size(warp->at_barrier, 0);
}

BlockStream *launch_open_block(KernelSource *source) {
    Launch *launch = (Launch *)source;
    if (launch->next_block == dim3_volume(source->grid))
        return NULL;
    GPtrArray *spare = launch->spare_blocks;
    ThreadBlock *block =
        spare->len ? g_ptr_array_steal_index_fast(spare, spare->len - 1) : block_new(launch);
    block->stream.index = launch->next_block++;
    block->position = dim3_position(source->grid, block->stream.index);
    for (unsigned i = 0, width = launch->pool.width; i < launch->warps_per_block; i++)
        start_warp(&block->warps[i], MIN(width, source->needs.threads - i * width));
    for (unsigned i = 0; block->regions && i < launch->memory->block_slots; i++)
        block->regions[i].formula.block_index = block->position;
    block->taken_columns = 0;
    note_progress(launch);
    if (launch->open_blocks)
        g_hash_table_insert(launch->open_blocks, GSIZE_TO_POINTER(block->stream.index), block);
    return &block->stream;
}

void launch_close_block(KernelSource *source, BlockStream *stream) {
    Launch *launch = (Launch *)source;
    ThreadBlock *block = (ThreadBlock *)stream;
    for (unsigned i = 0; block->regions && i < launch->memory->block_slots; i++)
        region_reset(&block->regions[i].region);
    for (unsigned i = 0; i < launch->warps_per_block; i++)
        block->warps[i].alive = 0;
    g_clear_pointer(&block->is_word_stale, g_free);
    if (launch->open_blocks)
        g_hash_table_remove(launch->open_blocks, GSIZE_TO_POINTER(stream->index));
    g_ptr_array_add(launch->spare_blocks, block);
    launch->unbounded_trips = 0;
}

static Lanes thread_index(LanePool *pool, Dim3 block, unsigned warp, unsigned axis) {
    Lanes index = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++) {
        /* Lanes past the end of a flat block count on, so that its index stays a formula. */
        Dim3 at = dim3_position(block, (uint64_t)warp * pool->width + lane);
        index.lanes[lane] = (int64_t)(axis == LANE_AXIS ? lane : dim3_along(at, axis));
    }
    lanes_compact(pool, &index);
    return index;
}

static void set_up_values(Launch *launch) {
    const Program *program = launch->program;
    launch->constants = ARENA_NEW(&launch->arena, Lanes, program->constants->len);
    for (unsigned i = 0; i < program->constants->len; i++)
        launch->constants[i] = lanes_uniform(g_array_index(program->constants, int64_t, i));
    launch->thread_index =
        arena_take(&launch->arena, launch->warps_per_block * sizeof *launch->thread_index);
    for (unsigned warp = 0; warp < launch->warps_per_block; warp++)
        for (unsigned axis = 0; axis <= LANE_AXIS; axis++)
            launch->thread_index[warp][axis] =
                thread_index(&launch->pool, program->block, warp, axis);
}

static bool copies_values(const Program *program) {
    FOR_EACH_STEP (step, program)
        if (step->moves_values ||
            (step->computed && step_is_memory(step) && step->instruction.async == ASYNC_REMOTE))
            return true;
    return false;
}

void launch_init(Launch *launch, const Program *program, LaunchMemory *memory,
                 unsigned warp_width) {
    unsigned threads = (unsigned)dim3_volume(program->block);
    /* Rows follow the block's x axis where a warp spans several, so tid.y stays a formula. */
    unsigned row_shift = lowest_bit(program->block.y > 1 ? program->block.x | 32U : 32U);
    *launch = (Launch){
        .source = {.grid = program->grid,
                   .block = program->block,
                   .needs = {.threads = threads},
                   .upcoming_bytes =
                       (unsigned)MIN(program->value_slots * sizeof(Lanes), MOST_PREFETCHED_BYTES),
                   .cluster_blocks = program->cluster_blocks > 1 ? program->cluster_blocks : 0},
        .program = program,
        .memory = memory,
        .scope = scope_current(),
        .patience = INT64_MAX,
        .arrays = g_new0(ArrayState, program->arrays->len),
        .pool = {warp_width, row_shift, &launch->arena, NULL},
        .warps_per_block = (unsigned)divide_up(threads, warp_width),
        .blocks = g_ptr_array_new(),
        .spare_blocks = g_ptr_array_new(),
        .warnings = warnings_new()};
    launch->source.shares_values = launch->source.copies_values = copies_values(program);
    if (launch->source.copies_values && launch->source.cluster_blocks)
        launch->open_blocks = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < program->arrays->len; i++)
        launch->source.shares_values |= program_array(program, i)->keeps_stores;
    set_up_values(launch);
}

static void block_destroy(const Launch *launch, ThreadBlock *block) {
    for (unsigned i = 0; i < launch->warps_per_block; i++) {
        g_clear_pointer(&block->warps[i].parked, g_array_unref);
        g_clear_pointer(&block->warps[i].at_barrier, g_array_unref);
    }
    for (unsigned i = 0; block->regions && i < launch->memory->block_slots; i++)
        region_destroy(&block->regions[i].region);
    g_free(block->is_word_stale);
}

void launch_destroy(Launch *launch) {
    for (unsigned i = 0; i < launch->blocks->len; i++)
        block_destroy(launch, launch->blocks->pdata[i]);
    g_ptr_array_unref(launch->blocks);
    g_ptr_array_unref(launch->spare_blocks);
    g_clear_pointer(&launch->open_blocks, g_hash_table_unref);
    if (launch->printed)
        g_string_free(launch->printed, true);
    g_free(launch->arrays);
    warnings_destroy(&launch->warnings);
    arena_destroy(&launch->arena);
}
