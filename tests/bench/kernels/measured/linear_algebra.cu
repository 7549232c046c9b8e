// Dense and sparse products.

// C = alpha A B + beta C, with A stored k by m, B k by n and C n by m. A block of 8 by 8 threads
// makes 16 by 64 outputs, from slices of 32 in shared memory.
__global__ void xgemm(int m, int n, int k, float alpha, float beta, const float *__restrict__ a,
                      const float *__restrict__ b, float *c) {
    constexpr int SIDE = 8, TILE_M = 16, TILE_N = 64, SLICE = 32;
    constexpr int OWN_M = TILE_M / SIDE, OWN_N = TILE_N / SIDE;
    __shared__ float slice_a[SLICE][TILE_M], slice_b[SLICE][TILE_N];
    int first_m = threadIdx.x * OWN_M, first_n = threadIdx.y * OWN_N;
    float sums[OWN_N][OWN_M] = {};
    for (int start = 0; start < k; start += SLICE) {
#pragma unroll
        for (int i = 0; i < SLICE / SIDE; i++) {
            int row = threadIdx.y * (SLICE / SIDE) + i;
#pragma unroll
            for (int x = 0; x < OWN_M; x++)
                slice_a[row][first_m + x] = a[(start + row) * m + blockIdx.x * TILE_M + first_m + x];
#pragma unroll
            for (int y = 0; y < OWN_N; y++) {
                int column = threadIdx.x * OWN_N + y;
                slice_b[row][column] = b[(start + row) * n + blockIdx.y * TILE_N + column];
            }
        }
        __syncthreads();
#pragma unroll 2
        for (int i = 0; i < SLICE; i++)
#pragma unroll
            for (int y = 0; y < OWN_N; y++)
#pragma unroll
                for (int x = 0; x < OWN_M; x++)
                    sums[y][x] += slice_a[i][first_m + x] * slice_b[i][first_n + y];
        __syncthreads();
    }
    c += (blockIdx.y * TILE_N + first_n) * m + blockIdx.x * TILE_M + first_m;
#pragma unroll
    for (int y = 0; y < OWN_N; y++)
#pragma unroll
        for (int x = 0; x < OWN_M; x++)
            c[y * m + x] = alpha * sums[y][x] + beta * c[y * m + x];
}

// In the next three, pointers may alias, so every iteration updates global memory.
__global__ void gemm_in_place(int n, float *a, float *b, float *c) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= n || j >= n)
        return;
    c[i * n + j] *= 0.5f;
    for (int k = 0; k < n; k++)
        c[i * n + j] += 3.0f * a[i * n + k] * b[k * n + j];
}

__global__ void atax_rows(int n, float *a, float *x, float *t) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        for (int j = 0; j < n; j++)
            t[i] += a[i * n + j] * x[j];
}

__global__ void gesummv(int n, float *a, float *b, float *x, float *y, float *t) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    for (int j = 0; j < n; j++) {
        t[i] += a[i * n + j] * x[j];
        y[i] += b[i * n + j] * x[j];
    }
    y[i] = 3.0f * t[i] + 0.5f * y[i];
}

__global__ void csr_scalar(int rows, const int *__restrict__ starts, const int *__restrict__ columns,
                           const float *__restrict__ values, const float *__restrict__ x,
                           float *__restrict__ y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0;
    for (int at = starts[row]; at < starts[row + 1]; at++)
        sum += values[at] * x[columns[at]];
    y[row] = sum;
}
