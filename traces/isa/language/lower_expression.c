#include "traces/isa/language/compiler.h"

#include <inttypes.h>

Scalar part_of(const Value *value, unsigned index) {
    return value->parts[index < value->width ? index : 0];
}

unsigned common_width(Compiler *compiler, const Node *node, unsigned a, unsigned b) {
    if (a != b && a != 1 && b != 1)
        compiler_fail(compiler, node, "vectors of %u and %u values meet here; use one width", a, b);
    return MAX(a, b);
}

unsigned component_named(Compiler *compiler, const Node *member, unsigned width) {
    static const char *const NAMES[] = {"x", "y", "z", "w"};
    for (unsigned i = 0; i < MIN(width, G_N_ELEMENTS(NAMES)); i++)
        if (strcmp(member->name, NAMES[i]) == 0)
            return i;
    compiler_fail(compiler, member, "this has no component '%s'; use the first %u of x, y, z, w",
                  member->name, width);
    return 0;
}

Scalar lower_scalar(Compiler *compiler, const Node *node) {
    Value value = lower_expression(compiler, node);
    if (value.width != 1)
        compiler_fail(compiler, node, "expected one number, not a vector; pick one, as in v.x");
    return value.parts[0];
}

Linear lower_integer(Compiler *compiler, const Node *node) {
    Scalar scalar = lower_scalar(compiler, node);
    if (is_real(scalar.kind))
        compiler_fail(compiler, node, "expected an integer here; convert it with i32(...)");
    return scalar.linear;
}

AtomId lower_test(Compiler *compiler, const Node *node) {
    return truth_of(&compiler->builder, lower_scalar(compiler, node));
}

int64_t lower_constant(Compiler *compiler, const Node *node, const char *what, int64_t least,
                       int64_t most) {
    Linear value = lower_integer(compiler, node);
    if (value.count)
        compiler_fail(compiler, node, "%s must be constant; use only numbers and parameters", what);
    else if (value.constant < least || value.constant > most)
        compiler_fail(compiler, node,
                      "%s is %" PRId64 ", and must be from %" PRId64 " to %" PRId64
                      "; check the parameters",
                      what, value.constant, least, most);
    return CLAMP(value.constant, least, most);
}

const char *lower_text(Compiler *compiler, const Node *node) {
    if (node->kind == NODE_STRING)
        return node->name;
    if (node->kind == NODE_CONDITION && lower_text(compiler, child(node, 1))) {
        bool holds =
            lower_constant(compiler, child(node, 0), "a choice of texts", INT64_MIN, INT64_MAX);
        return lower_text(compiler, child(node, holds ? 1 : 2));
    }
    const Symbol *symbol = node->kind == NODE_NAME ? find_symbol(compiler, node->name) : NULL;
    return symbol && symbol->kind == SYMBOL_TEXT ? symbol->text : NULL;
}

static Value lower_name(Compiler *compiler, const Node *node) {
    const Symbol *symbol = require_symbol(compiler, node);
    if (symbol && symbol->kind == SYMBOL_VALUE)
        return symbol->value;
    if (symbol && symbol->kind == SYMBOL_VARIABLE && symbol->declaration->kind != NODE_ARRAY)
        return read_variable(compiler, symbol, 0);
    return compiler_fail(compiler, node, "'%s' is not a number; an array needs an index in [ ]",
                         node->name);
}

static Value lower_member(Compiler *compiler, const Node *node) {
    const Node *object = child(node, 0);
    const Symbol *symbol = object->kind == NODE_NAME ? find_symbol(compiler, object->name) : NULL;
    if (!symbol || symbol->kind != SYMBOL_MATRIX) {
        Value vector = lower_expression(compiler, object);
        return value_of(vector.parts[component_named(compiler, node, vector.width)]);
    }
    return lower_matrix_size(compiler, node, symbol->matrix);
}

/* Two FP16 values share an instruction, so the second of each pair costs nothing. */
static bool begin_component(Builder *builder, unsigned index, Kind kind) {
    bool was_untimed = builder->untimed;
    builder->untimed |= kind == KIND_F16 && index % 2 == 1;
    return was_untimed;
}

