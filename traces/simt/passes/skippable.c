/* A skip advances a loop's inductions and followers. Other values that pass from trip to trip stay
 * as they were. That is harmless where they steer next to nothing, or only go round a pipeline's
 * stages. */
#include "traces/simt/passes/skippable.h"

#include "traces/simt/passes/reach.h"

/* The registers that differ between trips. The caller frees them. */
static bool *find_varying(const Flow *flow, const Loop *loop, const GArray *followers,
                          bool with_carried) {
    bool *varies = g_new0(bool, flow->register_count);
    for (unsigned i = 0; i < loop->inductions->len; i++) {
        const Induction *induction = &g_array_index(loop->inductions, Induction, i);
        varies[induction->reg] = induction->stride.count || induction->stride.constant;
    }
    for (unsigned i = 0; i < followers->len; i++) {
        const Follower *follower = &g_array_index(followers, Follower, i);
        varies[follower->reg] = with_carried || follower->is_measured || follower->stride.count ||
                                follower->stride.constant;
    }
    for (unsigned i = 0; with_carried && i < loop->carried->len; i++)
        varies[g_array_index(loop->carried, Induction, i).reg] = true;
    for (unsigned i = loop->first; with_carried && i < loop->end; i++)
        if (step_is_memory(program_step(flow->program, i)))
            mark_results(program_step(flow->program, i), varies);
    mark_dependents(flow->program, loop->first, loop->end, varies);
    return varies;
}

static unsigned common_multiple(unsigned a, unsigned b) {
    unsigned multiple = MAX(a, b);
    while (a && b && (multiple % a || multiple % b))
        multiple += MAX(a, b);
    return multiple;
}

/* A stage and phase that pass from trip to trip stay right after any skip, and the period only has
 * to cover a pipeline's depth. Where they are worked out from a counter, the ring's length is not
 * known, so a skip has to be two whole rounds of any that is likely. */
static void describe_phases(const Flow *flow, const Loop *loop, const GArray *followers,
                            LoopInfo *info) {
    enum { DEEPEST_PIPELINE = 8, ROUNDS_OF_ANY_RING = 2 * 16 * 9 * 5 * 7 };
    g_autofree bool *counts = find_varying(flow, loop, followers, false);
    for (unsigned i = loop->first; i < loop->end; i++) {
        const Step *step = program_step(flow->program, i);
        if (step->ring_length) {
            info->period = common_multiple(info->period, step->ring_length);
        } else if (is_on_phases(step->instruction.async)) {
            info->keeps_phases = true;
            info->period = MAX(info->period,
                               reads_marked(step, counts) ? ROUNDS_OF_ANY_RING : DEEPEST_PIPELINE);
        }
    }
    info->holds_barrier = info->period > 0;
}

static void describe(const Flow *flow, const Loop *loop, const GArray *followers, LoopInfo *info) {
    g_autofree bool *varies = find_varying(flow, loop, followers, true);
    describe_phases(flow, loop, followers, info);
    for (unsigned b = loop->head + 1; b <= loop->latch; b++)
        info->holds_loop |= flow->blocks[b].latch != NO_BLOCK;
    for (unsigned i = loop->first; i < loop->end; i++) {
        const Step *step = program_step(flow->program, i);
        OpClass op_class = step->instruction.op_class;
        info->holds_barrier |= op_class == OP_BARRIER || op_class == OP_ARRIVE;
        info->trips_differ |=
            step_is_branch(step) && !is_loop_exit(flow, loop, i) && reads_marked(step, varies);
    }
}

/* As in a pointer chase: one link is as good as another, and the counter does nothing but count. In
 * a pipeline it may also decide when to stop fetching. */
static bool can_end_early(const Flow *flow, const Loop *loop, const GArray *followers,
                          bool is_pipeline) {
    g_autofree bool *counts = find_varying(flow, loop, followers, false);
    for (unsigned i = loop->first; i < loop->end; i++) {
        const Step *step = program_step(flow->program, i);
        Operand steering = step->operands[0];
        if (is_pipeline && step_is_branch(step))
            continue;
        if (is_bulk(&step->instruction) && reads_marked(step, counts))
            return false;
        if (step->code >= CODE_LOAD && !is_loop_exit(flow, loop, i) && step->operand_count &&
            steering >= 0 && counts[steering])
            return false;
    }
    return true;
}

/* A table that is filled with gaps would send later reads astray. A tile is filled anew each trip,
 * and a block's own part of global memory is mostly read just where it is written. */
static bool may_be_table(const Array *array, const LoopInfo *info) {
    return array->is_out_of_reach ||
           !(array->space == SPACE_SHARED ? info->holds_barrier : array->is_block_private);
}

static bool fills_table(const Flow *flow, const bool *is_retry, const Loop *loop,
                        const LoopInfo *info) {
    const Program *program = flow->program;
    for (unsigned i = loop->first; i < loop->end; i++) {
        const Step *step = program_step(program, i);
        if (!is_kept_store(step) || is_retry[flow->block_of_step[i]])
            continue;
        if (step_writes_memory(step) && may_be_table(program_array(program, step->array), info))
            return true;
        FOR_EACH_ARRAY_IN (array, program, step->to.arrays)
            if (may_be_table(array, info))
                return true;
    }
    return false;
}

static bool is_live_after(const Flow *flow, const Loop *loop, Operand reg) {
    for (unsigned b = loop->head; b <= loop->latch; b++)
        if (is_live_into(flow, way_out(flow, loop, b), reg))
            return true;
    return false;
}

