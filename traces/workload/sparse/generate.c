#include "traces/workload/sparse/generate.h"

#include "model/support/scope.h"
#include "model/support/shuffle.h"
#include "traces/workload/sparse/row_lengths.h"

#include <math.h>

const char *const MATRIX_KIND_NAMES[MATRIX_KIND_COUNT] = {"mesh", "shuffled", "powerlaw"};

enum { REACH = 4, SIDE = 2 * REACH + 1, NEIGHBOURS = SIDE * SIDE * SIDE };
enum { FEWEST_REBUILT_ROWS = 1000 }; /* so that no neighbourhood wraps round onto itself */

/* How far the numbers of the `count` nearest cells of a cubic lattice are from a cell's own. */
static void find_neighbours(int64_t cells, int64_t count, int32_t *neighbours) {
    int64_t edge = MAX(llround(cbrt((double)cells)), SIDE), found = 0;
    for (int64_t distance = 0; found < count; distance++) {
        for (int64_t i = 0; i < NEIGHBOURS && found < count; i++) {
            int64_t x = i % SIDE - REACH, y = i / SIDE % SIDE - REACH, z = i / SIDE / SIDE - REACH;
            if (x * x + y * y + z * z == distance)
                neighbours[found++] = (int32_t)((z * edge + y) * edge + x);
        }
    }
    sparse_sort_row(neighbours, (size_t)count);
}

static void end_row(SparseMatrix *matrix, int64_t row, int32_t *columns, size_t count) {
    sparse_sort_row(columns, count);
    g_array_append_vals(matrix->column, columns, (unsigned)count);
    g_array_index(matrix->row_start, int32_t, row + 1) = (int32_t)matrix->column->len;
}

/* Each cell drops a fifth of its candidates at random, so rows differ as an unstructured mesh's do.
 */
static void fill_mesh(SparseMatrix *matrix, int64_t row_length, bool shuffled) {
    int32_t neighbours[NEIGHBOURS], columns[NEIGHBOURS];
    int64_t candidates = row_length + (row_length - 1) / 4;
    find_neighbours(matrix->rows, candidates, neighbours);
    Shuffle order = shuffle_of((uint64_t)matrix->rows, 0);
    for (int64_t row = 0; row < matrix->rows && !scope_is_cancelled(scope_current()); row++) {
        int64_t cell = shuffled ? (int64_t)shuffle_position(&order, (uint64_t)row) : row;
        size_t count = 0;
        for (int64_t i = 0; i < candidates; i++) {
            int64_t other = cell + neighbours[i];
            uint64_t draw = scramble((uint64_t)(cell * NEIGHBOURS + i));
            bool kept =
                other == cell || (int64_t)scale_to(draw, (uint64_t)candidates - 1) < row_length - 1;
            if (kept && other >= 0 && other < matrix->rows)
                columns[count++] =
                    (int32_t)(shuffled ? (int64_t)shuffle_item(&order, (uint64_t)other) : other);
        }
        end_row(matrix, row, columns, count);
    }
}

/* Row lengths follow a Pareto distribution of shape 2, whose mean is twice its least value. */
static void fill_powerlaw(SparseMatrix *matrix, int64_t row_length) {
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(int32_t));
    Shuffle ranks = shuffle_of((uint64_t)matrix->rows, 0);
    for (int64_t row = 0; row < matrix->rows && !scope_is_cancelled(scope_current()); row++) {
        double quantile = (double)(shuffle_item(&ranks, (uint64_t)row) + 1) / (double)matrix->rows;
        int64_t length = llround((double)row_length / 2 / sqrt(quantile));
        length = MIN(length, matrix->rows);
        g_array_set_size(columns, (unsigned)length);
        for (int64_t i = 0; i < length; i++) { /* one column from each equal stretch of the row */
            int64_t from = i * matrix->rows / length, to = (i + 1) * matrix->rows / length;
            uint64_t draw = scramble((uint64_t)(row * matrix->rows + i) + 1);
            g_array_index(columns, int32_t, i) =
                (int32_t)(from + (int64_t)scale_to(draw, (uint64_t)(to - from)));
        }
        end_row(matrix, row, (int32_t *)(void *)columns->data, columns->len);
    }
}

