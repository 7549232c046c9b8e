/* Operations on numbers, at what they cost on a GPU: a division is many instructions, and a
 * multiplication by a constant may be none. */
#pragma once

#include "traces/isa/language/linear.h"
#include "traces/isa/language/types.h"

/* A real is one atom, or the bits of a constant. */
typedef struct {
    Kind kind;
    Linear linear;
} Scalar;

static inline Scalar scalar_integer(Linear linear) {
    return (Scalar){KIND_INTEGER, linear};
}

static inline Scalar scalar_literal(double real) {
    return (Scalar){KIND_LITERAL, linear_constant(bits_of(real))};
}

static inline Scalar scalar_of(const Builder *builder, Kind kind, AtomId atom) {
    return (Scalar){kind, linear_of(builder, atom)};
}

/* The GPU registers that one value fills. */
static inline unsigned registers_of(Kind kind) {
    return kind == KIND_F64 || kind == KIND_POINTER ? 2 : 1;
}

Kind common_kind(Scalar a, Scalar b);
Scalar convert(Builder *builder, Scalar value, Kind kind);

typedef struct {
    const char *symbol;
    Opcode integer_code, real_code; /* CODE_MOVE where reals are not allowed */
    bool swaps;
} BinaryOperator;

/* Null for +, - and *, which are forms of an FMA. */
const BinaryOperator *find_operator(const char *symbol);

/* Whether C defines the operator for integers only. */
bool needs_integers(const char *symbol);

/* Any of C's binary operators but && and ||, and also "min" and "max". */
Scalar apply_binary(Builder *builder, const char *symbol, Scalar a, Scalar b);

typedef enum { PRODUCT_PLUS, PRODUCT_MINUS, MINUS_PRODUCT } FmaForm;

/* a x b + c, a x b - c or c - a x b, as one instruction for reals. */
Scalar apply_fma(Builder *builder, FmaForm form, Scalar a, Scalar b, Scalar c);
Scalar apply_negation(Builder *builder, Scalar value);
Scalar apply_select(Builder *builder, AtomId test, Scalar if_true, Scalar if_false);

/* An opcode from CODE_SQRT to CODE_TANH. */
Scalar apply_function(Builder *builder, Opcode code, Scalar value);

/* 1 where the value is not zero, else 0. */
AtomId truth_of(Builder *builder, Scalar value);
