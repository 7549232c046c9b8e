#include "shared.h"

__device__ int bias = 7;
__constant__ int scale[2];

static __device__ int own = 1;
static __global__ void report(int *out) {
    *out = own;
}

void report_other(int *out) {
    report<<<1, 1>>>(out);
}

__device__ int flux(int a) {
    return twice(a) * scale[1] * own;
}