static bool carries(const Loop *loop, Operand reg) {
    for (unsigned i = 0; i < loop->carried->len; i++)
        if (g_array_index(loop->carried, Induction, i).reg == reg)
            return true;
    return false;
}

/* Whether something that a trip works out from the register leaves the loop, and steers. */
static bool leaves_by_another(const Flow *flow, const Influences *influences, const Loop *loop,
                              Operand reg) {
    g_autofree bool *depends = g_new0(bool, flow->register_count);
    depends[reg] = true;
    mark_dependents(flow->program, loop->first, loop->end, depends);
    for (Operand other = 0; other < (Operand)flow->register_count; other++)
        if (depends[other] && influences->is_critical[other] &&
            !influences->is_from_memory[other] && !is_live_into(flow, (int)loop->head, other) &&
            is_live_after(flow, loop, other))
            return true;
    return false;
}

static uint32_t site_of(const Flow *flow, const Loop *loop) {
    return program_step(flow->program, loop->exit)->instruction.site;
}

/* Whether a carried register is used after the loop of the source. An unrolled loop hands it on to
 * one from the same line, which does the trips that are left over. */
static bool is_result(const Flow *flow, const Influences *influences, const Loop *loop,
                      Operand reg) {
    if (leaves_by_another(flow, influences, loop, reg))
        return true;
    if (!is_live_after(flow, loop, reg))
        return false;
    unsigned head = loop->latch + 1;
    for (; head < flow->block_count && flow->blocks[head].latch == NO_BLOCK; head++)
        for (unsigned i = flow->blocks[head].first; i < flow->blocks[head].end; i++)
            if (step_reads(program_step(flow->program, i), reg))
                return true;
    if (head == flow->block_count)
        return true;
    g_autoptr(Loop) next = loop_new(flow, influences->low_bits, head);
    if (!next->is_counted || site_of(flow, next) != site_of(flow, loop) || !carries(next, reg))
        return true;
    for (unsigned b = loop->head; b < head; b++) /* a way past it, or back to an outer loop */
        if (flow->blocks[b].taken > (int)next->latch + 1 || flow->blocks[b].taken < (int)loop->head)
            if (is_live_into(flow, flow->blocks[b].taken, reg))
                return true;
    return is_result(flow, influences, next, reg);
}

/* Whether either side of the branch that ends a block holds a loop, before the sides meet again.
 * A few retries of a CAS do not count. */
static bool guards_loop(const Flow *flow, const bool *is_retry, unsigned branch) {
    for (unsigned b = branch, meeting = branch + 1; b < MIN(meeting, flow->block_count); b++) {
        const BasicBlock *block = &flow->blocks[b];
        if (block->taken != NO_BLOCK && (unsigned)block->taken <= b && !is_retry[b])
            return true;
        if (last_step(flow, b)->code == CODE_EXIT)
            meeting = flow->block_count;
        else if (block->taken != NO_BLOCK)
            meeting = MAX(meeting, (unsigned)block->taken);
    }
    return false;
}

/* The registers that decide a branch in the loop, or one with a loop behind it. Any other branch
 * chooses between a few instructions, which matter little beside a loop that is worth skipping. The
 * caller frees them. */
static bool *find_deciding(const Flow *flow, const Influences *influences, const Loop *loop) {
    bool *decides = g_new0(bool, flow->register_count);
    for (unsigned b = 0; b < flow->block_count; b++)
        if (step_is_branch(last_step(flow, b)) &&
            (loop_holds(loop, (int)b) || guards_loop(flow, influences->is_retry, b)))
            mark_operands(last_step(flow, b), decides);
    mark_sources(flow->program, decides);
    if (retries_steer(flow, influences, decides))
        for (unsigned reg = 0; reg < flow->register_count; reg++)
            decides[reg] |= influences->feeds_retry[reg];
    return decides;
}

bool can_skip_trips(const Flow *flow, const Influences *influences, const Loop *loop,
                    const GArray *followers, LoopInfo *info) {
    describe(flow, loop, followers, info);
    g_autofree bool *decides = find_deciding(flow, influences, loop);
    for (unsigned i = 0; i < loop->carried->len; i++) {
        Operand reg = g_array_index(loop->carried, Induction, i).reg;
        if (!influences->is_critical[reg] && (info->keeps_phases || !decides[reg]))
            continue;
        if (!info->keeps_phases && !influences->is_from_memory[reg] &&
            is_result(flow, influences, loop, reg))
            return false; /* a count or a sum would come out wrong */
        info->ends_early = true;
    }
    return !fills_table(flow, influences->is_retry, loop, info) &&
           (!info->ends_early || can_end_early(flow, loop, followers, info->keeps_phases));
}

bool feeds_retry(const Influences *influences, const Loop *loop) {
    for (unsigned i = 0; i < loop->carried->len; i++)
        if (influences->feeds_retry[g_array_index(loop->carried, Induction, i).reg])
            return true;
    return false;
}

static bool is_uneven_bound(const Flow *flow, const Influences *influences, const Bound *bound) {
    bool strides_over_grid = (uint64_t)bound->closing.constant >= dim3_volume(flow->program->grid);
    for (unsigned i = 0; i < bound->distance.count; i++) {
        unsigned reg = bound->distance.terms[i].unknown;
        if (influences->is_from_memory[reg] ||
            (influences->is_from_block[reg] && !strides_over_grid))
            return true;
    }
    return bound->closing.count > 0;
}

bool is_uneven(const Flow *flow, const Influences *influences, const Loop *loop) {
    for (unsigned i = 0; loop->is_counted && i < loop->bound_count; i++)
        if (is_uneven_bound(flow, influences, &loop->bounds[i]))
            return true;
    return !loop->is_counted;
}
