#include "traces/isa/language/arithmetic.h"

/* Instructions, beside the one that gives the result, in a compiler's usual expansion. */
enum {
    CONSTANT_DIVISION_STEPS = 1, /* a high multiply, before the shift */
    INTEGER_DIVISION_STEPS = 15, /* a reciprocal and its corrections */
    F32_REFINEMENT_STEPS = 4,    /* Newton steps after the special-function unit's estimate */
    F64_REFINEMENT_STEPS = 7,
    F64_POLYNOMIAL_STEPS = 18
};

static const BinaryOperator OPERATORS[] = {{"/", CODE_DIVIDE, CODE_REAL_DIVIDE, false},
                                           {"%", CODE_REMAINDER, CODE_MOVE, false},
                                           {"<<", CODE_SHIFT_LEFT, CODE_MOVE, false},
                                           {">>", CODE_SHIFT_RIGHT, CODE_MOVE, false},
                                           {"&", CODE_AND, CODE_MOVE, false},
                                           {"|", CODE_OR, CODE_MOVE, false},
                                           {"^", CODE_XOR, CODE_MOVE, false},
                                           {"min", CODE_MIN, CODE_REAL_MIN, false},
                                           {"max", CODE_MAX, CODE_REAL_MAX, false},
                                           {"<", CODE_LESS, CODE_REAL_LESS, false},
                                           {">", CODE_LESS, CODE_REAL_LESS, true},
                                           {"<=", CODE_LESS_EQUAL, CODE_REAL_LESS_EQUAL, false},
                                           {">=", CODE_LESS_EQUAL, CODE_REAL_LESS_EQUAL, true},
                                           {"==", CODE_EQUAL, CODE_REAL_EQUAL, false},
                                           {"!=", CODE_NOT_EQUAL, CODE_REAL_NOT_EQUAL, false}};

const BinaryOperator *find_operator(const char *symbol) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++)
        if (strcmp(OPERATORS[i].symbol, symbol) == 0)
            return &OPERATORS[i];
    return NULL;
}

bool needs_integers(const char *symbol) {
    const BinaryOperator *known = find_operator(symbol);
    return known && known->real_code == CODE_MOVE;
}

static OpClass class_of(Kind kind) {
    return kind == KIND_F64 ? OP_FP64 : kind == KIND_F16 ? OP_FP16 : OP_FP32;
}

Kind common_kind(Scalar a, Scalar b) {
    Kind kind = MAX(a.kind, b.kind);
    if (kind == KIND_LITERAL && (a.linear.count || b.linear.count))
        return KIND_F32;
    return kind == KIND_POINTER ? KIND_INTEGER : kind;
}

/* Passes a value through dependent instructions that change nothing. */
static AtomId delay(Builder *builder, AtomId atom, OpClass op_class, unsigned steps) {
    Operation pass = {CODE_MOVE, op_class, op_class == OP_FP64 ? 2 : 1};
    for (unsigned i = 0; i < steps && !builder->untimed; i++)
        atom = build_pure(builder, pass, atom, ZERO, ZERO);
    return atom;
}

Scalar convert(Builder *builder, Scalar value, Kind kind) {
    if (value.kind == kind || (!is_real(value.kind) && !is_real(kind)))
        return (Scalar){kind, value.linear};
    Opcode code = !is_real(kind)         ? CODE_TO_INTEGER
                  : !is_real(value.kind) ? CODE_TO_REAL
                                         : CODE_MOVE;
    Operation conversion = {code, OP_SPECIAL, registers_of(kind)};
    AtomId atom = linear_build(builder, value.linear);
    return scalar_of(builder, kind, build_pure(builder, conversion, atom, ZERO, ZERO));
}

static AtomId atom_as(Builder *builder, Scalar value, Kind kind) {
    return linear_build(builder, convert(builder, value, kind).linear);
}

static Linear divide_integers(Builder *builder, Opcode code, Linear a, Linear b) {
    AtomId dividend = linear_build(builder, a), divisor = linear_build(builder, b);
    if (b.count)
        divisor = delay(builder, delay(builder, divisor, OP_SPECIAL, 1), OP_INTEGER,
                        INTEGER_DIVISION_STEPS);
    else if (count_bits((uint64_t)b.constant) != 1)
        dividend = delay(builder, dividend, OP_MULTIPLY,
                         CONSTANT_DIVISION_STEPS + (code == CODE_REMAINDER));
    Operation divide = {code, OP_INTEGER, 1};
    return linear_of(builder, build_pure(builder, divide, dividend, divisor, ZERO));
}

static Linear apply_to_integers(Builder *builder, Opcode code, Linear a, Linear b) {
    bool by_one = b.count == 0 && b.constant == 1;
    if (code == CODE_DIVIDE || code == CODE_REMAINDER) {
        if (by_one)
            return code == CODE_DIVIDE ? a : linear_constant(0);
        return divide_integers(builder, code, a, b);
    }
    if (code == CODE_SHIFT_LEFT && b.count == 0)
        return linear_multiply(builder, a, linear_constant(evaluate(code, 1, b.constant, 0)));
    bool compares = code >= CODE_LESS;
    if (compares && b.count == 0) { /* i + 3 < n is i < n - 3, which needs no addition */
        b.constant = multiply_add(a.constant, -1, b.constant);
        a.constant = 0;
    }
    AtomId left = linear_build(builder, a), right = linear_build(builder, b);
    Operation operation = {code, OP_INTEGER, compares ? 0 : 1};
    return linear_of(builder, build_pure(builder, operation, left, right, ZERO));
}

