// Kernels in HIP's spellings, which work across a whole wave of any width, and their host code.
#include <hip/hip_runtime.h>

// Every thread gets the sum over its wave.
__global__ void wave_sums(const int *in, int *out) {
    int i = hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x, sum = in[i];
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        sum += __shfl_down(sum, offset);
    out[i] = __shfl(sum, 0);
}

// How many lower lanes of the wave hold a positive value.
__global__ void wave_ranks(const int *in, int *out) {
    int i = hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x, lane = hipThreadIdx_x % warpSize;
    unsigned long long positive = __ballot(in[i] > 0);
    out[i] = __popcll(positive & ((1ull << lane) - 1));
}

int main() {
    int *in, *out;
    hipMalloc(&in, 256 * sizeof(int));
    hipMalloc(&out, 256 * sizeof(int));
    hipLaunchKernelGGL(wave_sums, dim3(2), dim3(128), 0, 0, in, out);
    wave_ranks<<<2, 128>>>(in, out);
    return hipDeviceSynchronize() != hipSuccess;
}
