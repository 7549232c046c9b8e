#include "traces/simt/passes/edits.h"
#include "traces/simt/passes/passes.h"
#include "traces/simt/passes/reach.h"

static bool has_effect(const Step *step) {
    return step->code > CODE_LOAD || step->is_volatile || step->result_count == 0 ||
           step->role == ROLE_PRINT;
}

static bool is_only_for_values(const Step *step, const bool *is_used_by_gpu) {
    return step->is_for_values || !(has_effect(step) || writes_marked(step, is_used_by_gpu));
}

/* What only feeds steps that are for values is for values too. */
static void find_value_steps(Program *program) {
    g_autofree bool *is_used = g_new0(bool, program->widths->len);
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = program->steps->len; i-- > 0;)
            grew |= !is_only_for_values(program_step(program, i), is_used) &&
                    mark_operands(program_step(program, i), is_used);
    }
    FOR_EACH_STEP (step, program) {
        step->is_for_values = is_only_for_values(step, is_used);
        step->timed &= !step->is_for_values;
    }
}

void remove_dead_steps(Program *program) {
    g_autofree bool *is_used = g_new0(bool, program->widths->len);
    FOR_EACH_STEP (step, program)
        if (has_effect(step))
            mark_operands(step, is_used);
    mark_sources(program, is_used);
    FOR_EACH_STEP (step, program) {
        if (writes_marked(step, is_used))
            continue;
        if (!has_effect(step))
            step->role = ROLE_GONE;
        else if (step->code == CODE_ATOMIC)
            step->result_count = 0; /* nothing has to come back */
    }
    remove_gone_steps(program);
    find_value_steps(program);
}
