// Heat spreads over a square plate. Usage: heat [SIDE [STEPS]]
// An ordinary CUDA program: it times itself with events, and checks its result against the CPU's.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

__host__ __device__ inline float next_value(const float *t, int side, int x, int y) {
    int i = y * side + x;
    if (x == 0 || y == 0 || x == side - 1 || y == side - 1)
        return t[i];
    return 0.25f * (t[i - 1] + t[i + 1] + t[i - side] + t[i + side]);
}

__global__ void diffuse(float *next, const float *now, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < side && y < side)
        next[y * side + x] = next_value(now, side, x, y);
}

int main(int argc, char **argv) {
    int side = argc > 1 ? atoi(argv[1]) : 1024, steps = argc > 2 ? atoi(argv[2]) : 20;
    size_t cells = (size_t)side * side, bytes = cells * sizeof(float);
    float *plate[2] = {(float *)malloc(bytes), (float *)malloc(bytes)}, *on_gpu[2];
    for (size_t i = 0; i < cells; i++)
        plate[0][i] = i % 97;
    cudaMalloc(&on_gpu[0], bytes);
    cudaMalloc(&on_gpu[1], bytes);
    cudaMemcpy(on_gpu[0], plate[0], bytes, cudaMemcpyHostToDevice);

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    dim3 block(64, 4), grid((side + 63) / 64, (side + 3) / 4);
    cudaEventRecord(start);
    for (int step = 0; step < steps; step++)
        diffuse<<<grid, block>>>(on_gpu[1 - step % 2], on_gpu[step % 2], side);
    cudaEventRecord(stop);
    float *result = (float *)malloc(bytes), ms = 0;
    cudaMemcpy(result, on_gpu[steps % 2], bytes, cudaMemcpyDeviceToHost);
    cudaEventElapsedTime(&ms, start, stop);

    for (int step = 0; step < steps; step++)
        for (size_t i = 0; i < cells; i++)
            plate[1 - step % 2][i] = next_value(plate[step % 2], side, i % side, i / side);
    size_t wrong = 0;
    for (size_t i = 0; i < cells; i++)
        wrong += !(fabsf(result[i] - plate[steps % 2][i]) < 1e-3f);

    cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, 0);
    printf("%s: %.1f us a step, %s\n", gpu.name, 1000 * ms / steps, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