static Value apply_to_components(Compiler *compiler, const Node *node, const Value *a,
                                 const Value *b) {
    Builder *builder = &compiler->builder;
    Kind kind = common_kind(a->parts[0], b->parts[0]);
    if (is_real(kind) && needs_integers(node->name))
        return compiler_fail(compiler, node, "'%s' needs integers; convert with i32(...)",
                             node->name);
    const Linear *divisor = &b->parts[0].linear;
    if (strchr("/%", *node->name) && !is_real(kind) && !divisor->count && !divisor->constant)
        return compiler_fail(compiler, node, "this divides by zero; check the parameters");
    Value result = {.width = common_width(compiler, node, a->width, b->width)};
    for (unsigned i = 0; i < result.width; i++) {
        bool was_untimed = begin_component(builder, i, kind);
        result.parts[i] = apply_binary(builder, node->name, part_of(a, i), part_of(b, i));
        builder->untimed = was_untimed;
    }
    return result;
}

bool is_product(const Node *node) {
    return node->kind == NODE_BINARY && strcmp(node->name, "*") == 0;
}

FmaForm fused_form(const Node *sum, unsigned product_side) {
    return *sum->name == '+' ? PRODUCT_PLUS : product_side ? MINUS_PRODUCT : PRODUCT_MINUS;
}

/* a * b + c and its relatives are one instruction. */
static Value lower_fused(Compiler *compiler, const Node *node, unsigned product_side) {
    Builder *builder = &compiler->builder;
    const Node *product = child(node, product_side);
    FmaForm form = fused_form(node, product_side);
    Value addend = product_side == 1 ? lower_expression(compiler, child(node, 0)) : (Value){0};
    Value a = lower_expression(compiler, child(product, 0));
    Value b = lower_expression(compiler, child(product, 1));
    if (product_side == 0)
        addend = lower_expression(compiler, child(node, 1));
    Value result = {.width = common_width(compiler, node, addend.width,
                                          common_width(compiler, node, a.width, b.width))};
    for (unsigned i = 0; i < result.width; i++) {
        Scalar x = part_of(&a, i), y = part_of(&b, i), z = part_of(&addend, i);
        bool was_untimed = begin_component(builder, i, MAX(common_kind(x, y), z.kind));
        result.parts[i] = apply_fma(builder, form, x, y, z);
        builder->untimed = was_untimed;
    }
    return result;
}

static bool is_plain_constant(const Compiler *compiler, const Node *node) {
    const Symbol *symbol = node->kind == NODE_NAME ? find_symbol(compiler, node->name) : NULL;
    if (symbol)
        return symbol->kind == SYMBOL_VALUE && symbol->value.parts[0].linear.count == 0;
    return node->kind <= NODE_REAL;
}

/* Whether evaluating it in a lane that did not ask for it could go wrong or be seen. */
static bool needs_guard(const Compiler *compiler, const Node *node) {
    if (compiler->in_contents)
        return false;
    if (node->kind == NODE_INDEX || (node->kind == NODE_CALL && call_has_effects(node)))
        return true;
    if (node->kind == NODE_BINARY && strchr("/%", *node->name) &&
        !is_plain_constant(compiler, child(node, 1)))
        return true;
    for (unsigned i = 0; i < node->children->len; i++)
        if (needs_guard(compiler, child(node, i)))
            return true;
    return false;
}

/* One side of a choice: an expression, or for && and || a truth value that may be fixed. */
typedef struct {
    const Node *node;
    bool as_truth;
    int64_t fixed;
} Arm;

static Scalar lower_arm(Compiler *compiler, Arm arm) {
    if (!arm.node)
        return scalar_integer(linear_constant(arm.fixed));
    if (arm.as_truth)
        return scalar_of(&compiler->builder, KIND_INTEGER, lower_test(compiler, arm.node));
    return lower_scalar(compiler, arm.node);
}

/* Each arm runs under a branch and leaves its value in a register; a select then picks one. */
static Scalar lower_guarded_arm(Compiler *compiler, const Node *node, AtomId test, Arm arm) {
    if (!arm.node || !needs_guard(compiler, arm.node))
        return lower_arm(compiler, arm);
    Builder *builder = &compiler->builder;
    Symbol *scope = compiler->scope;
    Symbol *holder =
        declare_variable(compiler, node, (Type){KIND_INTEGER, .bytes = 4, .width = 1}, 1);
    compiler->scope = scope;
    write_cell(compiler, holder, 0, scalar_integer(linear_constant(0)));
    Fork fork = fork_begin(compiler, node, test, false);
    Scalar value = lower_arm(compiler, arm);
    holder->type.kind = value.kind == KIND_LITERAL ? KIND_F32 : value.kind;
    write_cell(compiler, holder, 0, value);
    fork_end(compiler, &fork);
    holder->cells[0] = build_next_value(builder, holder->cells[0]);
    return read_variable(compiler, holder, 0).parts[0];
}

