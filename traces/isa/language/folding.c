#include "traces/isa/language/folding.h"

typedef enum {
    FOLD_FIXED, /* reads no varying symbol, and has not been lowered yet */
    FOLD_KNOWN, /* the same, after that */
    FOLD_SYMBOL,
    FOLD_FMA,
    FOLD_BINARY,
    FOLD_CEIL_DIV,
    FOLD_TO_INTEGER,
    FOLD_NOT,
    FOLD_AND,
    FOLD_OR,
    FOLD_CONDITION,
    FOLD_UNCOVERED
} FoldKind;

enum { MOST_OPERANDS = 3 };

struct Fold {
    FoldKind kind;
    const Node *node;
    Fold *operands[MOST_OPERANDS];
    Number known;
    const Symbol *symbol;
    const BinaryOperator *binary;
    FmaForm form;
};

static bool reads_any(const Compiler *compiler, const Node *node, GHashTable *symbols) {
    for (unsigned i = 0; i < node->children->len; i++)
        if (reads_any(compiler, child(node, i), symbols))
            return true;
    return node->kind == NODE_NAME &&
           g_hash_table_contains(symbols, find_symbol(compiler, node->name));
}

static Fold *fold_of_integer(int64_t integer) {
    return g_memdup2(&(Fold){FOLD_KNOWN, .known = {false, integer}}, sizeof(Fold));
}

/* As in lowering, a sum, a product and a negation are all forms of a x b + c. */
static void make_fma(const Compiler *compiler, Fold *fold, GHashTable *varying) {
    const Node *node = fold->node;
    Fold **operands = fold->operands;
    fold->kind = FOLD_FMA;
    if (node->kind == NODE_UNARY || is_product(node)) {
        fold->form = PRODUCT_PLUS;
        operands[0] = fold_new(compiler, child(node, 0), varying);
        operands[1] =
            is_product(node) ? fold_new(compiler, child(node, 1), varying) : fold_of_integer(-1);
        operands[2] = fold_of_integer(0);
        return;
    }
    unsigned side = is_product(child(node, 1));
    const Node *term = child(node, side);
    fold->form = fused_form(node, side);
    operands[0] = fold_new(compiler, is_product(term) ? child(term, 0) : term, varying);
    operands[1] =
        is_product(term) ? fold_new(compiler, child(term, 1), varying) : fold_of_integer(1);
    operands[2] = fold_new(compiler, child(node, !side), varying);
}

static FoldKind kind_of_call(const Node *call) {
    Type type;
    if (call->children->len == 1 && type_named(call->name, &type))
        return type.kind == KIND_INTEGER && type.width == 1 ? FOLD_TO_INTEGER : FOLD_UNCOVERED;
    if (call->children->len != 2)
        return FOLD_UNCOVERED;
    if (g_str_equal(call->name, "ceil_div"))
        return FOLD_CEIL_DIV;
    return find_operator(call->name) ? FOLD_BINARY : FOLD_UNCOVERED;
}

static FoldKind kind_of(const Node *node) {
    switch (node->kind) {
    case NODE_NAME: return FOLD_SYMBOL;
    case NODE_CONDITION: return FOLD_CONDITION;
    case NODE_CALL: return kind_of_call(node);
    case NODE_UNARY:
        return *node->name == '-' ? FOLD_FMA : *node->name == '!' ? FOLD_NOT : FOLD_UNCOVERED;
    case NODE_BINARY:
        if (g_str_equal(node->name, "&&") || g_str_equal(node->name, "||"))
            return *node->name == '&' ? FOLD_AND : FOLD_OR;
        return find_operator(node->name) ? FOLD_BINARY : FOLD_FMA;
    default: return FOLD_UNCOVERED;
    }
}

Fold *fold_new(const Compiler *compiler, const Node *expression, GHashTable *varying) {
    Fold *fold = g_new(Fold, 1);
    *fold = (Fold){reads_any(compiler, expression, varying) ? kind_of(expression) : FOLD_FIXED,
                   .node = expression};
    if (fold->kind == FOLD_SYMBOL)
        fold->symbol = find_symbol(compiler, expression->name);
    if (fold->kind == FOLD_BINARY)
        fold->binary = find_operator(expression->name);
    if (fold->kind == FOLD_FMA)
        make_fma(compiler, fold, varying);
    else if (fold->kind != FOLD_FIXED && fold->kind != FOLD_UNCOVERED)
        for (unsigned i = 0; i < expression->children->len; i++)
            fold->operands[i] = fold_new(compiler, child(expression, i), varying);
    return fold;
}

void fold_free(Fold *fold) {
    for (unsigned i = 0; fold && i < MOST_OPERANDS; i++)
        fold_free(fold->operands[i]);
    g_free(fold);
}

