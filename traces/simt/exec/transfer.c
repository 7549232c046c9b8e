/* Moves the values of loads and stores. Where they cannot go straight between flat memory and the
 * lanes, they pass through a buffer that has each lane's bytes after the last's. */
#include "traces/simt/exec/transfer.h"

#include "traces/simt/exec/elements.h"

enum { STAGING_BYTES = MAX_WARP_WIDTH * MAX_LANE_BYTES };

/* A generated array that is read this often over is worth keeping, up to this size. */
enum { READS_BEFORE_KEEPING = 4, MOST_KEPT_BYTES = 256 << 20 };

static Region *region_of(const Warp *warp, const Array *array) {
    const ArrayHome *home = &warp->launch->memory->homes[array_index(warp, array)];
    return home->region ? home->region : &warp->block->regions[home->block_slot].region;
}

static uint64_t thread_start(const Warp *warp, const Array *array, uint64_t lane) {
    return array->space == SPACE_LOCAL ? thread_of(warp, lane) * array_bytes(array) : 0;
}

static const char *how_to_fill(const Array *array) {
    if (array->buffer)
        return "add them, as in =random or =file(PATH), or =0 to confirm";
    return array->type ? "add a formula, as in '= random(index, n)', or '= 0' to confirm"
                       : "fill the symbol in a .workload file";
}

static bool is_blank(const Warp *warp, const Array *array) {
    const Allocation *allocation = warp->launch->memory->homes[array_index(warp, array)].allocation;
    if (allocation && !region_is_untouched(&allocation->region))
        return false;
    bool is_from_host = array->space == SPACE_GLOBAL || array->space == SPACE_CONSTANT;
    return array->buffer ? !array->buffer->is_given : is_from_host;
}

static void note_zeros(Warp *warp, const Array *array) {
    Launch *launch = warp->launch;
    ArrayState *state = array_state(warp, array);
    if (state->was_read_blank || !(state->has_unkept_writes || is_blank(warp, array)))
        return;
    state->was_read_blank = true;
    if (state->has_unkept_writes)
        add_warning(&launch->warnings, 0,
                    "addresses or branches of %s depend on %s, but what MMAs or bulk copies "
                    "store there is not computed, so it reads what was there before",
                    launch->program->name, array->name);
    else
        add_warning(&launch->warnings, 0,
                    "addresses or branches of %s depend on %s, whose contents were not given and "
                    "are zero; %s",
                    launch->program->name, array->name, how_to_fill(array));
}

static Region *region_to_read(Warp *warp, const Array *array) {
    Region *region = region_of(warp, array);
    if (region_is_all_zeros(region) ||
        (array->space == SPACE_GLOBAL && array_state(warp, array)->has_unkept_writes))
        note_zeros(warp, array);
    return region;
}

/* Null after failing the launch. */
static uint8_t *claim(Warp *warp, const Step *step, uint64_t lane, const Array *array,
                      uint64_t offset, size_t bytes) {
    if (array->space == SPACE_CONSTANT) {
        executor_fail(warp, step, lane, "writes to %s, which is constant", array->name);
        return NULL;
    }
    uint8_t *place = region_claim(region_of(warp, array), offset, bytes);
    if (!place)
        executor_fail(warp, step, lane, "writes to %s, and this computer has no memory to keep it",
                      array->name);
    return place;
}

void memory_read(Warp *warp, uint64_t lane, const Array *array, uint64_t address, size_t bytes,
                 void *out) {
    region_read(region_to_read(warp, array),
                thread_start(warp, array, lane) + address - array->address, bytes, out);
}

bool memory_write(Warp *warp, const Step *step, uint64_t lane, const Array *array, uint64_t address,
                  size_t bytes, const void *data) {
    uint8_t *place = claim(warp, step, lane, array,
                           thread_start(warp, array, lane) + address - array->address, bytes);
    note_progress(warp->launch);
    return place && memcpy(place, data, bytes);
}

static bool is_one_row(const WarpAccess *access, const Span *span) {
    return !access->lanes && access->row_shift == highest_bit(MAX_WARP_WIDTH) &&
           span->array->space != SPACE_LOCAL;
}

static bool is_contiguous(const WarpAccess *access, const Span *span) {
    return is_one_row(access, span) && access->stride == access->bytes && is_one_run(span->mask);
}

