#pragma once

#include <cuda_runtime.h>

#ifdef __CUDACC__
extern __device__ int bias;
extern __constant__ int scale[2];
__device__ int flux(int a);
__device__ int twice(int a);
void report_other(int *out);
extern "C" {
#endif

int *allocate(int count);

#ifdef __CUDACC__
}
#endif
