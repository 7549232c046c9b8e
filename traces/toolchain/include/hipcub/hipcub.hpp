/* hipCUB is CUB under another name, as it is on NVIDIA's GPUs. Only its warps are as wide as the
 * GPU's. */
#pragma once

#include <hip/hip_runtime.h>

#include <cub/cub.cuh>
#include <warpsim/cccl/wide_warps.h>

#define HIPCUB_VERSION 300200
#define HIPCUB_WARP_THREADS warpSize
#define HIPCUB_DEVICE_WARP_THREADS warpSize
#define HIPCUB_HOST_WARP_THREADS warpSize
#define HIPCUB_WARP_SIZE_32 32U
#define HIPCUB_WARP_SIZE_64 64U
#define HIPCUB_HOST __host__
#define HIPCUB_DEVICE __device__
#define HIPCUB_HOST_DEVICE __host__ __device__
#define HipcubDebug(error) CubDebug(error)

namespace hipcub {

using namespace CUB_NS_QUALIFIER;

template <class T, int lanes = warpSize, int = 0>
using WarpReduce = __warpsim::Either<(lanes > 32), __warpsim::WideReduce<T, lanes>,
                                     CUB_NS_QUALIFIER::WarpReduce<T, lanes>>;
template <class T, int lanes = warpSize, int = 0>
using WarpScan = __warpsim::Either<(lanes > 32), __warpsim::WideScan<T, lanes>,
                                   CUB_NS_QUALIFIER::WarpScan<T, lanes>>;

WARPSIM_DEVICE unsigned LaneId() {
    return __warpsim::Warp<warpSize>::lane();
}

WARPSIM_DEVICE unsigned WarpId() {
    return RowMajorTid(blockDim.x, blockDim.y, blockDim.z) / warpSize;
}

template <int lanes, class T> WARPSIM_DEVICE T ShuffleUp(T value, int distance, int first, unsigned long long) {
    T other = __shfl_up(value, distance, lanes);
    return int(LaneId() % lanes) - distance >= first ? other : value;
}

template <int lanes, class T> WARPSIM_DEVICE T ShuffleDown(T value, int distance, int last, unsigned long long) {
    T other = __shfl_down(value, distance, lanes);
    return int(LaneId() % lanes) + distance <= last ? other : value;
}

template <int lanes, class T> WARPSIM_DEVICE T ShuffleIndex(T value, int source, unsigned long long) {
    return __shfl(value, source, lanes);
}

} // namespace hipcub
