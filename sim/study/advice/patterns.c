#include "sim/study/advice/patterns.h"

#include "model/banks.h"
#include "traces/workload/block_walk.h"
#include "traces/workload/rewrite/addresses.h"

enum { SAMPLED_BLOCKS = 5, MOST_OPS_OF_A_BLOCK = 40 * 1000 };

typedef struct {
    KernelSource *source;
    const Gpu *gpu;
    Patterns found;
    BankMemo memo;
    Tile loaded[TILE_SIZES], updated[TILE_SIZES];
} Reader;

void patterns_clear(Patterns *patterns) {
    g_array_unref(patterns->patterns);
    g_array_unref(patterns->lanes);
}

double bytes_accessed(const Patterns *patterns, Space space, OpClass op_class) {
    double bytes = 0;
    FOR_EACH_PATTERN (pattern, patterns)
        bytes += pattern_is(pattern, space, op_class) ? pattern->lanes * pattern->unit_bytes : 0;
    return bytes;
}

static ArrayExtent array_holding(const KernelSource *source, const WarpOp *op) {
    uint64_t address = lane_address(&op->access, lowest_bit(op->access.mask));
    for (unsigned i = 0; i < source->array_count; i++)
        if (source->arrays[i].space == op->space &&
            address - source->arrays[i].base < source->arrays[i].bytes)
            return source->arrays[i];
    return (ArrayExtent){.space = op->space};
}

static Pattern *pattern_of(Reader *reader, const WarpOp *op) {
    GArray *patterns = reader->found.patterns;
    Pattern wanted = {.site = op->instruction->site,
                      .array = array_holding(reader->source, op),
                      .op_class = op->instruction->op_class,
                      .has_result = !is_posted(op->instruction),
                      .is_copy = op->instruction->async != ASYNC_NONE,
                      .unit_bytes = op->access.bytes,
                      .fewest_lanes = MAX_WARP_WIDTH};
    for (unsigned i = patterns->len; i-- > 0;) {
        Pattern *known = &g_array_index(patterns, Pattern, i);
        if (known->site == wanted.site && pattern_is(known, op->space, wanted.op_class) &&
            known->array.base == wanted.array.base)
            return known;
    }
    g_array_append_val(patterns, wanted);
    return &g_array_index(patterns, Pattern, patterns->len - 1);
}

static unsigned cost_of(Reader *reader, Space space, const WarpAccess *access) {
    const Gpu *gpu = reader->gpu;
    if (space == SPACE_SHARED)
        return remembered_bank_cycles(&reader->memo, gpu->shared.banks, access, SHARES_WORDS);
    LineAccess lines[MAX_LINES_PER_ACCESS];
    return coalesce_by_groups(gpu, MAX(gpu->l1.line_bytes, gpu->l1.sector_bytes), access, lines);
}

static unsigned sectors_of(const Gpu *gpu, const WarpAccess *access) {
    LineAccess sectors[MAX_LINES_PER_ACCESS];
    return coalesce(MAX(gpu->l1.sector_bytes, MAX_LANE_BYTES), access, sectors);
}

static unsigned lanes_at_first_address(const WarpAccess *access) {
    uint64_t first = lane_address(access, lowest_bit(access->mask));
    unsigned count = 0;
    FOR_EACH_BIT (lane, access->mask)
        count += lane_address(access, lane) == first;
    return count;
}

static void note_access(Reader *reader, const WarpOp *op) {
    const WarpAccess *access = &op->access;
    WarpAccess adjacent = evenly_spaced(access, 0, access->bytes);
    Pattern *pattern = pattern_of(reader, op);
    double cost = cost_of(reader, op->space, access);
    unsigned lanes = count_bits(access->mask);
    pattern->accesses++;
    pattern->lanes += lanes;
    pattern->fewest_lanes = MIN(pattern->fewest_lanes, lanes);
    pattern->most_lanes = MAX(pattern->most_lanes, lanes);
    pattern->cost += cost;
    pattern->least_cost += cost_of(reader, op->space, &adjacent);
    if (cost > pattern->worst_cost) {
        pattern->worst_cost = cost;
        pattern->pitch = lane_pitch(access);
    }
    if (pattern->op_class == OP_ATOMIC)
        pattern->same_place += lanes_at_first_address(access);
    if (op->space != SPACE_GLOBAL)
        return;
    pattern->sectors += sectors_of(reader->gpu, access);
    pattern->least_sectors += sectors_of(reader->gpu, &adjacent);
    if (pattern->op_class == OP_STORE || pattern->is_copy) /* a copy is staged already */
        return;
    Tile *tiles = pattern->op_class == OP_LOAD ? reader->loaded : reader->updated;
    for (unsigned size = 0; size < TILE_SIZES; size++)
        pattern->served[size] += tile_serves(&tiles[size], access);
}

