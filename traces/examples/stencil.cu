// The seven-point Laplacian of a cube with n points along each side.
#include <cuda_runtime.h>

__global__ void laplace(double *__restrict__ f, const double *__restrict__ u, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, z = blockIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    size_t plane = size_t(n) * n, at = z * plane + y * n + x;
    f[at] = u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - plane] + u[at + plane] - 6 * u[at];
}

int main() {
    int n = 512;
    double *f, *u;
    cudaMalloc(&f, sizeof *f * n * n * n);
    cudaMalloc(&u, sizeof *u * n * n * n);
    laplace<<<dim3(n / 256, n, n), 256>>>(f, u, n);
    return cudaDeviceSynchronize();
}
