/* Values are computed on demand. The demand spreads backwards: from a step to the steps that make
 * its operands, and from a load to the stores to its array. */
#include "traces/simt/passes/passes.h"
#include "traces/simt/passes/reach.h"

typedef struct {
    Program *program;
    bool is_for_timing;
    bool *registers;
    bool *is_read, *is_wanted; /* for each family of arrays */
    bool *is_read_whole;       /* likewise: also where costly steps write */
    bool changed;
} Needs;

static void need(Needs *needs, bool *flag) {
    needs->changed |= !*flag;
    *flag = true;
}

static bool is_always_needed(const Needs *needs, const Step *step) {
    if (needs->is_for_timing)
        return step_ends_run(step);
    return step_synchronises(step) || step->code == CODE_LABEL || step->code == CODE_EXIT ||
           (step->role == ROLE_PRINT && needs->program->is_run_in_full);
}

static bool is_of_use(const Needs *needs, unsigned family) {
    return needs->is_read[family] || needs->is_wanted[family];
}

static bool must_write(const Needs *needs, const Step *step, unsigned family) {
    bool is_spared = step->is_costly && needs->program->spares_costly_steps;
    return !step->is_unkept &&
           (is_spared ? needs->is_read_whole[family] : is_of_use(needs, family));
}

static void note_read(Needs *needs, const Step *step, unsigned family) {
    need(needs, &needs->is_read[family]);
    if (!step->reads_plain_stores)
        need(needs, &needs->is_read_whole[family]);
}

static void visit_copy(Needs *needs, Step *step, bool gives_needed_value) {
    bool is_needed = gives_needed_value;
    FOR_EACH_ARRAY_IN (array, needs->program, step->to.arrays)
        is_needed |= must_write(needs, step, array->family);
    if (!is_needed)
        return;
    need(needs, &step->moves_values);
    ArraySet read = step->from.arrays | (step->reads_target ? step->to.arrays : 0);
    step->computed = true;
    step->wait_count = 0; /* its data are among those operands */
    FOR_EACH_ARRAY_IN (array, needs->program, read)
        note_read(needs, step, array->family);
}

/* Global memory is all wanted then. */
static void note_printed(Needs *needs, const Step *print) {
    FOR_EACH_ARRAY_IN (array, needs->program, UINT64_MAX)
        if (array->space == SPACE_LOCAL || array->space == SPACE_SHARED)
            note_read(needs, print, array->family);
}

static void visit(Needs *needs, Step *step) {
    bool gives_needed_value = writes_marked(step, needs->registers);
    if (gives_needed_value && step->pointer_bytes)
        note_read(needs, step, step->array);
    if (step_copies(step))
        visit_copy(needs, step, gives_needed_value);
    if (gives_needed_value || is_always_needed(needs, step) ||
        (step_writes_memory(step) && must_write(needs, step, step->array)))
        need(needs, &step->computed);
    if (step->role == ROLE_PRINT && needs->program->is_run_in_full)
        note_printed(needs, step);
    bool is_run = step->computed || (needs->is_for_timing && !step->is_for_values);
    for (unsigned i = 0; is_run && i < step_value_count(step); i++)
        if (step->operands[i] >= 0)
            need(needs, &needs->registers[step->operands[i]]);
}

/* A branch over steps that are all dropped is dropped too, and so are loops that do nothing. */
static void visit_branches(Needs *needs) {
    const Program *program = needs->program;
    g_autofree unsigned *needed_before = g_new0(unsigned, program->steps->len + 1);
    g_autofree unsigned *place_of_label = g_new0(unsigned, program->label_count + 1);
    for (unsigned i = 0; i < program->steps->len; i++) {
        const Step *step = program_step(program, i);
        if (step->code == CODE_LABEL)
            place_of_label[step->target] = i;
        needed_before[i + 1] = needed_before[i] + (step->computed && step->code != CODE_LABEL);
    }
    for (unsigned i = 0; i < program->steps->len; i++) {
        Step *step = program_step(program, i);
        if (step_is_branch(step) && needed_before[place_of_label[step->target]] != needed_before[i])
            need(needs, &step->computed);
    }
}

