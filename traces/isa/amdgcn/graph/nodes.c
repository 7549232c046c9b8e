/* Makes nodes, and works out what is known of each. */
#include "traces/isa/amdgcn/graph/graph.h"

#include "traces/isa/amdgcn/functions.h"

#include <stddef.h>

enum { ADDRESS_BITS = 48 };

Node *fresh_node(Graph *graph, Node pattern) {
    Node *node = ARENA_NEW(&graph->arena, Node, 1);
    *node = pattern;
    node->id = graph->next_id++;
    g_ptr_array_add(graph->nodes, node);
    return node;
}

static uint64_t possible_in_product(uint64_t a, uint64_t b, uint64_t c) {
    Wide most = (Wide)a * b + c;
    unsigned zeros = a && b ? lowest_bit(a) + lowest_bit(b) : 64;
    uint64_t upper = most >> 63U ? UINT64_MAX : low_bits(highest_bit((uint64_t)most | 1U) + 1);
    if (b == 1 && !(a & c))
        return a | c;
    return upper & ~low_bits(MIN(zeros, c ? lowest_bit(c) : 64));
}

static uint64_t possible_in_function(const Node *node) {
    uint64_t a = node->inputs[0]->possible, b = node->inputs[1]->possible;
    switch (node->code) {
    case CODE_MOVE: return node->action ? (uint32_t)a : a;
    case CODE_MULTIPLY_ADD: return possible_in_product(a, b, node->inputs[2]->possible);
    case CODE_AND: return a & b;
    case CODE_OR:
    case CODE_XOR:
    case CODE_MIN:
    case CODE_MAX: return a | b;
    case CODE_SELECT: return b | node->inputs[2]->possible;
    case CODE_SHIFT_RIGHT:
        if (node->inputs[1]->is_known)
            return (uint64_t)evaluate(node->code, (int64_t)a, node->inputs[1]->value, 0);
        return low_bits(highest_bit(a | 1U) + 1);
    default: return node->code >= CODE_LESS && node->code <= CODE_NOT_EQUAL ? 1 : UINT64_MAX;
    }
}

static bool gives_word(const Node *node) {
    Node *const *inputs = node->inputs;
    if (node->wrap_bits || node->possible >> 31U == 0)
        return true;
    if (node->code == CODE_SHIFT_RIGHT)
        return inputs[0]->is_word || (inputs[1]->is_known && inputs[1]->value & 32);
    if (node->code >= CODE_AND && node->code <= CODE_MAX)
        return inputs[0]->is_word && inputs[1]->is_word;
    return node->code == CODE_SELECT && inputs[1]->is_word && inputs[2]->is_word;
}

static int64_t value_of(const Node *node) {
    int64_t in[MOST_INPUTS] = {0};
    for (unsigned i = 0; i < node->input_count; i++)
        in[i] = node->inputs[i]->value;
    if (node->kind == NODE_JOINED)
        return (int64_t)((uint64_t)in[1] << 32U | (uint32_t)in[0]);
    const ScalarDetail *detail = node->detail;
    int64_t value =
        detail ? detail->function(&detail->op, in) : evaluate(node->code, in[0], in[1], in[2]);
    return node->wrap_bits ? wrap_to(value, node->wrap_bits) : value;
}

static void describe(Node *node) {
    node->is_known = node->is_uniform = true;
    for (unsigned i = 0; i < node->input_count; i++) {
        const Node *input = node->inputs[i];
        node->is_known &= input->is_known;
        node->is_uniform &= input->is_uniform;
        if (input->is_from_address)
            node->address =
                !node->is_from_address || node->address == input->address ? input->address : NULL;
        node->is_from_address |= input->is_from_address;
        if (input->latest && (!node->latest || input->latest->number > node->latest->number))
            node->latest = input->latest;
    }
    if (!node->possible && node->input_count == 3)
        node->possible = possible_in_function(node);
    if (node->wrap_bits)
        node->possible = (uint64_t)wrap_to((int64_t)node->possible, node->wrap_bits);
    node->is_word = gives_word(node);
    node->is_known |= node->possible == 0;
    node->is_from_address &= node->possible > 1;
    node->value = node->is_known && node->possible ? value_of(node) : 0;
}

