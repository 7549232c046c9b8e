// Kernels that cannot end well, and one that only takes long.
#include <cooperative_groups.h>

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

__global__ void syncs_grid(int *words) {
    for (int i = 0; i < 20 + words[0]; i++)
        cooperative_groups::this_grid().sync();
}

__global__ void allocates(int **pointers) {
    pointers[threadIdx.x] = new int;
}
