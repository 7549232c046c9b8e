/* Reads and writes operands. */
#include "traces/isa/amdgcn/lower/lowering.h"

const AmdOperand *nth_operand(Lowering *lowering, unsigned index) {
    static const AmdOperand NOTHING = {AMD_NOTHING, .index = 0};
    if (index < lowering->instruction->operand_count)
        return &lowering->instruction->operands[index];
    lowering_fail(lowering, "has too few operands");
    return &NOTHING;
}

bool is_register(const AmdOperand *operand) {
    return operand->kind <= AMD_ACCUMULATOR;
}

bool is_vector(const AmdOperand *operand) {
    return operand->kind == AMD_VECTOR || operand->kind == AMD_ACCUMULATOR;
}

unsigned cell_of(const Lowering *lowering, const AmdOperand *operand) {
    if (operand->kind == AMD_ACCUMULATOR)
        return lowering->first_accumulator + operand->index;
    return operand->index + (operand->kind == AMD_VECTOR ? FIRST_VECTOR : 0);
}

/* A number stands for each of its parts. Registers past the operand's last are nothing. */
AmdOperand register_within(const AmdOperand *operand, unsigned first, unsigned count) {
    AmdOperand part = *operand;
    if (!is_register(operand))
        return part;
    part.index += first;
    part.count = count;
    return first + count <= operand->count ? part : (AmdOperand){AMD_NOTHING, .index = 0};
}

AmdOperand mask_register(const Lowering *lowering, unsigned index) {
    return (AmdOperand){AMD_SCALAR, index, .count = lowering->graph->wave_width / 32};
}

Node *read_cell(Lowering *lowering, unsigned cell) {
    note_source(lowering, cell);
    return lowering->cells[cell];
}

/* A register that was written under a mask is a choice, which is settled for lanes within it. */
static Node *seen_by(Graph *graph, const Mask *lanes, Node *value) {
    while (has_code(value, CODE_SELECT) && lanes != graph->all) {
        const Mask *test = mask_of_test(graph, value->inputs[0]);
        if (mask_implies(graph, lanes, test))
            value = value->inputs[1];
        else if (mask_and(graph, lanes, test) == graph->none)
            value = value->inputs[2];
        else
            break;
    }
    return value;
}

Node *seen_in_cell(const Lowering *lowering, unsigned cell) {
    return seen_by(lowering->graph, active_lanes(lowering), lowering->cells[cell]);
}

static Node *read_registers(Lowering *lowering, const AmdOperand *operand) {
    Graph *graph = lowering->graph;
    unsigned cell = cell_of(lowering, operand);
    Node *words[2] = {read_cell(lowering, cell), read_cell(lowering, cell + (operand->count > 1))};
    if (cell == EXEC || cell == EXEC + 1) {
        Node *bits = exec_bits(lowering);
        return operand->count > 1 ? bits : (cell == EXEC ? low_word : high_word)(graph, bits);
    }
    for (unsigned i = 0; i < 2 && is_vector(operand); i++)
        words[i] = seen_in_cell(lowering, cell + (i && operand->count > 1));
    return operand->count > 1 ? whole_of(graph, words[0], words[1]) : words[0];
}

static Node *read_aperture(Lowering *lowering, const char *name, bool is_wide) {
    Graph *graph = lowering->graph;
    Node *base = address_node(graph, strstr(name, "shared") ? SHARED_APERTURE : PRIVATE_APERTURE);
    if (g_str_has_suffix(name, "limit"))
        base = sum(graph, base, number(graph, UINT32_MAX));
    return is_wide ? base : high_word(graph, base);
}

static Node *read_name(Lowering *lowering, const AmdOperand *operand, bool is_wide) {
    Graph *graph = lowering->graph;
    const char *name =
        operand->name + (g_str_has_prefix(operand->name, "src_") ? strlen("src_") : 0);
    if (operand->half)
        return (operand->half == HALF_LOW ? low_word
                                          : high_word)(graph, symbol_address(lowering, operand));
    if (g_str_equal(name, "scc"))
        return read_cell(lowering, SCC);
    if (g_str_has_prefix(name, "shared_") || g_str_has_prefix(name, "private_"))
        return read_aperture(lowering, name, is_wide);
    if (!g_hash_table_contains(lowering->frame->function->labels, name)) /* as in a long branch */
        lowering_fail(lowering, "has the operand '%s', which is not supported", operand->name);
    return number(graph, 0);
}

