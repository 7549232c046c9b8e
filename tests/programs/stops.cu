// Kernels that cannot end well.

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

__global__ void allocates(int **pointers) {
    pointers[0] = new int;
}

#ifndef __HIP_PLATFORM_AMD__
__global__ void parts_ways(int *) {
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;");
    else
        asm volatile("bar.sync 2, 64;");
}
#endif
