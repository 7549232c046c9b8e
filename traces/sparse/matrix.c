#include "traces/sparse/matrix.h"

#include "model/support/suggest.h"
#include "traces/sparse/generate.h"
#include "traces/sparse/matrix_market.h"

#include <stdlib.h>

SparseMatrix *sparse_matrix_new(int64_t rows, int64_t columns) {
    SparseMatrix *matrix = g_new(SparseMatrix, 1);
    *matrix = (SparseMatrix){rows, columns, g_array_new(false, true, sizeof(int32_t)),
                             g_array_new(false, false, sizeof(int32_t))};
    g_array_set_size(matrix->row_start, (unsigned)rows + 1);
    return matrix;
}

void sparse_matrix_free(SparseMatrix *matrix) {
    g_array_unref(matrix->row_start);
    g_array_unref(matrix->column);
    g_free(matrix);
}

static int by_column(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

void sparse_sort_row(int32_t *columns, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (columns[i] < columns[i - 1]) { /* most rows arrive in order */
            qsort(columns, count, sizeof *columns, by_column);
            return;
        }
    }
}

SparseMatrix *sparse_matrix_open(const char *source, int64_t rows, int64_t row_length,
                                 GError **error) {
    Suggestion suggestion = suggestion_for(source);
    for (MatrixKind kind = 0; kind < MATRIX_KIND_COUNT; kind++) {
        if (g_ascii_strcasecmp(source, MATRIX_KIND_NAMES[kind]) == 0)
            return sparse_generate(kind, rows, row_length, error);
        suggestion_offer(&suggestion, MATRIX_KIND_NAMES[kind]);
    }
    if (g_file_test(source, G_FILE_TEST_EXISTS))
        return matrix_market_read(source, error);
    fail(error, "there is no matrix '%s'%s", source,
         *suggestion.text ? suggestion.text
                          : "; give mesh, shuffled, powerlaw or a Matrix Market file's path");
    return NULL;
}
