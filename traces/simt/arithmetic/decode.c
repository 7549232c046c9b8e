/* Finds an instruction's form, and applies the form's function to each element of its operands. */
#include "traces/simt/arithmetic/decode.h"

/* 0 where the part is none. */
static uint64_t modifier_named(const char *part) {
    static const char *const NAMES[] = {
#define MODIFIER(NAME, name) name,
#include "traces/simt/arithmetic/modifiers.def"
#undef MODIFIER
    };
    G_STATIC_ASSERT(MODIFIER_COUNT <= 64 && PTX_TYPE_COUNT <= 64);
    for (unsigned i = 0; i < MODIFIER_COUNT; i++)
        if (part[0] == NAMES[i][0] && g_str_equal(part, NAMES[i]))
            return UINT64_C(1) << i;
    return 0;
}

uint64_t scalar_modifiers_among(const char *const *parts) {
    uint64_t modifiers = 0;
    for (const char *const *part = parts; *part; part++)
        modifiers |= modifier_named(*part);
    return modifiers;
}

bool scalar_read_parts(const char *const *parts, ScalarOpcode *opcode) {
    unsigned type_count = 0;
    for (const char *const *part = parts; *part; part++) {
        PtxType type = ptx_type_named(*part);
        uint64_t modifier = type == PTX_NO_TYPE ? modifier_named(*part) : 0;
        if (modifier)
            opcode->modifiers |= modifier;
        else if (type != PTX_NO_TYPE && type_count < MAX_OPCODE_TYPES)
            opcode->types[type_count++] = type;
        else
            return false;
    }
    return true;
}

static bool fits(const ScalarForm *form, const ScalarOpcode *opcode) {
    if (form->name[0] != opcode->name[0] || !g_str_equal(form->name, opcode->name))
        return false;
    uint64_t second_types = form->second_types ? form->second_types : OF(NO_TYPE);
    return (form->types >> opcode->types[0] & 1) && (second_types >> opcode->types[1] & 1) &&
           strcspn(form->signature + 1, "c") == opcode->input_count &&
           count_bits(opcode->modifiers & form->needs_one_of) == (form->needs_one_of ? 1 : 0) &&
           !(opcode->modifiers & ~(form->needs_one_of | form->may_have));
}

static PtxType type_for(char letter, const ScalarOpcode *opcode) {
    switch (letter) {
    case 't': return opcode->types[0];
    case 's': return opcode->types[1];
    case 'w': return opcode->types[0] + 1; /* types.def lists each kind by its width */
    case 'u': return PTX_U32;
    case 'i': return PTX_S32;
    case 'F': return PTX_F32X2;
    case 'U': return PTX_U16X2;
    default: return PTX_PRED;
    }
}

static int64_t as_type(int64_t value, PtxType type) {
    return extended(value, PTX_TYPES[type].bits, is_signed_type(type));
}

/* An input that is not packed is the same for every element. */
static void take_elements(const ScalarOp *op, const int64_t *inputs, unsigned element,
                          int64_t *elements) {
    for (unsigned i = 0; i < op->input_count + op->reads_carry; i++) {
        PtxType type = op->input_types[i];
        unsigned bits = element_bits(type), shift = PTX_TYPES[type].lanes > 1 ? element * bits : 0;
        elements[i] = extended(inputs[i] >> shift, bits, is_signed_type(type));
    }
}

static int64_t apply(ScalarFunction function, const ScalarOp *op, const int64_t *inputs,
                     unsigned element) {
    int64_t elements[MAX_SCALAR_INPUTS] = {0};
    take_elements(op, inputs, element, elements);
    return function(op, elements);
}

int64_t scalar_evaluate_single(const ScalarOp *op, const int64_t inputs[MAX_SCALAR_INPUTS]) {
    return as_type(apply(op->of_element, op, inputs, 0), op->result_type);
}