bool fold_varies(const Fold *fold) {
    return fold->kind != FOLD_FIXED && fold->kind != FOLD_KNOWN;
}

static bool number_in(const Value *value, Number *number) {
    const Scalar *scalar = value->parts;
    *number = (Number){scalar->kind == KIND_LITERAL, scalar->linear.constant};
    return value->width == 1 && !scalar->linear.count &&
           (number->is_real || scalar->kind == KIND_INTEGER);
}

static bool lower_fixed(Compiler *compiler, Fold *fold, Number *result) {
    if (lower_text(compiler, fold->node))
        return false;
    Value value = lower_expression(compiler, fold->node);
    if (compiler_stopped(compiler) || !number_in(&value, result))
        return false;
    fold->kind = FOLD_KNOWN;
    fold->known = *result;
    return true;
}

/* Most operands are leaves, which need no call. */
static inline bool operand(Compiler *compiler, Fold *fold, unsigned index, Number *result) {
    Fold *part = fold->operands[index];
    if (part->kind == FOLD_SYMBOL)
        return part->symbol->kind == SYMBOL_VALUE && number_in(&part->symbol->value, result);
    if (part->kind != FOLD_KNOWN)
        return fold_evaluate(compiler, part, result);
    *result = part->known;
    return true;
}

static int64_t as_real(Number number) {
    return number.is_real ? number.bits : bits_of((double)number.bits);
}

static Number fma_of(FmaForm form, Number a, Number b, Number c) {
    if (!a.is_real && !b.is_real) {
        a.bits = multiply_add(a.bits, b.bits, 0);
        b.bits = 1;
    }
    if (a.is_real || b.is_real || c.is_real)
        return (Number){true, evaluate((Opcode)(CODE_REAL_MULTIPLY_ADD + form), as_real(a),
                                       as_real(b), as_real(c))};
    return (Number){false, form == MINUS_PRODUCT
                               ? multiply_add(a.bits, -1, c.bits)
                               : multiply_add(c.bits, form == PRODUCT_PLUS ? 1 : -1, a.bits)};
}

static bool apply(const BinaryOperator *binary, Number left, Number right, Number *result) {
    Number a = binary->swaps ? right : left, b = binary->swaps ? left : right;
    Opcode code = a.is_real || b.is_real ? binary->real_code : binary->integer_code;
    if (code == CODE_MOVE || ((code == CODE_DIVIDE || code == CODE_REMAINDER) && !b.bits))
        return false;
    *result = a.is_real || b.is_real
                  ? (Number){code < CODE_REAL_LESS, evaluate(code, as_real(a), as_real(b), 0)}
                  : (Number){false, evaluate(code, a.bits, b.bits, 0)};
    return true;
}

static bool evaluate_logic(Compiler *compiler, Fold *fold, bool holds, Number *result) {
    if (fold->kind == FOLD_CONDITION)
        return operand(compiler, fold, holds ? 1 : 2, result);
    Number last = {false, fold->kind == FOLD_NOT ? !holds : holds};
    if (fold->kind == (holds ? FOLD_AND : FOLD_OR) && !operand(compiler, fold, 1, &last))
        return false;
    *result = (Number){false, last.bits != 0};
    return !last.is_real;
}

static bool evaluate_operation(Compiler *compiler, Fold *fold, Number a, Number *result) {
    Number b = {0}, c = {0};
    switch (fold->kind) {
    case FOLD_TO_INTEGER:
        *result = (Number){false, a.is_real ? evaluate(CODE_TO_INTEGER, a.bits, 0, 0) : a.bits};
        return true;
    case FOLD_BINARY: return operand(compiler, fold, 1, &b) && apply(fold->binary, a, b, result);
    case FOLD_CEIL_DIV:
        if (a.is_real || !operand(compiler, fold, 1, &b) || b.is_real || b.bits <= 0)
            return false;
        *result = (Number){false, multiply_add(a.bits, 1, b.bits - 1) / b.bits};
        return true;
    case FOLD_FMA:
        if (!operand(compiler, fold, 1, &b) || !operand(compiler, fold, 2, &c))
            return false;
        *result = fma_of(fold->form, a, b, c);
        return true;
    default: return !a.is_real && evaluate_logic(compiler, fold, a.bits != 0, result);
    }
}

bool fold_evaluate(Compiler *compiler, Fold *fold, Number *result) {
    Number first = {0};
    switch (fold->kind) {
    case FOLD_FIXED: return lower_fixed(compiler, fold, result);
    case FOLD_KNOWN: *result = fold->known; return true;
    case FOLD_SYMBOL:
        return fold->symbol->kind == SYMBOL_VALUE && number_in(&fold->symbol->value, result);
    case FOLD_UNCOVERED: return false;
    default:
        return operand(compiler, fold, 0, &first) &&
               evaluate_operation(compiler, fold, first, result);
    }
}
