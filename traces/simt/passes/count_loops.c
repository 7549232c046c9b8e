/* A loop that can be skipped gets untimed steps: before it, to work out each lane's last trip, and
 * at its head, to count the trips and to advance its inductions past those that were left out. */
#include "traces/simt/passes/edits.h"
#include "traces/simt/passes/passes.h"
#include "traces/simt/passes/skippable.h"
#include "traces/simt/passes/waits.h"

typedef struct {
    Edits *edits;
    const Flow *flow;
    const Loop *loop;
    Operand
        *hoisted; /* for each invariant that the loop computes: its copy before the loop, or 0 */
} Counting;

/* The register that holds an operand's value before the loop. */
static Operand hoist(Counting *counting, Operand operand) {
    const Loop *loop = counting->loop;
    if (operand < 0 || !loop->is_written[operand] || !loop->is_invariant[operand])
        return operand;
    if (counting->hoisted[operand])
        return counting->hoisted[operand];
    Step copy = *fixed_definition(counting->flow, operand);
    copy.timed = false;
    drop_waits(&copy);
    for (unsigned k = 0; k < copy.operand_count; k++)
        copy.operands[k] = hoist(counting, copy.operands[k]);
    for (unsigned k = 0; k < copy.result_count; k++) {
        Operand *hoisted = &counting->hoisted[copy.results[k]];
        copy.results[k] = *hoisted = program_add_register(counting->flow->program, 0);
    }
    insert_before(counting->edits, loop->first, copy);
    return counting->hoisted[operand];
}

static Operand put_sum(Counting *counting, unsigned index, Sum sum) {
    for (SumTerm *term = sum.terms; term < sum.terms + sum.count; term++)
        term->unknown = (unsigned)hoist(counting, (Operand)term->unknown);
    return insert_sum(counting->edits, counting->flow->program, index, &sum);
}

static Operand put(Counting *counting, unsigned index, Opcode code, Operand a, Operand b,
                   Operand c) {
    return insert_pure(counting->edits, counting->flow->program, index, code, a, b, c);
}

static Operand minus_one(const Counting *counting) {
    return program_constant(counting->flow->program, -1);
}

/* A lane that does not approach the bound is given a last trip of 0, so it skips none. */
static Operand last_trip_by(Counting *counting, const Bound *bound) {
    unsigned at = counting->loop->first;
    Sum distance = bound->distance;
    distance.constant = multiply_add(bound->closing.constant, !bound->closing.count,
                                     multiply_add(distance.constant, 1, -1));
    Operand rounded = put_sum(counting, at, distance);
    Operand closing = put_sum(counting, at, bound->closing);
    if (bound->closing.count == 0)
        return put(counting, at, CODE_DIVIDE, rounded, closing, NEVER_HOLDS);
    rounded = put(counting, at, CODE_MULTIPLY_ADD, closing, ALWAYS_HOLDS, rounded);
    Operand divisor = put(counting, at, CODE_MAX, closing, ALWAYS_HOLDS, NEVER_HOLDS);
    Operand last = put(counting, at, CODE_DIVIDE, rounded, divisor, NEVER_HOLDS);
    Operand approaches = put(counting, at, CODE_LESS, NEVER_HOLDS, closing, NEVER_HOLDS);
    return put(counting, at, CODE_SELECT, approaches, last, NEVER_HOLDS);
}

static Step counting_step(Counting *counting) {
    Program *program = counting->flow->program;
    const Loop *loop = counting->loop;
    Operand last = last_trip_by(counting, &loop->bounds[0]);
    for (unsigned i = 1; i < loop->bound_count; i++)
        last = put(counting, loop->first, CODE_MIN, last, last_trip_by(counting, &loop->bounds[i]),
                   NEVER_HOLDS);
    Step count = make_step(CODE_CUSTOM, program_step(program, loop->exit)->instruction.site);
    for (unsigned i = TRIP_NUMBER; i <= TRIP_END; i++) {
        add_value(&count, put(counting, loop->first, CODE_MOVE, minus_one(counting), NEVER_HOLDS,
                              NEVER_HOLDS));
        add_result(&count, count.operands[i]);
    }
    add_value(&count, last);
    add_result(&count, program_add_register(program, 0));
    return count;
}

/* The rest insert at the head, after its label. */
static void add_product(Counting *counting, Operand reg, uint8_t wrap_bits, Operand a, Operand b) {
    Step advance = make_pure_step(CODE_MULTIPLY_ADD, 1, reg, a, b, reg);
    advance.wrap_bits = wrap_bits;
    insert_before(counting->edits, counting->loop->first + 1, advance);
}

/* `earlier` holds a measured follower as it was at the start of the last trip. */
static void advance_follower(Counting *counting, const Follower *follower, Operand earlier,
                             Operand skipped) {
    unsigned at = counting->loop->first + 1;
    Operand stride = follower->is_measured ? put(counting, at, CODE_MULTIPLY_ADD, earlier,
                                                 minus_one(counting), follower->reg)
                                           : put_sum(counting, at, follower->stride);
    add_product(counting, follower->reg, follower->wrap_bits, stride, skipped);
    if (follower->growth.count == 0 && follower->growth.constant == 0)
        return;
    Operand fewer =
        put(counting, at, CODE_MULTIPLY_ADD, skipped, ALWAYS_HOLDS, minus_one(counting));
    Operand twice = put(counting, at, CODE_MULTIPLY_ADD, skipped, fewer, NEVER_HOLDS);
    Operand pairs = put(counting, at, CODE_SHIFT_RIGHT, twice, ALWAYS_HOLDS, NEVER_HOLDS);
    add_product(counting, follower->reg, follower->wrap_bits,
                put_sum(counting, at, follower->growth), pairs);
}

