#include "traces/simt/passes/sums.h"

typedef struct {
    Sum sum;
    unsigned block; /* that last wrote it */
} Value;

Sums *sums_new(const Flow *flow, const LowBits *low_bits, unsigned start) {
    Sums *sums = g_new(Sums, 1);
    *sums = (Sums){flow,
                   low_bits,
                   g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   g_ptr_array_new(),
                   flow->register_count,
                   start};
    return sums;
}

void sums_free(Sums *sums) {
    g_hash_table_unref(sums->values);
    g_ptr_array_unref(sums->changing);
    g_free(sums);
}

static Sum unknown_sum(unsigned unknown) {
    return (Sum){.count = 1, .terms = {{unknown, 1}}};
}

Sum sum_of(const Sums *sums, Operand operand) {
    if (operand < 0)
        return (Sum){.constant = program_value(sums->flow->program, operand)};
    const Value *value = g_hash_table_lookup(sums->values, GINT_TO_POINTER(operand));
    return value ? value->sum : unknown_sum((unsigned)operand);
}

void sums_forget(Sums *sums, Operand reg) {
    g_hash_table_remove(sums->values, GINT_TO_POINTER(reg));
}

bool sum_add(Sum *sum, int64_t factor, const Sum *other) {
    Sum total = {.constant = multiply_add(other->constant, factor, sum->constant)};
    for (unsigned i = 0, k = 0; i < sum->count || k < other->count;) {
        SumTerm term = {MIN(i < sum->count ? sum->terms[i].unknown : G_MAXUINT,
                            k < other->count ? other->terms[k].unknown : G_MAXUINT),
                        0};
        if (i < sum->count && sum->terms[i].unknown == term.unknown)
            term.coefficient = sum->terms[i++].coefficient;
        if (k < other->count && other->terms[k].unknown == term.unknown)
            term.coefficient =
                multiply_add(other->terms[k++].coefficient, factor, term.coefficient);
        if (term.coefficient && total.count == SUM_TERMS)
            return false;
        if (term.coefficient)
            total.terms[total.count++] = term;
    }
    *sum = total;
    return true;
}

static bool result_as_sum(const Sums *sums, const Step *step, Sum *result) {
    if (!is_integer_code(step))
        return false;
    Sum a = sum_of(sums, step->operands[0]), b = sum_of(sums, step->operands[1]);
    if (step->code == CODE_MULTIPLY_ADD) {
        *result = sum_of(sums, step->operands[2]);
        return b.count == 0 ? sum_add(result, b.constant, &a)
                            : a.count == 0 && sum_add(result, a.constant, &b);
    }
    *result = a;
    if (is_disjoint_or(sums->flow->program, sums->low_bits, step))
        return sum_add(result, 1, &b);
    return step->code == CODE_MOVE && (step->wrap_bits == 0 || step->wrap_bits >= 32);
}

/* `sum` is null where nothing is known. */
static void set_value(Sums *sums, Operand reg, const Sum *sum, unsigned block) {
    Value *value = g_hash_table_lookup(sums->values, GINT_TO_POINTER(reg));
    if (!value) {
        value = g_new(Value, 1);
        g_hash_table_insert(sums->values, GINT_TO_POINTER(reg), value);
        if (!sums->flow->registers[reg].is_fixed)
            g_ptr_array_add(sums->changing, value);
    }
    *value = (Value){sum ? *sum : unknown_sum(sums->unknown_count++), block};
}

/* Forgets what was written in blocks that some lanes came around, or will be in the loop ahead. */
static void enter_block(Sums *sums, unsigned number) {
    const Flow *flow = sums->flow;
    const BasicBlock *block = &flow->blocks[number];
    for (unsigned i = 0; i < sums->changing->len; i++) {
        Value *value = sums->changing->pdata[i];
        if (value->block > block->earliest_from)
            *value = (Value){unknown_sum(sums->unknown_count++), number};
    }
    unsigned end = block->latch == NO_BLOCK ? 0 : flow->blocks[block->latch].end;
    for (unsigned i = block->first; i < end; i++)
        for (unsigned k = 0; k < program_step(flow->program, i)->result_count; k++)
            set_value(sums, program_step(flow->program, i)->results[k], NULL, number);
}

void sums_pass(Sums *sums, unsigned index) {
    const Flow *flow = sums->flow;
    const Step *step = program_step(flow->program, index);
    unsigned block = flow->block_of_step[index];
    Sum result;
    bool is_known = result_as_sum(sums, step, &result);
    for (unsigned k = 0; k < step->result_count; k++)
        set_value(sums, step->results[k], is_known ? &result : NULL, block);
    if (step->code == CODE_LABEL && index > sums->start)
        enter_block(sums, block);
}
