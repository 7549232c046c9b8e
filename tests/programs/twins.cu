// Kernels of traces/kernels/, with their default parameters, as CUDA source.
#include <cuda_runtime.h>

__global__ void triad(double *a, const double *b, const double *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = b[i] + 3.0 * c[i];
}

__global__ void transpose(const float *src, float *dst, int n) {
    __shared__ float tile[32][33];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int row = 0; row < 32; row += 8)
        tile[y + row][x] = src[(top + y + row) * n + left + x];
    __syncthreads();
    for (int row = 0; row < 32; row += 8)
        dst[(left + y + row) * n + top + x] = tile[x][y + row];
}

__global__ void stencil3d(const double *u, double *result, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) {
        int i = (z * n + y) * n + x;
        double along_x = u[i - 1] + u[i + 1];
        double along_y = u[i - n] + u[i + n];
        double along_z = u[i - n * n] + u[i + n * n];
        result[i] = along_x + along_y + along_z - 6.0 * u[i];
    }
}

constexpr int CHUNK = 256 * 16; // values for each block

__global__ void reduction(const float *data, float *total, int n) {
    __shared__ float partial[8];
    int first = blockIdx.x * CHUNK, end = min(first + CHUNK, n);
    float sum = 0;
    for (int i = first + threadIdx.x; i < end; i += 256)
        sum += data[i];
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % warpSize == 0)
        partial[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < 256 / warpSize; warp++)
            sum += partial[warp];
        atomicAdd(total, sum);
    }
}

__global__ void histogram(const int *values, int *counts, int n) {
    __shared__ int own_counts[256];
    own_counts[threadIdx.x] = 0;
    __syncthreads();
    int first = blockIdx.x * CHUNK, end = min(first + CHUNK, n);
    for (int i = first + threadIdx.x; i < end; i += 256)
        atomicAdd(&own_counts[values[i]], 1);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own_counts[threadIdx.x]);
}

__global__ void spmv_csr(const int *row_start, const int *col, const double *value, const double *x,
                         double *y, int rows) {
    constexpr int LANES = 8;
    int row = blockIdx.x * (256 / LANES) + threadIdx.x / LANES, member = threadIdx.x % LANES;
    if (row < rows) {
        double sum = 0;
#pragma unroll 1
        for (int j = row_start[row] + member; j < row_start[row + 1]; j += LANES)
            sum += value[j] * x[col[j]];
        for (int offset = 1; offset < LANES; offset *= 2)
            sum += __shfl_down_sync(0xffffffff, sum, offset);
        if (member == 0)
            y[row] = sum;
    }
}

__global__ void sgemm_naive(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.y * 8 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
    if (row < n && column < n) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
    }
}

__device__ void add_scaled(float4 &sum, float scale, float4 row) {
    sum.x += scale * row.x;
    sum.y += scale * row.y;
    sum.z += scale * row.z;
    sum.w += scale * row.w;
}

__global__ void sgemm_tiled(const float4 *a, const float4 *b, float4 *c, int n) {
    __shared__ float4 a_tile[64 * 4], b_tile[16 * 16];
    int x = threadIdx.x, y = threadIdx.y, thread = y * 16 + x, pitch = n / 4;
    int top = blockIdx.y * 64, column = blockIdx.x * 16 + x, a_row = min(top + thread / 4, n - 1);
    float4 sums[4] = {};
    for (int k = 0; k < n; k += 16) {
        a_tile[thread] = a[a_row * pitch + thread % 4 + k / 4];
        b_tile[thread] = b[(k + y) * pitch + min(column, pitch - 1)];
        __syncthreads();
#pragma unroll
        for (int quad = 0; quad < 4; quad++) {
            const float4 *from_b = &b_tile[quad * 4 * 16 + x];
#pragma unroll
            for (int i = 0; i < 4; i++) {
                float4 from_a = a_tile[(y * 4 + i) * 4 + quad];
                add_scaled(sums[i], from_a.x, from_b[0]);
                add_scaled(sums[i], from_a.y, from_b[16]);
                add_scaled(sums[i], from_a.z, from_b[32]);
                add_scaled(sums[i], from_a.w, from_b[48]);
            }
        }
        __syncthreads();
    }
    if (top + y * 4 < n && column < pitch)
        for (int i = 0; i < 4; i++)
            c[(top + y * 4 + i) * pitch + column] = sums[i];
}
