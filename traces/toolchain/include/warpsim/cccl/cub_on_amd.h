/* Lets CUB 1 compile for AMD's GPUs, and with it Thrust. Its inline PTX lies in a few small
 * functions, which get twins here that overload resolution prefers. A wave of 64 lanes acts as two
 * of CUB's warps. A kernel that still reaches PTX runs as PTX, as does a file with a later CUB. */
#pragma once

#include <cub/version.cuh>

/* Unlike #error, a missing header stops the compiler at once. compiler.c answers the second. */
#if CUB_VERSION / 100000 != 1
#include <this-version-of-CUB-only-compiles-to-PTX>
#elif !defined(WARPSIM_TYPES_MAY_ALIAS)
#include <needs-no-strict-aliasing>
#else

#include <cub/thread/thread_operators.cuh>

#define WARPSIM_PREFERRED __attribute__((enable_if(true, "")))
#define WARPSIM_TWIN(Result, name, parameters, ...)                                                \
    WARPSIM_DEVICE Result name parameters WARPSIM_PREFERRED {                                      \
        return __VA_ARGS__;                                                                        \
    }

namespace __warpsim {

WARPSIM_FUNCTION(unsigned, lane_of_32, (), Warp<warpSize>::lane() % 32)

WARPSIM_DEVICE unsigned ballot_of_32(bool vote, unsigned members) {
    return unsigned(Warp<warpSize>::ballot(~WaveMask(), vote) >> (Warp<warpSize>::lane() & 32)) &
           members;
}

/* As PTX's shfl, whose `control` has the bits that number a segment above the lane that bounds it.
 */
WARPSIM_DEVICE unsigned shuffle_as_ptx(Route route, unsigned word, int source, int control) {
    int lane = lane_of_32(), segment = control >> 8 & 31, first = lane & segment;
    int bound = first | (control & 31 & ~segment);
    int other = route == UP     ? lane - source
                : route == DOWN ? lane + source
                                : first | (source & 31 & ~segment);
    bool is_inside = route == UP ? other >= bound : other <= bound;
    return shuffle(INDEX, ~WaveMask(), word, is_inside ? other : lane, 32);
}

/* What CUB loads past the L1 is what another block writes, and must be moved in one access. */
template <class T> constexpr bool is_one_word = sizeof(T) <= 16 && sizeof(T) == alignof(T);
template <class T>
using WordFor =
    Either<sizeof(T) == 16, __uint128_t, typename CUB_NS_QUALIFIER::UnitWord<T>::VolatileWord>;

} // namespace __warpsim

CUB_NAMESPACE_BEGIN