/* Within the region. Lanes outside the span get the offset of its first. */
VECTORISED static void find_offsets(const Warp *warp, const WarpAccess *access, const Span *span,
                                    uint64_t *restrict offsets) {
    const LanePool *pool = &warp->launch->pool;
    const uint64_t width = pool->width, mask = span->mask, origin = span->origin;
    const uint64_t *listed = access->lanes;
    if (listed) {
        FOR_EACH_LANE (lane, width)
            offsets[lane] = listed[lane] - origin;
    } else {
        Lanes formula = {(int64_t)(access->base - origin), access->stride, access->row_stride,
                         NULL};
        lanes_list(pool, &formula, (int64_t *)offsets);
    }
    if (span->array->space == SPACE_LOCAL)
        FOR_EACH_LANE (lane, width)
            offsets[lane] += thread_start(warp, span->array, lane);
    FOR_EACH_BIT (lane, ~mask & low_bits(pool->width))
        offsets[lane] = offsets[lowest_bit(mask)];
}

/* With a constant size, each is one move of the host. */
static inline void copy_lane(uint8_t *to, const uint8_t *from, size_t bytes) {
    switch (bytes) {
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    case 16: memcpy(to, from, 16); break;
    default: memcpy(to, from, bytes);
    }
}

static void note_generated(Warp *warp, const Array *array, Region *region, size_t bytes) {
    uint64_t *generated = &array_state(warp, array)->generated_bytes;
    *generated += bytes;
    if (warp->launch->memory->scope == STORES_LAST && region->initial.read &&
        region->size <= MOST_KEPT_BYTES && *generated > READS_BEFORE_KEEPING * region->size)
        region_claim(region, 0, region->size);
}

static void gather(Warp *warp, const WarpAccess *access, const Span *span, uint8_t *staging) {
    Region *region = region_to_read(warp, span->array);
    const uint8_t *flat = region_flat(region);
    size_t bytes = access->bytes, first = lowest_bit(span->mask), count = count_bits(span->mask);
    if (!flat)
        note_generated(warp, span->array, region, count * bytes);
    if (is_contiguous(access, span)) {
        region_read(region, lane_address(access, first) - span->origin, count * bytes,
                    staging + first * bytes);
        return;
    }
    uint64_t offsets[MAX_WARP_WIDTH];
    find_offsets(warp, access, span, offsets);
    FOR_EACH_BIT (lane, flat ? span->mask : 0)
        copy_lane(staging + lane * bytes, flat + offsets[lane], bytes);
    FOR_EACH_BIT (lane, flat ? 0 : span->mask)
        region_read(region, offsets[lane], bytes, staging + lane * bytes);
}

void give_loaded(Warp *warp, const Step *step, uint64_t mask, int64_t *const *results) {
    uint64_t all = warp->path.mask;
    warp->path.mask = mask;
    for (unsigned i = 0; i < step->result_count; i++)
        set_listed_result(warp, step, i, results[i]);
    warp->path.mask = all;
}

/* Where all lanes read the same, or only zeros. */
static void load_once(Warp *warp, const Step *step, const WarpAccess *access, const Span *span) {
    Region *region = region_to_read(warp, span->array);
    const uint8_t *flat = region_flat(region);
    uint64_t offset = lane_address(access, lowest_bit(span->mask)) - span->origin;
    uint8_t bytes[MAX_LANE_BYTES];
    if (!flat) {
        region_read(region, offset, access->bytes, bytes);
        note_generated(warp, span->array, region, access->bytes);
    }
    uint64_t all = warp->path.mask;
    warp->path.mask = span->mask;
    for (unsigned i = 0; i < step->result_count; i++)
        set_result(warp, step, i,
                   lanes_uniform(element_of(step->detail, flat ? flat + offset : bytes, i)));
    warp->path.mask = all;
}

static void unpack_results(Warp *warp, const Step *step, const uint8_t *bytes, int64_t **results) {
    LanePool *pool = &warp->launch->pool;
    const AccessDetail *detail = step->detail;
    for (size_t i = 0; i < step->result_count; i++) {
        results[i] = lanes_take(pool).lanes;
        unpack_lanes(detail, bytes + i * detail->element_bytes, step->pointer_bytes, pool->width,
                     results[i]);
    }
}

static void load_from_flat(Warp *warp, const Step *step, const WarpAccess *access, const Span *span,
                           const uint8_t *flat, int64_t **results) {
    LanePool *pool = &warp->launch->pool;
    if (span->mask == low_bits(pool->width) && is_contiguous(access, span)) {
        unpack_results(warp, step, flat + (access->base - span->origin), results);
        return;
    }
    const AccessDetail *detail = step->detail;
    uint64_t offsets[MAX_WARP_WIDTH];
    find_offsets(warp, access, span, offsets);
    for (size_t i = 0; i < step->result_count; i++) {
        results[i] = lanes_take(pool).lanes;
        gather_lanes(detail, flat + i * detail->element_bytes, offsets, pool->width, results[i]);
    }
}

