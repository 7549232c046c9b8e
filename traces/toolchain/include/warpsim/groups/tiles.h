/* The groups within a block: tiles, and the lanes of a warp that are active together. */
#pragma once

#include "blocks.h"

namespace cooperative_groups {

template <unsigned lanes, class Parent = void> struct thread_block_tile {
    using Mask = __warpsim::Either<(lanes > 32), unsigned long long, unsigned>;
    static constexpr bool SPANS_WARPS = lanes > warpSize;
    unsigned parent_size;

    WARPSIM_DEVICE explicit thread_block_tile(unsigned parent_size) : parent_size(parent_size) {
    }
    template <class Other>
    WARPSIM_DEVICE thread_block_tile(thread_block_tile<lanes, Other> tile)
        : parent_size(tile.parent_size) {
    }

    static constexpr WARPSIM_FUNCTION(unsigned, size, (), lanes);
    static constexpr WARPSIM_FUNCTION(unsigned, num_threads, (), lanes);
    static WARPSIM_FUNCTION(unsigned, thread_rank, (), thread_block::thread_rank() % lanes);
    WARPSIM_FUNCTION(unsigned, meta_group_rank, () const,
                     (parent_size ? thread_block::thread_rank() % parent_size
                                  : thread_block::thread_rank()) /
                         lanes);
    WARPSIM_FUNCTION(unsigned, meta_group_size, () const,
                     ((parent_size ? parent_size : thread_block::size()) + lanes - 1) / lanes);

    /* Each tile of several warps has one of the block's 16 barriers. Only PTX has those. */
    static WARPSIM_DEVICE void sync() {
        if constexpr (SPANS_WARPS)
            asm volatile(
                "barrier.sync %0, %1;" ::"r"((thread_block::thread_rank() / lanes + 1) % 16),
                "n"(lanes)
                : "memory");
        else
            __syncwarp(members());
    }
    template <class T> static WARPSIM_DEVICE T shfl(T value, int rank) {
        if constexpr (SPANS_WARPS)
            return broadcast(value, thread_rank() == rank % lanes);
        else
            return __shfl_sync(members(), value, rank, lanes);
    }

    /* As in CUDA, the rest are for tiles within a warp. */
    static WARPSIM_FUNCTION(Mask, ballot, (int vote), in_tile(__ballot_sync(members(), vote)));
    static WARPSIM_FUNCTION(int, any, (int vote), ballot(vote) != 0);
    static WARPSIM_FUNCTION(int, all, (int vote), !any(!vote));
    template <class T>
    static WARPSIM_FUNCTION(T, shfl_up, (T value, int by),
                            __shfl_up_sync(members(), value, by, lanes));
    template <class T>
    static WARPSIM_FUNCTION(T, shfl_down, (T value, int by),
                            __shfl_down_sync(members(), value, by, lanes));
    template <class T>
    static WARPSIM_FUNCTION(T, shfl_xor, (T value, int bits),
                            __shfl_xor_sync(members(), value, bits, lanes));
    template <class T>
    static WARPSIM_FUNCTION(Mask, match_any, (T value),
                            in_tile(__match_any_sync(members(), value)));
    template <class T>
    static WARPSIM_FUNCTION(Mask, match_all, (T value, int &all_agree),
                            in_tile(__match_all_sync(members(), value, &all_agree)));

    static WARPSIM_DEVICE __warpsim::WaveMask members() {
        if constexpr (SPANS_WARPS)
            __warpsim::stop(__warpsim::REFUSAL,
                            "votes or shuffles in a tile of several warps, which is not supported");
        return ~__warpsim::WaveMask(0) >> (SPANS_WARPS ? 0 : warpSize - lanes) << first();
    }

  private:
    static WARPSIM_FUNCTION(unsigned, first, (),
                            thread_block::thread_rank() % warpSize / lanes * lanes);
    static WARPSIM_FUNCTION(Mask, in_tile, (__warpsim::WaveMask votes),
                            (votes & members()) >> first());

    template <class T> static WARPSIM_DEVICE T broadcast(T value, bool is_source) {
        alignas(T) __shared__ char slots[1024 / lanes][sizeof(T)];
        T *slot = (T *)slots[thread_block::thread_rank() / lanes];
        sync();
        if (is_source)
            *slot = value;
        sync();
        return *slot;
    }
};

struct coalesced_group {
    __warpsim::WaveMask lanes;