Node *node_like(Graph *graph, Node pattern) {
    G_STATIC_ASSERT(offsetof(Node, id) == 4 * sizeof(unsigned) + 6 * sizeof(void *) + 8);
    if (pattern.kind == NODE_JOINED ||
        (pattern.kind == NODE_FUNCTION && pattern.code <= CODE_CUSTOM)) {
        describe(&pattern);
        if (pattern.is_known && !pattern.is_from_address)
            return number(graph, pattern.value);
    }
    Node *node = g_hash_table_lookup(graph->known_nodes, &pattern);
    if (!node)
        g_hash_table_add(graph->known_nodes, node = fresh_node(graph, pattern));
    return node;
}

Node *number(Graph *graph, int64_t value) {
    return node_like(graph, (Node){NODE_CONSTANT, .value = value, .is_known = true,
                                   .is_word = value == wrap_to(value, 32), .is_uniform = true,
                                   .possible = (uint64_t)value});
}

Node *address_node(Graph *graph, uint64_t address) {
    Node *node = node_like(graph, (Node){NODE_ADDRESS, .value = (int64_t)address, .is_known = true,
                                         .is_from_address = true, .is_uniform = true,
                                         .possible = low_bits(ADDRESS_BITS)});
    return node->address = node;
}

Node *index_node(Graph *graph, Opcode code, unsigned axis, uint64_t size) {
    Node *zero = number(graph, 0);
    if (size <= 1)
        return zero;
    uint64_t possible = low_bits(highest_bit(size - 1) + 1);
    return low_word(graph, node_like(graph, (Node){NODE_FUNCTION, code, .input_count = 3,
                                                   .inputs = {number(graph, axis), zero, zero},
                                                   .is_word = possible >> 31U == 0,
                                                   .is_uniform = code == CODE_BLOCK_INDEX,
                                                   .possible = possible}));
}

const ScalarDetail *arithmetic_named(Graph *graph, const char *name, unsigned input_count) {
    ScalarDetail *detail = g_hash_table_lookup(graph->arithmetic, name);
    if (detail)
        return detail;
    ScalarOp op;
    if (!amd_function_decode(name, input_count, &op) &&
        !scalar_decode_named(name, input_count, &op))
        return NULL;
    detail = program_take(graph->program, sizeof *detail);
    *detail = (ScalarDetail){op, op.evaluate, false};
    g_hash_table_insert(graph->arithmetic, g_strdup(name), detail);
    return detail;
}

/* The last step of a division names both its operands, so the dozen before it need no values. */
Node *arithmetic_node(Graph *graph, const ScalarDetail *detail, Node *const *inputs) {
    if (detail->op.input_count == 3 && inputs[2] && inputs[0]->action == run_scalar &&
        amd_ends_division(&detail->op, &((const ScalarDetail *)inputs[0]->detail)->op))
        return named_node(graph, detail->op.result_type == PTX_F64 ? "div.rn.f64" : "div.rn.f32",
                          inputs[2], inputs[1]);
    const PtxTypeInfo *type = &PTX_TYPES[detail->op.result_type];
    Node node = {NODE_FUNCTION,
                 CODE_CUSTOM,
                 type->bits == 32 ? 32 : 0,
                 detail->op.input_count,
                 run_scalar,
                 detail,
                 .possible = type->kind == PTX_SIGNED ? UINT64_MAX : low_bits(type->bits)};
    memcpy((void *)node.inputs, (const void *)inputs, node.input_count * sizeof(Node *));
    return node_like(graph, node);
}

Node *named_node(Graph *graph, const char *name, Node *a, Node *b) {
    return arithmetic_node(graph, arithmetic_named(graph, name, b ? 2 : 1),
                           (Node *[MOST_INPUTS]){a, b});
}

Node *shuffle_node(Graph *graph, const Block *block, Node *value, Node *lane) {
    if (value->is_uniform)
        return value;
    return fresh_node(graph,
                      (Node){NODE_ACROSS, CODE_SHUFFLE, .input_count = 2, .inputs = {value, lane},
                             .is_word = value->is_word, .is_uniform = lane->is_uniform,
                             .possible = value->possible, .latest = block});
}