static AtomId refine(Builder *builder, AtomId atom, Kind kind) {
    return delay(builder, delay(builder, atom, OP_SPECIAL, 1), class_of(kind),
                 kind == KIND_F64 ? F64_REFINEMENT_STEPS : F32_REFINEMENT_STEPS);
}

static Scalar apply_to_reals(Builder *builder, Opcode code, Scalar a, Scalar b) {
    Kind kind = common_kind(a, b);
    AtomId left = atom_as(builder, a, kind), right = atom_as(builder, b, kind);
    if (code == CODE_REAL_DIVIDE)
        right = refine(builder, right, kind);
    bool compares = code >= CODE_REAL_LESS;
    Operation operation = {code, class_of(kind), compares ? 0 : registers_of(kind)};
    return scalar_of(builder, compares ? KIND_INTEGER : kind,
                     build_pure(builder, operation, left, right, ZERO));
}

Scalar apply_fma(Builder *builder, FmaForm form, Scalar a, Scalar b, Scalar c) {
    if (!is_real(a.kind) && !is_real(b.kind)) {
        a = scalar_integer(linear_multiply(builder, a.linear, b.linear));
        b = scalar_integer(linear_constant(1));
    }
    Kind kind = MAX(a.kind, MAX(b.kind, c.kind));
    if (!is_real(kind) && form == MINUS_PRODUCT)
        return scalar_integer(linear_add(builder, c.linear, -1, a.linear));
    if (!is_real(kind))
        return scalar_integer(
            linear_add(builder, a.linear, form == PRODUCT_PLUS ? 1 : -1, c.linear));
    if (kind == KIND_LITERAL && (a.linear.count || b.linear.count || c.linear.count))
        kind = KIND_F32;
    AtomId x = atom_as(builder, a, kind), y = atom_as(builder, b, kind);
    AtomId z = atom_as(builder, c, kind);
    Operation fma = {(Opcode)(CODE_REAL_MULTIPLY_ADD + form), class_of(kind), registers_of(kind)};
    return scalar_of(builder, kind, build_pure(builder, fma, x, y, z));
}

Scalar apply_binary(Builder *builder, const char *symbol, Scalar a, Scalar b) {
    if (strcmp(symbol, "*") == 0)
        return apply_fma(builder, PRODUCT_PLUS, a, b, scalar_integer(linear_constant(0)));
    const BinaryOperator *known = find_operator(symbol);
    if (!known)
        return apply_fma(builder, *symbol == '-' ? PRODUCT_MINUS : PRODUCT_PLUS, a,
                         scalar_integer(linear_constant(1)), b);
    Scalar left = known->swaps ? b : a, right = known->swaps ? a : b;
    if (is_real(a.kind) || is_real(b.kind))
        return apply_to_reals(builder, known->real_code, left, right);
    return scalar_integer(
        apply_to_integers(builder, known->integer_code, left.linear, right.linear));
}

Scalar apply_negation(Builder *builder, Scalar value) {
    return apply_binary(builder, "*", value, scalar_integer(linear_constant(-1)));
}

Scalar apply_select(Builder *builder, AtomId test, Scalar if_true, Scalar if_false) {
    Kind kind = common_kind(if_true, if_false);
    kind = kind == KIND_LITERAL ? KIND_F32 : kind;
    AtomId chosen = atom_as(builder, if_true, kind), other = atom_as(builder, if_false, kind);
    Operation select = {CODE_SELECT, OP_INTEGER, registers_of(kind)};
    return scalar_of(builder, kind, build_pure(builder, select, test, chosen, other));
}

Scalar apply_function(Builder *builder, Opcode code, Scalar value) {
    Kind kind = common_kind(value, scalar_literal(0));
    AtomId atom = atom_as(builder, value, kind);
    if (code == CODE_SQRT || (code == CODE_RSQRT && kind == KIND_F64))
        atom = refine(builder, atom, kind);
    else if (kind == KIND_F64)
        atom = delay(builder, atom, OP_FP64, F64_POLYNOMIAL_STEPS);
    else
        atom = delay(builder, atom, OP_SPECIAL, 1);
    Operation function = {code, class_of(kind), registers_of(kind)};
    return scalar_of(builder, kind, build_pure(builder, function, atom, ZERO, ZERO));
}

AtomId truth_of(Builder *builder, Scalar value) {
    const Linear *linear = &value.linear;
    if (linear->count == 1 && linear->constant == 0 && linear->terms[0].coefficient == 1 &&
        atom_at(builder, linear->terms[0].atom)->is_truth)
        return linear->terms[0].atom;
    Scalar zero = scalar_integer(linear_constant(0));
    return linear_build(builder, apply_binary(builder, "!=", value, zero).linear);
}
