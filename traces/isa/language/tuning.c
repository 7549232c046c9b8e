/* Picks the parameters that list candidates, as a library's heuristic does: the combination that
 * meets every `require` and gives the least value to `minimize`. */
#include "model/params.h"
#include "traces/isa/language/folding.h"

#include <math.h>

enum { MOST_COMBINATIONS = 100 * 1000 };

/* What the search keeps for a statement, from the first time that it gets there. */
typedef struct {
    enum { DECLARES, REQUIRES, MINIMIZES, IS_PASSED_OVER } role;
    unsigned choices; /* above 1 for a parameter that is being picked */
    bool is_given;    /* a parameter that the user has set */
    GPtrArray *folds; /* of its expression, or of each candidate */
    Symbol *symbol;   /* declared once, and then given the value of each combination */
} Statement;

typedef struct {
    Compiler *compiler;
    unsigned goal;           /* the place of `minimize` among the statements */
    unsigned *trying, *best; /* a candidate for each statement */
    unsigned furthest;       /* that a combination has got, so that one can be blamed if all fail */
    double least;
    Statement *statements;
    GHashTable *varying; /* the symbols whose values depend on a candidate */
} Search;

static bool is_setting(const Node *node, const char *name) {
    return node->kind == NODE_SETTING && g_str_equal(node->name, name);
}

static const Node *node_at(const Search *search, unsigned place) {
    return child(search->compiler->file->body, place);
}

static void prepare(Search *search, unsigned place) {
    const Node *node = node_at(search, place);
    Statement *statement = &search->statements[place];
    bool is_parameter = node->kind == NODE_PARAM;
    statement->role = is_parameter || node->kind == NODE_LET ? DECLARES
                      : is_setting(node, "require")          ? REQUIRES
                      : place == search->goal                ? MINIMIZES
                                                             : IS_PASSED_OVER;
    statement->choices = is_parameter ? candidates_left_to_choose(search->compiler, node) : 1;
    statement->is_given = is_parameter && setting_named(search->compiler->settings, node->name);
    statement->folds = g_ptr_array_new_with_free_func((GDestroyNotify)fold_free);
    for (unsigned i = 0; statement->role != IS_PASSED_OVER && i < statement->choices; i++)
        g_ptr_array_add(statement->folds,
                        fold_new(search->compiler, child(node, i), search->varying));
}

static bool fold_statement(Search *search, unsigned place, Number *result) {
    const Statement *statement = &search->statements[place];
    return !statement->is_given &&
           fold_evaluate(search->compiler, statement->folds->pdata[search->trying[place]], result);
}

static bool holds(Search *search, unsigned place) {
    Number truth;
    if (fold_statement(search, place, &truth) && !truth.is_real)
        return truth.bits;
    return lower_constant(search->compiler, child(node_at(search, place), 0), "a requirement",
                          INT64_MIN, INT64_MAX);
}

static double value_of_goal(Search *search) {
    Compiler *compiler = search->compiler;
    const Node *goal = node_at(search, search->goal);
    Number number;
    if (goal->children->len == 1 && fold_statement(search, search->goal, &number))
        return number.is_real ? real_of(number.bits) : (double)number.bits;
    Scalar value = convert(&compiler->builder, lower_scalar(compiler, child(goal, 0)), KIND_F64);
    if (value.linear.count || goal->children->len > 1)
        compiler_fail(compiler, goal, "give 'minimize' one constant, made of the parameters");
    return real_of(value.linear.constant);
}

static void lower_symbol(Search *search, unsigned place) {
    Compiler *compiler = search->compiler;
    const Node *node = node_at(search, place);
    Statement *statement = &search->statements[place];
    if (node->kind == NODE_PARAM)
        lower_parameter(compiler, node, search->trying[place]);
    else
        lower_let(compiler, node);
    if (statement->symbol)
        *statement->symbol = *compiler->scope;
    else
        statement->symbol = compiler->scope;
    if (statement->choices > 1 || fold_varies(statement->folds->pdata[0]))
        g_hash_table_add(search->varying, statement->symbol);
}

/* Gives the symbol of a `param` or a `let` its value. Returns false if that is known to be the
 * value that it had. */
static bool update_symbol(Search *search, unsigned place) {
    Symbol *symbol = search->statements[place].symbol;
    Number number;
    bool changes = true;
    if (symbol && symbol->kind == SYMBOL_VALUE && symbol->value.width == 1 &&
        fold_statement(search, place, &number)) {
        Scalar *scalar = symbol->value.parts;
        Kind kind = number.is_real ? KIND_LITERAL : KIND_INTEGER;
        changes = scalar->kind != kind || scalar->linear.constant != number.bits;
        scalar->kind = kind;
        scalar->linear.constant = number.bits;
        scalar->linear.count = 0;
    } else {
        lower_symbol(search, place);
    }
    search->compiler->scope = search->statements[place].symbol;
    return changes;
}

