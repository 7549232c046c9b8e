// What kernels of whole programs use: the heap, virtual functions, locks, cooperative groups, rare
// functions and 16-bit floats. It prints each check that fails, and then what its kernels print.
#include <cooperative_groups.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

#define CHECK(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))
#define CHECK_NEAR(value, expected, ulps) CHECK(is_near(value, expected, ulps))

template <class T> __host__ __device__ bool is_near(T value, double expected, double ulps) {
    return fabs(value - expected) <= fabs(expected) * ulps * (sizeof(T) == 4 ? 0x1p-23 : 0x1p-52);
}

// `one` keeps the compiler from working these out.
__host__ __device__ void check_numbers(float one) {
    CHECK(__half_as_ushort(__float2half(one + 0x1p-11f)) == 0x3c00); // a tie, to the even
    CHECK(__half_as_ushort(__float2half(one + 0x3p-11f)) == 0x3c02);
    CHECK(__half_as_ushort(__float2half_ru(one + 0x1p-20f)) == 0x3c01);
    CHECK(__half_as_ushort(__float2half_rz(-one * 1e6f)) == 0xfbff);
    CHECK(__half_as_ushort(__float2half(one * 65520)) == 0x7c00);
    CHECK(__half_as_ushort(__float2half(one * 0x1.8p-24f)) == 2);
    CHECK(__half2float(__ushort_as_half(3 * one)) == 0x3p-24f);
    CHECK(__bfloat16_as_ushort(__float2bfloat16(one + 0x3p-8f)) == 0x3f82);
    CHECK(__half2short_rd(__half(-1.5f * one)) == -2 && __half2int_rn(__half(2.5f * one)) == 2);
    __half2 pair = __hfma2(__floats2half2_rn(one, 2), __float2half2_rn(3), -__float2half2_rn(one));
    CHECK(pair.x == 2 && pair.y == 5 && __hgt2_mask(pair, __float2half2_rn(3)) == 0xffff0000);
    CHECK(__hadd_sat(pair.x, pair.y) == 1 && __nv_bfloat16(one) / __nv_bfloat16(4) == 0.25f);

    CHECK_NEAR(erff(erfinvf(0.3f * one)), 0.3, 4);
    CHECK_NEAR(erf(erfinv(-0.9 * one)), -0.9, 4);
    CHECK_NEAR(erfc(erfcinv(1e-20 * one)), 1e-20, 400);
    CHECK_NEAR(normcdf(normcdfinv(0.975 * one)), 0.975, 4);
    CHECK_NEAR(erfcx(9.0 * one), exp(81.0) * erfc(9.0), 40);
    CHECK_NEAR(cyl_bessel_i0(1.0 * one), 1.2660658777520084, 4);
    CHECK_NEAR(rsqrtf(4 * one) + norm4df(one, one, one, one) + cospif(one), 1.5, 4);
    CHECK_NEAR(pow(3 * one, 3), 27, 4);
    int quotient = 0;
    CHECK(remquof(29 * one, 3, &quotient) == -1 && quotient % 8 == 10 % 8);
    CHECK(umin(one, 2) == 1 && max(one, 2.5) == 2.5);
    CHECK_NEAR(cuCdivf(make_cuComplex(0, 2e30f * one), make_cuComplex(1e30f, 1e30f)).x, 1, 4);
}

__device__ __noinline__ unsigned mixed(unsigned depth) {
    return depth ? (mixed(depth - 1) ^ 1) + 2 : 0;
}

__global__ void numbers(float one) {
    CHECK(mixed(30 * one + threadIdx.x) == 60);
    check_numbers(one);
    CHECK(__fns(0b101100 * one, 0, 2) == 3 && __vimax3_s32_relu(-one, -2, -3) == 0);
    bool high, low;
    CHECK(__vibmin_s16x2(0xffff0005, 0x00020003 * one, &high, &low) == 0xffff0003 && high && !low);
    CHECK(__vibmax_s32(-one, -1, &high) == -1 && high);
    CHECK(float(static_cast<__half>(__nv_bfloat16(1.5f * one))) == 1.5f);
}

// Clang 22 crashes on this with short pointers.
__device__ void set_last(float3 *three, float3 last) {
    three[2] = last;
    three[1].x = fabsf(last.x) < 0.6f ? 1 : three[0].y * last.y;
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {
    }
};

struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {
    }
    __device__ int area() const override {
        return side * side;
    }
};

struct Strip : Shape {
    int *cells, count;
    __device__ Strip(int count) : cells(new int[count]), count(count) {
        for (int i = 0; i < count; i++)
            cells[i] = count;
    }
    __device__ ~Strip() override {
        delete[] cells;
    }
    __device__ int area() const override {
        return cells[0] + cells[count - 1];
    }
};

