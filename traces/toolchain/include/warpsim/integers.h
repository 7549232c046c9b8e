/* The integer intrinsics, and min, max and abs. */
#pragma once

#include "vectors.h"

WARPSIM_FUNCTION(int, __popc, (unsigned x), __builtin_popcount(x))
WARPSIM_FUNCTION(int, __popcll, (uint64_t x), __builtin_popcountll(x))
WARPSIM_FUNCTION(int, __clz, (unsigned x), x ? __builtin_clz(x) : 32)
WARPSIM_FUNCTION(int, __clzll, (uint64_t x), x ? __builtin_clzll(x) : 64)
WARPSIM_FUNCTION(unsigned, __brev, (unsigned x), __builtin_bitreverse32(x))
WARPSIM_FUNCTION(unsigned long long, __brevll, (uint64_t x), __builtin_bitreverse64(x))
WARPSIM_FUNCTION(int, __ffs, (unsigned x), __builtin_ffs(x))
WARPSIM_FUNCTION(int, __ffsll, (uint64_t x), __builtin_ffsll(x))

WARPSIM_FUNCTION(int, __mulhi, (int a, int b),
                 WARPSIM_EITHER(__nvvm_mulhi_i(a, b), int64_t(a) * b >> 32))
WARPSIM_FUNCTION(unsigned, __umulhi, (unsigned a, unsigned b),
                 WARPSIM_EITHER(__nvvm_mulhi_ui(a, b), uint64_t(a) * b >> 32))
WARPSIM_FUNCTION(long long, __mul64hi, (int64_t a, int64_t b),
                 WARPSIM_EITHER(__nvvm_mulhi_ll(a, b), __int128(a) * b >> 64))
WARPSIM_FUNCTION(unsigned long long, __umul64hi, (uint64_t a, uint64_t b),
                 WARPSIM_EITHER(__nvvm_mulhi_ull(a, b), __uint128_t(a) * b >> 64))
WARPSIM_FUNCTION(int, __mul24, (int a, int b),
                 WARPSIM_EITHER(__nvvm_mul24_i(a, b), (a << 8 >> 8) * (b << 8 >> 8)))
WARPSIM_FUNCTION(unsigned, __umul24, (unsigned a, unsigned b),
                 WARPSIM_EITHER(__nvvm_mul24_ui(a, b), (a & 0xffffff) * (b & 0xffffff)))

WARPSIM_FUNCTION(int, __hadd, (int a, int b), (a & b) + ((a ^ b) >> 1))
WARPSIM_FUNCTION(int, __rhadd, (int a, int b), (a | b) - ((a ^ b) >> 1))
WARPSIM_FUNCTION(unsigned, __uhadd, (unsigned a, unsigned b), (a & b) + ((a ^ b) >> 1))
WARPSIM_FUNCTION(unsigned, __urhadd, (unsigned a, unsigned b), (a | b) - ((a ^ b) >> 1))
WARPSIM_FUNCTION(unsigned, __sad, (int a, int b, unsigned c),
                 WARPSIM_EITHER(__nvvm_sad_i(a, b, c), (a > b ? a - b : b - a) + c))
WARPSIM_FUNCTION(unsigned, __usad, (unsigned a, unsigned b, unsigned c),
                 WARPSIM_EITHER(__nvvm_sad_ui(a, b, c), (a > b ? a - b : b - a) + c))

#define WARPSIM_FUNNEL(name, form, result)                                                         \
    WARPSIM_DEVICE unsigned __funnelshift_##name(unsigned low, unsigned high, unsigned count) {    \
        uint64_t both = uint64_t(high) << 32 | low;                                                \
        WARPSIM_EITHER(asm("shf." form ".b32 %0, %0, %1, %2;"                                      \
                           : "+r"(low)                                                             \
                           : "r"(high), "ri"(count)),                                              \
                       low = result);                                                              \
        return low;                                                                                \
    }

WARPSIM_FUNNEL(l, "l.wrap", both << count % 32 >> 32)
WARPSIM_FUNNEL(r, "r.wrap", both >> count % 32)
WARPSIM_FUNNEL(lc, "l.clamp", both << (count < 32 ? count : 32) >> 32)
WARPSIM_FUNNEL(rc, "r.clamp", both >> (count < 32 ? count : 32))

/* Each digit of `picks` names a byte. AMD's instruction takes a byte for each digit. */
WARPSIM_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned picks) {
    unsigned spread =
        (picks & 7) | (picks & 0x70) << 4 | (picks & 0x700) << 8 | (picks & 0x7000) << 12;
    return WARPSIM_EITHER(__nvvm_prmt(low, high, picks & 0x7777),
                          __builtin_amdgcn_perm(high, low, spread));
}

