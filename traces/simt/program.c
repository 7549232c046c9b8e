#include "traces/simt/program.h"

/* GLib's own hash of 64 bits takes the low half, which is the same for most doubles. */
static guint hash_constant(gconstpointer value) {
    return (guint)scramble(*(const uint64_t *)value);
}

Program *program_new(void) {
    Program *program = g_new0(Program, 1);
    program->steps = g_array_new(false, false, sizeof(Step));
    program->constants = g_array_new(false, false, sizeof(int64_t));
    program->constant_operands = g_hash_table_new_full(hash_constant, g_int64_equal, g_free, NULL);
    program->arrays = g_array_new(false, false, sizeof(Array));
    program->tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    program->owned = g_ptr_array_new_with_free_func(g_free);
    program->other_sites = g_array_new(false, false, sizeof(OtherSite));
    program->warnings = warnings_new();
    program->widths = g_array_new(false, false, sizeof(uint8_t));
    program->choices = g_array_new(false, false, sizeof(Choice));
    program_constant(program, 0); /* NEVER_HOLDS */
    program_constant(program, 1); /* ALWAYS_HOLDS */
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
    g_array_unref(program->widths);
    g_array_unref(program->choices);
    g_free(program);
}

static void append_all(GArray *to, const GArray *from) {
    g_array_append_vals(to, from->data, from->len);
}

Program *program_copy(const Program *program) {
    Program *copy = program_new();
    copy->name = g_strdup(program->name);
    copy->path = g_strdup(program->path);
    copy->line_count = program->line_count;
    copy->grid = program->grid;
    copy->block = program->block;
    copy->cluster_blocks = program->cluster_blocks;
    copy->has_no_trip_limit = program->has_no_trip_limit;
    copy->label_count = program->label_count;
    append_all(copy->other_sites, program->other_sites);
    append_all(copy->steps, program->steps);
    append_all(copy->arrays, program->arrays);
    append_all(copy->widths, program->widths);
    for (Operand i = 0; i < (Operand)program->constants->len; i++)
        program_constant(copy, program_value(program, ~i));
    for (unsigned i = 0; i < program->tables->len; i++)
        g_ptr_array_add(copy->tables, g_array_ref(program->tables->pdata[i]));
    return copy;
}

void *program_take(Program *program, size_t bytes) {
    void *memory = g_malloc0(bytes);
    g_ptr_array_add(program->owned, memory);
    return memory;
}

Array *program_add_array(Program *program, Array array, const char *name) {
    array.name = g_strdup(name);
    g_ptr_array_add(program->owned, array.name);
    array.family = program->arrays->len;
    g_array_append_val(program->arrays, array);
    return program_array(program, array.family);
}

int array_holding(const Program *program, uint64_t address) {
    for (unsigned i = 0; i < program->arrays->len; i++)
        if (address - program_array(program, i)->address < array_bytes(program_array(program, i)))
            return (int)i;
    return -1;
}

const OtherSite *program_other_site(const Program *program, uint32_t site) {
    unsigned lines = program->line_count;
    return site > lines ? &g_array_index(program->other_sites, OtherSite, site - lines - 1) : NULL;
}

char *program_place(const Program *program, uint32_t site) {
    const OtherSite *other = program_other_site(program, site);
    return g_strdup_printf("%s:%u", other ? other->path : program->path,
                           other ? other->line : site);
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

SiteName program_name_site(const Program *program, uint32_t site) {
    const OtherSite *other = program_other_site(program, site);
    return other ? (SiteName){g_strdup(other->where), g_strdup(other->text)}
                 : site_name_of_line(program->lines, site);
}
