#include "traces/workload/rewrite/addresses.h"

#include "model/sectors.h"

#include <stdlib.h>

uint64_t lane_pitch(const WarpAccess *access) {
    uint64_t pairs = access->mask & access->mask >> 1U, pitch = 0;
    if (pairs && is_evenly_spaced(access))
        return (uint64_t)llabs(access->stride);
    unsigned agreeing = 0;
    FOR_EACH_BIT (lane, pairs) {
        int64_t step = (int64_t)(lane_address(access, lane + 1) - lane_address(access, lane));
        pitch = lane == lowest_bit(pairs) ? (uint64_t)llabs(step) : pitch;
        agreeing += (uint64_t)llabs(step) == pitch;
    }
    return 4 * agreeing >= 3 * count_bits(pairs) ? pitch : 0;
}

/* An odd number of places keeps rows that are a power of two apart from sharing one. */
Tile tile_new(unsigned bytes) {
    unsigned count = bytes / PIECE_BYTES | 1U;
    return (Tile){g_new0(uint64_t, count), count};
}

void tile_empty(Tile *tile) {
    for (unsigned i = 0; i < tile->count; i++)
        tile->pieces[i] = 0;
}

bool tile_serves(Tile *tile, const WarpAccess *access) {
    bool serves = true;
    uint64_t last = 0;
    bool is_uniform = access->mask && is_evenly_spaced(access) && access->stride == 0;
    FOR_EACH_BIT (lane, is_uniform ? access->mask & -access->mask : access->mask) {
        uint64_t piece = lane_address(access, lane) / PIECE_BYTES + 1;
        if (piece == last)
            continue;
        uint64_t *place = &tile->pieces[piece % tile->count];
        serves &= *place == piece;
        last = *place = piece;
    }
    return serves;
}

const RewrittenArray *rewritten_array_of(const Rewrite *rewrite, const WarpOp *op) {
    if (!is_memory_class(op->instruction->op_class) || !op->access.mask || !op->access.bytes)
        return NULL;
    uint64_t address = lane_address(&op->access, lowest_bit(op->access.mask));
    for (unsigned i = 0; i < rewrite->array_count; i++) {
        const RewrittenArray *array = &rewrite->arrays[i];
        const ArrayExtent *extent = &array->extent;
        if (extent->space == op->space && (extent->name ? address - extent->base < extent->bytes
                                                        : lane_pitch(&op->access) == array->pitch))
            return array;
    }
    return NULL;
}

static uint64_t interleaved(const RewrittenArray *array, uint64_t offset) {
    uint64_t record = offset / array->row_bytes, within = offset % array->row_bytes;
    uint64_t place = record % MAX_WARP_WIDTH, in_field = within % array->unit_bytes;
    return (record - place) * array->row_bytes + (within - in_field) * MAX_WARP_WIDTH +
           place * array->unit_bytes + in_field;
}

static uint64_t padded(const RewrittenArray *array, uint64_t offset) {
    return offset + offset / array->row_bytes * array->unit_bytes;
}

/* Evenly spaced lanes become a formula again, which the core handles much faster. */
static void list_addresses(WarpAccess *access, const uint64_t *addresses) {
    uint64_t first = lowest_bit(access->mask), last = highest_bit(access->mask);
    int64_t stride = (int64_t)(addresses[last] - addresses[first]) / (int64_t)MAX(last - first, 1);
    *access = evenly_spaced(access, addresses[first] - first * (uint64_t)stride, stride);
    FOR_EACH_BIT (lane, access->mask)
        if (lane_address(access, lane) != addresses[lane])
            access->lanes = addresses;
}

/* Whether the lanes name one field of consecutive records that are interleaved together. */
static bool become_adjacent(const RewrittenArray *array, const WarpAccess *access) {
    uint64_t first = lowest_bit(access->mask), last = highest_bit(access->mask);
    uint64_t record = (lane_address(access, first) - array->extent.base) / array->row_bytes;
    return is_evenly_spaced(access) && (uint64_t)access->stride == array->row_bytes &&
           first < last && record % MAX_WARP_WIDTH + last - first < MAX_WARP_WIDTH;
}

static void move_lanes(RewriteKind kind, const RewrittenArray *array, WarpAccess *access,
                       uint64_t *addresses) {
    uint64_t base = array->extent.base, first = lowest_bit(access->mask);
    if (kind == REWRITE_INTERLEAVE && become_adjacent(array, access)) {
        uint64_t start = base + interleaved(array, lane_address(access, first) - base);
        *access = evenly_spaced(access, start - first * array->unit_bytes, array->unit_bytes);
        return;
    }
    FOR_EACH_BIT (lane, access->mask) {
        uint64_t offset = lane_address(access, lane) - base;
        addresses[lane] =
            base + (kind == REWRITE_PAD ? padded(array, offset) : interleaved(array, offset));
    }
    list_addresses(access, addresses);
}

/* Whoever writes the tile is free to lay it out without conflicts. */
static void read_from_tile(WarpOp *op) {
    op->space = SPACE_SHARED;
    op->access = evenly_spaced(&op->access, 0, op->access.bytes);
}

/* The first update of a place stays in global memory, and stands for the block's final one. */
static void update_in_tile(const Rewrite *rewrite, WarpOp *op, uint64_t *addresses) {
    FOR_EACH_BIT (lane, op->access.mask)
        addresses[lane] = lane_address(&op->access, lane) % rewrite->tile_bytes;
    op->space = SPACE_SHARED;
    list_addresses(&op->access, addresses);
}

void rewrite_op(const Rewrite *rewrite, Tile *tile, WarpOp *op, uint64_t *addresses) {
    const Instruction *instruction = op->instruction;
    const RewrittenArray *array = rewritten_array_of(rewrite, op);
    if (!array)
        return;
    switch (rewrite->kind) {
    case REWRITE_INTERLEAVE:
    case REWRITE_PAD: move_lanes(rewrite->kind, array, &op->access, addresses); break;
    case REWRITE_STAGE:
        if (instruction->op_class == OP_LOAD && !instruction->async && !instruction->is_scalar &&
            tile_serves(tile, &op->access))
            read_from_tile(op);
        break;
    case REWRITE_PRIVATISE:
        if (instruction->op_class == OP_ATOMIC && tile_serves(tile, &op->access))
            update_in_tile(rewrite, op, addresses);
        break;
    case REWRITE_ADJACENT:
        if (instruction->site == rewrite->site)
            op->access = evenly_spaced(&op->access, 0, op->access.bytes);
        break;
    default: break;
    }
}
