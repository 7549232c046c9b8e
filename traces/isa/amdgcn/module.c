#include "traces/isa/amdgcn/module.h"

#include <string.h>

void amd_module_free(AmdModule *module) {
    for (unsigned i = 0; i < module->functions->len; i++) {
        AmdFunction *function = module->functions->pdata[i];
        g_array_unref(function->instructions);
        g_hash_table_unref(function->labels);
        g_clear_pointer(&function->descriptor, g_hash_table_unref);
        g_clear_pointer(&function->arguments, g_array_unref);
        g_free(function);
    }
    for (unsigned i = 0; i < module->variables->len; i++) {
        AmdVariable *variable = module->variables->pdata[i];
        g_clear_pointer(&variable->initial, g_bytes_unref);
        g_array_unref(variable->relocations);
        g_free(variable);
    }
    g_hash_table_unref(module->functions_by_name);
    g_hash_table_unref(module->variables_by_name);
    g_ptr_array_unref(module->functions);
    g_ptr_array_unref(module->variables);
    arena_destroy(&module->arena);
    g_free(module->text);
    g_free(module);
}

const AmdFunction *amd_function_named(const AmdModule *module, const char *name) {
    return name ? g_hash_table_lookup(module->functions_by_name, name) : NULL;
}

const AmdVariable *amd_variable_named(const AmdModule *module, const char *name) {
    return g_hash_table_lookup(module->variables_by_name, name);
}

const AmdModifier *amd_modifier(const AmdInstruction *instruction, const char *name) {
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        if (g_str_equal(instruction->modifiers[i].name, name))
            return &instruction->modifiers[i];
    return NULL;
}

int64_t amd_descriptor(const AmdFunction *kernel, const char *name, int64_t absent) {
    gpointer value = NULL;
    return g_hash_table_lookup_extended(kernel->descriptor, name, NULL, &value)
               ? (int64_t)GPOINTER_TO_SIZE(value)
               : absent;
}

/* A variable may point to functions, as a table of virtual ones does. */
static void reach_symbol(const AmdModule *module, const char *name, GHashTable *seen,
                         GPtrArray *functions) {
    const AmdFunction *function = amd_function_named(module, name);
    const AmdVariable *variable = function ? NULL : amd_variable_named(module, name);
    if (function && g_hash_table_add(seen, (gpointer)function))
        g_ptr_array_add(functions, (gpointer)function);
    if (variable && g_hash_table_add(seen, (gpointer)variable))
        for (unsigned i = 0; i < variable->relocations->len; i++)
            reach_symbol(module, g_array_index(variable->relocations, AmdRelocation, i).target,
                         seen, functions);
}

static void reach_named(const AmdModule *module, const AmdFunction *function, GHashTable *seen,
                        GPtrArray *functions) {
    FOR_EACH_INSTRUCTION (instruction, function)
        for (unsigned i = 0; i < instruction->operand_count; i++)
            if (instruction->operands[i].kind == AMD_NAME &&
                (instruction->operands[i].half || g_str_equal(instruction->name, "s_call_b64")))
                reach_symbol(module, instruction->operands[i].name, seen, functions);
}

unsigned amd_count_calls(const AmdFunction *function) {
    unsigned calls = 0;
    FOR_EACH_INSTRUCTION (instruction, function)
        calls += g_str_equal(instruction->name, "s_swappc_b64");
    return calls;
}

/* Those in variables, and those that a function names although it calls none. */
static void reach_pointed_to(const AmdModule *module, GHashTable *seen, GPtrArray *functions) {
    for (unsigned i = 0; i < module->variables->len; i++)
        reach_symbol(module, ((const AmdVariable *)module->variables->pdata[i])->name, seen,
                     functions);
    for (unsigned i = 0; i < module->functions->len; i++)
        if (!amd_count_calls(module->functions->pdata[i]))
            reach_named(module, module->functions->pdata[i], seen, functions);
}

/* A pointer that is called may have been made by another kernel, or passed on by the host. */
GPtrArray *amd_reached_functions(const AmdModule *module, const AmdFunction *kernel) {
    GPtrArray *functions = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    reach_symbol(module, kernel->name, seen, functions);
    if (amd_count_calls(kernel))
        reach_pointed_to(module, seen, functions);
    for (unsigned next = 0; next < functions->len; next++)
        reach_named(module, functions->pdata[next], seen, functions);
    return functions;
}

unsigned amd_words_moved(const AmdInstruction *access) {
    unsigned words = 1;
    for (unsigned i = 0; i < access->operand_count; i++)
        if (access->operands[i].kind != AMD_SCALAR)
            words = MAX(words, access->operands[i].count);
    return words;
}

AmdSummary amd_summarise(const AmdModule *module, const AmdFunction *kernel) {
    AmdSummary summary = {0};
    g_autoptr(GPtrArray) functions = amd_reached_functions(module, kernel);
    for (unsigned i = 0; i < functions->len; i++) {
        const AmdFunction *function = functions->pdata[i];
        summary.assumes_32_lanes |= function->assumes_32_lanes;
        FOR_EACH_INSTRUCTION (instruction, function) {
            const char *name = instruction->name;
            /* AMD's opcodes all have underscores, and none has a dot. */
            summary.has_ptx |= instruction->is_inline && (strchr(name, '.') || !strchr(name, '_'));
            summary.has_cas_loop |= strstr(name, "_cmpswap") || strstr(name, "_cmpst");
            if (instruction->is_spill)
                *(strstr(name, "_store") ? &summary.spill_stores : &summary.spill_loads) +=
                    amd_words_moved(instruction);
        }
    }
    return summary;
}