/* Followers go first, since their strides are in terms of the inductions before the skip. */
static void insert_advance(Counting *counting, const GArray *followers, Operand skipped) {
    const Loop *loop = counting->loop;
    unsigned at = loop->first + 1;
    Step around =
        make_branch(CODE_BRANCH_UNLESS, 1, skipped, counting->flow->program->label_count++);
    around.timed = false;
    insert_before(counting->edits, at, around);
    g_autofree Operand *earlier = g_new0(Operand, followers->len);
    for (unsigned i = 0; i < followers->len; i++) {
        const Follower *follower = &g_array_index(followers, Follower, i);
        if (follower->is_measured)
            earlier[i] =
                put(counting, loop->first, CODE_MOVE, NEVER_HOLDS, NEVER_HOLDS, NEVER_HOLDS);
        advance_follower(counting, follower, earlier[i], skipped);
    }
    for (unsigned i = 0; i < loop->inductions->len; i++) {
        const Induction *induction = &g_array_index(loop->inductions, Induction, i);
        add_product(counting, induction->reg, induction->wrap_bits,
                    put_sum(counting, at, induction->stride), skipped);
    }
    insert_before(counting->edits, at, make_label(around.target));
    for (unsigned i = 0; i < followers->len; i++) {
        const Follower *follower = &g_array_index(followers, Follower, i);
        if (follower->is_measured)
            insert_before(
                counting->edits, at,
                make_pure_step(CODE_MOVE, 1, earlier[i], follower->reg, NEVER_HOLDS, NEVER_HOLDS));
    }
}

/* Sampling watches a branch that is taken to go on. */
static void tag_exit(Edits *edits, const Flow *flow, const Loop *loop, uint8_t number) {
    Step *exit = program_step(flow->program, loop->exit);
    exit->instruction.loop = number;
    exit->timed = true;
    if (loop_holds(loop, flow->blocks[flow->block_of_step[loop->exit]].taken))
        return;
    Step leave = make_jump(exit->instruction.site, exit->target);
    leave.timed = false;
    exit->code = exit->code == CODE_BRANCH_IF ? CODE_BRANCH_UNLESS : CODE_BRANCH_IF;
    exit->target = flow->program->label_count++;
    insert_before(edits, loop->exit + 1, leave);
    insert_before(edits, loop->exit + 1, make_label(exit->target));
}

static void add_counted_loop(Edits *edits, const Flow *flow, const Loop *loop,
                             const GArray *followers, CountedLoop counted) {
    Program *program = flow->program;
    program->loops[++program->loop_count] = counted;
    last_step(flow, loop->latch)->is_unbounded = false; /* the count watches for a missed end */
    g_autofree Operand *hoisted = g_new0(Operand, flow->register_count);
    Counting counting = {edits, flow, loop, hoisted};
    Step count = counting_step(&counting);
    count.counted_depth = (uint8_t)(counted.info.depth + 1);
    count.instruction.loop = (uint8_t)program->loop_count;
    insert_before(edits, loop->first + 1, count);
    insert_advance(&counting, followers, count.results[TRIPS_SKIPPED]);
    tag_exit(edits, flow, loop, count.instruction.loop);
}

/* A stride that is only known at run time may be 0, or lead away from the bound. */
static bool is_sure_to_end(const Loop *loop) {
    for (unsigned i = 0; loop->is_counted && i < loop->bound_count; i++)
        if (loop->bounds[i].closing.count == 0)
            return true;
    return false;
}

void count_loops(Program *program) {
    g_autoptr(Flow) flow = flow_new(program);
    g_autofree LowBits *low_bits = find_low_bits(program);
    g_auto(Influences) influences = influences_new(flow, low_bits);
    g_autoptr(Edits) edits = edits_new();
    for (unsigned head = 0; head < flow->block_count; head++) {
        if (flow->blocks[head].latch == NO_BLOCK)
            continue;
        g_autoptr(Loop) loop = loop_new(flow, low_bits, head);
        program->has_uneven_loops |= is_uneven(flow, &influences, loop);
        program->polls_memory |= polls_memory(flow, loop);
        last_step(flow, loop->latch)->is_unbounded = !is_sure_to_end(loop);
        mark_spin(flow, loop);
        LoopInfo info = {0};
        for (unsigned outer = 1; outer <= program->loop_count; outer++)
            info.depth += program->loops[outer].latch >= loop->first;
        if (!loop->is_counted || program->loop_count == MAX_LOOPS || info.depth >= MAX_LOOP_DEPTH)
            continue;
        g_autoptr(GArray) followers = take_followers(flow, loop);
        if (can_skip_trips(flow, &influences, loop, followers, &info))
            add_counted_loop(
                edits, flow, loop, followers,
                (CountedLoop){info, loop->first, loop->end - 1, feeds_retry(&influences, loop)});
    }
    apply_edits(edits, program);
}

void locate_counted_loops(Program *program) {
    for (unsigned i = 0; i < program->steps->len; i++) {
        const Step *step = program_step(program, i);
        const Step *target =
            step_is_branch(step) && step->target <= i ? program_step(program, step->target) : NULL;
        if (!target || !target->counted_depth)
            continue;
        CountedLoop *loop = &program->loops[target->instruction.loop];
        loop->head = step->target;
        loop->latch = i;
    }
}
