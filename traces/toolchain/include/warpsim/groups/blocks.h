/* The groups that are made of whole blocks: a block, a cluster and the grid. */
#pragma once

#include <warpsim.h>

namespace __warpsim {

/* Counts the blocks that have come to grid.sync(). Together they add 2^31, which flips its highest
 * bit and leaves the others 0 for the next time. */
inline __device__ unsigned grid_arrivals;

WARPSIM_DEVICE void wait_for_grid(bool is_first_block, unsigned blocks) {
    constexpr unsigned PHASE = 1u << 31;
    __threadfence();
    unsigned before = atomicAdd(&grid_arrivals, is_first_block ? PHASE - (blocks - 1) : 1);
    while (!((before ^ *(volatile unsigned *)&grid_arrivals) & PHASE)) {
    }
    __threadfence();
}

} // namespace __warpsim

namespace cooperative_groups {

struct thread_block {
    static WARPSIM_FUNCTION(dim3, group_index, (), blockIdx);
    static WARPSIM_FUNCTION(dim3, thread_index, (), threadIdx);
    static WARPSIM_FUNCTION(dim3, dim_threads, (), blockDim);
    static WARPSIM_FUNCTION(dim3, group_dim, (), blockDim);
    static WARPSIM_FUNCTION(unsigned, size, (), (blockDim.x * blockDim.y * blockDim.z));
    static WARPSIM_FUNCTION(unsigned, num_threads, (), size());
    static WARPSIM_FUNCTION(unsigned, thread_rank, (),
                            (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
    static WARPSIM_FUNCTION(bool, is_valid, (), true);
    static WARPSIM_FUNCTION(void, sync, (), __syncthreads());
};

struct grid_group {
    using Count = unsigned long long;
    static WARPSIM_FUNCTION(bool, is_valid, (), true);
    static WARPSIM_FUNCTION(Count, num_blocks, (), Count(gridDim.x) * gridDim.y * gridDim.z);
    static WARPSIM_FUNCTION(Count, block_rank, (),
                            (Count(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x);
    static WARPSIM_FUNCTION(Count, size, (), num_blocks() * thread_block::size());
    static WARPSIM_FUNCTION(Count, num_threads, (), size());
    static WARPSIM_FUNCTION(Count, thread_rank, (),
                            block_rank() * thread_block::size() + thread_block::thread_rank());
    static WARPSIM_FUNCTION(dim3, dim_blocks, (), gridDim);
    static WARPSIM_FUNCTION(dim3, group_dim, (), gridDim);
    static WARPSIM_FUNCTION(dim3, block_index, (), blockIdx);
    static WARPSIM_DEVICE void sync() {
        __syncthreads();
        if (thread_block::thread_rank() == 0)
            __warpsim::wait_for_grid(block_rank() == 0, num_blocks());
        __syncthreads();
    }
};

/* CUDA keeps the state of tiles of several warps in this. */
template <unsigned most_threads = 1024> struct block_tile_memory {};

WARPSIM_FUNCTION(thread_block, this_thread_block, (), {});
template <unsigned most_threads>
WARPSIM_FUNCTION(thread_block, this_thread_block, (block_tile_memory<most_threads> &), {});
WARPSIM_FUNCTION(grid_group, this_grid, (), {});

#ifndef __HIP__
#define WARPSIM_CLUSTER_AXES(name)                                                                 \
    dim3(__nvvm_read_ptx_sreg_##name##_x(), __nvvm_read_ptx_sreg_##name##_y(),                     \
         __nvvm_read_ptx_sreg_##name##_z())

struct cluster_group {
    struct arrival_token {};

    static WARPSIM_FUNCTION(unsigned, block_rank, (), __nvvm_read_ptx_sreg_cluster_ctarank());
    static WARPSIM_FUNCTION(unsigned, num_blocks, (), __nvvm_read_ptx_sreg_cluster_nctarank());
    static WARPSIM_FUNCTION(dim3, block_index, (), WARPSIM_CLUSTER_AXES(cluster_ctaid));
    static WARPSIM_FUNCTION(dim3, dim_blocks, (), WARPSIM_CLUSTER_AXES(cluster_nctaid));
    static WARPSIM_FUNCTION(unsigned, size, (), num_blocks() * thread_block::size());
    static WARPSIM_FUNCTION(unsigned, num_threads, (), size());
    static WARPSIM_FUNCTION(unsigned, thread_rank, (),
                            block_rank() * thread_block::size() + thread_block::thread_rank());
    static WARPSIM_FUNCTION(arrival_token, barrier_arrive, (), __nvvm_barrier_cluster_arrive(),
                            arrival_token());
    static WARPSIM_FUNCTION(void, barrier_wait, (arrival_token = {}),
                            __nvvm_barrier_cluster_wait());
    static WARPSIM_FUNCTION(void, sync, (), barrier_wait(barrier_arrive()));
    static WARPSIM_FUNCTION(unsigned, query_shared_rank, (const void *address),
                            __nvvm_getctarank((void *)address));
    template <class T>
    static WARPSIM_FUNCTION(T *, map_shared_rank, (T * address, int rank),
                            (T *)__nvvm_mapa((void *)address, rank));
};

WARPSIM_FUNCTION(cluster_group, this_cluster, (), {});
#endif

} // namespace cooperative_groups
