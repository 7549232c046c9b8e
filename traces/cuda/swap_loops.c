/* The atomics that a target has no instruction for. */
#include "model/config_file.h"
#include "traces/cuda/back_end.h"

void add_swap_loop(TargetFacts *facts, bool is_shared, const char *operation, const char *type) {
    operation = g_intern_string(operation);
    type = g_intern_string(type);
    unsigned i = 0;
    while (i < facts->swap_loop_count &&
           (facts->swap_loops[i].is_shared != is_shared ||
            facts->swap_loops[i].operation != operation || facts->swap_loops[i].type != type))
        i++;
    if (i < facts->swap_loop_count || i == MAX_SWAP_LOOPS)
        return;
    facts->swap_loops[i].is_shared = is_shared;
    facts->swap_loops[i].operation = operation;
    facts->swap_loops[i].type = type;
    facts->swap_loop_count++;
}

static void add_if_listed(TargetFacts *facts, const char *listed, const PtxInstruction *atomic,
                          bool is_shared) {
    const char *type = PTX_TYPES[ptx_type_of(atomic, 0)].name;
    for (const char *const *part = atomic->parts; *part; part++) {
        g_autofree char *word = g_strjoin(".", is_shared ? "shared" : "global", *part, type, NULL);
        if (lists_word(listed, word))
            add_swap_loop(facts, is_shared, *part, type);
    }
}

static void add_those_of(TargetFacts *facts, const char *listed, const PtxFunction *function) {
    for (unsigned i = 0; i < function->instructions->len; i++) {
        const PtxInstruction *instruction =
            &g_array_index(function->instructions, PtxInstruction, i);
        if (!lists_word("atom red", instruction->name))
            continue;
        /* A generic address may be of either space. */
        if (!strstr(instruction->text, ".global"))
            add_if_listed(facts, listed, instruction, true);
        if (!strstr(instruction->text, ".shared"))
            add_if_listed(facts, listed, instruction, false);
    }
}

void add_listed_swap_loops(TargetFacts *facts, const Toolchain *toolchain, const PtxModule *module,
                           const char *ptx_name) {
    for (unsigned i = 0; i < module->functions->len; i++) {
        const PtxFunction *function = module->functions->pdata[i];
        if (function->has_body && (!function->is_kernel || g_str_equal(function->name, ptx_name)))
            add_those_of(facts, toolchain->swap_loops, function);
    }
}
