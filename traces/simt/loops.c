/* Finds the loops whose trips sampling may leave out. That is safe where the counter is the only
 * computed value that passes from trip to trip. It is also safe where other values do but the
 * counter does nothing except count, as in a pointer chase: the loop then simply ends early. */
#include "traces/simt/passes.h"

static bool reads(const Step *step, Operand reg) {
    for (unsigned i = 0; i < step_value_count(step); i++)
        if (step->operands[i] == reg)
            return true;
    return false;
}

static bool is_read_between(const Program *program, Operand reg, unsigned first, unsigned end) {
    for (unsigned i = first; i < end; i++)
        if (reads(program_step(program, i), reg))
            return true;
    return false;
}

static bool find_counter(const Program *program, CountedLoop *loop) {
    Operand again = program_step(program, loop->latch)->operands[0];
    for (loop->compare = loop->latch; loop->compare-- > loop->head;) {
        const Step *compare = program_step(program, loop->compare);
        if (compare->result_count == 0 || compare->results[0] != again)
            continue;
        for (loop->count = loop->compare; loop->count-- > loop->head;) {
            const Step *count = program_step(program, loop->count);
            if (count->is_counter && count->results[0] == compare->operands[0])
                return true;
        }
    }
    return false;
}

static bool can_skip(const Program *program, CountedLoop *loop, const unsigned *first_write,
                     unsigned outermost_head) {
    Operand counter = program_step(program, loop->count)->results[0];
    bool counter_is_used = is_read_between(program, counter, loop->head, loop->count);
    for (unsigned i = loop->head; i < loop->latch; i++) {
        const Step *step = program_step(program, i);
        if (step->code == CODE_EXIT) /* the trip that a thread returns in could be left out */
            return false;
        for (unsigned k = 0; step->computed && i != loop->count && k < step->result_count; k++) {
            Operand reg = step->results[k];
            if (first_write[reg] >= loop->head)
                continue;
            loop->info.ends_early = true;
            bool outlives_outer_trip =
                first_write[reg] < outermost_head && outermost_head < loop->head;
            bool is_read_later = outlives_outer_trip ||
                                 is_read_between(program, reg, loop->latch, program->steps->len);
            /* One link of a chain is as good as another; a count or a sum would be wrong. */
            if (counter_is_used || (is_read_later && step->code != CODE_LOAD))
                return false;
        }
    }
    return true;
}

/* What decides a branch: the limit where it closes a counted loop, else its condition. */
static Operand decider_of(const Program *program, unsigned branch) {
    const Step *step = program_step(program, branch);
    CountedLoop loop = {.head = step->target, .latch = branch};
    bool is_counted = step->target <= branch && find_counter(program, &loop);
    return is_counted ? program_step(program, loop.compare)->operands[1] : step->operands[0];
}

static bool is_written_between(const Program *program, Operand reg, unsigned first, unsigned end) {
    for (unsigned i = first; i < end; i++)
        for (unsigned k = 0; k < program_step(program, i)->result_count; k++)
            if (program_step(program, i)->results[k] == reg)
                return true;
    return false;
}

/* A pipeline goes round its array of barriers. 0 for a step that meets no other warp. */
static unsigned period_of(const Program *program, const Step *step) {
    if (step->async && step->async->operands.arrivals)
        return (unsigned)program_array(program, step->async->elements[SLOT_BARRIER].array)->length;
    return step->instruction.async == ASYNC_CLUSTER_SYNC;
}

static unsigned common_multiple(unsigned a, unsigned b) {
    unsigned multiple = MAX(a, b);
    while (a && b && (multiple % a || multiple % b))
        multiple += MAX(a, b);
    return multiple;
}

static void describe(const Program *program, CountedLoop *loop) {
    for (unsigned i = loop->head; i < loop->latch; i++) {
        const Step *step = program_step(program, i);
        loop->info.holds_loop |= step_is_branch(step) && step->target <= i;
        loop->info.trips_differ =
            loop->info.trips_differ ||
            (step_is_branch(step) &&
             is_written_between(program, decider_of(program, i), loop->head, loop->latch));
        loop->info.period = common_multiple(loop->info.period, period_of(program, step));
        loop->info.holds_barrier |= step->code == CODE_BARRIER || loop->info.period;
    }
    for (unsigned outer = 1; outer <= program->loop_count; outer++)
        loop->info.depth += program->loops[outer].head <= loop->head;
}

void find_counted_loops(Program *program) {
    g_autofree unsigned *first_write = g_new0(unsigned, program->widths->len + 1);
    for (unsigned i = program->steps->len; i-- > 0;)
        for (unsigned k = 0; k < program_step(program, i)->result_count; k++)
            first_write[program_step(program, i)->results[k]] = i;
    unsigned outermost_head = G_MAXUINT;
    /* Going backwards meets each loop before those inside it. */
    for (unsigned i = program->steps->len; i-- > 0 && program->loop_count < MAX_LOOPS;) {
        Step *latch = program_step(program, i);
        if (!step_is_branch(latch) || latch->target > i)
            continue;
        program->has_uneven_loops |= decider_of(program, i) >= 0;
        outermost_head = MIN(outermost_head, latch->target);
        CountedLoop loop = {.head = latch->target, .latch = i};
        describe(program, &loop);
        if (loop.info.depth >= MAX_LOOP_DEPTH || !find_counter(program, &loop) ||
            !can_skip(program, &loop, first_write, outermost_head))
            continue;
        program->loops[++program->loop_count] = loop;
        latch->instruction.loop = (uint8_t)program->loop_count;
        program_step(program, loop.count)->counted_depth = (uint8_t)(loop.info.depth + 1);
    }
}
