/* Instructions that move values between lanes, or between registers as a whole. */
#include "traces/isa/amdgcn/lower/lowering.h"

enum { ROW_LANES = 16, HALF_WAVE = 32 };

Node *lane_number(Lowering *lowering) {
    return index_node(lowering->graph, CODE_THREAD_INDEX, LANE_AXIS, lowering->graph->wave_width);
}

Node *is_lane_active(Lowering *lowering, Node *lane) {
    Graph *graph = lowering->graph;
    Node *bit =
        with_number(graph, CODE_AND, binary(graph, CODE_SHIFT_RIGHT, exec_bits(lowering), lane), 1);
    return lane->possible >> 63U
               ? binary(graph, CODE_AND, bit, with_number(graph, CODE_NOT_EQUAL, lane, -1))
               : bit;
}

Node *fetch_from_lane(Lowering *lowering, Node *value, Node *lane) {
    Graph *graph = lowering->graph;
    return choice(graph, is_lane_active(lowering, lane),
                  shuffle_node(graph, lowering->block, value, lane), number(graph, 0));
}

static Node *lane_at(Lowering *lowering, unsigned index) {
    return with_number(lowering->graph, CODE_AND, read_at(lowering, index),
                       lowering->graph->wave_width - 1);
}

static const AmdOperand *vector_at(Lowering *lowering, unsigned index) {
    static const AmdOperand FIRST = {AMD_VECTOR, .count = 1};
    if (is_vector(nth_operand(lowering, index)))
        return nth_operand(lowering, index);
    lowering_fail(lowering, "needs a vector register as operand %u", index + 1);
    return &FIRST;
}

Node *read_all_lanes(Lowering *lowering, unsigned index) {
    return read_cell(lowering, cell_of(lowering, vector_at(lowering, index)));
}

static void lower_read_lane(Lowering *lowering) {
    unsigned slot = lane_spill_cell(lowering, vector_at(lowering, 1), nth_operand(lowering, 2));
    Node *all = read_all_lanes(lowering, 1);
    write_operand(lowering, nth_operand(lowering, 0),
                  slot ? lowering->cells[slot]
                       : shuffle_node(lowering->graph, lowering->block, all, lane_at(lowering, 2)));
    take_time(lowering, OP_INTEGER, 0);
}

static void lower_read_first_lane(Lowering *lowering) {
    Graph *graph = lowering->graph;
    Node *first = named_node(graph, "clz.b64",
                             named_node(graph, "brev.b64", exec_bits(lowering), NULL), NULL);
    write_operand(lowering, nth_operand(lowering, 0),
                  shuffle_node(graph, lowering->block, read_at(lowering, 1),
                               with_number(graph, CODE_AND, first, graph->wave_width - 1)));
    take_time(lowering, OP_INTEGER, 0);
}

static void lower_write_lane(Lowering *lowering) {
    Graph *graph = lowering->graph;
    const AmdOperand *vector = vector_at(lowering, 0);
    unsigned cell = cell_of(lowering, vector),
             slot = lane_spill_cell(lowering, vector, nth_operand(lowering, 2));
    Node *value = read_at(lowering, 1);
    Node *all =
        choice(graph, binary(graph, CODE_EQUAL, lane_number(lowering), lane_at(lowering, 2)), value,
               read_all_lanes(lowering, 0));
    if (slot) {
        lowering->cells[slot] = value;
        lowering->cells[cell] = all;
        note_result(lowering, cell);
    } else {
        set_cell(lowering, cell, all);
    }
    take_time(lowering, OP_INTEGER, 0);
}

/* Counts the bits of one half of a mask that lie below each lane. With all set, the two halves
 * together are the usual way to a lane's number. */
static void lower_count_below(Lowering *lowering) {
    Graph *graph = lowering->graph;
    bool is_high = has_word(lowering, "hi");
    Node *lane = lane_number(lowering), *bits = read_at(lowering, 1), *start = read_at(lowering, 2);
    Node *in_low =
        graph->wave_width > HALF_WAVE ? with_number(graph, CODE_MIN, lane, HALF_WAVE) : lane;
    Node *below = is_high ? difference(graph, lane, in_low) : in_low;
    if (!is_number(bits, -1)) {
        Node *lower_bits =
            sum(graph, binary(graph, CODE_SHIFT_LEFT, number(graph, 1), below), number(graph, -1));
        below = named_node(graph, "popc.b32", binary(graph, CODE_AND, bits, lower_bits), NULL);
    }
    write_operand(lowering, nth_operand(lowering, 0),
                  is_high && is_number(bits, -1) && start == in_low ? lane
                                                                    : sum(graph, start, below));
    take_time(lowering, OP_INTEGER, 0);
}

/* Two scalar registers have four bits for each lane of a row, or with var each lane has its own.
 * permlanex16 reads the other row of its pair. op_sel says to read inactive lanes too, and else to
 * write zeros for them. */
