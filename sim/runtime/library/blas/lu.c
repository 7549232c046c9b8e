/* LU factors, and what is solved with them. LAPACK always exchanges rows, whereas a program can go
 * without, by giving no array of pivots. */
#include "sim/runtime/library/blas/cpu.h"
#include "sim/runtime/library/connection.h"

#include <stdlib.h>

static char *element_at(const Call *call, const View *matrix, int64_t row, int64_t column) {
    return matrix->data +
           (row + column * matrix->step) * (int64_t)BLAS_ELEMENTS[call->precision].bytes;
}

/* It counts from 1, and is 0 where there is none. */
static int first_zero_on_diagonal(const Call *call, const View *matrix) {
    for (int j = 0; j < call->n; j++)
        if (blas_load(call->precision, element_at(call, matrix, j, j), 0) == 0)
            return j + 1;
    return 0;
}

static void eliminate_without_pivoting(const Call *call, const View *a) {
    const int one = 1;
    Number reciprocal, minus_one;
    blas_store(call->precision, &minus_one, 0, -1);
    for (int j = 0, rest = (int)call->n - 1; rest > 0; j++, rest--) {
        Number pivot = blas_load(call->precision, element_at(call, a, j, j), 0);
        blas_store(call->precision, &reciprocal, 0, pivot == 0 ? 1 : 1 / pivot);
        const char *column = element_at(call, a, j + 1, j);
        cpu_call(call, "?scal", FORTRAN(&rest, &reciprocal, column, &one));
        cpu_call(call, is_complex(call->precision) ? "?geru" : "?ger",
                 FORTRAN(&rest, &rest, &minus_one, column, &one, element_at(call, a, j, j + 1),
                         &a->step, element_at(call, a, j + 1, j + 1), &a->step));
    }
}

void compute_getrf(Call *call, const View *views) {
    int n = (int)call->n, info;
    if (call->operands[PIVOTS].access)
        cpu_call(call, "?getrf",
                 FORTRAN(&n, &n, views[A].data, &views[A].step, views[PIVOTS].data, &info));
    else
        eliminate_without_pivoting(call, &views[A]);
    blas_store(TYPE_INT32, views[INFO].data, 0, first_zero_on_diagonal(call, &views[A]));
}

void compute_getrs(Call *call, const View *views) {
    int order = (int)call->operands[C].rows, sides = (int)call->n, info;
    int *pivots = resized(NULL, sizeof(int) * (size_t)order);
    for (int i = 0; i < order; i++) {
        pivots[i] = call->operands[PIVOTS].access ? ((int *)views[PIVOTS].data)[i] : i + 1;
        if (pivots[i] < 1 || pivots[i] > order)
            refuse("%s got a pivot of %d, for a matrix of %d rows", call->name, pivots[i], order);
    }
    cpu_call(call, "?getrs",
             FORTRAN(&call->a_operation, &order, &sides, views[A].data, &views[A].step, pivots,
                     views[C].data, &views[C].step, &info));
    free(pivots);
}

/* The inverse solves A C = I. */
void compute_getri(Call *call, const View *views) {
    for (int64_t j = 0; j < call->n; j++)
        for (int64_t i = 0; i < call->n; i++)
            blas_store(call->precision, element_at(call, &views[C], i, j), 0, i == j);
    compute_getrs(call, views);
    blas_store(TYPE_INT32, views[INFO].data, 0, first_zero_on_diagonal(call, &views[A]));
}