    WARPSIM_FUNCTION(__warpsim::WaveMask, members, () const, lanes);
    WARPSIM_FUNCTION(unsigned, size, () const, __builtin_popcountg(lanes));
    WARPSIM_FUNCTION(unsigned, num_threads, () const, size());
    WARPSIM_FUNCTION(unsigned, thread_rank, () const,
                     __builtin_popcountg(lanes &((__warpsim::WaveMask(1) << __lane_id()) - 1)));
    WARPSIM_FUNCTION(void, sync, () const, __syncwarp(lanes));
    WARPSIM_FUNCTION(int, any, (int vote) const, (__ballot_sync(lanes, vote) & lanes) != 0);
    WARPSIM_FUNCTION(int, all, (int vote) const, !any(!vote));
    WARPSIM_FUNCTION(__warpsim::WaveMask, ballot, (int vote) const,
                     by_rank(__ballot_sync(lanes, vote)));
    template <class T>
    WARPSIM_FUNCTION(__warpsim::WaveMask, match_any, (T value) const,
                     by_rank(__match_any_sync(lanes, value)));
    template <class T> WARPSIM_DEVICE T shfl(T value, unsigned rank) const {
        auto left = lanes;
        while (rank--)
            left &= left - 1;
        return __shfl_sync(lanes, value, __builtin_ctzg(left));
    }
    template <class T>
    WARPSIM_FUNCTION(T, shfl_up, (T value, unsigned by) const,
                     shfl(value, thread_rank() - (by <= thread_rank() ? by : 0)));
    template <class T>
    WARPSIM_FUNCTION(T, shfl_down, (T value, unsigned by) const,
                     shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0)));

  private:
    /* From a bit for each lane to a bit for each member. */
    WARPSIM_DEVICE __warpsim::WaveMask by_rank(__warpsim::WaveMask votes) const {
        __warpsim::WaveMask packed = 0, bit = 1;
        for (auto left = lanes; left; left &= left - 1, bit <<= 1)
            packed |= votes & left & -left ? bit : 0;
        return packed;
    }
};

/* A block, or a tile whose size is not part of its type. */
struct thread_group {
    unsigned lanes; /* 0 for the block */
    WARPSIM_DEVICE explicit thread_group(unsigned lanes) : lanes(lanes) {
    }
    WARPSIM_DEVICE thread_group(thread_block) : lanes(0) {
    }
    template <unsigned count, class Parent>
    WARPSIM_DEVICE thread_group(thread_block_tile<count, Parent>) : lanes(count) {
    }
    WARPSIM_DEVICE unsigned size() const {
        return lanes ? lanes : thread_block::size();
    }
    WARPSIM_DEVICE unsigned num_threads() const {
        return size();
    }
    WARPSIM_DEVICE unsigned thread_rank() const {
        return lanes ? thread_block::thread_rank() % lanes : thread_block::thread_rank();
    }
    WARPSIM_DEVICE void sync() const {
        lanes ? __syncwarp() : __syncthreads();
    }
};

WARPSIM_FUNCTION(coalesced_group, coalesced_threads, (), {__warpsim::Warp<warpSize>::active()});
WARPSIM_FUNCTION(thread_block_tile<1>, this_thread, (), thread_block_tile<1>(0));
WARPSIM_FUNCTION(thread_group, tiled_partition, (thread_group, unsigned lanes),
                 thread_group(lanes));

/* A parent's size of 0 stands for the block's, as in thread_group. */
template <unsigned lanes, class Parent, class Tile = thread_block_tile<lanes, Parent>>
WARPSIM_FUNCTION(Tile, tiled_partition, (const Parent &parent), Tile(thread_group(parent).lanes));

template <class Group, class Label>
WARPSIM_FUNCTION(coalesced_group, labeled_partition, (Group group, Label label),
                 {__match_any_sync(group.members(), label) & group.members()});

template <class Group>
WARPSIM_DEVICE coalesced_group binary_partition(Group group, bool is_chosen) {
    auto chosen = __ballot_sync(group.members(), is_chosen);
    return {group.members() & (is_chosen ? chosen : ~chosen)};
}

} // namespace cooperative_groups
