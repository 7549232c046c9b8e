/* The lanes of an atomic take their turns in order. */
#include "traces/simt/exec/elements.h"
#include "traces/simt/exec/transfer.h"

typedef int64_t OldValues[MAX_WARP_WIDTH];

static void update_elements(Warp *warp, const Step *step, uint8_t **places, uint64_t mask,
                            OldValues *old) {
    const AccessDetail *detail = step->detail;
    unsigned elements = step->pointer_bytes / detail->element_bytes;
    unsigned each = (step->operand_count - FIRST_DATUM) / elements;
    int64_t scratch[MOST_ATOMIC_INPUTS - 1][MAX_WARP_WIDTH];
    const int64_t *data[MOST_ATOMIC_INPUTS - 1];
    for (unsigned i = 0; i < elements; i++) {
        for (unsigned k = 0; k < each; k++)
            data[k] = lanes_expand(&warp->launch->pool,
                                   operand_of(warp, step, FIRST_DATUM + i * each + k), scratch[k]);
        FOR_EACH_BIT (lane, i ? mask : 0)
            places[lane] += detail->element_bytes;
        combine_lanes(detail, places, mask, data, each, old[i]);
        FOR_EACH_BIT (lane, warp->launch->progress.has_spinners ? mask : 0)
            if (element_of(detail, places[lane], 0) != old[i][lane])
                note_progress(warp->launch);
    }
}

/* Of 128 bits. The data are the expected and the new value of one half, and then of the other. */
static void swap_pairs(const Warp *warp, const Step *step, uint8_t **places, uint64_t mask,
                       OldValues *old) {
    FOR_EACH_BIT (lane, mask) {
        int64_t wanted[2];
        bool is_expected = true;
        for (unsigned half = 0; half < 2; half++) {
            old[half][lane] = element_of(step->detail, places[lane], half);
            is_expected &= old[half][lane] == lane_value(warp, step, FIRST_DATUM + 2 * half, lane);
            wanted[half] = lane_value(warp, step, FIRST_DATUM + 2 * half + 1, lane);
        }
        if (is_expected) {
            memcpy(places[lane], wanted, sizeof wanted);
            note_progress(warp->launch);
        }
    }
}

static void give_old_values(Warp *warp, const Step *step, uint64_t mask, OldValues *old) {
    LanePool *pool = &warp->launch->pool;
    int64_t *results[MAX_RESULTS];
    for (unsigned i = 0; i < step->result_count; i++) {
        results[i] = lanes_take(pool).lanes;
        for (unsigned lane = 0; lane < pool->width; lane++)
            results[i][lane] = mask >> lane & 1U ? old[i][lane] : 0;
    }
    give_loaded(warp, step, mask, results);
}

bool run_atomic(Warp *warp, const Step *step, const WarpAccess *access, uint64_t mask, Span *span) {
    bool is_block_own = span->mask == mask && span->array->space != SPACE_GLOBAL;
    uint8_t *places[MAX_WARP_WIDTH];
    uint64_t left = mask;
    do {
        if (!claim_lanes(warp, step, access, span, places))
            return false;
    } while (next_span(warp, step, span, &left));
    OldValues old[MAX_RESULTS];
    if (!is_block_own)
        g_mutex_lock(&warp->launch->memory->atomics);
    if (((const AccessDetail *)step->detail)->swaps_whole)
        swap_pairs(warp, step, places, mask, old);
    else
        update_elements(warp, step, places, mask, old);
    if (!is_block_own)
        g_mutex_unlock(&warp->launch->memory->atomics);
    give_old_values(warp, step, mask, old);
    return true;
}
