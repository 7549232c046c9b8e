#include "traces/simt/executor.h"

#include <inttypes.h>

bool fail_out_of_bounds(const Warp *warp, const Step *step, uint64_t lane, const Array *array,
                        uint64_t element) {
    return executor_fail(warp, step, lane,
                         "accesses %s[%" PRId64 "], out of bounds of its %" PRIu64
                         " elements; guard the access with 'if', or enlarge the array",
                         array->name, (int64_t)element, array->length);
}

static bool check_bounds(const Warp *warp, const Step *step, const Array *array) {
    const LanePool *pool = &warp->launch->pool;
    const Lanes *index = operand_of(warp, step, 0);
    uint64_t offset = (uint64_t)step->offset;
    int64_t least = 0, most = 0;
    if (lanes_range(pool, index, &least, &most) && (uint64_t)least + offset < array->length &&
        (uint64_t)most + offset < array->length)
        return true;
    FOR_EACH_BIT (lane, warp->path.mask) {
        uint64_t element = (uint64_t)lanes_at(pool, index, lane) + offset;
        if (element >= array->length)
            return fail_out_of_bounds(warp, step, lane, array, element);
    }
    return true;
}

void set_addresses(Warp *warp, const Lanes *index, int64_t scale, int64_t first,
                   WarpAccess *access) {
    LanePool *pool = &warp->launch->pool;
    access->base = (uint64_t)multiply_add(index->base, scale, first);
    access->stride = multiply_add(index->lane_step, scale, 0);
    access->row_stride = multiply_add(index->row_step, scale, 0);
    bool one_row = pool->width >> pool->row_shift == 1 ||
                   (uint64_t)access->row_stride == (uint64_t)access->stride << pool->row_shift;
    access->row_shift = (uint8_t)(one_row ? highest_bit(MAX_WARP_WIDTH) : pool->row_shift);
    access->lanes = NULL;
    if (!index->lanes)
        return;
    if (!warp->addresses.lanes)
        warp->addresses = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++)
        warp->addresses.lanes[lane] = multiply_add(index->lanes[lane], scale, first);
    access->lanes = (const uint64_t *)warp->addresses.lanes;
}

/* Where one component of one lane's element is kept. */
typedef struct {
    GHashTable *table;
    gpointer key;
} Cell;

static Cell cell_of(const Warp *warp, const WarpOp *op, uint64_t lane, unsigned component) {
    GHashTable **table = op->space == SPACE_GLOBAL ? &warp->launch->stored : &warp->block->stored;
    if (!*table)
        *table = g_hash_table_new(NULL, NULL);
    uint64_t owner = op->space == SPACE_LOCAL ? 1 + warp->number * MAX_WARP_WIDTH + lane : 0;
    /* An element has at least a byte for each component. Scrambling loses nothing, and makes the
     * low bits, which the table hashes, differ between owners. */
    uint64_t key = scramble((owner << 32U) + lane_address(&op->access, lane) + component);
    return (Cell){*table, GSIZE_TO_POINTER(key)};
}

static void write_cell(Cell cell, int64_t value) {
    g_hash_table_insert(cell.table, cell.key, GSIZE_TO_POINTER(value));
}

static Lanes load_component(Warp *warp, const Step *step, const WarpOp *op, unsigned component) {
    LanePool *pool = &warp->launch->pool;
    Lanes result = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++)
        result.lanes[lane] = lanes_at(pool, operand_of(warp, step, 1 + component), lane);
    FOR_EACH_BIT (lane, warp->path.mask) {
        Cell cell = cell_of(warp, op, lane, component);
        gpointer stored = NULL;
        if (g_hash_table_lookup_extended(cell.table, cell.key, NULL, &stored))
            result.lanes[lane] = (int64_t)GPOINTER_TO_SIZE(stored);
        if (step->code != CODE_ATOMIC)
            continue;
        int64_t old = result.lanes[lane], given = lanes_at(pool, operand_of(warp, step, 2), lane);
        int64_t one = step->combine == CODE_MULTIPLY_ADD ? 1 : bits_of(1);
        bool adds = step->combine == CODE_MULTIPLY_ADD || step->combine == CODE_REAL_MULTIPLY_ADD;
        write_cell(cell, evaluate(step->combine, old, adds ? one : given, given));
    }
    return result;
}

static void move_values(Warp *warp, const Step *step, const WarpOp *op, const Array *array) {
    LanePool *pool = &warp->launch->pool;
    unsigned width = step->code == CODE_ATOMIC ? 1 : step->operand_count - 1U;
    Lanes loaded[MAX_VECTOR_WIDTH] = {{0}};
    for (unsigned i = 0; i < width; i++) {
        const Lanes *given = operand_of(warp, step, 1 + i);
        if (step->code == CODE_STORE) {
            FOR_EACH_BIT (lane, warp->path.mask)
                write_cell(cell_of(warp, op, lane, i), lanes_at(pool, given, lane));
        } else {
            loaded[i] =
                array->is_tracked ? load_component(warp, step, op, i) : lanes_copy(pool, given);
        }
    }
    /* Only now, as a result may share its slot with an operand. */
    for (unsigned i = 0; i < width; i++) {
        if (i < step->result_count)
            set_result(warp, step, i, loaded[i]);
        else
            lanes_release(pool, &loaded[i]);
    }
}

bool locate_access(Warp *warp, const Step *step, WarpOp *op) {
    const Array *array = program_array(warp->launch->program, step->array);
    if (!check_bounds(warp, step, array))
        return false;
    op->space = array->space;
    op->access.bytes = (uint8_t)array->element_bytes;
    set_addresses(warp, operand_of(warp, step, 0), array->element_bytes,
                  multiply_add(step->offset, array->element_bytes, (int64_t)array->base),
                  &op->access);
    return true;
}

bool execute_memory(Warp *warp, const Step *step, WarpOp *op) {
    if (!locate_access(warp, step, op))
        return false;
    if (step->computed)
        move_values(warp, step, op, program_array(warp->launch->program, step->array));
    return true;
}
