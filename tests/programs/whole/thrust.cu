/* Thrust and CUB through their real headers, and in AMD's spellings. It prints each check
 * that fails. */
#include <hipcub/hipcub.hpp>

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/system/hip/execution_policy.h>

static int failures;
#define CHECK(...) ((__VA_ARGS__) ? 0 : (failures++, printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))

static_assert(std::is_same_v<decltype(hipcub::SyncStream(0)), hipError_t>);

enum { THREADS = 128, COUNT = 3000 };

/* Each thread has its number. Those that get what the sums of an arithmetic series say are counted. */
__global__ void sums(int *right) {
    using Reduce = hipcub::BlockReduce<float, THREADS>;
    using Scan = cub::BlockScan<int, THREADS>;
    using WaveScan = hipcub::WarpScan<int>;
    __shared__ Reduce::TempStorage for_reduce;
    __shared__ Scan::TempStorage for_scan;
    __shared__ WaveScan::TempStorage for_waves[THREADS / warpSize];
    int t = threadIdx.x, lane = t % warpSize, before, before_in_wave;
    float total = Reduce(for_reduce).Sum(float(t));
    Scan(for_scan).ExclusiveSum(t, before);
    WaveScan(for_waves[t / warpSize]).ExclusiveSum(lane, before_in_wave);
    if ((t > 0 || total == THREADS * (THREADS - 1) / 2) && before == t * (t - 1) / 2 &&
        before_in_wave == lane * (lane - 1) / 2)
        atomicAdd(right, 1);
}

/* The sort adds up its counters as words, and reads them as halves of words. */
__global__ void sort(int *keys) {
    using Sort = cub::BlockRadixSort<int, THREADS, 4>;
    __shared__ Sort::TempStorage storage;
    int own[4];
    for (int i = 0; i < 4; i++)
        own[i] = (4 * threadIdx.x + i) * 77 % (4 * THREADS);
    Sort(storage).Sort(own);
    for (int i = 0; i < 4; i++)
        keys[4 * threadIdx.x + i] = own[i];
}

int main() {
    thrust::device_vector<int> thirds(COUNT);
    sums<<<1, THREADS>>>(thirds.data().get());
    CHECK(thirds[0] == THREADS);
    sort<<<1, THREADS>>>(thirds.data().get());
    for (int i = 0; i < 4 * THREADS; i += 37)
        CHECK(thirds[i] == i);

    /* Its blocks pass their counts on to each other through memory. */
    thrust::counting_iterator<int> numbers(0);
    auto end = thrust::copy_if(thrust::hip::par, numbers, numbers + COUNT, thirds.begin(),
                               [] __device__(int n) { return n % 3 == 0; });
    CHECK(end - thirds.begin() == COUNT / 3 && end[-1] == COUNT - 3);
    return failures;
}