/* The 32 bits of a literal are the upper ones of a double. Small integers stand for themselves. */
static int64_t literal_bits(const AmdOperand *operand, PtxType type) {
    enum { LEAST_INLINE = -16, MOST_INLINE = 64 };
    int64_t value = operand->value;
    if (operand->kind == AMD_REAL) {
        bool is_real = PTX_TYPES[type].kind == PTX_REAL;
        value = scalar_bits_of(is_real                      ? type
                               : PTX_TYPES[type].bits == 64 ? PTX_F64
                                                            : PTX_F32,
                               operand->real);
    } else if (type == PTX_F64 && (value < LEAST_INLINE || value > MOST_INLINE) &&
               value >> 32 == 0) {
        value = (int64_t)((uint64_t)value << 32U);
    }
    return PTX_TYPES[type].bits == 64 ? value : wrap_to(value, 32);
}

Node *read_operand(Lowering *lowering, const AmdOperand *operand, PtxType real_type) {
    if (is_register(operand))
        return read_registers(lowering, operand);
    if (operand->kind == AMD_NAME)
        return read_name(lowering, operand, PTX_TYPES[real_type].bits == 64);
    return number(lowering->graph, literal_bits(operand, real_type));
}

Node *read_at(Lowering *lowering, unsigned index) {
    return read_operand(lowering, nth_operand(lowering, index), PTX_B32);
}

Node *read_test(Lowering *lowering, const AmdOperand *mask) {
    const Mask *lanes = lanes_of(lowering->graph, read_operand(lowering, mask, PTX_B64));
    return test_of_mask(lowering->graph, lanes, active_lanes(lowering));
}

void set_cell(Lowering *lowering, unsigned cell, Node *word) {
    note_result(lowering, cell);
    lowering->cells[cell] = word;
    for (unsigned i = 0; i < lowering->spill_slots->len; i++) {
        const SpillSlot *slot = &g_array_index(lowering->spill_slots, SpillSlot, i);
        if (slot->vector == cell)
            lowering->cells[lowering->first_spill_slot + i] = shuffle_node(
                lowering->graph, lowering->block, word, number(lowering->graph, slot->lane));
    }
}

Node *merged_into_cell(Lowering *lowering, unsigned cell, Node *word) {
    Graph *graph = lowering->graph;
    const Mask *idle = mask_and(graph, lowering->block->present, mask_not(graph, lowering->exec));
    if (idle == graph->none)
        return word;
    return choice(graph, exec_test(lowering), word, seen_by(graph, idle, lowering->cells[cell]));
}

static void write_word(Lowering *lowering, const AmdOperand *operand, unsigned cell, Node *word) {
    set_cell(lowering, cell, is_vector(operand) ? merged_into_cell(lowering, cell, word) : word);
}

void write_operand(Lowering *lowering, const AmdOperand *operand, Node *value) {
    Graph *graph = lowering->graph;
    if (!is_register(operand)) {
        if (operand->kind != AMD_NOTHING)
            lowering_fail(lowering, "writes to something that is no register");
        return;
    }
    unsigned cell = cell_of(lowering, operand);
    bool is_exec = cell == EXEC || cell == EXEC + 1;
    if (is_exec && operand->count < graph->wave_width / 32) { /* the other half stays */
        lowering->cells[EXEC] = low_word(graph, exec_bits(lowering));
        lowering->cells[EXEC + 1] = high_word(graph, exec_bits(lowering));
    }
    write_word(lowering, operand, cell, low_word(graph, value));
    if (operand->count > 1)
        write_word(lowering, operand, cell + 1, high_word(graph, value));
    if (is_exec)
        exec_was_written(lowering);
}

void write_test(Lowering *lowering, const AmdOperand *mask, Node *test) {
    Graph *graph = lowering->graph;
    const Mask *lanes = mask_and(graph, mask_of_test(graph, test), lowering->exec);
    write_operand(lowering, mask, ballot_of(graph, lowering->block, lanes));
}

Node *with_field(Graph *graph, Node *word, Node *field, unsigned first_bit, unsigned bits) {
    Node *placed =
        with_number(graph, CODE_SHIFT_LEFT, extended_from(graph, field, bits, false), first_bit);
    Node *rest =
        with_number(graph, CODE_AND, word, wrap_to(~(int64_t)(low_bits(bits) << first_bit), 32));
    return binary(graph, CODE_OR, rest, low_word(graph, placed));
}
