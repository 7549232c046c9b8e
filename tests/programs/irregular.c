/* What the kernels of irregular.cu should compute. */
#include "tests/programs/check.h"

enum { ROWS = 90 };

static void spmv(void **buffers) {
    int *row_start = buffers[0], *column = buffers[1];
    double *value = buffers[2], *x = buffers[3], *y = buffers[4];
    for (int row = 0; row < ROWS; row++)
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            y[row] += value[j] * x[column[j]];
}

static void bfs_step(void **buffers) {
    int *row_start = buffers[0], *neighbour = buffers[1], *level = buffers[2];
    int *queue = buffers[3], *queued = buffers[4];
    for (int node = 0; node < ROWS; node++)
        for (int edge = row_start[node]; level[node] == 0 && edge < row_start[node + 1]; edge++)
            if (level[neighbour[edge]] == -1) {
                level[neighbour[edge]] = 1;
                queue[(*queued)++] = neighbour[edge];
            }
    EXPECT_LESS(0, *queued);
}

/* Rounds down, as a shift of a negative number does on a GPU. */
static int64_t scaled_down(int64_t value, int64_t by) {
    return value / by - (value % by < 0);
}

static int escape_time(int64_t cx, int64_t cy) {
    int64_t x = 0, y = 0;
    int time = 0;
    for (; time < 50 && x * x / 65536 + y * y / 65536 <= INT64_C(4) * 65536; time++) {
        int64_t next_x = x * x / 65536 - y * y / 65536 + cx;
        y = scaled_down(x * y, 32768) + cy;
        x = next_x;
    }
    return time;
}

static void escape_times(void **buffers) {
    int(*times)[75] = buffers[0], *longest_of_row = buffers[1];
    for (int64_t row = 0; row < 6; row++)
        for (int64_t column = 0; column < 75; column++) {
            times[row][column] = escape_time(column * 2048 - 131072, row * 16384);
            longest_of_row[row] = MAX(longest_of_row[row], times[row][column]);
        }
}

/* The sorted values are 0, 3, ... 297. */
static void binary_search(void **buffers) {
    int *keys = buffers[1], *places = buffers[2];
    for (int i = 0; i < 128; i++)
        places[i] = keys[i] >= 0 && keys[i] < 300 && keys[i] % 3 == 0 ? keys[i] / 3 : -1;
}

/* Two arguments: rows of 0 to 6 entries, with a few that are longer than any warp. */
static const char *write_pattern(int *entries) {
    int row_start[ROWS + 1] = {0};
    for (int row = 0; row < ROWS; row++)
        row_start[row + 1] = row_start[row] + (row % 31 == 9 ? 70 : row * 5 % 7);
    *entries = row_start[ROWS];
    const char *path = text_of("%s/row_start.bin", scratch_folder());
    cr_assert(g_file_set_contents(path, (const char *)row_start, sizeof row_start, NULL));
    return text_of("'i32[]=file(%s)' i32[%d]=random(0,%d)", path, *entries, ROWS);
}

void check_irregular(const Rig *rig) {
    int entries = 0;
    const char *pattern = write_pattern(&entries);
    const char *product = text_of("90 %s f64[%d]=random f64[90]=ramp f64[90]", pattern, entries);
    const char *search = text_of("90 %s i32[90]=random(-1,3) 0 i32[90] i32[1]", pattern);
    const Check checks[] = {
        {"spmv_scalar", "2", "64", product, .reference = spmv},
        {"spmv_warp", "23", "128", product, .reference = spmv},
        {"bfs_step", "2", "64", search, bfs_step, .unordered = 3},
        {"escape_times", "6", "160", "i32[450] i32[6] 75 50", .reference = escape_times},
        {"binary_search", "2", "64", "i32[100]=ramp(0,3) 100 i32[128]=random(-9,320) i32[128]",
         .reference = binary_search}};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        check(rig, &checks[i]);
}
