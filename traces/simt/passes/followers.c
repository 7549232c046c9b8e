#include "traces/simt/passes/followers.h"

#include "traces/simt/passes/reach.h"

/* What may differ between a lane's trips. */
typedef struct {
    const Flow *flow;
    const Loop *loop;
    bool *registers;
    bool *blocks; /* how often they run */
} Variation;

static void find_variation(Variation *variation) {
    const Flow *flow = variation->flow;
    const Loop *loop = variation->loop;
    mark_passed_on(flow, loop, variation->registers);
    for (unsigned i = loop->first; i < loop->end; i++)
        if (!is_repeatable(flow->program, program_step(flow->program, i)))
            mark_results(program_step(flow->program, i), variation->registers);
    mark_decided(flow, loop->head, variation->registers, variation->blocks);
}

static bool varies(const Variation *variation, Operand operand) {
    return operand >= 0 && variation->registers[operand];
}

/* A bit for each operand that the step may pass on, with the same added in each trip. 0 where it
 * does anything else. */
static unsigned passed_operands(const Variation *variation, const Step *step) {
    const Operand *operands = step->operands;
    if (!is_integer_code(step) || (step->wrap_bits && step->wrap_bits < 32))
        return 0;
    unsigned varying = 0;
    for (unsigned k = 0; k < 3; k++)
        varying |= (unsigned)varies(variation, operands[k]) << k;
    switch (step->code) {
    case CODE_MOVE: return step->action ? 0 : 1;
    case CODE_SELECT: return varying & 1U ? 0 : 6;
    case CODE_MULTIPLY_ADD:
        if (varying == 1 || varying == 2)
            return operands[2 - varying] == ALWAYS_HOLDS ? varying : 0;
        return varying == 4 ? varying : 0;
    default: return 0;
    }
}

/* Whether all that the loop writes to `reg` is the follower's value at the trip's start, plus an
 * amount that is the same in each trip. */
static bool is_offset_of(const Variation *variation, Operand reg, Follower *follower,
                         bool *is_visited) {
    const Flow *flow = variation->flow;
    const Loop *loop = variation->loop;
    if (reg < 0 || (reg != follower->reg && is_live_into(flow, (int)loop->head, reg)))
        return false;
    if (is_visited[reg])
        return true;
    is_visited[reg] = true;
    for (unsigned i = loop->first; i < loop->end; i++) {
        const Step *step = program_step(flow->program, i);
        if (!step_writes(step, reg))
            continue;
        unsigned passed = passed_operands(variation, step);
        if (!passed || variation->blocks[flow->block_of_step[i]])
            return false;
        if (step->wrap_bits && step->wrap_bits < 64)
            follower->wrap_bits = step->wrap_bits;
        FOR_EACH_BIT (k, passed)
            if (!is_offset_of(variation, step->operands[k], follower, is_visited))
                return false;
    }
    return true;
}

static bool follows(const Variation *variation, const Induction *carried, Follower *follower) {
    const Flow *flow = variation->flow;
    *follower = (Follower){carried->reg, carried->wrap_bits, .stride = carried->stride};
    if (change_per_trip(flow, variation->loop, &carried->stride, &follower->growth))
        return true; /* it adds up an induction, as an index into a packed triangle does */
    follower->growth = (Sum){0};
    Sum next = {.count = 1, .terms = {{(unsigned)carried->reg, 1}}};
    if (sum_add(&next, 1, &carried->stride) &&
        change_per_trip(flow, variation->loop, &next, &follower->stride))
        return true; /* it is worked out from inductions for the next trip to use */
    follower->is_measured = true;
    g_autofree bool *is_visited = g_new0(bool, flow->register_count);
    return is_offset_of(variation, carried->reg, follower, is_visited);
}

GArray *take_followers(const Flow *flow, Loop *loop) {
    GArray *followers = g_array_new(false, false, sizeof(Follower));
    g_autofree bool *registers = g_new0(bool, flow->register_count);
    g_autofree bool *blocks = g_new0(bool, flow->block_count);
    Variation variation = {flow, loop, registers, blocks};
    find_variation(&variation);
    for (unsigned i = loop->carried->len; i-- > 0;) {
        Follower follower;
        if (!follows(&variation, &g_array_index(loop->carried, Induction, i), &follower))
            continue;
        g_array_append_val(followers, follower);
        g_array_remove_index(loop->carried, i);
    }
    return followers;
}
