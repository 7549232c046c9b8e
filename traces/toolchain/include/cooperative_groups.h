/* What groups of threads do together: waiting, reductions, scans and copies. */
#pragma once

#include "cuda_pipeline.h"
#include "warpsim/groups/tiles.h"

namespace cooperative_groups {

template <class Group> WARPSIM_FUNCTION(void, sync, (const Group &group), group.sync());
template <class Group> WARPSIM_FUNCTION(void, synchronize, (const Group &group), group.sync());
template <class Group>
WARPSIM_FUNCTION(auto, thread_rank, (const Group &group), group.thread_rank());
template <class Group> WARPSIM_FUNCTION(auto, group_size, (const Group &group), group.size());

#define WARPSIM_COMBINER(name, combined)                                                           \
    template <class T> struct name {                                                               \
        WARPSIM_DEVICE T operator()(T a, T b) const {                                              \
            return combined;                                                                       \
        }                                                                                          \
    };

WARPSIM_COMBINER(plus, a + b);
WARPSIM_COMBINER(less, b < a ? b : a);
WARPSIM_COMBINER(greater, a < b ? b : a);
WARPSIM_COMBINER(bit_and, (a & b));
WARPSIM_COMBINER(bit_or, a | b);
WARPSIM_COMBINER(bit_xor, a ^ b);

/* The warps of a larger tile then share their totals. */
template <unsigned lanes, class Parent, class T, class Combine>
WARPSIM_DEVICE T reduce(thread_block_tile<lanes, Parent> tile, T value, Combine combine) {
    constexpr unsigned width = lanes < warpSize ? lanes : warpSize;
#pragma unroll
    for (unsigned step = width / 2; step > 0; step /= 2)
        value = combine(value, thread_block_tile<width>::shfl_xor(value, step));
    if constexpr (lanes > width) {
        alignas(T) __shared__ char slots[1024 / width][sizeof(T)];
        T *totals = (T *)slots[thread_block::thread_rank() / lanes * (lanes / width)];
        tile.sync();
        if (tile.thread_rank() % width == 0)
            totals[tile.thread_rank() / width] = value;
        tile.sync();
        value = totals[0];
        for (unsigned warp = 1; warp < lanes / width; warp++)
            value = combine(value, totals[warp]);
    }
    return value;
}

template <class T, class Combine>
WARPSIM_FUNCTION(T, reduce, (coalesced_group group, T value, Combine combine),
                 __warpsim::reduce_by_shuffles(group.members(), value, combine));

template <class Group, class T, class Combine = plus<T>>
WARPSIM_DEVICE T inclusive_scan(Group group, T value, Combine combine = {}) {
#pragma unroll
    for (unsigned step = 1; step < warpSize; step *= 2) {
        if (step >= group.size())
            break;
        T before = group.shfl_up(value, step);
        value = group.thread_rank() >= step ? combine(before, value) : value;
    }
    return value;
}

template <class Group, class T, class Combine = plus<T>>
WARPSIM_DEVICE T exclusive_scan(Group group, T value, Combine combine = {}) {
    T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? before : T{};
}

/* Only whole words from global to shared memory go asynchronously. */
template <class Group, class T>
WARPSIM_DEVICE void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
    constexpr size_t piece = alignof(T) < 4 ? 1 : alignof(T) < 16 ? alignof(T) : 16;
    size_t at = group.thread_rank() * piece;
    if (piece > 1 && bytes % piece == 0 && __isShared(to) && __isGlobal(from))
        for (; at < bytes; at += group.size() * piece)
            __pipeline_memcpy_async((char *)to + at, (const char *)from + at, piece);
    else
        for (at = group.thread_rank(); at < bytes; at += group.size())
            ((char *)to)[at] = ((const char *)from)[at];
    __pipeline_commit();
}

/* These sizes count elements. */
template <class Group, class T>
WARPSIM_FUNCTION(void, memcpy_async,
                 (const Group &group, T *to, size_t room, const T *from, size_t count),
                 memcpy_async(group, to, from, min(room, count) * sizeof(T)));

template <unsigned left, class Group>
WARPSIM_FUNCTION(void, wait_prior, (const Group &group), __pipeline_wait_prior(left), group.sync());
template <class Group> WARPSIM_FUNCTION(void, wait, (const Group &group), wait_prior<0>(group));

} // namespace cooperative_groups
