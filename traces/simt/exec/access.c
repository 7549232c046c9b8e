/* Finds the array and the addresses of each lane of an access, and checks its bounds. */
#include "traces/simt/exec/access.h"

#include <inttypes.h>

/* An address that is this far from every array was not meant for any of them. */
#define FAR_BYTES (UINT64_C(1) << 26U)

static bool holds(const Array *array, uint64_t address, uint64_t bytes) {
    return bytes <= array_bytes(array) && address - array->address <= array_bytes(array) - bytes;
}

static uint64_t distance_to(const Array *array, uint64_t address) {
    uint64_t end = array->address + array_bytes(array);
    return address < array->address ? array->address - address : address - MIN(address, end);
}

static const Array *nearest_array(const Program *program, uint64_t address) {
    const Array *nearest = program_array(program, 0);
    for (unsigned i = 1; i < program->arrays->len; i++)
        if (distance_to(program_array(program, i), address) < distance_to(nearest, address))
            nearest = program_array(program, i);
    return nearest;
}

bool fail_out_of_bounds(const Warp *warp, const Step *step, uint64_t lane, const Array *array,
                        uint64_t element) {
    return executor_fault(warp, step, lane, ERROR_ILLEGAL_ADDRESS,
                          "accesses %s[%" PRId64 "], out of bounds of its %" PRIu64
                          " elements; guard the access with 'if', or enlarge the array",
                          array->name, (int64_t)element, array->length);
}

/* A running program's allocations have no type, and a launch is only given those near it. */
static void fail_in_program(const Warp *warp, const Step *step, uint64_t lane, const Buffer *buffer,
                            uint64_t address, uint64_t bytes) {
    const char *verb = step_writes_memory(step) ? "writes" : "reads";
    int64_t offset = (int64_t)(address - buffer->address);
    if (buffer->is_freed)
        executor_fault(warp, step, lane, ERROR_ILLEGAL_ADDRESS, "%s %s after it was freed", verb,
                       buffer->name);
    else
        executor_fault(warp, step, lane, ERROR_ILLEGAL_ADDRESS,
                       "%s out of bounds: %" PRIu64 " bytes at offset %" PRId64
                       " of %s, which has %" PRIu64 " bytes",
                       verb, bytes, offset, buffer->name, buffer->bytes);
}

static void fail_outside(const Warp *warp, const Step *step, uint64_t lane, const Array *array,
                         uint64_t address, uint64_t bytes) {
    int64_t offset = (int64_t)(address - array->address), size = array->element_bytes;
    bool is_programs = array->buffer && (array->buffer->shared || array->buffer->is_freed);
    bool is_stray = warp->launch->program->follows_pointers &&
                    distance_to(array, address) > MAX(FAR_BYTES, array_bytes(array));
    if (is_programs && !is_stray && array->space == SPACE_GLOBAL)
        fail_in_program(warp, step, lane, array->buffer, address, bytes);
    else if (address >= BUFFER_ADDRESS_END + FAR_BYTES && is_stray)
        executor_fault(warp, step, lane, ERROR_ILLEGAL_ADDRESS,
                       "accesses address 0x%" PRIx64 ", out of bounds of every buffer; it may be "
                       "a pointer to the host's memory",
                       address);
    else if ((is_programs && is_stray) ||
             (address < LOCAL_WINDOW && array->address - address > LOCAL_WINDOW / 2 &&
              (array->stands_for_others || array->space == SPACE_CONSTANT)))
        executor_fault(warp, step, lane, ERROR_ILLEGAL_ADDRESS,
                       "accesses address 0x%" PRIx64 ", out of bounds of every buffer; check that "
                       "each pointer is given one",
                       address);
    else if (offset < 0)
        fail_out_of_bounds(warp, step, lane, array, (uint64_t)((offset + 1) / size - 1));
    else
        fail_out_of_bounds(warp, step, lane, array,
                           MAX((uint64_t)offset / (uint64_t)size,
                               MIN(array->length, ((uint64_t)offset + bytes) / (uint64_t)size)));
}

/* A block has no memory of its own where no access is meant for it. */
static bool has_home(const Warp *warp, const Step *step, unsigned array) {
    return !step->computed || !step->pointer_bytes || step->moves_values || warp->block->regions ||
           warp->launch->memory->homes[array].region;
}