__device__ Shape *shapes[64];

__global__ void make_shapes() {
    int t = threadIdx.x;
    shapes[t] = t % 2 ? (Shape *)new Strip(t * 9) : new Square(t);
}

__global__ void use_shapes() {
    int t = threadIdx.x;
    CHECK(shapes[t]->area() == (t % 2 ? 18 * t : t * t));
    delete shapes[t];
}

// A heap of its own, of 256 granules, is gone round twice.
__global__ void reuse_heap() {
    alignas(16) __shared__ unsigned long long memory[520];
    memset(memory, 0, sizeof memory);
    memory[0] = sizeof memory;
    auto &heap = *(__warpsim::Heap *)memory;
    void *kept = heap.allocate(70 * 16);
    for (int round = 0; round < 5; round++) {
        void *first = heap.allocate(70 * 16), *second = heap.allocate(16);
        CHECK(first && second && first != kept && !heap.allocate(120 * 16));
        heap.give_back(first);
        heap.give_back(second);
    }
    CHECK(!malloc(1ull << 40));
}

// Each round moves every number on by one block.
__global__ void pass_round(int *ring, int rounds) {
    cg::grid_group grid = cg::this_grid();
    int self = grid.thread_rank();
    ring[self] = self;
    for (int round = 0; round < rounds; round++) {
        grid.sync();
        int next = ring[(self + blockDim.x) % grid.size()];
        grid.sync();
        ring[self] = next;
    }
    CHECK(ring[self] == (self + rounds * blockDim.x) % grid.size());
}

__global__ void groups(const int *ring) {
    __shared__ int copy[128];
    cg::thread_block block = cg::this_thread_block();
    int t = threadIdx.x;
    cg::memcpy_async(block, copy, ring, sizeof copy);
    cg::wait(block);
    CHECK(copy[127 - t] == ring[127 - t]);
    auto eight = cg::tiled_partition<8>(cg::tiled_partition<32>(block));
    CHECK(eight.meta_group_rank() == t % 32 / 8 && eight.meta_group_size() == 4);
    CHECK(eight.match_any(t % 2) == 0x55 << t % 2);
    CHECK(cg::reduce(cg::tiled_partition<64>(block), t, cg::plus<int>()) == 2016 + t / 64 * 4096);
    auto thirds = cg::labeled_partition(cg::tiled_partition<32>(block), t % 32 % 3);
    CHECK(cg::exclusive_scan(thirds, 2) == t % 32 / 3 * 2);
}

// Only NVIDIA's GPUs let the lanes of one warp wait for each other.
__global__ void count_under_lock(int *lock, volatile int *count) {
#ifdef __HIP_PLATFORM_AMD__
    if (threadIdx.x == 0)
        for (int turn = 0; turn < blockDim.x; turn++)
#endif
        {
            while (atomicCAS(lock, 0, 1) != 0) {
            }
            *count = *count + 1;
            __threadfence();
            atomicExch(lock, 0);
        }
    __syncthreads();
    CHECK(*count >= blockDim.x);
}

__global__ void print(const char *given, long long large) {
    char own[] = {char('a' + threadIdx.x), 'z', 0};
    if (threadIdx.x < 2 && blockIdx.x % 100 == 0)
        printf("%u.%u %-4s|%.2s %c %+05d %lld %#x %hhd %*.*f %g%%\n", blockIdx.x, threadIdx.x, own,
               given, 'q', -7, large, 255u, 257, 6, 2, 1.5f, 1e-9);
}

int main() {
    check_numbers(1);
    numbers<<<1, 1>>>(1);
    make_shapes<<<1, 64>>>();
    use_shapes<<<1, 64>>>();
    reuse_heap<<<1, 1>>>();

    int *words, rounds = 12, count = 0;
    cudaMalloc(&words, 5 * 128 * sizeof(int));
    void *arguments[] = {&words, &rounds};
    cudaLaunchCooperativeKernel((void *)pass_round, 5, 128, arguments);
    groups<<<1, 128>>>(words);

    cudaMemset(words, 0, 2 * sizeof(int));
    count_under_lock<<<2, 64>>>(words, words + 1);
    cudaMemcpy(&count, words + 1, sizeof count, cudaMemcpyDeviceToHost);
    CHECK(count == 128);

    cudaMemcpy(words, "text", 5, cudaMemcpyHostToDevice);
    print<<<101, 128>>>((char *)words, 1ll << 40);
    return cudaDeviceSynchronize();
}
