/* The addresses of scalar, global, flat, scratch and buffer instructions. */
#include "traces/isa/amdgcn/lower/accesses.h"

static Node *unsigned_at(Lowering *lowering, unsigned index) {
    return extended_from(lowering->graph, read_at(lowering, index), 32, false);
}

static Place vector_place(Lowering *lowering, Node *pointer, Space space) {
    return (Place){pointer, modifier_value(lowering, "offset", 0, 0), exec_test(lowering),
                   .space = space};
}

/* Either a vector of addresses, or a scalar one and a vector of offsets. In scratch memory both are
 * offsets, and either may be off. */
static Place place_of(Lowering *lowering, unsigned vector) {
    Graph *graph = lowering->graph;
    unsigned scalar = lowering->instruction->operand_count - 1;
    if (has_word(lowering, "flat")) {
        Place place = vector_place(lowering, read_at(lowering, vector), SPACE_GLOBAL);
        place.is_flat = true;
        return place;
    }
    if (has_word(lowering, "scratch")) {
        Place place =
            vector_place(lowering, sum(graph, read_at(lowering, vector), read_at(lowering, scalar)),
                         SPACE_LOCAL);
        place.offset += (int64_t)PRIVATE_APERTURE;
        return place;
    }
    if (nth_operand(lowering, scalar)->kind == AMD_NOTHING)
        return vector_place(lowering, read_at(lowering, vector), SPACE_GLOBAL);
    return vector_place(lowering,
                        sum(graph, read_at(lowering, scalar), unsigned_at(lowering, vector)),
                        SPACE_GLOBAL);
}

static void lower_load_to_lds_at(Lowering *lowering, Place place) {
    lower_load_to_lds(lowering, place, modifier_value(lowering, "offset", 0, 0));
}

static void lower_load(Lowering *lowering) {
    if (has_word(lowering, "lds") || has_modifier(lowering, "lds"))
        lower_load_to_lds_at(lowering, place_of(lowering, 0));
    else
        lower_load_at(lowering, place_of(lowering, 1), nth_operand(lowering, 0));
}

static void lower_transposed_load(Lowering *lowering) {
    lower_transposed_load_at(lowering, place_of(lowering, 1), nth_operand(lowering, 0));
}

static void lower_store(Lowering *lowering) {
    lower_store_at(lowering, place_of(lowering, 0), nth_operand(lowering, 1));
}

/* The data of a compare-and-swap are the new value and then the expected one. */
static void lower_atomic_with(Lowering *lowering, Place place, const AmdOperand *result,
                              const AmdOperand *data) {
    bool compares = has_word(lowering, "cmpswap");
    unsigned words = compares ? MAX(data->count / 2, 1) : data->count;
    AmdOperand wanted = register_within(data, 0, words),
               expected = register_within(data, words, words);
    AmdOperand old = result ? register_within(result, 0, words) : wanted;
    lower_atomic_at(lowering, place, result ? &old : NULL, &wanted, compares ? &expected : NULL);
}

static void lower_atomic(Lowering *lowering) {
    bool returns = lowering->instruction->operand_count == (has_word(lowering, "flat") ? 3 : 4);
    lower_atomic_with(lowering, place_of(lowering, returns),
                      returns ? nth_operand(lowering, 0) : NULL,
                      nth_operand(lowering, returns + 1U));
}

/* The four words that describe a buffer. */
typedef struct {
    Node *base, *stride, *records;
    bool is_scratch;
} Descriptor;

static Descriptor descriptor_at(Lowering *lowering, unsigned index) {
    enum { HIGH_ADDRESS_BITS = 16, STRIDE_BITS = 14 };
    Graph *graph = lowering->graph;
    Node *words[4];
    for (unsigned i = 0; i < G_N_ELEMENTS(words); i++) {
        AmdOperand word = register_within(nth_operand(lowering, index), i, 1);
        words[i] = read_operand(lowering, &word, PTX_B32);
    }
    Node *upper = with_number(graph, CODE_SHIFT_RIGHT, words[1], HIGH_ADDRESS_BITS);
    return (Descriptor){
        whole_of(graph, words[0], extended_from(graph, words[1], HIGH_ADDRESS_BITS, false)),
        extended_from(graph, upper, STRIDE_BITS, false), extended_from(graph, words[2], 32, false),
        words[3]->is_known && words[3]->value & ADDS_LANE};
}