#if defined(__NVPTX__) && __CUDA_ARCH__ >= 610
#define WARPSIM_ADD_DOT(type, Bytes, amd)                                                          \
    asm("dp4a." type "." type " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b))
#elif defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_sdot4)
#define WARPSIM_ADD_DOT(type, Bytes, amd) sum = __builtin_amdgcn_##amd(a, b, sum, false)
#elif defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_sudot4)
#define WARPSIM_ADD_DOT(type, Bytes, amd)                                                          \
    sum = __builtin_amdgcn_sudot4(__is_signed(decltype(a)), a, __is_signed(decltype(a)), b, sum,   \
                                  false)
#else
#define WARPSIM_ADD_DOT(type, Bytes, amd)                                                          \
    Bytes p = __warpsim::bits_as<Bytes>(a), q = __warpsim::bits_as<Bytes>(b);                      \
    sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w
#endif

#define WARPSIM_DOT(T, type, Bytes, amd)                                                           \
    WARPSIM_DEVICE T __dp4a(T a, T b, T sum) {                                                     \
        WARPSIM_ADD_DOT(type, Bytes, amd);                                                         \
        return sum;                                                                                \
    }                                                                                              \
    WARPSIM_FUNCTION(T, __dp4a, (Bytes a, Bytes b, T sum),                                         \
                     __dp4a(__warpsim::bits_as<T>(a), __warpsim::bits_as<T>(b), sum))

WARPSIM_DOT(int, "s32", char4, sdot4)
WARPSIM_DOT(unsigned, "u32", uchar4, udot4)

/* Two halves of `a`, times the two bytes of `b` from `first` on. */
#define WARPSIM_DOT_OF_TWO(name, first, T, Half, Byte)                                             \
    WARPSIM_FUNCTION(T, __dp2a_##name, (T a, T b, T sum),                                          \
                     sum + Half(a) * Byte(b >> 8 * first) +                                        \
                         Half(a >> 16) * Byte(b >> 8 * (first + 1)))

WARPSIM_DOT_OF_TWO(lo, 0, int, int16_t, int8_t)
WARPSIM_DOT_OF_TWO(hi, 2, int, int16_t, int8_t)
WARPSIM_DOT_OF_TWO(lo, 0, unsigned, uint16_t, uint8_t)
WARPSIM_DOT_OF_TWO(hi, 2, unsigned, uint16_t, uint8_t)

/* The place of the `count`th bit that is set, from `base` upwards, or downwards if it is negative.
 */
WARPSIM_DEVICE unsigned __fns(unsigned mask, unsigned base, int count) {
    if (count == 0)
        return mask >> base & 1 ? base : ~0u;
    unsigned left = count > 0 ? mask >> base : __brev(mask) >> (31 - base);
    for (int passed = 1; passed < (count > 0 ? count : -count); passed++)
        left &= left - 1;
    return !left ? ~0u : count > 0 ? base + __builtin_ctz(left) : base - __builtin_ctz(left);
}

/* HIP's fields of bits. */
#define WARPSIM_BIT_FIELDS(T, bits)                                                                \
    WARPSIM_FUNCTION(T, __bitextract_u##bits, (T from, unsigned first, unsigned count),            \
                     from >> first % bits & ((T(1) << count % bits) - 1))                          \
    WARPSIM_FUNCTION(T, __bitinsert_u##bits, (T into, T field, unsigned first, unsigned count),    \
                     into ^ __bitextract_u##bits(field ^ into >> first % bits, 0, count)           \
                                << first % bits)

WARPSIM_BIT_FIELDS(uint32_t, 32)
WARPSIM_BIT_FIELDS(uint64_t, 64)

/* These are no templates, so that they are chosen over std::min after `using namespace std`. */
#define WARPSIM_MIN_MAX(T, lesser, greater)                                                        \
    WARPSIM_FUNCTION(T, lesser, (T a, T b), __builtin_elementwise_min(a, b))                       \
    WARPSIM_FUNCTION(T, greater, (T a, T b), __builtin_elementwise_max(a, b))

/* In a function for both sides, clang would choose them for the host too. */
#ifdef WARPSIM_FOR_DEVICE
WARPSIM_MIN_MAX(int, min, max)
WARPSIM_MIN_MAX(unsigned, min, max)
WARPSIM_MIN_MAX(long, min, max)
WARPSIM_MIN_MAX(unsigned long, min, max)
WARPSIM_MIN_MAX(long long, min, max)
WARPSIM_MIN_MAX(unsigned long long, min, max)
WARPSIM_MIN_MAX(float, min, max)
WARPSIM_MIN_MAX(double, min, max)
#endif

/* For mixed types, and for the host. */
#define WARPSIM_OF_NUMBERS                                                                         \
    template <                                                                                     \
        class A, class B,                                                                          \
        class = __warpsim::If<                                                                     \
            (__is_arithmetic(A) || __is_enum(A)) && (__is_arithmetic(B) || __is_enum(B)), void>,   \
        class T = decltype(A() + B())>                                                             \
    WARPSIM_ANYWHERE constexpr T

WARPSIM_OF_NUMBERS min(A a, B b) {
    return T(b) < T(a) ? b : a;
}

WARPSIM_OF_NUMBERS max(A a, B b) {
    return T(b) > T(a) ? b : a;
}

#define WARPSIM_NAMED_MIN_MAX(T, prefix)                                                           \
    template <class = void>                                                                        \
    WARPSIM_ON_BOTH(T, prefix##min, (T a, T b), min(a, b))                                         \
    template <class = void>                                                                        \
    WARPSIM_ON_BOTH(T, prefix##max, (T a, T b), max(a, b))

WARPSIM_NAMED_MIN_MAX(unsigned, u)
WARPSIM_NAMED_MIN_MAX(long long, ll)
WARPSIM_NAMED_MIN_MAX(unsigned long long, ull)

WARPSIM_FUNCTION(int, abs, (int x), __builtin_elementwise_abs(x))
WARPSIM_FUNCTION(long, abs, (long x), __builtin_elementwise_abs(x))
WARPSIM_FUNCTION(long long, abs, (long long x), __builtin_elementwise_abs(x))
WARPSIM_FUNCTION(float, abs, (float x), __builtin_fabsf(x))
WARPSIM_FUNCTION(double, abs, (double x), __builtin_fabs(x))
WARPSIM_FUNCTION(long, labs, (long x), abs(x))
WARPSIM_FUNCTION(long long, llabs, (long long x), abs(x))

namespace std {
using ::abs;
} // namespace std