/* For single elements, the types are looked up once. */
void scalar_evaluate_lanes(const ScalarOp *op, uint64_t mask, const int64_t *const *inputs,
                           int64_t *restrict results) {
    bool is_single = op->evaluate == scalar_evaluate_single;
    unsigned count = is_single ? op->input_count + op->reads_carry : MAX_SCALAR_INPUTS;
    uint64_t kept[MAX_SCALAR_INPUTS] = {0}, signs[MAX_SCALAR_INPUTS] = {0};
    for (unsigned i = 0; i < count; i++) {
        kept[i] = is_single ? low_bits(element_bits(op->input_types[i])) : UINT64_MAX;
        signs[i] = is_signed_type(op->input_types[i]) ? kept[i] / 2 + 1 : 0;
    }
    FOR_EACH_BIT (lane, mask) {
        int64_t in[MAX_SCALAR_INPUTS];
        for (unsigned i = 0; i < MAX_SCALAR_INPUTS; i++)
            in[i] = (int64_t)((((uint64_t)inputs[i][lane] & kept[i]) ^ signs[i]) - signs[i]);
        results[lane] =
            is_single ? as_type(op->of_element(op, in), op->result_type) : op->evaluate(op, in);
    }
}

static int64_t evaluate_packed(const ScalarOp *op, const int64_t inputs[MAX_SCALAR_INPUTS]) {
    unsigned bits = PTX_TYPES[op->result_type].bits / 2;
    uint64_t low = (uint64_t)apply(op->of_element, op, inputs, 0) & low_bits(bits);
    uint64_t high = (uint64_t)apply(op->of_element, op, inputs, 1) << bits;
    return as_type((int64_t)(high | low), op->result_type);
}

/* Of a packed comparison, the second predicate is that of the upper halves. */
static int64_t evaluate_second(const ScalarOp *op, const int64_t inputs[MAX_SCALAR_INPUTS]) {
    return apply(op->second_of_element, op, inputs, 1);
}

static bool suits_loop(const ScalarOpcode *opcode) {
    uint64_t unusual =
        (ROUNDINGS & ~WITH(RN)) | WITH_RUN(KEEP_NAN, XORSIGN) | WITH(SAT) | WITH(RELU);
    if (opcode->types[0] == PTX_F64)
        unusual |= WITH(FTZ);
    return (FULL_TYPES >> opcode->types[0] & 1) && !(opcode->modifiers & unusual);
}

static ScalarOp op_of(const ScalarForm *form, const ScalarOpcode *opcode) {
    ScalarOp op = {.reads_carry = strchr(form->signature, 'c'),
                   .input_count = opcode->input_count,
                   .result_type = type_for(form->signature[0], opcode),
                   .of_element = form->compute,
                   .loop =
                       form->loop && suits_loop(opcode) ? form->loop : scalar_quick_loop(opcode),
                   .second_of_element = form->second,
                   .modifiers = opcode->modifiers};
    for (unsigned i = 0; form->signature[i + 1]; i++)
        op.input_types[i] = type_for(form->signature[i + 1], opcode);
    unsigned lanes = PTX_TYPES[op.input_types[0]].lanes;
    bool gives_predicate = op.result_type == PTX_PRED;
    op.evaluate = lanes > 1 && !gives_predicate ? evaluate_packed : scalar_evaluate_single;
    if (form->second && (gives_predicate || has_any(&op, WITH(CC))))
        op.second = evaluate_second;
    op.flops = (uint8_t)(form->flops * lanes);
    return op;
}

static bool decode_among(const ScalarForm *forms, const ScalarOpcode *opcode, ScalarOp *op) {
    for (const ScalarForm *form = forms; form->name; form++)
        if (fits(form, opcode)) {
            *op = op_of(form, opcode);
            return true;
        }
    return false;
}

bool scalar_find_form(const ScalarOpcode *opcode, ScalarOp *op) {
    static const ScalarForm *const TABLES[] = {INTEGER_FORMS, REAL_FORMS, BIT_FORMS,
                                               COMPARISON_FORMS, CONVERSION_FORMS};
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++)
        if (decode_among(TABLES[i], opcode, op))
            return true;
    return false;
}

bool scalar_find_atomic_form(const ScalarOpcode *opcode, ScalarOp *op) {
    return decode_among(ATOMIC_FORMS, opcode, op);
}

bool scalar_decode_named(const char *opcode, unsigned input_count, ScalarOp *op) {
    g_auto(GStrv) words = g_strsplit(opcode, ".", -1);
    ScalarOpcode read = {.name = words[0], .input_count = input_count};
    return words[0] && scalar_read_parts((const char *const *)words + 1, &read) &&
           (scalar_find_form(&read, op) || scalar_find_atomic_form(&read, op));
}
