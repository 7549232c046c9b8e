/* The passes that follow values from step to step. */
#include "traces/simt/passes.h"

typedef struct {
    bool *registers;
    bool *arrays; /* loaded values are needed */
    bool changed;
} Needs;

static void need(Needs *needs, bool *flag) {
    needs->changed |= !*flag;
    *flag = true;
}

static void need_operands(Needs *needs, const Step *step, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (step->operands[i] >= 0)
            need(needs, &needs->registers[step->operands[i]]);
}

static void visit(Needs *needs, Step *step) {
    for (unsigned i = 0; i < step->result_count; i++)
        step->computed |= needs->registers[step->results[i]];
    if (step_is_memory(step)) {
        if (step->computed)
            need(needs, &needs->arrays[step->array]);
        step->computed |= step->code != CODE_LOAD && !step->is_unkept && needs->arrays[step->array];
    }
    step->computed |= step_ends_run(step);
    need_operands(needs, step,
                  step->async && !step->result_count ? SLOT_DATA : step_value_count(step));
}

void mark_needed_values(Program *program) {
    g_autofree bool *registers = g_new0(bool, program->widths->len + 1);
    g_autofree bool *arrays = g_new0(bool, program->arrays->len + 1);
    Needs needs = {registers, arrays, true};
    while (needs.changed) {
        needs.changed = false;
        for (unsigned i = program->steps->len; i-- > 0;)
            visit(&needs, program_step(program, i));
    }
    for (unsigned i = 0; i < program->steps->len; i++) {
        Step *step = program_step(program, i);
        if (step->code == CODE_LOAD && !step->computed && !step->pointer_bytes)
            step->operand_count = 1;
        else if (step_is_memory(step) && step->code != CODE_LOAD && step->computed)
            program_array(program, step->array)->is_tracked = true;
    }
    for (unsigned i = 0; i < program->arrays->len; i++)
        program_array(program, i)->steers = arrays[i];
}

static bool mentions(const Step *step, Operand reg) {
    for (unsigned i = 0; i < step->operand_count; i++)
        if (step->operands[i] == reg)
            return true;
    for (unsigned i = 0; i < step->result_count; i++)
        if (step->results[i] == reg)
            return true;
    return false;
}

static void fold_move(Program *program, unsigned index) {
    enum { REACH = 64 }; /* a statement's steps lie close together */
    Step *move = program_step(program, index);
    for (unsigned i = index; i-- > 0 && index - i < REACH;) {
        Step *step = program_step(program, i);
        for (unsigned k = 0; k < step->result_count; k++) {
            if (step->results[k] == move->operands[0]) {
                step->results[k] = move->results[0];
                step->merges |= move->merges;
                *move = (Step){0};
                return;
            }
        }
        if (step_ends_run(step) || mentions(step, move->results[0]))
            return;
    }
}

void fold_moves(Program *program) {
    g_autofree unsigned *reads = g_new0(unsigned, program->widths->len + 1);
    g_autofree unsigned *writes = g_new0(unsigned, program->widths->len + 1);
    for (unsigned i = 0; i < program->steps->len; i++) {
        const Step *step = program_step(program, i);
        for (unsigned k = 0; k < step->operand_count; k++)
            if (step->operands[k] >= 0)
                reads[step->operands[k]]++;
        for (unsigned k = 0; k < step->result_count; k++)
            writes[step->results[k]]++;
    }
    for (unsigned i = 0; i < program->steps->len; i++) {
        const Step *step = program_step(program, i);
        Operand from = step->operands[0];
        if (step->is_assignment && from >= 0 && reads[from] == 1 && writes[from] == 1)
            fold_move(program, i);
    }
    drop_idle_steps(program);
}
