/* Finds what lowers an instruction, and the line to blame it on. */
#include "traces/isa/amdgcn/lower/arithmetic.h"

#include "model/support/scope.h"
#include "traces/workload/compiled.h"

enum { MOST_LOWERED = 1000 * 1000 };

/* Later generations renamed much that they did not change. The first part that fits is replaced. */
static const char *const RENAMED[][2] = {{"s_add_co_ci_", "s_addc_"},
                                         {"s_sub_co_ci_", "s_subb_"},
                                         {"s_add_co_", "s_add_"},
                                         {"s_sub_co_", "s_sub_"},
                                         {"s_addk_co_", "s_addk_"},
                                         {"v_add_co_ci_", "v_addc_co_"},
                                         {"v_sub_co_ci_", "v_subb_co_"},
                                         {"v_subrev_co_ci_", "v_subbrev_co_"},
                                         {"v_mad_co_", "v_mad_"},
                                         {"v_dual_", "v_"},
                                         {"_nc_", "_"},
                                         {"_pk_norm_", "_pknorm_"},
                                         {"_num_", "_"},
                                         {"_not1_", "n2_"},
                                         {"_not0_", "n1_"},
                                         {"_dx9_zero_", "_legacy_"},
                                         {"ds_load", "ds_read"},
                                         {"ds_storexchg", "ds_wrxchg"},
                                         {"ds_store", "ds_write"},
                                         {"_2addr_stride64_", "2st64_"},
                                         {"_2addr_", "2_"}};

typedef struct {
    const char *name;
    const InstructionRule *rule;
    Operation operation; /* where no rule fits */
} Meaning;

static const char *oldest_spelling(const char *opcode) {
    g_autoptr(GString) name = g_string_new(opcode);
    for (size_t i = 0; i < G_N_ELEMENTS(RENAMED); i++)
        g_string_replace(name, RENAMED[i][0], RENAMED[i][1], 1);
    return intern(name->str);
}

static const InstructionRule *rule_for(const char *name) {
    static const InstructionRule *const TABLES[] = {
        WAVE_CONTROL_RULES, EXEC_RULES,   CALL_RULES,       CROSS_LANE_RULES, MEMORY_RULES,
        LDS_RULES,          MATRIX_RULES, CONVERSION_RULES, MESSAGE_RULES};
    if (!g_str_is_ascii(name)) /* GLib's patterns abort on text that is no UTF-8 */
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++)
        for (const InstructionRule *rule = TABLES[i]; rule->pattern; rule++)
            if (rule->pattern[0] == name[0] && g_pattern_match_simple(rule->pattern, name))
                return rule;
    return NULL;
}

static const Meaning *meaning_of(Lowering *lowering, const char *opcode) {
    Meaning *meaning = g_hash_table_lookup(lowering->meanings, opcode);
    if (meaning)
        return meaning;
    meaning = ARENA_NEW(&lowering->graph->arena, Meaning, 1);
    meaning->name = oldest_spelling(opcode);
    meaning->rule = rule_for(meaning->name);
    if (!meaning->rule)
        meaning->operation = operation_named(meaning->name);
    g_hash_table_insert(lowering->meanings, (gpointer)opcode, meaning);
    return meaning;
}

/* No encoding has a wider field, and sums of such offsets cannot overflow. */
static bool modifiers_fit_a_word(const AmdInstruction *instruction) {
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        for (unsigned k = 0; k < instruction->modifiers[i].count; k++)
            if (!fits_a_word(instruction->modifiers[i].values[k]))
                return false;
    return true;
}

static void lower_single(Lowering *lowering, const AmdInstruction *instruction) {
    const Meaning *meaning = meaning_of(lowering, instruction->name);
    lowering->instruction = instruction;
    lowering->name = meaning->name;
    if (!modifiers_fit_a_word(instruction))
        lowering_fail(lowering, "has a modifier of over 32 bits");
    else if (meaning->rule)
        meaning->rule->lower(lowering);
    else if (meaning->operation.row)
        lower_operation(lowering, &meaning->operation);
    else
        refuse_opcode(lowering);
}

/* Both of a pair read their operands before either writes its register. */
static void lower_pair(Lowering *lowering, const AmdInstruction *instruction) {
    const AmdOperand *result = instruction->operand_count ? instruction->operands : NULL;
    if (!result || result->kind != AMD_VECTOR || !g_str_has_prefix(instruction->name, "v_dual_")) {
        refuse_opcode(lowering);
        return;
    }
    Node **cell = &lowering->cells[cell_of(lowering, result)], *before = *cell;
    lower_single(lowering, instruction);
    Node *after = *cell;
    *cell = before;
    lower_single(lowering, instruction->partner);
    *cell = after;
}

/* An instruction from a library's header is blamed on the user's last line. */
static void find_site(Lowering *lowering, const AmdInstruction *instruction) {
    const AmdInstruction *last = lowering->instruction;
    uint32_t site = 0;
    if (!lowering->launch->source_path)
        site = sites_find(lowering->sites, lowering->module->path, instruction->line);
    else if (instruction->source_path && !(last && last->source_path == instruction->source_path &&
                                           last->source_line == instruction->source_line))
        site = sites_find(lowering->sites, instruction->source_path, instruction->source_line);
    lowering->site = site ? site : lowering->site;
}

void lower_instruction(Lowering *lowering, const AmdInstruction *instruction) {
    find_site(lowering, instruction);
    lowering->instruction = instruction;
    lowering->jumps = lowering->graph->none;
    lowering->parts_lanes = false;
    lowering->timing.is_free = instruction->is_spill && lowering->launch->ignores_spills;
    if (++lowering->instructions_lowered > MOST_LOWERED)
        lowering_fail(lowering, "makes the kernel too long, with its calls inlined");
    else if (instruction->partner)
        lower_pair(lowering, instruction);
    else
        lower_single(lowering, instruction);
    finish_timing(lowering);
}

void refuse_opcode(Lowering *lowering) {
    lowering_fail(lowering,
                  "is not supported; docs/internals/amdgcn.md lists the instructions that are");
}

bool has_word(const Lowering *lowering, const char *word) {
    const char *name = lowering->name;
    size_t length = strlen(word);
    for (const char *at = strstr(name, word); at; at = strstr(at + 1, word))
        if ((at == name || at[-1] == '_') && (!at[length] || at[length] == '_'))
            return true;
    return false;
}

bool has_modifier(const Lowering *lowering, const char *name) {
    return amd_modifier(lowering->instruction, name);
}

int64_t modifier_value(const Lowering *lowering, const char *name, unsigned index, int64_t absent) {
    const AmdModifier *modifier = amd_modifier(lowering->instruction, name);
    return modifier && index < modifier->count ? modifier->values[index] : absent;
}

bool modifier_says(const Lowering *lowering, const char *name, const char *part) {
    const AmdModifier *modifier = amd_modifier(lowering->instruction, name);
    return modifier && modifier->word && strstr(modifier->word, part);
}
