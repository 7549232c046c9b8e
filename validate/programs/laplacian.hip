// The 7-point FP64 Laplacian f of a field u, inside a box. The designs are those of AMD's lab notes
// "Finite Difference Method - Laplacian", by Chang, Arora, Gibson, Miller and O'Reilly.
//
//     warpsim run validate/programs/laplacian.hip --gpu mi250x --kernel baseline --grid 2,512,512
//         --block 256 --arg 'f64[134217728]' --arg 'f64[134217728]' --arg 512 --arg 512 --arg 512
//         --arg 1 --arg 1 --arg 1 --arg=-6
//
// The grid is nx/256, ny/ROWS, nz. Variants are chosen with -D:
//
//     ROWS=8         points along y that a thread of `tiled` or `reordered` owns; it divides ny
//     THREADS=256    promises the compiler small blocks, so that it may use more registers
//     NONTEMPORAL=1  tells the caches that f will not be read
#include <hip/hip_runtime.h>

#ifndef ROWS
#define ROWS 1
#endif

#ifdef THREADS
#define BOUNDS __launch_bounds__(THREADS)
#else
#define BOUNDS
#endif

__device__ inline void store(double *to, double value) {
#if NONTEMPORAL
    __builtin_nontemporal_store(value, to);
#else
    *to = value;
#endif
}

__device__ inline bool is_inside(int i, int count) {
    return i > 0 && i < count - 1;
}

__device__ inline void store_rows(double *to, const double *sums, int y, int nx, int ny) {
    for (int row = 0; row < ROWS; row++)
        if (is_inside(y + row, ny))
            store(to + row * nx, sums[row]);
}

__global__ void BOUNDS baseline(double *__restrict__ f, const double *__restrict__ u, int nx,
                                int ny, int nz, double wx, double wy, double wz, double w_centre) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (!is_inside(x, nx) || !is_inside(y, ny) || !is_inside(z, nz))
        return;
    int plane = nx * ny, at = z * plane + y * nx + x;
    const double *p = u + at;
    store(f + at, w_centre * p[0] + wx * (p[-1] + p[1]) + wy * (p[-nx] + p[nx]) +
                      wz * (p[-plane] + p[plane]));
}

// A thread finishes one point after another, and keeps each centre for the points beside it.
__global__ void BOUNDS tiled(double *__restrict__ f, const double *__restrict__ u, int nx, int ny,
                             int nz, double wx, double wy, double wz, double w_centre) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (!is_inside(x, nx) || !is_inside(z, nz))
        return;
    int plane = nx * ny, at = z * plane + y * nx + x;

    double sums[ROWS], previous;
    for (int row = 0; row < ROWS; row++) {
        const double *p = u + at + row * nx;
        double centre = p[0];
        sums[row] = w_centre * centre + wx * (p[-1] + p[1]);
        sums[row] += wy * (row == 0 ? p[-nx] : previous);
        if (row > 0)
            sums[row - 1] += wy * centre;
        if (row == ROWS - 1)
            sums[row] += wy * p[nx];
        sums[row] += wz * (p[-plane] + p[plane]);
        previous = centre;
    }
    store_rows(f + at, sums, y, nx, ny);
}

// The same sums, with the loads in the order of their addresses.
__global__ void BOUNDS reordered(double *__restrict__ f, const double *__restrict__ u, int nx,
                                 int ny, int nz, double wx, double wy, double wz, double w_centre) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (!is_inside(x, nx) || !is_inside(z, nz))
        return;
    int plane = nx * ny, at = z * plane + y * nx + x;
    const double *p = u + at;

    double sums[ROWS];
    for (int row = 0; row < ROWS; row++)
        sums[row] = wz * p[row * nx - plane];
    double previous = y > 0 ? p[-nx] : 0;
    for (int row = 0; row < ROWS; row++) {
        double west = p[row * nx - 1], centre = p[row * nx], east = p[row * nx + 1];
        sums[row] += wy * previous + wx * west + w_centre * centre + wx * east;
        if (row > 0)
            sums[row - 1] += wy * centre;
        previous = centre;
    }
    if (y + ROWS < ny)
        sums[ROWS - 1] += wy * p[ROWS * nx];
    for (int row = 0; row < ROWS; row++)
        sums[row] += wz * p[row * nx + plane];
    store_rows(f + at, sums, y, nx, ny);
}