/* A loop that goes on until the kernel has written something makes its thread wait, so it has to
 * stay even where it does nothing else. A full run also keeps those that wait in vain. */
static void keep_waiting_loops(Program *program) {
    g_autoptr(Flow) flow = flow_new(program);
    g_autofree bool *is_from_stores = g_new0(bool, flow->register_count + 1);
    FOR_EACH_STEP (step, program)
        if (step_is_memory(step) && (program_array(program, step->array)->is_written ||
                                     (step->is_volatile && program->is_run_in_full)))
            mark_results(step, is_from_stores);
    mark_dependents(program, 0, program->steps->len, is_from_stores);
    for (unsigned block = 0; block < flow->block_count; block++) {
        Step *last = last_step(flow, block);
        last->computed |= program->is_run_in_full && flow->blocks[block].taken == (int)block &&
                          last->operands[0] < 0;
        /* Without the jump of an endless loop, a warp would run off the program's end. */
        last->computed |= block + 1 == flow->block_count && step_is_branch(last);
        last->computed |=
            flow->blocks[block].depth && step_is_branch(last) && reads_marked(last, is_from_stores);
    }
}

void mark_written_arrays(Program *program) {
    FOR_EACH_STEP (step, program) {
        if (step_writes_memory(step))
            program_array(program, step->array)->is_written = true;
        FOR_EACH_ARRAY_IN (array, program, step->to.arrays)
            program_array(program, array->family)->is_written = true;
    }
}

static void note_write(const Needs *needs, unsigned family, bool is_carried_out) {
    Array *array = program_array(needs->program, family);
    array->keeps_stores |= is_carried_out;
    array->loses_stores |= !is_carried_out && is_of_use(needs, family);
}

static void note_uses(const Needs *needs) {
    Program *program = needs->program;
    for (unsigned i = 0; i < program->arrays->len; i++)
        program_array(program, i)->loses_stores = false;
    FOR_EACH_STEP (step, program) {
        if (step_writes_memory(step))
            note_write(needs, step->array, step->computed);
        FOR_EACH_ARRAY_IN (array, program, step->to.arrays)
            note_write(needs, array->family, step->moves_values);
    }
    for (unsigned i = 0; i < program->arrays->len; i++) {
        Array *array = program_array(program, i);
        const Array *family = program_array(program, array->family);
        array->is_read = needs->is_read[array->family];
        array->is_written = family->is_written;
        array->keeps_stores = family->keeps_stores;
        array->loses_stores = family->loses_stores;
    }
}

void mark_needed_values(Program *program, const bool *is_wanted) {
    g_autofree bool *registers = g_new0(bool, program->widths->len + 1);
    g_autofree bool *is_read = g_new0(bool, program->arrays->len + 1);
    g_autofree bool *is_read_whole = g_new0(bool, program->arrays->len + 1);
    g_autofree bool *is_family_wanted = g_new0(bool, program->arrays->len + 1);
    for (unsigned i = 0; is_wanted && i < program->arrays->len; i++)
        is_family_wanted[program_array(program, i)->family] |= is_wanted[i];
    mark_written_arrays(program);
    if (is_wanted)
        keep_waiting_loops(program);
    Needs needs = {program, !is_wanted, registers, is_read, is_family_wanted, is_read_whole, true};
    while (needs.changed) {
        needs.changed = false;
        for (unsigned i = program->steps->len; i-- > 0;)
            visit(&needs, program_step(program, i));
        if (!needs.is_for_timing)
            visit_branches(&needs);
    }
    FOR_EACH_STEP (step, program) /* a load may have come with the values that it would find */
        if (step->code == CODE_LOAD && !step->computed && !step->wait_count)
            step->operand_count = FIRST_DATUM;
    note_uses(&needs);
}

void forget_uncomputed_stores(Program *program) {
    g_autofree bool *is_unknown = g_new0(bool, program->widths->len + 1);
    FOR_EACH_STEP (step, program)
        if (step->is_uncomputed)
            mark_results(step, is_unknown);
    mark_dependents(program, 0, program->steps->len, is_unknown);
    FOR_EACH_STEP (step, program)
        if ((step_writes_memory(step) || step->to.arrays) && !step->result_count &&
            reads_marked(step, is_unknown))
            step->is_unkept = true;
}
