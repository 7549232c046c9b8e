// Atomics on one word, and on random ones.

__global__ void atomic_sum(int n, int *in, int *total) {
    constexpr int WIDTH = 8;
    int sum = 0;
    for (int i = (blockIdx.x * blockDim.x + threadIdx.x) * WIDTH; i < n;
         i += gridDim.x * blockDim.x * WIDTH)
        for (int k = 0; k < WIDTH; k++)
            sum += in[i + k];
    atomicAdd(total, sum);
}

__global__ void gups(unsigned long long *table, unsigned long long entries, int updates) {
    unsigned long long state = (blockIdx.x * blockDim.x + threadIdx.x + 1) * 0x9E3779B97F4A7C15ULL;
    for (int i = 0; i < updates; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        atomicXor(&table[state % entries], state);
    }
}
