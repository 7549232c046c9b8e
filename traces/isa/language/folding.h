/* Quick evaluation of constant expressions that the search for parameters repeats thousands of
 * times. Names and operators are looked up once, and a part that cannot change is lowered once.
 * Only common arithmetic is covered: for the rest, and for every error, the caller lowers the
 * expression as usual. */
#pragma once

#include "traces/isa/language/compiler.h"

typedef struct {
    bool is_real;
    int64_t bits; /* an integer, or the bits of a double */
} Number;

typedef struct Fold Fold;

/* Names mean the symbols that are in scope now. Those in `varying`, a set of Symbol, may be given
 * other values between evaluations. */
Fold *fold_new(const Compiler *compiler, const Node *expression, GHashTable *varying);
void fold_free(Fold *fold); /* takes null */

bool fold_varies(const Fold *fold);

/* Gives what lower_expression would, or returns false. */
bool fold_evaluate(Compiler *compiler, Fold *fold, Number *result);
