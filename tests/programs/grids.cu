// Kernels on regular grids.
#include <cuda_runtime.h>

#define TILE 16

// One step of the heat equation, through a shared tile with a halo. Edges repeat their value.
__global__ void heat_step(const float *in, float *out, int width, int height, float rate) {
    __shared__ float tile[TILE + 2][TILE + 2];
    int left = blockIdx.x * TILE - 1, top = blockIdx.y * TILE - 1;
    for (int j = threadIdx.y; j < TILE + 2; j += TILE)
        for (int i = threadIdx.x; i < TILE + 2; i += TILE) {
            int x = min(max(left + i, 0), width - 1), y = min(max(top + j, 0), height - 1);
            tile[j][i] = in[y * width + x];
        }
    __syncthreads();

    int i = threadIdx.x + 1, j = threadIdx.y + 1;
    if (left + i < width && top + j < height) {
        float around = tile[j - 1][i] + tile[j + 1][i] + tile[j][i - 1] + tile[j][i + 1];
        out[(top + j) * width + left + i] = tile[j][i] + rate * (around - 4 * tile[j][i]);
    }
}

// A 7-point stencil whose threads march along z, with three planes in registers.
template <typename Real>
__global__ void march_z(const Real *__restrict__ u, Real *__restrict__ out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x >= n - 1 || y >= n - 1)
        return;
    size_t plane = (size_t)n * n, at = plane + y * n + x;
    Real below = u[at - plane], here = u[at];
    for (int z = 1; z < n - 1; z++, at += plane) {
        Real above = u[at + plane];
        out[at] = u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + below + above - 6 * here;
        below = here;
        here = above;
    }
}
template __global__ void march_z<double>(const double *, double *, int);

__constant__ float weights[5] = {0.0625f, 0.25f, 0.5f, 0.125f, -1.0f};

__global__ void convolve(const float *in, float *out, int n, int radius) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int d = -radius; d <= radius; d++)
        if (i + d >= 0 && i + d < n)
            sum += weights[d + 2] * __ldg(&in[i + d]);
    out[i] = sum;
}

__global__ void transpose_direct(const int *in, int *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[x * height + y] = in[y * width + x];
}

__global__ void transpose_staged(const int *in, int *out, int width, int height) {
    __shared__ int tile[32][33];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
#pragma unroll
    for (int j = 0; j < 32; j += 8)
        if (x < width && y + j < height)
            tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x;
    y = blockIdx.x * 32 + threadIdx.y;
#pragma unroll
    for (int j = 0; j < 32; j += 8)
        if (x < height && y + j < width)
            out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

// Accelerations of bodies {x, y, z, mass}, which pass through dynamic shared memory.
__global__ void nbody(const float4 *bodies, float4 *accelerations, int n, float softening) {
    extern __shared__ float4 others[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = bodies[i];
    float3 sum = make_float3(0, 0, 0);
    for (int first = 0; first < n; first += blockDim.x) {
        others[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < blockDim.x; j++) {
            float4 other = others[j];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            float pull = other.w * inverse * inverse * inverse;
            sum.x += pull * dx;
            sum.y += pull * dy;
            sum.z += pull * dz;
        }
        __syncthreads();
    }
    accelerations[i] = make_float4(sum.x, sum.y, sum.z, 0);
}
