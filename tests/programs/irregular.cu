// Kernels whose addresses and branches depend on their data. Matrices and graphs are in CSR.
#include <cuda_runtime.h>

__global__ void spmv_scalar(int rows, const int *row_start, const int *column, const double *value,
                            const double *x, double *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        double sum = 0;
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            sum += value[j] * x[column[j]];
        y[row] = sum;
    }
}

__global__ void spmv_warp(int rows, const int *__restrict__ row_start,
                          const int *__restrict__ column, const double *__restrict__ value,
                          const double *__restrict__ x, double *__restrict__ y) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    double sum = 0;
    for (int j = row_start[row] + lane; j < row_start[row + 1]; j += 32)
        sum += value[j] * x[column[j]];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset, 32);
    if (lane == 0)
        y[row] = sum;
}

// Gives the next level to the unvisited neighbours of the frontier, and queues each of them once.
__global__ void bfs_step(int nodes, const int *row_start, const int *neighbour, int *level,
                         int frontier, int *queue, int *queued) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (node >= nodes || level[node] != frontier)
        return;
    for (int edge = row_start[node]; edge < row_start[node + 1]; edge++) {
        int next = neighbour[edge];
        if (level[next] != -1)
            continue;
        if (atomicCAS(&level[next], -1, frontier + 1) == -1)
            queue[atomicAdd(queued, 1)] = next;
    }
}

// Mandelbrot's iteration in 16.16 fixed point, which every compiler rounds alike. Threads outside
// the picture leave before the barriers.
__global__ void escape_times(int *times, int *longest_of_row, int width, int limit) {
    __shared__ int longest;
    int column = threadIdx.x, row = blockIdx.x;
    if (column >= width)
        return;
    if (column == 0)
        longest = 0;
    __syncthreads();

    long long cx = column * 2048 - 131072, cy = row * 16384, x = 0, y = 0;
    int time;
    for (time = 0; time < limit; time++) {
        long long xx = x * x >> 16, yy = y * y >> 16;
        if (xx + yy > 4 << 16)
            break;
        y = (x * y >> 15) + cy;
        x = xx - yy + cx;
    }
    times[row * width + column] = time;
    atomicMax(&longest, time);
    __syncthreads();
    if (column == 0)
        longest_of_row[row] = longest;
}

// Where each key is among the sorted values, or -1.
__global__ void binary_search(const int *sorted, int n, const int *keys, int *places) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i];
    int low = 0, high = n - 1;
    while (low <= high) {
        int middle = (low + high) / 2;
        if (sorted[middle] == key) {
            places[i] = middle;
            return;
        }
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    places[i] = -1;
}
