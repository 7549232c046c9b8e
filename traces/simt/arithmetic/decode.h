/* Finds the form of an opcode that is already split into its parts. */
#pragma once

#include "traces/simt/arithmetic/forms.h"

enum { MAX_OPCODE_TYPES = 2 };

typedef struct {
    const char *name;
    PtxType types[MAX_OPCODE_TYPES];
    uint64_t modifiers;
    unsigned input_count;
} ScalarOpcode;

/* The set of modifiers among `parts`, which have no dots and end with null. */
uint64_t scalar_modifiers_among(const char *const *parts);

/* Adds such parts to an opcode that has none. False where one is neither type nor modifier. */
bool scalar_read_parts(const char *const *parts, ScalarOpcode *opcode);

/* Each is false where no form fits. The second has the operations that only atomics have. */
bool scalar_find_form(const ScalarOpcode *opcode, ScalarOp *op);
bool scalar_find_atomic_form(const ScalarOpcode *opcode, ScalarOp *op);

/* The `evaluate` of an operation whose `of_element` gives its whole result. */
int64_t scalar_evaluate_single(const ScalarOp *op, const int64_t inputs[MAX_SCALAR_INPUTS]);

/* A loop for an opcode whose form has none, or null (quick_forms.c). */
ScalarLoop scalar_quick_loop(const ScalarOpcode *opcode);
