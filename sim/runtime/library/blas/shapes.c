#include "sim/runtime/library/blas/shapes.h"

static void set_shape(Call *call, OperandName name, Form form, Access access, int64_t rows,
                      int64_t columns) {
    Operand *operand = &call->operands[name];
    operand->form = form;
    operand->access = access;
    operand->rows = rows;
    operand->columns = columns;
}

static void vector(Call *call, OperandName name, Access access, int64_t length) {
    set_shape(call, name, VECTOR, access, 1, length);
}

static void packed(Call *call, OperandName name, Access access, int64_t length) {
    set_shape(call, name, PACKED, access, 1, length);
}

static void matrix(Call *call, OperandName name, Access access, int64_t rows, int64_t columns) {
    set_shape(call, name, MATRIX, access, rows, columns);
}

/* A matrix that has this size once it has been transposed, if it is to be. */
static void factor(Call *call, OperandName name, char operation, int64_t rows, int64_t columns) {
    matrix(call, name, READ, operation == 'N' ? rows : columns, operation == 'N' ? columns : rows);
}

static Cost vector_op(int64_t elements, int flops) {
    return (Cost){AS_VECTOR_OP, .n = elements, .flops = flops};
}

static Cost product(int64_t m, int64_t n, int64_t k) {
    return (Cost){AS_GEMM, m, n, k, .flops = 2};
}

/* The mean length of a row of a triangle. */
static int64_t half_of(int64_t n) {
    return n / 2 + 1;
}

/* ---- Level 1 */

static void vectors(Call *call, Access x, Access y, int flops) {
    vector(call, X, x, call->n);
    vector(call, Y, y, call->n);
    call->cost = vector_op(call->n, flops);
}

void shape_axpy(Call *call) {
    vectors(call, READ, UPDATE, 2);
}

void shape_scal(Call *call) {
    vectors(call, UPDATE, UNUSED, 1);
}

void shape_copy(Call *call) {
    vectors(call, READ, WRITE, 0);
}

void shape_swap(Call *call) {
    vectors(call, UPDATE, UPDATE, 0);
}

void shape_rot(Call *call) {
    vectors(call, UPDATE, UPDATE, 6);
}

void shape_dot(Call *call) {
    vectors(call, READ, READ, 2);
}

void shape_norm(Call *call) {
    vectors(call, READ, UNUSED, 2);
}

void shape_rotg(Call *call) {
    packed(call, X, UPDATE, 1);
    packed(call, Y, UPDATE, 1);
    packed(call, B, WRITE, 1);
    packed(call, C, WRITE, 1);
    call->cost = vector_op(1, 8);
}

/* ---- Level 2 */

static void times_vector(Call *call, int64_t stored_rows) {
    bool is_transposed = call->a_operation != 'N';
    matrix(call, A, READ, stored_rows, call->n);
    vector(call, X, READ, is_transposed ? call->m : call->n);
    /* Unlike gemm, these leave y as it is where A is empty. */
    vector(call, Y, UPDATE, !call->m || !call->n ? 0 : is_transposed ? call->n : call->m);
}

void shape_gemv(Call *call) {
    times_vector(call, call->m);
    call->cost = (Cost){AS_GEMV, call->m, call->n, 0, 2, call->a_operation != 'N'};
}

void shape_gbmv(Call *call) {
    times_vector(call, call->kl + call->ku + 1);
    call->cost = (Cost){AS_GEMV, call->n, call->kl + call->ku + 1, .flops = 2};
}

/* Gives A one triangle, which is stored in a square, as a band or packed. Returns the mean length
 * of its rows. */
static int64_t triangle(Call *call, Access access) {
    int64_t n = call->n;
    if (call->routine->traits & BAND) {
        matrix(call, A, access, call->k + 1, n);
        return call->k + 1;
    }
    if (call->routine->traits & PACKED_TRIANGLE)
        packed(call, A, access, n * (n + 1) / 2);
    else
        matrix(call, A, access, n, n);
    return half_of(n);
}