/* Deals the lengths out to the rows in a random order, and sums them into the rows' starts. */
static void deal_lengths(SparseMatrix *matrix, const int64_t *counts) {
    int32_t *starts = &g_array_index(matrix->row_start, int32_t, 0);
    Shuffle order = shuffle_of((uint64_t)matrix->rows, 0);
    uint64_t dealt = 0;
    for (int32_t length = 1; dealt < order.count; length++)
        for (int64_t i = 0; i < counts[length]; i++)
            starts[shuffle_item(&order, dealt++) + 1] = length;
    for (int64_t row = 0; row < matrix->rows; row++)
        starts[row + 1] += starts[row];
    g_array_set_size(matrix->column, (unsigned)starts[matrix->rows]);
}

/* A row of N entries couples its cell to the N nearest. The mesh is periodic, so that the cells at
 * its ends keep their lengths. */
static void fill_nearest(SparseMatrix *matrix, int64_t longest) {
    g_autofree int32_t *stencils = g_new(int32_t, (size_t)((longest + 1) * longest));
    for (int64_t length = 1; length <= longest; length++)
        find_neighbours(matrix->rows, length, &stencils[length * longest]);
    int32_t rows = (int32_t)matrix->rows, *starts = &g_array_index(matrix->row_start, int32_t, 0);
    for (int32_t row = 0; row < rows; row++) {
        int32_t length = starts[row + 1] - starts[row];
        int32_t *columns = &g_array_index(matrix->column, int32_t, starts[row]);
        const int32_t *stencil = &stencils[length * longest];
        for (int32_t i = 0; i < length; i++)
            columns[i] = row + stencil[i];
        if (columns[0] >= 0 && columns[length - 1] < rows)
            continue;
        for (int32_t i = 0; i < length; i++)
            columns[i] += columns[i] < 0 ? rows : columns[i] >= rows ? -rows : 0;
        sparse_sort_row(columns, (size_t)length);
    }
}

static SparseMatrix *rebuild_mesh(MatrixKind kind, const MatrixRecipe *recipe, GError **error) {
    if (kind != MATRIX_MESH || recipe->rows < FEWEST_REBUILT_ROWS ||
        recipe->longest_row > LONGEST_MESH_ROW) {
        fail(error,
             "only a 'mesh' of at least %d rows, none longer than %d, can be given a longest row "
             "and a variance",
             FEWEST_REBUILT_ROWS, LONGEST_MESH_ROW);
        return NULL;
    }
    g_autofree int64_t *counts = count_row_lengths(recipe, error);
    if (!counts)
        return NULL;
    SparseMatrix *matrix = sparse_matrix_new(recipe->rows, recipe->rows);
    deal_lengths(matrix, counts);
    fill_nearest(matrix, recipe->longest_row);
    return matrix;
}

SparseMatrix *sparse_generate(MatrixKind kind, const MatrixRecipe *recipe, GError **error) {
    bool is_in_range = recipe->rows >= 1 && recipe->row_length >= 1 &&
                       recipe->row_length <= LONGEST_MESH_ROW &&
                       (double)recipe->rows * recipe->row_length <= MAX_MATRIX_ENTRIES;
    if (!is_in_range) {
        fail(error,
             "a generated matrix needs at least 1 row, 1 to %d entries per row, and at most "
             "%d entries in all",
             LONGEST_MESH_ROW, MAX_MATRIX_ENTRIES);
        return NULL;
    }
    if (!sparse_check_memory(recipe->rows, (double)recipe->rows * recipe->row_length,
                             sizeof(int32_t), error))
        return NULL;
    if (recipe->longest_row)
        return rebuild_mesh(kind, recipe, error);
    g_autoptr(SparseMatrix) matrix = sparse_matrix_new(recipe->rows, recipe->rows);
    /* Room for all at once, since growing would leave smaller copies in the heap. */
    g_array_set_size(matrix->column, (unsigned)((double)recipe->rows * recipe->row_length));
    g_array_set_size(matrix->column, 0);
    if (kind == MATRIX_POWERLAW)
        fill_powerlaw(matrix, llround(recipe->row_length));
    else
        fill_mesh(matrix, llround(recipe->row_length), kind == MATRIX_SHUFFLED);
    return check_not_cancelled(scope_current(), error) ? g_steal_pointer(&matrix) : NULL;
}