static void lower_row_permutation(Lowering *lowering) {
    Graph *graph = lowering->graph;
    Node *lane = lane_number(lowering), *place = with_number(graph, CODE_AND, lane, ROW_LANES - 1);
    Node *within = read_at(lowering, 2);
    if (!has_word(lowering, "var"))
        within = binary(graph, CODE_SHIFT_RIGHT, whole_of(graph, within, read_at(lowering, 3)),
                        with_number(graph, CODE_SHIFT_LEFT, place, 2));
    Node *row = with_number(graph, CODE_XOR, with_number(graph, CODE_AND, lane, -ROW_LANES),
                            has_word(lowering, "permlanex16") ? ROW_LANES : 0);
    Node *source = binary(graph, CODE_OR, row, with_number(graph, CODE_AND, within, ROW_LANES - 1));
    Node *value = shuffle_node(graph, lowering->block, read_all_lanes(lowering, 1), source);
    if (!modifier_value(lowering, "op_sel", 0, 0))
        value = choice(graph, is_lane_active(lowering, source), value,
                       modifier_value(lowering, "op_sel", 1, 0) ? number(graph, 0)
                                                                : read_at(lowering, 0));
    write_operand(lowering, nth_operand(lowering, 0), value);
    take_time(lowering, OP_INTEGER, 0);
}

static void lower_swap_of_halves(Lowering *lowering) {
    Graph *graph = lowering->graph;
    Node *other =
        with_number(graph, CODE_XOR, lane_number(lowering), graph->wave_width - HALF_WAVE);
    write_operand(lowering, nth_operand(lowering, 0),
                  shuffle_node(graph, lowering->block, read_all_lanes(lowering, 1), other));
    take_time(lowering, OP_INTEGER, 0);
}

/* The odd rows, of 16 or 32 lanes, of the first register trade places with the even of the second.
 */
static void lower_swap_of_rows(Lowering *lowering) {
    Graph *graph = lowering->graph;
    int64_t row = has_word(lowering, "permlane16") ? ROW_LANES : HALF_WAVE;
    Node *lane = lane_number(lowering), *other = with_number(graph, CODE_XOR, lane, row);
    Node *is_odd = with_number(graph, CODE_NOT_EQUAL, with_number(graph, CODE_AND, lane, row), 0);
    Node *first = read_all_lanes(lowering, 0), *second = read_all_lanes(lowering, 1);
    write_operand(
        lowering, nth_operand(lowering, 0),
        choice(graph, is_odd, shuffle_node(graph, lowering->block, second, other), first));
    write_operand(
        lowering, nth_operand(lowering, 1),
        choice(graph, is_odd, second, shuffle_node(graph, lowering->block, first, other)));
    take_time(lowering, OP_INTEGER, 0);
}

static void lower_swap(Lowering *lowering) {
    Node *first = read_at(lowering, 0), *second = read_at(lowering, 1);
    write_operand(lowering, nth_operand(lowering, 0), second);
    write_operand(lowering, nth_operand(lowering, 1), first);
    take_time(lowering, OP_INTEGER, 0);
}

/* The two halves may be those of one register. */
static void lower_swap_of_16_bits(Lowering *lowering) {
    Node *halves[2];
    unsigned first_bits[2];
    for (unsigned i = 0; i < 2; i++) {
        first_bits[i] = nth_operand(lowering, i)->half == HALF_HIGH ? 16 : 0;
        halves[i] =
            with_number(lowering->graph, CODE_SHIFT_RIGHT, read_at(lowering, i), first_bits[i]);
    }
    for (unsigned i = 0; i < 2; i++)
        write_operand(
            lowering, nth_operand(lowering, i),
            with_field(lowering->graph, read_at(lowering, i), halves[1 - i], first_bits[i], 16));
    take_time(lowering, OP_INTEGER, 0);
}

/* op_sel names a half of the first source for the low word, and one of the second for the high. */
static void lower_packed_move(Lowering *lowering) {
    Node *words[2];
    for (unsigned i = 0; i < 2; i++) {
        AmdOperand half = register_within(nth_operand(lowering, 1 + i),
                                          modifier_value(lowering, "op_sel", i, 0) != 0, 1);
        bool is_upper_of_number = !is_register(&half) && modifier_value(lowering, "op_sel", i, 0);
        words[i] = is_upper_of_number
                       ? high_word(lowering->graph, read_operand(lowering, &half, PTX_B64))
                       : read_operand(lowering, &half, PTX_B32);
    }
    for (unsigned i = 0; i < 2; i++) {
        AmdOperand half = register_within(nth_operand(lowering, 0), i, 1);
        write_operand(lowering, &half, words[i]);
    }
    take_time(lowering, OP_INTEGER, 0);
}

const InstructionRule CROSS_LANE_RULES[] = {{"v_readlane_b32", lower_read_lane},
                                            {"v_readfirstlane_b32", lower_read_first_lane},
                                            {"v_writelane_b32", lower_write_lane},
                                            {"v_mbcnt_??_u32_b32", lower_count_below},
                                            {"v_permlane16_b32", lower_row_permutation},
                                            {"v_permlanex16_b32", lower_row_permutation},
                                            {"v_permlane*16_var_b32", lower_row_permutation},
                                            {"v_permlane64_b32", lower_swap_of_halves},
                                            {"v_permlane??_swap_b32", lower_swap_of_rows},
                                            {"v_swap_b32", lower_swap},
                                            {"v_swap_b16", lower_swap_of_16_bits},
                                            {"v_pk_mov_b32", lower_packed_move},
                                            {0}};