static void note_end(Search *search, unsigned place, double value) {
    if (place < search->furthest || (place == search->furthest && !(value < search->least)))
        return;
    search->furthest = place;
    search->least = value;
    memcpy(search->best, search->trying, search->goal * sizeof *search->best);
}

static void search_from(Search *search, unsigned place);

/* A candidate that equals the one before it cannot win, since the first of equals does. */
static void try_candidates(Search *search, unsigned place) {
    Compiler *compiler = search->compiler;
    Symbol *scope = compiler->scope;
    for (unsigned i = 0; i < search->statements[place].choices; i++) {
        compiler->scope = scope;
        search->trying[place] = i;
        if (update_symbol(search, place) || i == 0)
            search_from(search, place + 1);
    }
}

static void search_from(Search *search, unsigned place) {
    for (; !compiler_stopped(search->compiler); place++) {
        const Statement *statement = &search->statements[place];
        if (!statement->folds)
            prepare(search, place);
        if (statement->choices > 1) {
            try_candidates(search, place);
            return;
        }
        if (statement->role == DECLARES)
            update_symbol(search, place);
        if (statement->role == MINIMIZES ||
            (statement->role == REQUIRES && !holds(search, place))) {
            /* What is not a number ranks last. */
            note_end(search, place,
                     place == search->goal ? fmin(value_of_goal(search), INFINITY) : INFINITY);
            return;
        }
    }
}

/* Returns the best candidate of each statement above the goal. */
static void *run_search(const void *request, GError **error) {
    Search search = *(const Search *)request;
    unsigned count = search.goal + 1;
    search.trying = g_new0(unsigned, count);
    search.best = g_new0(unsigned, count);
    search.statements = g_new0(Statement, count);
    search.varying = g_hash_table_new(NULL, NULL);
    search_from(&search, 0);
    for (unsigned i = 0; i < count; i++)
        g_clear_pointer(&search.statements[i].folds, g_ptr_array_unref);
    g_hash_table_unref(search.varying);
    g_free(search.statements);
    g_free(search.trying);
    if (search.compiler->error)
        g_propagate_error(error, g_steal_pointer(&search.compiler->error));
    return search.best;
}

/* A launch is compiled several times in a prediction, and a study makes many predictions. The
 * search depends only on the settings and the GPU, so it runs once for each pair. */
static const unsigned *best_candidates(Compiler *compiler, unsigned goal) {
    g_auto(Digest) digest = digest_new();
    gpu_digest(compiler->gpu, &digest);
    for (const Setting *setting = compiler->settings; setting && setting->name; setting++) {
        digest_text(&digest, setting->name);
        digest_text(&digest, setting->text);
        digest_number(&digest, setting->text ? NAN : setting->number);
    }
    return memo_get(compiler->file->tunings, digest_finish(&digest), run_search,
                    &(Search){compiler, goal, .least = INFINITY}, g_free, &compiler->error);
}

/* The search does not see these lines, so a `let` among its own could not use them. */
static void refuse_launch_above(Compiler *compiler, unsigned goal) {
    for (unsigned i = 0; i < goal; i++) {
        const Node *node = child(compiler->file->body, i);
        if (node->kind == NODE_ARRAY || is_setting(node, "block"))
            compiler_fail(compiler, node, "put this, and what uses it, below 'minimize'");
    }
}

void tune_parameters(Compiler *compiler) {
    const Node *body = compiler->file->body;
    unsigned goal = 0;
    double combinations = 1;
    for (; goal < body->children->len && !is_setting(child(body, goal), "minimize"); goal++)
        if (child(body, goal)->kind == NODE_PARAM)
            combinations *= candidates_left_to_choose(compiler, child(body, goal));
    for (unsigned i = goal == body->children->len ? 0 : goal + 1; i < body->children->len; i++) {
        const Node *node = child(body, i);
        if (node->kind == NODE_PARAM && node->children->len > 1)
            compiler_fail(compiler, node, "nothing picks among these; add a 'minimize' below");
        else if (is_setting(node, "minimize"))
            compiler_fail(compiler, node, "'minimize' is given twice; keep one");
    }
    if (goal < body->children->len)
        refuse_launch_above(compiler, goal);
    if (combinations > MOST_COMBINATIONS)
        compiler_fail(compiler, child(body, MIN(goal, body->children->len - 1)),
                      "there are over %d combinations of candidates; list fewer",
                      MOST_COMBINATIONS);
    if (combinations == 1 || compiler_stopped(compiler))
        return;
    const unsigned *best = best_candidates(compiler, goal);
    for (unsigned i = 0; i < goal; i++)
        g_hash_table_insert(compiler->lessons->candidates, (gpointer)child(body, i),
                            GUINT_TO_POINTER(best[i]));
}