static void load_staged(Warp *warp, const Step *step, const WarpAccess *access, uint64_t mask,
                        Span *span, int64_t **results) {
    unsigned width = warp->launch->pool.width;
    uint8_t staging[STAGING_BYTES];
    if (mask != low_bits(width))
        memset(staging, 0, (size_t)width * access->bytes);
    do
        gather(warp, access, span, staging);
    while (next_span(warp, step, span, &mask));
    unpack_results(warp, step, staging, results);
}

static void load(Warp *warp, const Step *step, const WarpAccess *access, uint64_t mask,
                 Span *span) {
    const Region *region = region_of(warp, span->array);
    bool is_in_one_array = span->mask == mask;
    if (is_in_one_array &&
        ((access->stride == 0 && is_one_row(access, span)) || region_is_all_zeros(region))) {
        load_once(warp, step, access, span);
        return;
    }
    int64_t *results[MAX_RESULTS];
    const uint8_t *flat = is_in_one_array ? region_flat(region) : NULL;
    if (flat)
        load_from_flat(warp, step, access, span, flat, results);
    else
        load_staged(warp, step, access, mask, span, results);
    give_loaded(warp, step, mask, results);
}

bool claim_lanes(Warp *warp, const Step *step, const WarpAccess *access, const Span *span,
                 uint8_t **places) {
    const Region *region = region_of(warp, span->array);
    uint8_t *flat =
        region_is_untouched(region) || region->undo ? NULL : (uint8_t *)region_flat(region);
    uint64_t offsets[MAX_WARP_WIDTH];
    find_offsets(warp, access, span, offsets);
    FOR_EACH_BIT (lane, span->mask) {
        places[lane] = flat ? flat + offsets[lane]
                            : claim(warp, step, lane, span->array, offsets[lane], access->bytes);
        if (!places[lane])
            return false;
    }
    return true;
}

bool run_load(Warp *warp, const Step *step, WarpOp *op) {
    uint64_t mask = guarded_lanes(warp, step);
    Span span;
    if (!locate_lanes(warp, step, mask, op, &span))
        return false;
    if (!step->computed || !mask)
        return true;
    if (step->code == CODE_ATOMIC)
        return run_atomic(warp, step, &op->access, mask, &span);
    load(warp, step, &op->access, mask, &span);
    return true;
}

static bool scatter(Warp *warp, const Step *step, const WarpAccess *access, const Span *span,
                    const uint8_t *staging) {
    size_t bytes = access->bytes, first = lowest_bit(span->mask);
    bool is_watched = warp->launch->progress.has_spinners;
    if (is_contiguous(access, span) && !is_watched) {
        size_t all = count_bits(span->mask) * bytes;
        uint8_t *place =
            claim(warp, step, first, span->array, lane_address(access, first) - span->origin, all);
        return place && memcpy(place, staging + first * bytes, all);
    }
    uint8_t *places[MAX_WARP_WIDTH];
    if (!claim_lanes(warp, step, access, span, places))
        return false;
    FOR_EACH_BIT (lane, is_watched ? span->mask : 0)
        if (memcmp(places[lane], staging + lane * bytes, bytes) != 0)
            note_progress(warp->launch);
    FOR_EACH_BIT (lane, span->mask)
        copy_lane(places[lane], staging + lane * bytes, bytes);
    return true;
}

bool run_store(Warp *warp, const Step *step, WarpOp *op) {
    const LanePool *pool = &warp->launch->pool;
    const AccessDetail *detail = step->detail;
    uint64_t mask = guarded_lanes(warp, step);
    Span span;
    if (!locate_lanes(warp, step, mask, op, &span))
        return false;
    if (!step->computed || !mask)
        return true;
    uint8_t staging[STAGING_BYTES];
    int64_t scratch[MAX_WARP_WIDTH];
    for (unsigned i = 0; FIRST_DATUM + i < step->operand_count; i++)
        pack_lanes(detail, lanes_expand(pool, operand_of(warp, step, FIRST_DATUM + i), scratch),
                   pool->width, step->pointer_bytes, staging + (size_t)i * detail->element_bytes);
    do {
        if (!scatter(warp, step, &op->access, &span, staging))
            return false;
    } while (next_span(warp, step, &span, &mask));
    return true;
}
