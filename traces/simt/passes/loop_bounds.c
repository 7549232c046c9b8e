/* Finds the comparisons that end a loop, and how fast the loop approaches each. */
#include "traces/simt/passes/inductions.h"

typedef struct {
    unsigned count;
    unsigned steps[MOST_BOUNDS];
    bool goes_on[MOST_BOUNDS]; /* the result of each while the loop goes on */
} Tests;

/* The step of the loop whose result the step at `index` reads as this operand, or -1. */
static int find_writer(const Flow *flow, const Loop *loop, unsigned index, Operand operand) {
    for (unsigned i = index; i-- > loop->first && operand >= 0;) {
        const Step *step = program_step(flow->program, i);
        if (step->result_count == 0 || step->results[0] != operand)
            continue;
        bool is_only_one = flow->registers[operand].is_fixed ||
                           flow->block_of_step[i] == flow->block_of_step[index];
        return is_only_one ? (int)i : -1;
    }
    return -1;
}

/* The loop goes on while `condition`, as read at `index`, equals `goes_on`. False unless that is
 * so just while each of some comparisons keeps its result. */
static bool add_tests(const Flow *flow, const Loop *loop, unsigned index, Operand condition,
                      bool goes_on, Tests *tests) {
    int writer = find_writer(flow, loop, index, condition);
    if (writer < 0)
        return false;
    index = (unsigned)writer;
    const Step *step = program_step(flow->program, index);
    if (step->code == CODE_XOR && step->operands[1] == ALWAYS_HOLDS)
        return add_tests(flow, loop, index, step->operands[0], !goes_on, tests);
    if (step->code == (goes_on ? CODE_AND : CODE_OR))
        return add_tests(flow, loop, index, step->operands[0], goes_on, tests) &&
               add_tests(flow, loop, index, step->operands[1], goes_on, tests);
    if (step->code < CODE_LESS || step->code > CODE_NOT_EQUAL || tests->count == MOST_BOUNDS)
        return false;
    tests->steps[tests->count] = index;
    tests->goes_on[tests->count++] = goes_on;
    return true;
}

/* Lanes may enter only at the head, and leave only by branches that every trip passes. */
static bool find_tests(const Flow *flow, Loop *loop, Tests *tests) {
    for (unsigned b = loop->head; b <= loop->latch; b++) {
        const BasicBlock *block = &flow->blocks[b];
        const Step *last = last_step(flow, b);
        if ((b > loop->head && block->earliest_from < loop->head) || last->code == CODE_EXIT)
            return false;
        if (way_out(flow, loop, b) == NO_BLOCK)
            continue;
        loop->exit = block->end - 1;
        bool goes_on = loop_holds(loop, block->taken) == (last->code == CODE_BRANCH_IF);
        if (!step_is_branch(last) || !is_in_every_trip(flow, loop, b) ||
            !add_tests(flow, loop, loop->exit, last->operands[0], goes_on, tests))
            return false;
    }
    return tests->count > 0;
}

/* `sums` stands just before the test. */
static bool add_bound(const Sums *sums, Loop *loop, const Step *test, bool goes_on) {
    Sum first = sum_of(sums, test->operands[0]), difference = sum_of(sums, test->operands[1]);
    Sum change;
    if (!sum_add(&difference, -1, &first) ||
        !change_per_trip(sums->flow, loop, &difference, &change))
        return false;
    Bound *bound = &loop->bounds[loop->bound_count++];
    int64_t sign = goes_on ? 1 : -1;
    if (test->code == CODE_EQUAL || test->code == CODE_NOT_EQUAL) {
        if (goes_on == (test->code == CODE_EQUAL) || change.count)
            return false;
        sign = change.constant < 0 ? 1 : -1;
    } else {
        bound->distance.constant = goes_on == (test->code == CODE_LESS_EQUAL);
    }
    return sum_add(&bound->distance, sign, &difference) &&
           sum_add(&bound->closing, -sign, &change) &&
           (bound->closing.count || bound->closing.constant > 0);
}

void find_bounds(const Flow *flow, const LowBits *low_bits, Loop *loop) {
    Tests tests = {0};
    if (!find_tests(flow, loop, &tests))
        return;
    g_autoptr(Sums) sums = sums_new(flow, low_bits, loop->first);
    for (unsigned i = loop->first; i < loop->exit; i++) {
        for (unsigned k = 0; k < tests.count; k++)
            if (tests.steps[k] == i &&
                !add_bound(sums, loop, program_step(flow->program, i), tests.goes_on[k]))
                return;
        loop_pass_step(loop, sums, i);
    }
    loop->is_counted = true;
}
