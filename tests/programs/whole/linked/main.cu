/* Uses the device functions and variables of other files, and prints "linked" if all is right. */
#include "shared.h"

#include <cmath>

/* Each file has its own of these two. */
static __device__ int own;
static __global__ void report(int *out) {
    *out = own;
}

__global__ void step(int *x) {
    x[threadIdx.x] = flux(int(threadIdx.x)) + bias;
}

static int read_back(const int *x) {
    int value = 0;
    cudaMemcpy(&value, x, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

int main() {
    int *x = allocate(32);
    int scales[2] = {0, 3}, hundred = 100;
    cudaMemcpyToSymbol(scale, scales, sizeof scales);
    cudaMemcpyToSymbol(own, &hundred, sizeof hundred);

    step<<<1, 32>>>(x);
    assert(read_back(x + 5) == 2 * 5 * 3 + 7);
    report<<<1, 1>>>(x);
    assert(read_back(x) == 100);
    report_other(x);
    assert(read_back(x) == 1);

    /* Clang would refuse these by default, or lack the function. */
    register long wide = 2;
    int narrowed[] = {wide};
    assert(std::fabs(std::riemann_zeta(narrowed[0]) - M_PI * M_PI / 6) < 1e-9);
    puts("linked");
}
