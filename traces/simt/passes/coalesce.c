/* Chaitin's rule: two registers conflict where one is written while the other is live, unless it is
 * written with a copy of the other. */
#include "traces/simt/passes/edits.h"
#include "traces/simt/passes/passes.h"

typedef struct {
    const Flow *flow;
    Operand *related, *merged; /* sets of registers: linked by copies; in one register */
    GHashTable *pairs;         /* that conflict */
    GArray **conflicts;        /* of a merged set's leader: the registers; null for none */
    GQueue *live;              /* of a related set's leader: its live registers */
    GList *links;        /* each register's place in that, whose data is null while it is dead */
    uint64_t *live_bits; /* the same as a live set of the flow */
} Coalescing;

/* Each register names another of its set, on the way to the leader, which names itself. */
static Operand *sets_new(unsigned count) {
    Operand *sets = g_new0(Operand, count);
    for (unsigned reg = 0; reg < count; reg++)
        sets[reg] = (Operand)reg;
    return sets;
}

static Operand leader_of(Operand *sets, Operand reg) {
    for (; sets[reg] != reg; reg = sets[reg])
        sets[reg] = sets[sets[reg]];
    return reg;
}

static bool is_copy(const Step *step) {
    return step->is_assignment && step->operands[0] >= 0;
}

static gpointer pair_of(Operand a, Operand b) {
    return GSIZE_TO_POINTER(scramble((uint64_t)MIN(a, b) << 32U | (uint64_t)MAX(a, b)));
}

static GQueue *live_relatives(const Coalescing *pass, Operand reg) {
    return &pass->live[leader_of(pass->related, reg)];
}

static void set_live(Coalescing *pass, Operand reg, bool is_live) {
    GList *link = &pass->links[reg];
    if (is_live == (link->data != NULL))
        return;
    link->data = is_live ? link : NULL;
    int bit = pass->flow->registers[reg].bit;
    if (bit >= 0)
        pass->live_bits[bit / 64] ^= UINT64_C(1) << (unsigned)(bit % 64);
    (is_live ? g_queue_push_tail_link : g_queue_unlink)(live_relatives(pass, reg), link);
}

static void note_conflict(Coalescing *pass, Operand a, Operand b) {
    if (!pass->conflicts[a])
        pass->conflicts[a] = g_array_new(false, false, sizeof b);
    g_array_append_val(pass->conflicts[a], b);
}

static void add_conflicts_of(Coalescing *pass, const Step *step, Operand result) {
    for (const GList *link = live_relatives(pass, result)->head; link; link = link->next) {
        Operand other = (Operand)(link - pass->links);
        if (other != result && !(is_copy(step) && other == step->operands[0]) &&
            g_hash_table_add(pass->pairs, pair_of(other, result))) {
            note_conflict(pass, result, other);
            note_conflict(pass, other, result);
        }
    }
}

static void pass_backwards(Coalescing *pass, const Step *step) {
    for (unsigned k = 0; k < step->result_count; k++)
        set_live(pass, step->results[k], true); /* results conflict with each other */
    for (unsigned k = 0; k < step->result_count; k++)
        add_conflicts_of(pass, step, step->results[k]);
    for (unsigned k = 0; k < step->result_count; k++)
        set_live(pass, step->results[k],
                 is_guarded(step) && pass->flow->registers[step->results[k]].bit >= 0);
    for (unsigned k = 0; k < step->operand_count; k++)
        if (step->operands[k] >= 0)
            set_live(pass, step->operands[k], true);
}

static uint64_t live_word(const Flow *flow, int block, size_t word) {
    return block == NO_BLOCK ? 0 : live_set(flow, (unsigned)block)[word];
}

static void find_conflicts(Coalescing *pass, const BasicBlock *block) {
    const Flow *flow = pass->flow;
    for (size_t word = 0; word < flow->words; word++) {
        uint64_t live = live_word(flow, block->fall, word) | live_word(flow, block->taken, word);
        uint64_t changed = live ^ pass->live_bits[word];
        FOR_EACH_BIT (bit, changed)
            set_live(pass, g_array_index(flow->lasting, Operand, 64 * word + bit),
                     live >> bit & 1U);
    }
    for (unsigned i = block->end; i-- > block->first;)
        pass_backwards(pass, program_step(flow->program, i));
}

static unsigned count_conflicts(const Coalescing *pass, Operand leader) {
    return pass->conflicts[leader] ? pass->conflicts[leader]->len : 0;
}

/* It goes through the shorter of the two lists only, or a long chain of copies would be slow. */
static void try_to_merge(Coalescing *pass, Operand result, Operand source) {
    Operand a = leader_of(pass->merged, result), b = leader_of(pass->merged, source);
    if (a == b)
        return;
    Operand lesser = count_conflicts(pass, a) < count_conflicts(pass, b) ? a : b;
    Operand greater = lesser == a ? b : a;
    for (unsigned i = 0; i < count_conflicts(pass, lesser); i++)
        if (leader_of(pass->merged, g_array_index(pass->conflicts[lesser], Operand, i)) == greater)
            return;
    g_autoptr(GArray) few = g_steal_pointer(&pass->conflicts[lesser]);
    GArray *all = g_steal_pointer(&pass->conflicts[greater]);
    pass->conflicts[a] = few ? g_array_append_vals(all, few->data, few->len) : all;
    pass->merged[b] = a;
}

/* The copies of the innermost loops go first. */
static void merge_copies(Coalescing *pass) {
    const Flow *flow = pass->flow;
    unsigned deepest = 0;
    for (unsigned b = 0; b < flow->block_count; b++)
        deepest = MAX(deepest, flow->blocks[b].depth);
    for (unsigned depth = deepest + 1; depth-- > 0;) {
        for (unsigned i = 0; i < flow->program->steps->len; i++) {
            const Step *step = program_step(flow->program, i);
            if (is_copy(step) && flow->blocks[flow->block_of_step[i]].depth == depth)
                try_to_merge(pass, step->results[0], step->operands[0]);
        }
    }
}

static void rename_registers(Program *program, Operand *merged) {
    FOR_EACH_STEP (step, program) {
        for (unsigned k = 0; k < step->operand_count; k++)
            if (step->operands[k] >= 0)
                step->operands[k] = leader_of(merged, step->operands[k]);
        for (unsigned k = 0; k < step->result_count; k++)
            step->results[k] = leader_of(merged, step->results[k]);
        if (is_copy(step) && step->operands[0] == step->results[0])
            step->role = ROLE_GONE;
    }
    remove_gone_steps(program);
}

void coalesce_copies(Program *program) {
    g_autoptr(Flow) flow = flow_new(program);
    unsigned count = flow->register_count;
    g_autofree Operand *related = sets_new(count), *merged = sets_new(count);
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
    g_autofree GArray **conflicts = g_new0(GArray *, count);
    g_autofree GQueue *live = g_new0(GQueue, count);
    g_autofree GList *links = g_new0(GList, count);
    g_autofree uint64_t *live_bits = g_new0(uint64_t, flow->words + 1);
    Coalescing pass = {flow, related, merged, pairs, conflicts, live, links, live_bits};
    FOR_EACH_STEP (step, program) {
        if (is_copy(step)) {
            Operand leader = leader_of(related, step->operands[0]);
            related[leader_of(related, step->results[0])] = leader;
        }
    }
    for (unsigned b = 0; b < flow->block_count; b++)
        find_conflicts(&pass, &flow->blocks[b]);
    merge_copies(&pass);
    rename_registers(program, merged);
    for (unsigned reg = 0; reg < count; reg++)
        g_clear_pointer(&conflicts[reg], g_array_unref);
}
