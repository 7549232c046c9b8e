#include "traces/simt/passes/inductions.h"

#include "traces/simt/passes/reach.h"

bool is_in_every_trip(const Flow *flow, const Loop *loop, unsigned block) {
    for (unsigned b = loop->head; b < block; b++)
        if (flow->blocks[b].taken > (int)block && loop_holds(loop, flow->blocks[b].taken))
            return false;
    return flow->blocks[block].depth == flow->blocks[loop->head].depth;
}

static bool gives_invariants(const Flow *flow, const Loop *loop, const Step *step) {
    if (!is_repeatable(flow->program, step) || is_guarded(step))
        return false;
    for (unsigned k = 0; k < step->operand_count; k++)
        if (step->operands[k] >= 0 && !loop->is_invariant[step->operands[k]])
            return false;
    for (unsigned k = 0; k < step->result_count; k++)
        if (!flow->registers[step->results[k]].is_fixed)
            return false;
    return true;
}

/* Compilers leave a load in the loop where pointers may alias, as in `k < starts[row + 1]`. Only
 * what comes before the first way out counts: every lane that enters runs that, so it is safe to
 * run ahead of the loop. */
static void find_invariants(const Flow *flow, Loop *loop) {
    for (unsigned i = loop->first; i < loop->end; i++)
        mark_results(program_step(flow->program, i), loop->is_written);
    for (unsigned reg = 0; reg < flow->register_count; reg++)
        loop->is_invariant[reg] = !loop->is_written[reg];
    for (unsigned b = loop->head; b <= loop->latch; b++) {
        for (unsigned i = flow->blocks[b].first; i < flow->blocks[b].end; i++)
            if (gives_invariants(flow, loop, program_step(flow->program, i)) &&
                is_in_every_trip(flow, loop, b))
                mark_results(program_step(flow->program, i), loop->is_invariant);
        if (way_out(flow, loop, b) != NO_BLOCK || last_step(flow, b)->code == CODE_EXIT)
            return;
    }
}

static bool is_invariant(const Flow *flow, const Loop *loop, const Sum *sum) {
    for (const SumTerm *term = sum->terms; term < sum->terms + sum->count; term++)
        if (term->unknown >= flow->register_count || !loop->is_invariant[term->unknown])
            return false;
    return true;
}

void loop_pass_step(const Loop *loop, Sums *sums, unsigned index) {
    const Step *step = program_step(sums->flow->program, index);
    sums_pass(sums, index);
    for (unsigned k = 0; k < step->result_count; k++) {
        Sum sum = sum_of(sums, step->results[k]);
        if (loop->is_invariant[step->results[k]] && !is_invariant(sums->flow, loop, &sum))
            sums_forget(sums, step->results[k]);
    }
}

static void classify(const Sums *sums, Loop *loop, const Step *step, Operand reg) {
    Induction induction = {reg, sum_of(sums, reg), step->wrap_bits};
    Sum before = {.count = 1, .terms = {{(unsigned)reg, 1}}};
    if (!sum_add(&induction.stride, -1, &before))
        induction.stride = (Sum){.count = 1, .terms = {{sums->unknown_count, 1}}};
    bool is_induction = is_invariant(sums->flow, loop, &induction.stride);
    g_array_append_val(is_induction ? loop->inductions : loop->carried, induction);
}

static void classify_registers(const Flow *flow, const LowBits *low_bits, Loop *loop) {
    g_autoptr(Sums) sums = sums_new(flow, low_bits, loop->first);
    for (unsigned i = loop->first; i + 1 < loop->end; i++)
        loop_pass_step(loop, sums, i);
    g_autofree bool *is_done = g_new0(bool, flow->register_count);
    for (unsigned i = loop->end; i-- > loop->first;) {
        const Step *step = program_step(flow->program, i);
        for (unsigned k = 0; k < step->result_count; k++)
            if (!is_done[step->results[k]] && is_live_into(flow, (int)loop->head, step->results[k]))
                classify(sums, loop, step, step->results[k]);
        mark_results(step, is_done);
    }
}

static const Induction *find_induction(const Loop *loop, unsigned unknown) {
    for (unsigned i = 0; i < loop->inductions->len; i++)
        if ((unsigned)g_array_index(loop->inductions, Induction, i).reg == unknown)
            return &g_array_index(loop->inductions, Induction, i);
    return NULL;
}

bool change_per_trip(const Flow *flow, const Loop *loop, const Sum *sum, Sum *change) {
    *change = (Sum){0};
    for (const SumTerm *term = sum->terms; term < sum->terms + sum->count; term++) {
        const Induction *induction = find_induction(loop, term->unknown);
        if (induction ? !sum_add(change, term->coefficient, &induction->stride)
                      : !is_invariant(flow, loop, &(Sum){.count = 1, .terms = {*term}}))
            return false;
    }
    return true;
}

void mark_passed_on(const Flow *flow, const Loop *loop, bool *marked) {
    for (Operand reg = 0; reg < (Operand)flow->register_count; reg++)
        marked[reg] |= loop->is_written[reg] && is_live_into(flow, (int)loop->head, reg);
}

Loop *loop_new(const Flow *flow, const LowBits *low_bits, unsigned head) {
    unsigned latch = (unsigned)flow->blocks[head].latch;
    Loop *loop = g_new(Loop, 1);
    *loop = (Loop){head,
                   latch,
                   flow->blocks[head].first,
                   flow->blocks[latch].end,
                   g_new0(bool, flow->register_count),
                   g_new0(bool, flow->register_count),
                   g_array_new(false, false, sizeof(Induction)),
                   .carried = g_array_new(false, false, sizeof(Induction))};
    find_invariants(flow, loop);
    classify_registers(flow, low_bits, loop);
    find_bounds(flow, low_bits, loop);
    return loop;
}

void loop_free(Loop *loop) {
    g_free(loop->is_written);
    g_free(loop->is_invariant);
    g_array_unref(loop->inductions);
    g_array_unref(loop->carried);
    g_free(loop);
}
