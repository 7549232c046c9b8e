// Kernels whose threads work together. As most CUDA does, they take a warp to have 32 lanes.
#include <cuda_runtime.h>
#include <float.h>

#define ALL_LANES 0xffffffffu

__global__ void sum_tree(const int *in, int *block_sums, int n) {
    extern __shared__ int partial[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    partial[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        block_sums[blockIdx.x] = partial[0];
}

template <typename T> __device__ T warp_sum(T value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(ALL_LANES, value, offset);
    return value;
}

__global__ void sum_shuffles(const float *in, float *total, int n) {
    __shared__ float of_warp[32];
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += in[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warp_sum(threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : 0);
        if (threadIdx.x == 0)
            atomicAdd(total, sum);
    }
}

__global__ void dot_atomic(const double *a, const double *b, double *total, size_t n) {
    double sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    atomicAdd(total, sum);
}

// No atomic multiplies, so every thread retries until its own product goes in.
__global__ void product_by_swapping(const unsigned *in, unsigned *product, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned seen = *product, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(product, assumed, assumed * (in[i] | 1));
    } while (seen != assumed);
}

// Blelloch's exclusive scan, of 256 values in each block of 128 threads.
__global__ void scan_blocks(const int *in, int *out) {
    __shared__ int tree[256];
    int t = threadIdx.x, first = blockIdx.x * 256;
    tree[t] = in[first + t];
    tree[t + 128] = in[first + t + 128];
    for (int span = 1; span < 256; span *= 2) {
        __syncthreads();
        int right = 2 * span * (t + 1) - 1;
        if (right < 256)
            tree[right] = span == 128 ? 0 : tree[right] + tree[right - span];
    }
    for (int span = 128; span > 0; span /= 2) {
        __syncthreads();
        int right = 2 * span * (t + 1) - 1;
        if (right < 256) {
            int left_sum = tree[right - span];
            tree[right - span] = tree[right];
            tree[right] += left_sum;
        }
    }
    __syncthreads();
    out[first + t] = tree[t];
    out[first + t + 128] = tree[t + 128];
}

__global__ void scan_warps(const int *in, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = in[i];
    for (int offset = 1; offset < 32; offset *= 2) {
        int before = __shfl_up_sync(ALL_LANES, sum, offset);
        if (threadIdx.x % 32 >= offset)
            sum += before;
    }
    out[i] = sum;
}

__global__ void count_bytes(const unsigned char *bytes, unsigned *counts, int n) {
    __shared__ unsigned own[256];
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
        if (own[bin])
            atomicAdd(&counts[bin], own[bin]);
}

__global__ void bitonic_sort(int *keys) {
    __shared__ int sorted[128];
    unsigned t = threadIdx.x;
    sorted[t] = keys[blockIdx.x * 128 + t];
    __syncthreads();
    for (unsigned run = 2; run <= blockDim.x; run *= 2)
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            unsigned partner = t ^ gap;
            if (partner > t && (sorted[t] > sorted[partner]) == ((t & run) == 0)) {
                int own = sorted[t];
                sorted[t] = sorted[partner];
                sorted[partner] = own;
            }
            __syncthreads();
        }
    keys[blockIdx.x * 128 + t] = sorted[t];
}

// Keeps the positive values, in any order, with one atomic for each warp.
__global__ void compact_positive(const int *in, int *out, int *count) {
    int value = in[blockIdx.x * blockDim.x + threadIdx.x], lane = threadIdx.x % 32, first = 0;
    unsigned keepers = __ballot_sync(ALL_LANES, value > 0);
    if (lane == 0)
        first = atomicAdd(count, __popc(keepers));
    first = __shfl_sync(ALL_LANES, first, 0, 32);
    if (value > 0)
        out[first + __popc(keepers & ((1u << lane) - 1))] = value;
}

// One warp on each row.
__global__ void softmax_rows(const float *in, float *out, int columns) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    in += row * columns;
    out += row * columns;
    float most = -FLT_MAX, sum = 0;
    for (int i = threadIdx.x; i < columns; i += 32)
        most = fmaxf(most, in[i]);
    for (int mask = 16; mask > 0; mask /= 2)
        most = fmaxf(most, __shfl_xor_sync(ALL_LANES, most, mask));
    for (int i = threadIdx.x; i < columns; i += 32)
        sum += expf(in[i] - most);
    for (int mask = 16; mask > 0; mask /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, mask);
    for (int i = threadIdx.x; i < columns; i += 32)
        out[i] = expf(in[i] - most) / sum;
}

// One block on each row, and one thread on each column.
__global__ void normalise_rows(const float *in, float *out) {
    __shared__ float sum, squares;
    if (threadIdx.x == 0)
        sum = squares = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&sum, in[i]);
    __syncthreads();
    float centred = in[i] - sum / blockDim.x;
    atomicAdd(&squares, centred * centred);
    __syncthreads();
    out[i] = tanhf(centred / sqrtf(squares / blockDim.x + 1e-5f));
}