const Array *array_reached(const Warp *warp, const Step *step, uint64_t lane, uint64_t address,
                           uint64_t bytes) {
    const Program *program = warp->launch->program;
    const Array *expected = program_array(program, step->array);
    if (holds(expected, address, bytes))
        return expected;
    bool may_be_other = expected->stands_for_others || !step->pointer_bytes || step->moves_values;
    int found = may_be_other ? array_holding(program, address) : -1;
    if (found >= 0 && holds(program_array(program, (unsigned)found), address, bytes) &&
        has_home(warp, step, (unsigned)found))
        return program_array(program, (unsigned)found);
    Array blamed = may_be_other ? *nearest_array(program, address) : *expected;
    blamed.stands_for_others = may_be_other;
    fail_outside(warp, step, lane, &blamed, address, bytes);
    return NULL;
}

/* Active or not. */
static inline uint64_t lanes_within(const Warp *warp, const Step *step, const Array *array) {
    if (step->pointer_bytes > array_bytes(array))
        return 0;
    const LanePool *pool = &warp->launch->pool;
    const Lanes *pointer = operand_of(warp, step, POINTER);
    int64_t offset = (int64_t)((uint64_t)step->offset - array->address), least = 0, most = 0;
    uint64_t last = array_bytes(array) - step->pointer_bytes;
    if (lanes_range(pool, pointer, &least, &most) &&
        (uint64_t)multiply_add(least, step->scale, offset) <= last &&
        (uint64_t)multiply_add(most, step->scale, offset) <= last)
        return UINT64_MAX;
    return lanes_at_most(pool, pointer, step->scale, offset, last);
}

static Span span_of_first(const Warp *warp, const Step *step, uint64_t mask) {
    uint64_t lane = lowest_bit(mask);
    const Array *array =
        array_reached(warp, step, lane, address_in(warp, step, lane), step->pointer_bytes);
    return array ? (Span){array, mask & lanes_within(warp, step, array), array->base} : (Span){0};
}

bool next_span(const Warp *warp, const Step *step, Span *span, uint64_t *left) {
    *left &= ~span->mask;
    if (!*left)
        return false;
    Span next = span_of_first(warp, step, *left);
    if (next.array)
        next.origin = span->origin + (next.array->address - span->array->address);
    *span = next;
    return next.array;
}

/* Lanes of a generic access that lead to another space than the first are not timed. */
static Span locate_slowly(const Warp *warp, const Step *step, uint64_t *timed) {
    Span first = span_of_first(warp, step, *timed), span = first;
    for (uint64_t left = *timed & ~span.mask; span.array && left; left &= ~span.mask) {
        span = span_of_first(warp, step, left);
        if (span.array && span.array->space != first.array->space)
            *timed &= ~span.mask;
    }
    return span.array ? first : span;
}

VECTORISED static void scale_lanes(const int64_t *restrict index, unsigned width, int64_t scale,
                                   int64_t first, int64_t *restrict addresses) {
    FOR_EACH_LANE (lane, width)
        addresses[lane] = multiply_add(index[lane], scale, first);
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
    if (!warp->addresses)
        warp->addresses = lanes_take(pool).lanes;
    scale_lanes(index->lanes, pool->width, scale, first, warp->addresses);
    access->lanes = (const uint64_t *)warp->addresses;
}

bool locate_lanes(Warp *warp, const Step *step, uint64_t mask, WarpOp *op, Span *span) {
    const Array *expected = program_array(warp->launch->program, step->array);
    *span = (Span){expected, mask, expected->base};
    op->access.mask = mask;
    if (mask & ~lanes_within(warp, step, expected))
        *span = locate_slowly(warp, step, &op->access.mask);
    if (!span->array)
        return false;
    if (step->is_unkept)
        array_state(warp, span->array)->has_unkept_writes = true;
    op->space = span->array->space;
    op->access.bytes = step->pointer_bytes;
    set_addresses(warp, operand_of(warp, step, POINTER), step->scale,
                  (int64_t)((uint64_t)step->offset + span->origin - span->array->address),
                  &op->access);
    return true;
}

bool locate_pointer(Warp *warp, const Step *step, WarpOp *op) {
    Span span;
    return locate_lanes(warp, step, guarded_lanes(warp, step), op, &span);
}
