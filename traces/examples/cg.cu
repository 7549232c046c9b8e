// The kernels of a conjugate-gradient solver, for a matrix in compressed rows. The scalars stay on
// the device, so that the host never waits within a step. cg.workload and halo.workload launch
// them.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// y = A x, with a row for each thread.
__global__ void spmv(int n, const int *row_start, const int *column, const double *value,
                     const double *x, double *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n)
        return;
    double sum = 0;
    for (int j = row_start[row]; j < row_start[row + 1]; j++)
        sum += value[j] * x[column[j]];
    y[row] = sum;
}

// The same for the seven-point Laplacian on planes of n x n points, from `first` on and `step`
// apart.
__global__ void laplace(int n, int first, int step, const double *x, double *y) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
    if (column < 1 || row < 1 || column >= n - 1 || row >= n - 1)
        return;
    size_t plane = size_t(n) * n, at = (first + blockIdx.z * step) * plane + row * n + column;
    y[at] =
        6 * x[at] - x[at - 1] - x[at + 1] - x[at - n] - x[at + n] - x[at - plane] - x[at + plane];
}

// Adds x . y to the result.
__global__ void __launch_bounds__(BLOCK)
    dot(int n, const double *x, const double *y, double *result) {
    __shared__ double parts[BLOCK];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    parts[threadIdx.x] = i < n ? x[i] * y[i] : 0;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            parts[threadIdx.x] += parts[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(result, parts[0]);
}

// Moves the solution x along p, and the residual r along q = A p.
__global__ void advance(int n, const double *rr, const double *pq, const double *p, const double *q,
                        double *x, double *r) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double alpha = *rr / *pq;
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
}

// Finds the next direction.
__global__ void turn(int n, const double *rr, const double *next_rr, const double *r, double *p) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        p[i] = r[i] + *next_rr / *rr * p[i];
}

// Makes the scalars ready for the next step.
__global__ void shift(double *rr, double *pq, double *next_rr) {
    *rr = *next_rr;
    *pq = *next_rr = 0;
}
