/* hipCUB's WarpReduce and WarpScan for 64 lanes, which CUB's cannot span. */
#pragma once

namespace __warpsim {

template <int lanes> struct WideWarp {
    static_assert(lanes == 64, "a warp of hipCUB's has 64 lanes, or up to 32");

    struct TempStorage {};
    int lane = Warp<warpSize>::lane();

    WARPSIM_DEVICE WideWarp(TempStorage &) {
        if (lanes > warpSize)
            __builtin_trap();
    }
};

struct Plus {
    template <class T> WARPSIM_FUNCTION(T, operator(), (const T &a, const T &b) const, a + b)
};

/* Only the first lane, or that of each segment, has the result. */
template <class T, int lanes> struct WideReduce : WideWarp<lanes> {
    using WideWarp<lanes>::WideWarp;
    using WideWarp<lanes>::lane;

    template <class Op> WARPSIM_DEVICE T Reduce(T value, Op op, int valid = lanes) {
#pragma unroll
        for (int distance = 1; distance < lanes; distance *= 2) {
            T other = __shfl_down(value, distance);
            if (lane + distance < valid)
                value = op(value, other);
        }
        return value;
    }
    template <class Op> WARPSIM_DEVICE T up_to_next(unsigned long long tails, T value, Op op) {
        return Reduce(value, op, lane + __ffsll((tails | 1ULL << (lanes - 1)) >> lane));
    }

    /* clang-format off */
    template <class Flag, class Op>
    WARPSIM_FUNCTION(T, HeadSegmentedReduce, (T value, Flag is_head, Op op), up_to_next(__ballot(is_head) >> 1, value, op))
    template <class Flag, class Op>
    WARPSIM_FUNCTION(T, TailSegmentedReduce, (T value, Flag is_tail, Op op), up_to_next(__ballot(is_tail), value, op))
    template <class Flag>
    WARPSIM_FUNCTION(T, HeadSegmentedSum, (T value, Flag is_head), HeadSegmentedReduce(value, is_head, Plus()))
    template <class Flag>
    WARPSIM_FUNCTION(T, TailSegmentedSum, (T value, Flag is_tail), TailSegmentedReduce(value, is_tail, Plus()))
    WARPSIM_FUNCTION(T, Sum, (T value, int valid = lanes), Reduce(value, Plus(), valid))
    /* clang-format on */
};

template <class T, int lanes> struct WideScan : WideWarp<lanes> {
    using WideWarp<lanes>::WideWarp;
    using WideWarp<lanes>::lane;

    WARPSIM_FUNCTION(T, Broadcast, (T value, unsigned source), __shfl(value, source))

    template <class Op> WARPSIM_DEVICE void InclusiveScan(T value, T &inclusive, Op op, T &total) {
#pragma unroll
        for (int distance = 1; distance < lanes; distance *= 2) {
            T other = __shfl_up(value, distance);
            if (lane >= distance)
                value = op(other, value);
        }
        inclusive = value;
        total = Broadcast(value, lanes - 1);
    }
    template <class Op> WARPSIM_DEVICE void InclusiveScan(T value, T &inclusive, Op op) {
        T total;
        InclusiveScan(value, inclusive, op, total);
    }
    template <class Op> WARPSIM_DEVICE void Scan(T value, T &inclusive, T &exclusive, Op op) {
        InclusiveScan(value, inclusive, op);
        exclusive = __shfl_up(inclusive, 1);
    }
    template <class Op>
    WARPSIM_DEVICE void Scan(T value, T &inclusive, T &exclusive, T first, Op op) {
        Scan(lane ? value : op(first, value), inclusive, exclusive, op);
        if (lane == 0)
            exclusive = first;
    }

    /* These come with a total or without. */
    template <class Op, class... Total, If<!__is_convertible(Op, T), int> = 0>
    WARPSIM_DEVICE void ExclusiveScan(T value, T &exclusive, Op op, Total &...total) {
        InclusiveScan(value, value, op, total...);
        exclusive = __shfl_up(value, 1);
    }
    template <class Op, class... Total, If<!__is_same(Op, T), int> = 0>
    WARPSIM_DEVICE void ExclusiveScan(T value, T &exclusive, T first, Op op, Total &...total) {
        InclusiveScan(value, value, op, total...);
        T before = __shfl_up(value, 1);
        exclusive = lane ? op(first, before) : first;
    }
    template <class... Total>
    WARPSIM_DEVICE void InclusiveSum(T value, T &inclusive, Total &...total) {
        InclusiveScan(value, inclusive, Plus(), total...);
    }
    template <class... Total>
    WARPSIM_DEVICE void ExclusiveSum(T value, T &exclusive, Total &...total) {
        ExclusiveScan(value, exclusive, T(), Plus(), total...);
    }
};

} // namespace __warpsim