static Value lower_choice(Compiler *compiler, const Node *node, Arm if_true, Arm if_false) {
    Builder *builder = &compiler->builder;
    AtomId test = lower_test(compiler, child(node, 0));
    int64_t known = 0;
    if (atom_is_constant(builder, test, &known))
        return value_of(lower_arm(compiler, known ? if_true : if_false));
    Scalar first = lower_guarded_arm(compiler, node, test, if_true);
    AtomId opposite = ZERO;
    if (if_false.node && needs_guard(compiler, if_false.node))
        opposite = build_pure(builder, (Operation){CODE_EQUAL, OP_INTEGER, 0}, test, ZERO, ZERO);
    Scalar second = lower_guarded_arm(compiler, node, opposite, if_false);
    if (!if_true.as_truth)
        return value_of(apply_select(builder, test, first, second));
    Operation combine = {if_true.node ? CODE_AND : CODE_OR, OP_INTEGER, 0};
    AtomId other = linear_build(builder, if_true.node ? first.linear : second.linear);
    return value_of(
        scalar_of(builder, KIND_INTEGER, build_pure(builder, combine, test, other, ZERO)));
}

static Value lower_binary(Compiler *compiler, const Node *node) {
    const char *symbol = node->name;
    Arm right = {.node = child(node, 1), .as_truth = true};
    if (strcmp(symbol, "&&") == 0)
        return lower_choice(compiler, node, right, (Arm){.as_truth = true, .fixed = 0});
    if (strcmp(symbol, "||") == 0)
        return lower_choice(compiler, node, (Arm){.as_truth = true, .fixed = 1}, right);
    if (strcmp(symbol, "^") == 0 && child(node, 0)->kind == NODE_INTEGER &&
        child(node, 1)->kind == NODE_INTEGER &&
        (strcmp(child(node, 0)->name, "2") == 0 || strcmp(child(node, 0)->name, "10") == 0))
        return compiler_fail(compiler, node,
                             "'^' is exclusive or, as in C; for a power, write 1 << 20 or 1e6");
    const char *left_text = lower_text(compiler, child(node, 0));
    const char *right_text = lower_text(compiler, child(node, 1));
    if (left_text && right_text && (strcmp(symbol, "==") == 0 || strcmp(symbol, "!=") == 0))
        return value_integer((strcmp(left_text, right_text) == 0) == (*symbol == '='));
    if (strchr("+-", *symbol) && (is_product(child(node, 0)) || is_product(child(node, 1))))
        return lower_fused(compiler, node, is_product(child(node, 1)));
    Value a = lower_expression(compiler, child(node, 0));
    Value b = lower_expression(compiler, child(node, 1));
    return apply_to_components(compiler, node, &a, &b);
}

static Value lower_unary(Compiler *compiler, const Node *node) {
    Builder *builder = &compiler->builder;
    if (*node->name == '~')
        return value_of(scalar_integer(
            linear_add(builder, linear_constant(-1), -1, lower_integer(compiler, child(node, 0)))));
    Value value = lower_expression(compiler, child(node, 0));
    Scalar zero = scalar_integer(linear_constant(0));
    for (Scalar *part = value.parts; part < value.parts + value.width; part++)
        *part = *node->name == '-' ? apply_negation(builder, *part)
                                   : apply_binary(builder, "==", *part, zero);
    return value;
}

Value lower_expression(Compiler *compiler, const Node *node) {
    Value value = value_integer(0);
    if (compiler_stopped(compiler) || lower_builtin_name(compiler, node, &value))
        return value;
    switch (node->kind) {
    case NODE_INTEGER: return value_integer(node->first->integer);
    case NODE_REAL: return value_of(scalar_literal(node->first->real));
    case NODE_NAME: return lower_name(compiler, node);
    case NODE_MEMBER: return lower_member(compiler, node);
    case NODE_INDEX: return lower_load(compiler, node);
    case NODE_CALL: return lower_call(compiler, node, true);
    case NODE_UNARY: return lower_unary(compiler, node);
    case NODE_BINARY: return lower_binary(compiler, node);
    case NODE_CONDITION:
        return lower_choice(compiler, node, (Arm){.node = child(node, 1)},
                            (Arm){.node = child(node, 2)});
    default: return compiler_fail(compiler, node, "expected a number here, not text");
    }
}