/* The index or offset that a modifier asks for, or 0. The index comes first. */
static Node *buffer_coordinate(Lowering *lowering, unsigned vector, const char *modifier) {
    bool is_second = g_str_equal(modifier, "offen") && has_modifier(lowering, "idxen");
    AmdOperand word = register_within(nth_operand(lowering, vector), is_second, 1);
    return has_modifier(lowering, modifier) ? read_operand(lowering, &word, PTX_B32)
                                            : number(lowering->graph, 0);
}

/* Lanes past the buffer's end read zeros and write nothing. In scratch memory, the scalar offset
 * counts the bytes of the whole wave. */
static Place place_in_buffer(Lowering *lowering, unsigned vector) {
    Graph *graph = lowering->graph;
    Descriptor buffer = descriptor_at(lowering, vector + 1);
    Node *offset = buffer_coordinate(lowering, vector, "offen"),
         *scalar = unsigned_at(lowering, vector + 2);
    if (buffer.is_scratch) {
        Node *frame = with_number(graph, CODE_SHIFT_RIGHT, scalar, lowest_bit(graph->wave_width));
        Place place = vector_place(lowering, sum(graph, offset, frame), SPACE_LOCAL);
        place.offset += (int64_t)PRIVATE_APERTURE;
        return place;
    }
    Node *index = extended_from(graph, buffer_coordinate(lowering, vector, "idxen"), 32, false);
    offset = extended_from(
        graph, sum(graph, offset, number(graph, modifier_value(lowering, "offset", 0, 0))), 32,
        false);
    Node *start =
        simplified(graph, CODE_MULTIPLY_ADD, 0, index, buffer.stride, sum(graph, offset, scalar));
    Node *is_within =
        binary(graph, CODE_LESS, has_modifier(lowering, "idxen") ? index : offset, buffer.records);
    return (Place){sum(graph, buffer.base, start), 0,
                   binary(graph, CODE_AND, exec_test(lowering), is_within), .space = SPACE_GLOBAL};
}

static void lower_buffer_access(Lowering *lowering) {
    bool returns = has_modifier(lowering, "glc") || has_modifier(lowering, "sc0") ||
                   modifier_says(lowering, "th", "RETURN");
    const AmdOperand *data = nth_operand(lowering, 0);
    if (has_modifier(lowering, "lds"))
        lower_load_to_lds_at(lowering, place_in_buffer(lowering, 0));
    else if (has_word(lowering, "load"))
        lower_load_at(lowering, place_in_buffer(lowering, 1), data);
    else if (has_word(lowering, "store"))
        lower_store_at(lowering, place_in_buffer(lowering, 1), data);
    else
        lower_atomic_with(lowering, place_in_buffer(lowering, 1), returns ? data : NULL, data);
}

/* It does not ask which lanes are on. */
static void lower_scalar_load(Lowering *lowering) {
    Graph *graph = lowering->graph;
    Node *base =
        has_word(lowering, "buffer") ? descriptor_at(lowering, 1).base : read_at(lowering, 1);
    Place place = {base, modifier_value(lowering, "offset", 0, 0), graph->all->node,
                   .is_scalar = true};
    if (lowering->instruction->operand_count > 2 && is_register(nth_operand(lowering, 2)))
        place.pointer = sum(graph, base, unsigned_at(lowering, 2));
    else if (lowering->instruction->operand_count > 2 &&
             !fits_a_word(nth_operand(lowering, 2)->value))
        lowering_fail(lowering, "has an offset of over 32 bits");
    else if (lowering->instruction->operand_count > 2)
        place.offset += nth_operand(lowering, 2)->value;
    lower_load_at(lowering, place, nth_operand(lowering, 0));
}

const InstructionRule MEMORY_RULES[] = {{"s_load_*", lower_scalar_load},
                                        {"s_buffer_load_*", lower_scalar_load},
                                        {"global_load_tr*", lower_transposed_load},
                                        {"global_*_addtid_*", refuse_opcode},
                                        {"global_*_block", refuse_opcode},
                                        {"buffer_*format*", refuse_opcode},
                                        {"global_load_*", lower_load},
                                        {"flat_load_*", lower_load},
                                        {"scratch_load_*", lower_load},
                                        {"global_store_*", lower_store},
                                        {"flat_store_*", lower_store},
                                        {"scratch_store_*", lower_store},
                                        {"global_atomic_*", lower_atomic},
                                        {"flat_atomic_*", lower_atomic},
                                        {"buffer_load_*", lower_buffer_access},
                                        {"buffer_store_*", lower_buffer_access},
                                        {"buffer_atomic_*", lower_buffer_access},
                                        {0}};
