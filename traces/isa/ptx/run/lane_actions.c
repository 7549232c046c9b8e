/* Shuffles, votes and the like. */
#include "traces/isa/ptx/run/actions.h"

/* The lanes that one shuffle reaches: those that share the bits of `segment` with the asking lane,
 * as far as `bound`. The rules are those of shfl.sync in the PTX ISA. */
typedef struct {
    int64_t all, segment, bound;
} Reach;

static Reach reach_of(const LanesDetail *detail, int64_t packed) {
    if (!detail->is_wave_wide)
        return (Reach){PTX_WARP - 1, packed >> 8 & (PTX_WARP - 1), packed & (PTX_WARP - 1)};
    int64_t all = MAX_WARP_WIDTH - 1;
    return (Reach){all, -packed & all, detail->kind == SHUFFLE_UP ? 0 : all};
}

/* Negative where it is out of reach. */
static int64_t source_lane(ShuffleMode mode, Reach reach, int64_t wave_lane, int64_t given) {
    int64_t lane = wave_lane & reach.all, distance = given & reach.all;
    int64_t first = lane & reach.segment, last = first | (reach.bound & ~reach.segment);
    const int64_t sources[] = {[SHUFFLE_INDEX] = first | (distance & ~reach.segment),
                               [SHUFFLE_UP] = lane - distance,
                               [SHUFFLE_DOWN] = lane + distance,
                               [SHUFFLE_BUTTERFLY] = lane ^ distance};
    bool is_reached = mode == SHUFFLE_UP ? sources[mode] >= last : sources[mode] <= last;
    return is_reached ? wave_lane - lane + sources[mode] : -1;
}

static bool give_results(Warp *warp, const Step *step, Lanes results[2]) {
    LanePool *pool = &warp->launch->pool;
    for (unsigned i = 0; i < 2; i++) {
        if (i < step->result_count) {
            lanes_compact(pool, &results[i]);
            set_result(warp, step, i, results[i]);
        } else {
            lanes_release(pool, &results[i]);
        }
    }
    return true;
}

bool run_shuffle(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    const LanesDetail *detail = step->detail;
    LanePool *pool = &warp->launch->pool;
    Lanes results[2] = {lanes_take(pool), lanes_take(pool)};
    int64_t scratch[3][MAX_WARP_WIDTH];
    const int64_t *in[3];
    for (unsigned i = 0; i < G_N_ELEMENTS(in); i++)
        in[i] = lanes_expand(pool, operand_of(warp, step, i), scratch[i]);
    for (unsigned lane = 0; lane < pool->width; lane++) {
        uint64_t source =
            (uint64_t)source_lane(detail->kind, reach_of(detail, in[2][lane]), lane, in[1][lane]);
        results[1].lanes[lane] = source < pool->width;
        results[0].lanes[lane] = in[0][source < pool->width ? source : lane];
    }
    return give_results(warp, step, results);
}

static uint64_t lanes_equal_to(const LanePool *pool, const Lanes *values, int64_t value) {
    uint64_t equal = 0;
    for (unsigned lane = 0; lane < pool->width; lane++)
        equal |= (uint64_t)(lanes_at(pool, values, lane) == value) << lane;
    return equal;
}

static int64_t reduce(const LanePool *pool, const ScalarOp *combine, const Lanes *values,
                      uint64_t members) {
    int64_t inputs[MAX_SCALAR_INPUTS] = {lanes_at(pool, values, lowest_bit(members))};
    FOR_EACH_BIT (lane, members & (members - 1)) {
        inputs[1] = lanes_at(pool, values, lane);
        inputs[0] = combine->evaluate(combine, inputs);
    }
    return inputs[0];
}

/* One lane's view of a poll. Masks are of the wave's lanes, and its warp starts at `first`. */
typedef struct {
    uint64_t lane, first, members, holding;
} Voter;

static int64_t answer(const LanePool *pool, const LanesDetail *detail, const Lanes *values,
                      Voter voter, int64_t *truth) {
    uint64_t yes = voter.holding & voter.members;
    switch ((PollKind)detail->kind) {
    case POLL_ALL: return yes == voter.members;
    case POLL_ANY: return yes != 0;
    case POLL_SAME: return yes == voter.members || yes == 0;
    case POLL_BALLOT: return (int64_t)(yes >> voter.first);
    case POLL_REDUCE: return reduce(pool, &detail->combine, values, voter.members);
    case POLL_ELECT:
        *truth = voter.lane == lowest_bit(voter.members);
        return (int64_t)(lowest_bit(voter.members) - voter.first);
    default: break;
    }
    uint64_t equal =
        voter.members & lanes_equal_to(pool, values, lanes_at(pool, values, voter.lane));
    *truth = equal == voter.members;
    return detail->kind == POLL_MATCH || *truth ? (int64_t)(equal >> voter.first) : 0;
}

bool run_poll(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    const LanesDetail *detail = step->detail;
    LanePool *pool = &warp->launch->pool;
    const Lanes *values = operand_of(warp, step, 0);
    unsigned span = detail->is_wave_wide ? MAX_WARP_WIDTH : PTX_WARP;
    Lanes results[2] = {lanes_take(pool), lanes_take(pool)};
    Voter voter = {.holding = lanes_nonzero(pool, values)};
    for (; voter.lane < pool->width; voter.lane++) {
        uint64_t named = (uint64_t)lanes_at(pool, operand_of(warp, step, 1), voter.lane);
        voter.first = voter.lane / span * span;
        voter.members = warp->path.mask & (named & low_bits(span)) << voter.first;
        int64_t *truth = &results[1].lanes[voter.lane];
        *truth = 0;
        results[0].lanes[voter.lane] =
            voter.members ? answer(pool, detail, values, voter, truth) : 0;
    }
    return give_results(warp, step, results);
}

bool run_rank_among_equals(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    LanePool *pool = &warp->launch->pool;
    const Lanes *values = operand_of(warp, step, 0);
    Lanes ranks = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++)
        ranks.lanes[lane] = count_bits(warp->path.mask & low_bits(lane) &
                                       lanes_equal_to(pool, values, lanes_at(pool, values, lane)));
    lanes_compact(pool, &ranks);
    set_result(warp, step, 0, ranks);
    return true;
}
