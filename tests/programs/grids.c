/* What the kernels of grids.cu should compute. No size is a multiple of a block's. */
#include "tests/programs/check.h"

#include <math.h>

static void heat_step(void **buffers) {
    enum { WIDTH = 40, HEIGHT = 21 };
    float(*in)[WIDTH] = buffers[0], (*out)[WIDTH] = buffers[1];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            float around = in[MAX(y - 1, 0)][x] + in[MIN(y + 1, HEIGHT - 1)][x] +
                           in[y][MAX(x - 1, 0)] + in[y][MIN(x + 1, WIDTH - 1)];
            out[y][x] = in[y][x] + 0.125F * (around - 4 * in[y][x]);
        }
}

static void march_z(void **buffers) {
    enum { N = 13 };
    double(*u)[N][N] = buffers[0], (*out)[N][N] = buffers[1];
    for (int z = 1; z < N - 1; z++)
        for (int y = 1; y < N - 1; y++)
            for (int x = 1; x < N - 1; x++)
                out[z][y][x] = u[z][y][x - 1] + u[z][y][x + 1] + u[z][y - 1][x] + u[z][y + 1][x] +
                               u[z - 1][y][x] + u[z + 1][y][x] - 6 * u[z][y][x];
}

static void convolve(void **buffers) {
    static const float WEIGHTS[] = {0.0625F, 0.25F, 0.5F, 0.125F, -1};
    float *in = buffers[0], *out = buffers[1];
    for (int i = 0; i < 150; i++)
        for (int from = MAX(i - 2, 0); from <= MIN(i + 2, 149); from++)
            out[i] += WEIGHTS[from - i + 2] * in[from];
}

static void transpose(void **buffers) {
    int(*in)[50] = buffers[0], (*out)[37] = buffers[1];
    for (int y = 0; y < 37; y++)
        for (int x = 0; x < 50; x++)
            out[x][y] = in[y][x];
}

static void nbody(void **buffers) {
    float(*bodies)[4] = buffers[0], (*accelerations)[4] = buffers[1];
    for (int i = 0; i < 96; i++)
        for (int j = 0; j < 96; j++) {
            float squared = 0.5F;
            for (int axis = 0; axis < 3; axis++)
                squared += powf(bodies[j][axis] - bodies[i][axis], 2);
            for (int axis = 0; axis < 3; axis++)
                accelerations[i][axis] +=
                    bodies[j][3] * (bodies[j][axis] - bodies[i][axis]) / powf(squared, 1.5F);
        }
}

void check_grids(const Rig *rig) {
    const char *matrices = "i32[1850]=ramp i32[1850] 50 37";
    const Check checks[] = {
        {"heat_step", "3,2", "16,16", "f32[840]=random f32[840] 40 21 0.125",
         .reference = heat_step},
        {"march_z", "1,3", "16,4", "f64[2197]=random f64[2197] 13", .reference = march_z},
        {"convolve", "2", "96", "f32[150]=random f32[150] 150 2", .reference = convolve},
        {"transpose_direct", "4,5", "16,8", matrices, .reference = transpose},
        {"transpose_staged", "2,2", "32,8", matrices, .reference = transpose},
        {"nbody", "2", "48", "f32[384]=random f32[384] 96 0.5", nbody, .shared = "768"}};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        check(rig, &checks[i]);
}