static void note_instruction(Reader *reader, const WarpOp *op) {
    const Instruction *instruction = op->instruction;
    Patterns *found = &reader->found;
    found->instructions++;
    found->of_class[instruction->op_class]++;
    found->fp32_fmas += instruction->op_class == OP_FP32 ? instruction->flops / 2.0 : 0;
    if (instruction->op_class == OP_BRANCH || !op->access.mask)
        return;
    LaneUse *use = &g_array_index(found->lanes, LaneUse, instruction->site);
    double idle = 1 - (double)count_bits(op->access.mask) / reader->gpu->sm.warp_width;
    use->idle += idle;
    use->interleaved += is_one_run(op->access.mask) ? 0 : idle;
}

static bool is_access(const WarpOp *op) {
    return is_memory_class(op->instruction->op_class) && op->access.mask && op->access.bytes &&
           !op->instruction->is_scalar && (op->space == SPACE_GLOBAL || op->space == SPACE_SHARED);
}

/* Warps take turns, an access at a time, as they roughly would on the GPU. */
static void read_block(Reader *reader, BlockWalk *walk) {
    Patterns *found = &reader->found;
    g_array_set_size(found->lanes, reader->source->site_count);
    for (unsigned size = 0; size < TILE_SIZES; size++) {
        tile_empty(&reader->loaded[size]);
        tile_empty(&reader->updated[size]);
    }
    g_autofree unsigned *barriers = g_new0(unsigned, walk->warps);
    WarpOp op;
    unsigned ops = 0;
    for (; ops < MOST_OPS_OF_A_BLOCK && block_walk_next(walk, &op); ops++) {
        note_instruction(reader, &op);
        if (op.instruction->op_class == OP_BARRIER && ++barriers[walk->warp] > found->barriers) {
            found->barriers = barriers[walk->warp];
            found->last_barrier = op.instruction->site;
        }
        if (!is_access(&op))
            continue;
        if (walk->warp > 0)
            found->needed_barriers = MAX(found->needed_barriers, barriers[walk->warp] + 1);
        note_access(reader, &op);
        block_walk_pass_turn(walk);
    }
    found->blocks++;
    found->is_cut_short |= ops == MOST_OPS_OF_A_BLOCK;
}

Patterns patterns_of(KernelSource *source, const Gpu *gpu) {
    Reader reader = {.source = source,
                     .gpu = gpu,
                     .found = {.patterns = g_array_new(false, false, sizeof(Pattern)),
                               .lanes = g_array_new(false, true, sizeof(LaneUse))}};
    for (int size = 0; size < TILE_SIZES; size++) {
        reader.loaded[size] = tile_new(tile_bytes(size));
        reader.updated[size] = tile_new(tile_bytes(size));
    }
    uint64_t blocks = dim3_volume(source->grid);
    for (uint64_t i = 0; i < MIN(SAMPLED_BLOCKS, blocks) && !source->error &&
                         reader.found.instructions < 2 * MOST_OPS_OF_A_BLOCK;
         i++) {
        /* At random, so that no edge of the grid is always met. */
        if (source->skipping)
            source->skipping->seek_block(
                source, blocks <= SAMPLED_BLOCKS ? i : scale_to(scramble(i + 1), blocks));
        BlockWalk walk;
        if (!block_walk_start(&walk, source, gpu->sm.warp_width))
            break;
        read_block(&reader, &walk);
        block_walk_end(&walk);
    }
    for (unsigned size = 0; size < TILE_SIZES; size++) {
        g_free(reader.loaded[size].pieces);
        g_free(reader.updated[size].pieces);
    }
    return reader.found;
}