/* Each element that is stored stands for two. */
void shape_symv(Call *call) {
    vectors(call, READ, UPDATE, 0);
    call->cost = (Cost){AS_GEMV, call->n, triangle(call, READ), .flops = 4};
}

void shape_trmv(Call *call) {
    vector(call, X, UPDATE, call->n);
    call->cost = (Cost){AS_GEMV, call->n, triangle(call, READ), .flops = 2};
}

void shape_ger(Call *call) {
    vector(call, X, READ, call->m);
    vector(call, Y, READ, call->n);
    matrix(call, A, UPDATE, call->m, call->n);
    call->cost = vector_op(call->m * call->n, 2);
}

void shape_syr(Call *call) {
    vector(call, X, READ, call->n);
    triangle(call, UPDATE);
    call->cost = vector_op(call->n * (call->n + 1) / 2, 2);
}

void shape_syr2(Call *call) {
    shape_syr(call);
    vector(call, Y, READ, call->n);
    call->cost.flops *= 2;
}

/* ---- Level 3 */

void shape_gemm(Call *call) {
    factor(call, A, call->a_operation, call->m, call->k);
    factor(call, B, call->b_operation, call->k, call->n);
    matrix(call, C, UPDATE, call->m, call->n);
    if (call->operands[OLD_C].step)
        matrix(call, OLD_C, READ, call->m, call->n);
    call->cost = product(call->m, call->n, call->k);
    call->cost.is_transposed = call->a_operation != 'N';
}

/* Gives C its size, and A that of a square on one side of it. Returns the square's order. */
static int64_t square_beside_c(Call *call) {
    int64_t order = call->side == 'L' ? call->m : call->n;
    matrix(call, A, READ, order, order);
    matrix(call, C, UPDATE, call->m, call->n);
    return order;
}

void shape_symm(Call *call) {
    matrix(call, B, READ, call->m, call->n);
    call->cost = product(call->m, call->n, square_beside_c(call));
}

void shape_trsm(Call *call) {
    call->cost = product(call->m, call->n, half_of(square_beside_c(call)));
}

void shape_trmm(Call *call) {
    shape_trsm(call);
    matrix(call, OLD_C, READ, call->m, call->n);
}

void shape_syrk(Call *call) {
    factor(call, A, call->a_operation, call->n, call->k);
    matrix(call, C, UPDATE, call->n, call->n);
    call->cost = product(call->n, half_of(call->n), call->k);
}

void shape_syr2k(Call *call) {
    shape_syrk(call);
    factor(call, B, call->a_operation, call->n, call->k);
    call->cost.k *= 2;
}

/* ---- The libraries' own additions */

void shape_geam(Call *call) {
    factor(call, A, call->a_operation, call->m, call->n);
    factor(call, B, call->b_operation, call->m, call->n);
    matrix(call, C, WRITE, call->m, call->n);
    call->cost = vector_op(call->m * call->n, 3);
}

void shape_dgmm(Call *call) {
    matrix(call, A, READ, call->m, call->n);
    vector(call, X, READ, call->side == 'L' ? call->m : call->n);
    matrix(call, C, WRITE, call->m, call->n);
    call->cost = vector_op(call->m * call->n, 1);
}

static void lu_factors(Call *call, Access access, int64_t order) {
    matrix(call, A, access, order, order);
    packed(call, PIVOTS, call->operands[PIVOTS].start ? access : UNUSED, order);
    call->operands[PIVOTS].stride = order;
}

void shape_getrf(Call *call) {
    lu_factors(call, UPDATE, call->n);
    packed(call, INFO, WRITE, call->n > 0);
    call->cost = product(call->n, call->n, call->n / 3);
}

void shape_getri(Call *call) {
    lu_factors(call, READ, call->n);
    matrix(call, C, WRITE, call->n, call->n);
    packed(call, INFO, WRITE, call->n > 0);
    call->cost = product(call->n, call->n, 2 * call->n / 3);
}

void shape_getrs(Call *call) {
    lu_factors(call, READ, call->m);
    matrix(call, C, UPDATE, call->m, call->n);
    call->cost = product(call->m, call->n, call->m);
}