/* clang-format off */
WARPSIM_TWIN(unsigned, LaneId, (), __warpsim::lane_of_32())
WARPSIM_TWIN(unsigned, WarpId, (), (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32)
WARPSIM_TWIN(unsigned, LaneMaskLt, (), (1U << LaneId()) - 1)
WARPSIM_TWIN(unsigned, LaneMaskLe, (), (2U << LaneId()) - 1)
WARPSIM_TWIN(unsigned, LaneMaskGt, (), ~LaneMaskLe())
WARPSIM_TWIN(unsigned, LaneMaskGe, (), ~LaneMaskLt())

WARPSIM_TWIN(int, WARP_BALLOT, (int vote, unsigned members), __warpsim::ballot_of_32(vote, members))
WARPSIM_TWIN(int, WARP_ANY, (int vote, unsigned members), WARP_BALLOT(vote, members) != 0)
WARPSIM_TWIN(int, WARP_ALL, (int vote, unsigned members), !WARP_ANY(!vote, members))
WARPSIM_TWIN(void, WARP_SYNC, (unsigned), __syncwarp())

#define WARPSIM_TWIN_SHUFFLE(name, route)                                                          \
    WARPSIM_TWIN(unsigned, name, (unsigned word, int source, int control, unsigned),               \
                 __warpsim::shuffle_as_ptx(__warpsim::route, word, source, control))
WARPSIM_TWIN_SHUFFLE(SHFL_UP_SYNC, UP)
WARPSIM_TWIN_SHUFFLE(SHFL_DOWN_SYNC, DOWN)
WARPSIM_TWIN_SHUFFLE(SHFL_IDX_SYNC, INDEX)
WARPSIM_TWIN(unsigned, SHFL_IDX_SYNC, (unsigned word, int source, unsigned members),
             SHFL_IDX_SYNC(word, source, 31, members))

WARPSIM_TWIN(unsigned, SHR_ADD, (unsigned x, unsigned shift, unsigned y), (shift < 32 ? x >> shift : 0) + y)
WARPSIM_TWIN(unsigned, SHL_ADD, (unsigned x, unsigned shift, unsigned y), (shift < 32 ? x << shift : 0) + y)
WARPSIM_TWIN(unsigned, IADD3, (unsigned x, unsigned y, unsigned z), x + y + z)
template <class Bits>
WARPSIM_TWIN(unsigned, BFE, (Bits bits, unsigned first, unsigned count), bits >> first & ((1ULL << count) - 1))
/* clang-format on */

/* Only a whole wave can end. The radix sort ends whole blocks. */
WARPSIM_DEVICE void ThreadExit() WARPSIM_PREFERRED {
    if (~__warpsim::Warp<warpSize>::active())
        __builtin_trap();
    __builtin_amdgcn_endpgm();
}

template <int bits> WARPSIM_DEVICE unsigned MatchAny(unsigned label) WARPSIM_PREFERRED {
    unsigned peers = ~0U;
#pragma unroll
    for (int bit = 0; bit < bits; bit++)
        peers &= WARP_BALLOT(label >> bit & 1, ~0U) ^ (label >> bit & 1 ? 0 : ~0U);
    return peers;
}

CUB_NAMESPACE_END

/* Here every asm becomes an instruction that marks its kernel as one with PTX. The shuffles have
 * PTX of their own for sums, which is passed over if it is for a type of another name. */
#pragma push_macro("asm")
#pragma push_macro("Sum")
#define asm(...) __asm__ __volatile__("inline.ptx")
#define volatile(...) __volatile__("inline.ptx")
#include <cub/thread/thread_load.cuh>
#include <cub/thread/thread_store.cuh>
#include <cub/util_ptx.cuh>

CUB_NAMESPACE_BEGIN

struct SumInPtx : Sum {};

template <CacheLoadModifier modifier, class T, __warpsim::If<modifier != LOAD_DEFAULT, int> = 0>
WARPSIM_DEVICE std::remove_cv_t<T> ThreadLoad(T *address) WARPSIM_PREFERRED {
    using Value = std::remove_cv_t<T>;
    if constexpr (modifier == LOAD_CA || modifier == LOAD_CS || modifier == LOAD_LDG) {
        return *address;
    } else if constexpr (__warpsim::is_one_word<Value>) {
        auto word = *(const volatile __warpsim::WordFor<Value> *)address;
        return reinterpret_cast<Value &>(word);
    } else {
        return ThreadLoad(address, Int2Type<LOAD_VOLATILE>(), Int2Type<true>());
    }
}

template <CacheStoreModifier modifier, class T, __warpsim::If<modifier != STORE_DEFAULT, int> = 0>
WARPSIM_DEVICE void ThreadStore(T *address, __warpsim::Same<T> value) WARPSIM_PREFERRED {
    if constexpr (modifier == STORE_WB || modifier == STORE_CS)
        *address = value;
    else if constexpr (__warpsim::is_one_word<T>)
        *(volatile __warpsim::WordFor<T> *)address =
            reinterpret_cast<__warpsim::WordFor<T> &>(value);
    else
        ThreadStore(address, value, Int2Type<STORE_VOLATILE>(), Int2Type<true>());
}

CUB_NAMESPACE_END

#define Sum SumInPtx
#include <cub/warp/specializations/warp_reduce_shfl.cuh>
#include <cub/warp/specializations/warp_scan_shfl.cuh>
#undef volatile
#pragma pop_macro("Sum")
#pragma pop_macro("asm")

#endif
