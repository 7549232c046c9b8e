#include "traces/simt/program.h"

#include "traces/simt/passes.h"

static void clear_array(gpointer array) {
    g_free(((Array *)array)->name);
}

Program *program_new(void) {
    Program *program = g_new0(Program, 1);
    program->steps = g_array_new(false, false, sizeof(Step));
    program->constants = g_array_new(false, false, sizeof(int64_t));
    program->constant_operands = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    program->arrays = g_array_new(false, false, sizeof(Array));
    g_array_set_clear_func(program->arrays, clear_array);
    program->tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    program->owned = g_ptr_array_new_with_free_func(g_free);
    program->other_sites = g_array_new(false, false, sizeof(OtherSite));
    program->warnings = warnings_new();
    program->widths = g_array_new(false, false, sizeof(uint8_t));
    program->choices = g_array_new(false, false, sizeof(Choice));
    return program;
}

void program_free(Program *program) {
    g_free(program->name);
    g_free(program->path);
    g_strfreev(program->lines);
    g_array_unref(program->steps);
    g_array_unref(program->constants);
    g_hash_table_unref(program->constant_operands);
    g_array_unref(program->arrays);
    g_ptr_array_unref(program->tables);
    g_ptr_array_unref(program->owned);
    g_array_unref(program->other_sites);
    warnings_destroy(&program->warnings);
    g_free(program->outlives_run);
    g_array_unref(program->widths);
    g_array_unref(program->choices);
    g_free(program);
}

const OtherSite *program_other_site(const Program *program, uint32_t site) {
    unsigned lines = program->line_count;
    return site > lines ? &g_array_index(program->other_sites, OtherSite, site - lines - 1) : NULL;
}

Operand program_add_register(Program *program, unsigned width) {
    uint8_t narrow = (uint8_t)width;
    g_array_append_val(program->widths, narrow);
    return (Operand)program->widths->len - 1;
}

Operand program_constant(Program *program, int64_t value) {
    Operand operand = GPOINTER_TO_INT(g_hash_table_lookup(program->constant_operands, &value));
    if (operand)
        return operand;
    operand = ~(Operand)program->constants->len;
    g_array_append_val(program->constants, value);
    g_hash_table_insert(program->constant_operands, g_memdup2(&value, sizeof value),
                        GINT_TO_POINTER(operand));
    return operand;
}

void program_need(Program *program, Capability capability, uint32_t site) {
    if (!(program->capabilities >> capability & 1U))
        program->capability_sites[capability] = site;
    program->capabilities |= 1U << capability;
}

void program_widen(Program *program, Operand reg, unsigned width) {
    g_array_index(program->widths, uint8_t, (size_t)reg) =
        (uint8_t)MAX(program_width(program, reg), width);
}

void drop_idle_steps(Program *program) {
    unsigned kept = 0;
    for (unsigned i = 0; i < program->steps->len; i++)
        if (program_step(program, i)->timed || program_step(program, i)->computed)
            *program_step(program, kept++) = *program_step(program, i);
    g_array_set_size(program->steps, kept);
}

void resolve_labels(Program *program) {
    g_autofree unsigned *position = g_new0(unsigned, program->label_count + 1);
    unsigned count = 0;
    for (unsigned i = 0; i < program->steps->len; i++) {
        Step *step = program_step(program, i);
        if (step->code == CODE_LABEL) {
            position[step->target] = count;
            step->computed = false;
        } else {
            count++;
        }
    }
    drop_idle_steps(program);
    for (unsigned i = 0; i < count; i++) {
        Step *step = program_step(program, i);
        if (step_is_branch(step))
            step->target = position[step->target];
    }
}

void program_finish(Program *program) {
    count_flops(program);
    mark_needed_values(program);
    drop_idle_steps(program);
    fold_moves(program);
    schedule_steps(program);
    resolve_labels(program);
    find_counted_loops(program);
    allocate_registers(program);
}
