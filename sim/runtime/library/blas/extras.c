/* Reductions, and the routines that cuBLAS adds to BLAS. */
#include "sim/runtime/library/blas/cpu.h"

#include <math.h>
#include <stdlib.h>

/* A GPU adds in a tree, whose rounding errors hardly grow with the length. So that those here do
 * not either, the CPU's routine takes this many elements at a time, and a double adds the parts. */
enum { PART_LENGTH = 1024 };

static const char *part_of(const Call *call, const View *vector, int64_t first, int length) {
    int64_t place = vector->step < 0 ? call->n - first - length : first;
    return vector->data + place * abs(vector->step) * (int64_t)BLAS_ELEMENTS[call->precision].bytes;
}

void compute_sum(Call *call, const View *views) {
    bool is_norm = call->routine == &BLAS_ROUTINES[NRM2];
    bool is_real = call->routine->traits & REAL_RESULT;
    for (int64_t first = 0; first < call->n; first += PART_LENGTH) {
        int length = (int)(call->n - first < PART_LENGTH ? call->n - first : PART_LENGTH);
        Number part =
            cpu_function(call, fortran_name(call),
                         FORTRAN(&length, part_of(call, &views[X], first, length), &views[X].step,
                                 part_of(call, &views[Y], first, length), &views[Y].step),
                         is_real ? BLAS_ELEMENTS[call->precision].real : call->precision);
        Number *sum = &call->result.value;
        *sum = is_norm ? hypot(creal(*sum), creal(part)) : *sum + part;
    }
}

void compute_index(Call *call, const View *views) {
    int n = (int)call->n;
    call->result.value = cpu_function(call, fortran_name(call),
                                      FORTRAN(&n, views[X].data, &views[X].step), TYPE_INT32);
}

static Number element_of(const Call *call, const View *matrix, char operation, int64_t row,
                         int64_t column) {
    int64_t place = operation == 'N' ? row + column * matrix->step : column + row * matrix->step;
    Number value = blas_load(call->precision, matrix->data, place);
    return operation == 'C' ? conj(value) : value;
}

/* C = alpha op(A) + beta op(B), where an operand with a factor of 0 is not read. */
void compute_geam(Call *call, const View *views) {
    for (int64_t j = 0; j < call->n; j++) {
        for (int64_t i = 0; i < call->m; i++) {
            Number sum = 0;
            if (call->operands[A].access)
                sum += call->alpha.value * element_of(call, &views[A], call->a_operation, i, j);
            if (call->operands[B].access)
                sum += call->beta.value * element_of(call, &views[B], call->b_operation, i, j);
            blas_store(call->precision, views[C].data, i + j * views[C].step, sum);
        }
    }
}

/* C = diag(x) A, or A diag(x). */
void compute_dgmm(Call *call, const View *views) {
    int64_t step = views[X].step, first = step < 0 ? (1 - call->operands[X].columns) * step : 0;
    for (int64_t j = 0; j < call->n; j++) {
        for (int64_t i = 0; i < call->m; i++) {
            int64_t place = first + (call->side == 'L' ? i : j) * step;
            blas_store(call->precision, views[C].data, i + j * views[C].step,
                       blas_load(call->precision, views[X].data, place) *
                           element_of(call, &views[A], 'N', i, j));
        }
    }
}
