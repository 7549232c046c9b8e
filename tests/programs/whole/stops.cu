// Kernels that cannot end well. The argument is the number of the one to launch.

__global__ void asserts(int *words) {
    assert(words[threadIdx.x] == 0);
    assert(threadIdx.x + blockIdx.x != 65);
}

__global__ void traps(int *words) {
    if (threadIdx.x == 40 + words[0])
        __trap();
}

__global__ void spins(volatile int *words) {
    int trips = 0;
    if (threadIdx.x == 33)
        while (words[0] == 0)
            trips++;
    __syncthreads();
    words[1] = trips;
}

__global__ void locks_twice(int *words) {
    for (int turn = 0; turn < 2; turn++)
        while (atomicCAS(words, 0, 1) != 0) {
        }
}

__global__ void frees_twice(int *words) {
    void *memory = malloc(8);
    for (int turn = 0; turn < 2 + words[0]; turn++)
        free(memory);
}

#ifndef __HIP_PLATFORM_AMD__
__global__ void parts_ways(int *) {
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;");
    else
        asm volatile("bar.sync 2, 64;");
}
#else
__global__ void parts_ways(int *) {
}
#endif

int main(int, char **arguments) {
    void *kernels[] = {(void *)asserts,     (void *)traps,       (void *)spins,
                       (void *)locks_twice, (void *)frees_twice, (void *)parts_ways};
    int *words;
    cudaMalloc(&words, 64 * sizeof(int));
    cudaMemset(words, 0, 64 * sizeof(int));
    void *parameters[] = {&words};
    cudaLaunchKernel(kernels[atoi(arguments[1])], 4, 64, parameters);
    return cudaDeviceSynchronize() != cudaSuccess;
}
