/* What the parts of the lowering share. After an error each function returns a harmless value, so
 * callers need not check at each step. */
#pragma once

#include "traces/isa/language/arithmetic.h"
#include "traces/isa/language/syntax.h"
#include "traces/workload/inputs.h"
#include "traces/workload/parameter.h"

enum { MAX_STEPS = 100 * 1000 };

typedef struct {
    unsigned width;
    Scalar parts[MAX_VECTOR_WIDTH];
} Value;

typedef enum { SYMBOL_VALUE, SYMBOL_TEXT, SYMBOL_VARIABLE, SYMBOL_ARRAY, SYMBOL_MATRIX } SymbolKind;

typedef struct Symbol {
    SymbolKind kind;
    const char *name;
    const Node *declaration;
    struct Symbol *outer; /* the symbol declared before it that is still in scope */
    Value value;
    const char *text;
    const SparseMatrix *matrix;
    Type type;
    unsigned array;  /* its number in the program, or that of a matrix's first table */
    uint64_t length; /* a local array held in registers is a variable with several elements */
    AtomId *cells;   /* a variable's current value, for each element and component */
} Symbol;

/* What one attempt at lowering learns, for the next. */
typedef struct {
    GHashTable *rolled_loops;     /* too long when fully unrolled */
    GHashTable *arrays_in_memory; /* local arrays with an index that is not constant */
    GHashTable *candidates;       /* parameter -> the number of the one that was picked */
    GHashTable *matrices;         /* declaration -> SparseMatrix, so each is read once */
} Lessons;

typedef struct {
    const KernelFile *file;
    const Setting *settings;
    const Gpu *gpu;
    Inputs *inputs;
    Lessons *lessons;
    Builder builder;
    GPtrArray *symbols;     /* owns them all */
    Symbol *scope;          /* the innermost */
    unsigned nesting;       /* blocks that enclose the statement being lowered */
    uint64_t work;          /* statements lowered */
    uint64_t barrier_count; /* mbarriers declared */
    bool in_contents;       /* lowering the formula that fills an array */
    bool must_retry;
    GError *error;
} Compiler;

static inline bool compiler_stopped(const Compiler *compiler) {
    return compiler->error || compiler->must_retry;
}

static inline Value value_of(Scalar scalar) {
    return (Value){1, {scalar}};
}

static inline Value value_integer(int64_t integer) {
    return value_of(scalar_integer(linear_constant(integer)));
}

/* scope.c */
Value compiler_fail(Compiler *compiler, const Node *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void compiler_retry_with(Compiler *compiler, GHashTable *lesson, const Node *node);
Symbol *declare(Compiler *compiler, const Node *node, const char *name, SymbolKind kind);
Symbol *find_symbol(const Compiler *compiler, const char *name);
Symbol *require_symbol(Compiler *compiler, const Node *node);

/* variables.c */
Symbol *declare_variable(Compiler *compiler, const Node *node, Type type, uint64_t length);
Value read_variable(const Compiler *compiler, const Symbol *variable, uint64_t element);
void write_cell(Compiler *compiler, Symbol *variable, uint64_t cell, Scalar value);
void write_variable(Compiler *compiler, Symbol *variable, uint64_t element, const Value *value);
/* Forgets the values of the variables that `statement` assigns, where paths meet. */
void forget_assigned(Compiler *compiler, const Node *statement);

/* lower_expression.c */
Value lower_expression(Compiler *compiler, const Node *node);
Scalar lower_scalar(Compiler *compiler, const Node *node);
Linear lower_integer(Compiler *compiler, const Node *node);
AtomId lower_test(Compiler *compiler, const Node *node);
int64_t lower_constant(Compiler *compiler, const Node *node, const char *what, int64_t least,
                       int64_t most);
const char *lower_text(Compiler *compiler, const Node *node);
bool is_product(const Node *node);
/* Of a sum or a difference whose child `product_side` is taken as the product. */
FmaForm fused_form(const Node *sum, unsigned product_side);
/* Component `index`; a single number stands for every component. */
Scalar part_of(const Value *value, unsigned index);
unsigned common_width(Compiler *compiler, const Node *node, unsigned a, unsigned b);
unsigned component_named(Compiler *compiler, const Node *member, unsigned width);

/* builtins.c */
Value lower_call(Compiler *compiler, const Node *node, bool result_is_used);
bool lower_builtin_name(Compiler *compiler, const Node *node, Value *value);
bool call_has_effects(const Node *node);

/* draft.c */
void need_capability(Compiler *compiler, Capability capability);

/* lower_access.c */
/* An element of an array in memory, or of a variable. `symbol` is null after an error. */
typedef struct {
    Symbol *symbol;
    Linear index;
    bool is_pointer;
    CacheHint hint;
} Place;

Place lower_place(Compiler *compiler, const Node *node);
/* The part of its index that is not constant. */
AtomId address_of(Compiler *compiler, const Place *place);
/* Makes the step an access to it, with the pointer and the guard as its first operands. */
void aim_at(Compiler *compiler, Step *step, const Place *place);
Value lower_load(Compiler *compiler, const Node *node);
void lower_assignment(Compiler *compiler, const Node *node);
Value lower_atomic(Compiler *compiler, const Node *call, Opcode integer_code, Opcode real_code,
                   bool result_is_used);

/* formulas.c */
/* What the array's formula gives for this element, worked out at no cost. */
Value initial_value(Compiler *compiler, const Place *place);
/* The formula by itself. Null where there is none, or it reads what only the kernel can. */
const Formula *extract_formula(Compiler *compiler, Symbol *array);
/* A load whose further operands are the formula's values, which it gives in place of memory's. */
bool run_formula_load(struct Warp *warp, const Step *step, WarpOp *op);
/* Such loads go back to memory if the kernel writes their array. */
void settle_formula_loads(Program *program);

/* flops.c: notes the floating-point operations that each instruction does in one lane. */
void count_flops(Program *program);

/* lower_declaration.c */
void lower_declaration(Compiler *compiler, const Node *node);
/* A value that the user gave takes the candidate's place, and leaves only one. */
void lower_parameter(Compiler *compiler, const Node *node, unsigned candidate);
unsigned candidates_left_to_choose(const Compiler *compiler, const Node *parameter);

/* tuning.c */
void tune_parameters(Compiler *compiler);

/* lower_mma.c */
/* Fills in the format, and the words that may go with it. */
void read_format(Compiler *compiler, const Node *node, Mma *mma);
/* The k of the asynchronous instructions. */

/* lower_matrix.c */
void lower_sparse(Compiler *compiler, const Node *node);
Value lower_matrix_size(Compiler *compiler, const Node *member, const SparseMatrix *matrix);
Value lower_table(Compiler *compiler, const Node *node);

/* lower_statement.c */
void lower_block(Compiler *compiler, const Node *block);
void lower_let(Compiler *compiler, const Node *node);

/* The two arms of a branch, which are lowered between these calls. */
typedef struct {
    const Node *statement;
    unsigned otherwise, end;
} Fork;
Fork fork_begin(Compiler *compiler, const Node *statement, AtomId test, bool has_else);
void fork_end(Compiler *compiler, const Fork *fork);

/* lower_loop.c */
void lower_for(Compiler *compiler, const Node *node);
void lower_while(Compiler *compiler, const Node *node);
