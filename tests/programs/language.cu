// Kernels that each lean on one feature of the language. Their grids cover their data exactly.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <stdint.h>

static __device__ int thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

struct Axpy {
    int n;
    const float *x;
    float scale;
    double *y;

    __device__ void operator()(int i) const { y[i] += scale * x[i]; }
};

template <typename Body> __global__ void for_each(Body body) {
    if (thread_index() < body.n)
        body(thread_index());
}
template __global__ void for_each<Axpy>(Axpy);

struct Divisor {
    unsigned value, steps;
};

__device__ __noinline__ Divisor euclid(unsigned a, unsigned b) {
    unsigned steps = 0;
    for (; b != 0; steps++) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return {a, steps};
}

__global__ void call_euclid(const unsigned *in, unsigned *out) {
    int i = thread_index();
    Divisor divisor = in[i] % 2 ? euclid(in[i], 945) : euclid(720, in[i]);
    out[i] = divisor.value * 100 + divisor.steps;
}

// The index into `window` is only known when the kernel runs, so it lies in local memory.
__global__ void median_of_nine(const int *in, int *out, int count) {
    int window[9];
    for (int n = 0; n < count; n++) {
        int value = in[thread_index() + n], place = n;
        for (; place > 0 && window[place - 1] > value; place--)
            window[place] = window[place - 1];
        window[place] = value;
    }
    out[thread_index()] = window[count / 2];
}

__device__ __noinline__ int add_to_pair(int *pair, int amount) {
    pair[0] += amount;
    return pair[0] + pair[1];
}

// One instruction reaches global, shared and local memory, in different lanes.
__global__ void generic_pointers(int *pairs, int *out) {
    __shared__ int in_shared[128];
    int i = thread_index(), t = threadIdx.x, in_local[2] = {i, 2000};
    in_shared[2 * t] = 2 * i;
    in_shared[2 * t + 1] = 1000;
    int *pair = i % 3 == 0 ? &pairs[2 * i] : i % 3 == 1 ? &in_shared[2 * t] : in_local;
    int sum = add_to_pair(pair, 7);
    out[i] = sum + in_shared[2 * t] + in_local[0];
}

__global__ void interpret(const uint8_t *codes, int length, unsigned *out) {
    unsigned value = thread_index();
    for (int n = 0; n < length; n++) {
        switch (codes[thread_index() * length + n]) {
        case 0: value += 17; break;
        case 1: value *= 3; // and on to the next
        case 2: value ^= 0x5a5a; break;
        case 3: value = value << 5 | value >> 27; break;
        case 4: value = __brev(value); break;
        case 5: value += __clz(value) + __popc(value); break;
        case 6: continue;
        case 7: value /= 7; break;
        default: value = ~value;
        }
        value++;
    }
    out[thread_index()] = value;
}

__global__ void wide_integers(const int64_t *a, const int64_t *b, int64_t *out) {
    int i = thread_index();
    uint64_t mixed = (uint64_t)a[i] * 0x9e3779b97f4a7c15ull;
    out[4 * i] = a[i] / b[i];
    out[4 * i + 1] = a[i] % b[i];
    out[4 * i + 2] = (mixed ^ mixed >> 29) % (uint64_t)b[i];
    out[4 * i + 3] = a[i] >> (i % 64);
}

__global__ void narrow_integers(const int8_t *a, const uint16_t *b, int16_t *quotients,
                                uint8_t *clamped) {
    int i = thread_index();
    quotients[i] = (int16_t)b[i] / (a[i] | 1) + a[i] % 5;
    clamped[i] = min(max(a[i] * 3 + (b[i] >> 9), 0), 255);
}

__global__ void half_precision(const __half *a, const __half2 *pairs, float *out) {
    int i = thread_index();
    __half2 squares = __hfma2(pairs[i], pairs[i], __float2half2_rn(1.0f));
    __half sum = __hadd(__low2half(squares), __hmul(a[i], __float2half(0.5f)));
    out[i] = __half2float(sum) - __high2float(squares);
}

__global__ void math_functions(const float *in, float *singles, double *doubles) {
    int i = thread_index();
    float x = in[i];
    singles[i] = sinf(x) + logf(x) * floorf(x) + powf(x, 1.5f) + erff(x - 2) + __expf(-x);
    double y = x;
    doubles[i] = cos(y) + exp(-y) / sqrt(y) + log(y) + atan2(y, 2.0) + (int)(y * 3);
}
