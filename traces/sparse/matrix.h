/* The pattern of a sparse matrix in compressed rows. Timing does not depend on its values. */
#pragma once

#include "model/support/error.h"

enum { MAX_MATRIX_ENTRIES = 1 << 30 }; /* also the most rows and columns */

typedef struct {
    int64_t rows, columns;
    GArray *row_start; /* int32_t, rows + 1 of them */
    GArray *column;    /* int32_t, ascending within a row */
} SparseMatrix;

/* `source` is "mesh", "shuffled" or "powerlaw", which are generated with the given size and mean
 * row length, or the path of a Matrix Market file, which has its own. */
SparseMatrix *sparse_matrix_open(const char *source, int64_t rows, int64_t row_length,
                                 GError **error);
void sparse_matrix_free(SparseMatrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SparseMatrix, sparse_matrix_free)

/* For the generators and the reader. */
SparseMatrix *sparse_matrix_new(int64_t rows, int64_t columns);
void sparse_sort_row(int32_t *columns, size_t count);
