/* Floats of 8 bits and fewer: their formats, and the classes that hold one, two or four of them. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#if defined(__NVPTX__) && __CUDA_ARCH__ >= 890
#define WARPSIM_CONVERTS_FP8 1
#else
#define WARPSIM_CONVERTS_FP8 0
#endif

/* Hopper is compiled as sm_90a. Plain sm_90 stands in for Blackwell under an older clang. */
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 900 && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define WARPSIM_CONVERTS_FP4 1
#else
#define WARPSIM_CONVERTS_FP4 0
#endif

namespace __warpsim {

/* What a format has beside its numbers. In AMD's FNUZ formats, NaN takes the place of -0. */
enum Specials { NONE, ONLY_NAN, NAN_AND_INFINITY, FNUZ };

/* Both values are worked out first, so that it becomes a select and no branch. */
template <class T>
WARPSIM_ON_BOTH(T, pick, (bool takes_first, T first, T second), takes_first ? first : second)

/* Conversions in integer arithmetic. */
template <int exponent_bits, int fraction_bits, Specials specials>
struct SoftFormat {
    static constexpr int BITS = exponent_bits + fraction_bits < 4 ? 4 : 8;
    static constexpr int BIAS = (1 << (exponent_bits - 1)) - (specials != FNUZ);
    static constexpr unsigned SIGN = 1u << (exponent_bits + fraction_bits);
    static constexpr unsigned LARGEST =
        SIGN - 1 - (specials == NAN_AND_INFINITY ? 1u << fraction_bits : specials == ONLY_NAN);
    static constexpr unsigned NAN_CODE = specials == FNUZ ? SIGN : SIGN - 1;
    static constexpr unsigned SHIFT = 23 - fraction_bits, REBIAS = (127u - BIAS) << 23;
    static constexpr float UNITS_IN_ONE = 1 << (BIAS - 1 + fraction_bits); /* of subnormals */

    static WARPSIM_ANYWHERE unsigned encode(float value, bool saturates, bool truncates) {
        float magnitude = __builtin_fabsf(value), units = magnitude * UNITS_IN_ONE;
        unsigned bits = bits_as<unsigned>(magnitude);
        unsigned half = truncates ? 0 : (1u << (SHIFT - 1)) - 1 + (bits >> SHIFT & 1);
        unsigned code =
            pick<unsigned>(units < (1 << fraction_bits), truncates ? units : __builtin_rintf(units),
                           (bits - REBIAS + half) >> SHIFT);
        code = __builtin_elementwise_min(code, LARGEST + (!saturates && specials != NONE));
        bool is_negative = (bits_as<int>(value) < 0) & (specials != FNUZ || code);
        /* AMD saturates only finite numbers. */
        bool is_nan = specials == FNUZ ? !(magnitude < __builtin_inff()) : value != value;
        return pick(is_nan, NAN_CODE, code | is_negative * SIGN);
    }

    static WARPSIM_ANYWHERE float decode(unsigned code) {
        unsigned rest = code & (SIGN - 1);
        float number = pick(rest >> fraction_bits, bits_as<float>((rest << SHIFT) + REBIAS),
                            rest / UNITS_IN_ONE);
        float special = pick(specials == NAN_AND_INFINITY && rest == LARGEST + 1, __builtin_inff(),
                             __builtin_nanf(""));
        float magnitude = pick(specials == FNUZ ? code == SIGN : rest > LARGEST, special, number);
        return pick(code & SIGN, -magnitude, magnitude);
    }

    static WARPSIM_ANYWHERE unsigned encode_pair(float2 pair, bool saturates, bool truncates) {
        return encode(pair.x, saturates, truncates) | encode(pair.y, saturates, truncates) << BITS;
    }

    static WARPSIM_ANYWHERE __half2 decode_pair(unsigned codes) {
        return {decode(codes & ((1u << BITS) - 1)), decode(codes >> BITS)};
    }
};

/* The hardware rounds to the nearest and saturates. A pair goes through a register of `pair_type`.
 */
#define WARPSIM_HARD_FORMAT(Name, ptx_type, pair_type, ...)                                        \
    struct Name : SoftFormat<__VA_ARGS__> {                                                        \
        static WARPSIM_ANYWHERE unsigned encode_pair(float2 pair, bool saturates,                  \
                                                     bool truncates) {                             \
            if (!saturates || truncates)                                                           \
                return SoftFormat::encode_pair(pair, saturates, truncates);                        \
            unsigned codes;                                                                        \
            asm("{ .reg .b" pair_type " p; cvt.rn.satfinite." ptx_type                             \
                ".f32 p, %2, %1; cvt.u32.u" pair_type " %0, p; }"                                  \
                : "=r"(codes)                                                                      \
                : "f"(pair.x), "f"(pair.y));                                                       \
            return codes;                                                                          \
        }                                                                                          \
        static WARPSIM_ANYWHERE __half2 decode_pair(unsigned codes) {                              \
            asm("{ .reg .b" pair_type " p; cvt.u" pair_type ".u32 p, %0; cvt.rn.f16x2." ptx_type   \
                " %0, p; }"                                                                        \
                : "+r"(codes));                                                                    \
            return bits_as<__half2>(codes);                                                        \
        }                                                                                          \
        static WARPSIM_ON_BOTH(float, decode, (unsigned code), decode_pair(code).x)                \
    };

#if WARPSIM_CONVERTS_FP8
WARPSIM_HARD_FORMAT(E4M3, "e4m3x2", "16", 4, 3, ONLY_NAN)
WARPSIM_HARD_FORMAT(E5M2, "e5m2x2", "16", 5, 2, NAN_AND_INFINITY)
#else
using E4M3 = SoftFormat<4, 3, ONLY_NAN>;
using E5M2 = SoftFormat<5, 2, NAN_AND_INFINITY>;
#endif

#if WARPSIM_CONVERTS_FP4
WARPSIM_HARD_FORMAT(E2M1, "e2m1x2", "8", 2, 1, NONE)
WARPSIM_HARD_FORMAT(E2M3, "e2m3x2", "16", 2, 3, NONE)
WARPSIM_HARD_FORMAT(E3M2, "e3m2x2", "16", 3, 2, NONE)
#else
using E2M1 = SoftFormat<2, 1, NONE>;
using E2M3 = SoftFormat<2, 3, NONE>;
using E3M2 = SoftFormat<3, 2, NONE>;
#endif

/* The scale of the MX formats: a biased exponent alone, which is rounded up or down. */
struct E8M0 {
    static constexpr int BITS = 8;

    static WARPSIM_ANYWHERE unsigned encode(float value, bool saturates, bool truncates) {
        unsigned bits = bits_as<unsigned>(__builtin_fabsf(value)), most = 255 - saturates;
        unsigned code = (bits + (truncates || bits <= 0x400000 ? 0 : 0x7fffff)) >> 23;
        return pick(value != value, 255u, __builtin_elementwise_min(code, most));
    }
    static WARPSIM_ON_BOTH(
        unsigned, encode_pair, (float2 pair, bool saturates, bool truncates),
        encode(pair.x, saturates, truncates) |
            encode(pair.y, saturates, truncates)
                << 8) static WARPSIM_ON_BOTH(float, decode, (unsigned code),
                                             bits_as<float>(
                                                 code << 23 |
                                                 (code == 0 || code == 255)
                                                     << 22)) static WARPSIM_ON_BOTH(__nv_bfloat162,
                                                                                    decode_pair,
                                                                                    (unsigned
                                                                                         codes),
                                                                                    {decode(codes &
                                                                                            255),
                                                                                     decode(codes >>
                                                                                            8)})
};

/* A float that rounds as the number itself would: what a double loses leaves its last bit set. */
WARPSIM_ANYWHERE float as_float(double value) {
    float nearest = value;
    unsigned bits = bits_as<unsigned>(nearest) - (__builtin_fabsf(nearest) > __builtin_fabs(value));
    return pick(!__builtin_islessgreater(nearest, value), nearest, bits_as<float>(bits | 1));
}
WARPSIM_ON_BOTH(float, as_float, (__half_raw value), __half(value))
WARPSIM_ON_BOTH(float, as_float, (__nv_bfloat16_raw value), __nv_bfloat16(value))
WARPSIM_ON_BOTH(float, as_float, (__half value), value)
WARPSIM_ON_BOTH(float, as_float, (__nv_bfloat16 value), value)
template <class T> WARPSIM_ANYWHERE If<__is_arithmetic(T), float> as_float(T value) {
    return value;
}

template <class Pair, class = decltype(Pair().y)> WARPSIM_ANYWHERE float2 as_floats(Pair pair) {
    return {as_float(pair.x), as_float(pair.y)};
}
WARPSIM_ON_BOTH(float2, as_floats, (__half2_raw pair), as_floats(__half2(pair)))
WARPSIM_ON_BOTH(float2, as_floats, (__nv_bfloat162_raw pair), as_floats(__nv_bfloat162(pair)))

template <int bits>
using Storage = Either<bits <= 8, unsigned char, Either<bits == 16, unsigned short, unsigned>>;

template <class Format> struct OneMinifloat {
    unsigned char __x;

    OneMinifloat() = default;
    template <class T, class = decltype(as_float(T()))>
    explicit WARPSIM_ANYWHERE OneMinifloat(T value)
        : __x(Format::encode_pair({as_float(value), 0}, true, false)) {
    }
    template <class T, If<__is_arithmetic(T) || __is_same(T, __half) || __is_same(T, __nv_bfloat16),
                          int> = 0>
    explicit WARPSIM_ANYWHERE operator T() const {
        return T(Format::decode(__x));
    }
};

template <class Format> struct TwoMinifloats {
    Storage<2 * Format::BITS> __x;

    TwoMinifloats() = default;
    template <class Pair, class = decltype(as_floats(Pair()))>
    explicit WARPSIM_ANYWHERE TwoMinifloats(Pair pair)
        : __x(Format::encode_pair(as_floats(pair), true, false)) {
    }
    template <
        class T,
        If<__is_same(T, float2) || __is_same(T, __half2) || __is_same(T, __nv_bfloat162), int> = 0>
    explicit WARPSIM_ANYWHERE operator T() const {
        auto pair = Format::decode_pair(__x);
        return {float(pair.x), float(pair.y)};
    }
};

template <class Format> struct FourMinifloats {
    static constexpr int PAIR_BITS = 2 * Format::BITS;
    Storage<2 * PAIR_BITS> __x;

    FourMinifloats() = default;
    template <class Pair>
    explicit WARPSIM_ANYWHERE FourMinifloats(Pair low, Pair high)
        : __x(TwoMinifloats<Format>(low).__x | unsigned(TwoMinifloats<Format>(high).__x)
                                                   << PAIR_BITS) {
    }
    template <class Four, class = decltype(Four().w)>
    explicit WARPSIM_ANYWHERE FourMinifloats(Four v)
        : FourMinifloats(float2{as_float(v.x), as_float(v.y)},
                         float2{as_float(v.z), as_float(v.w)}) {
    }
    explicit WARPSIM_ANYWHERE operator float4() const {
        auto low = Format::decode_pair(__x & ((1u << PAIR_BITS) - 1)),
             high = Format::decode_pair(__x >> PAIR_BITS);
        return {low.x, low.y, high.x, high.y};
    }
};

} // namespace __warpsim

#define WARPSIM_MINIFLOAT_CLASS(name, Base, Format)                                                \
    struct name : __warpsim::Base<__warpsim::Format> {                                             \
        using Base::Base;                                                                          \
    };

/* Makes __nv_fp8_e4m3, __nv_fp8x2_e4m3 and __nv_fp8x4_e4m3 of (__nv_fp8, _e4m3, E4M3). */
#define WARPSIM_MINIFLOAT_CLASSES(family, suffix, Format)                                          \
    WARPSIM_MINIFLOAT_CLASS(family##suffix, OneMinifloat, Format)                                  \
    WARPSIM_MINIFLOAT_CLASS(family##x2##suffix, TwoMinifloats, Format)                             \
    WARPSIM_MINIFLOAT_CLASS(family##x4##suffix, FourMinifloats, Format)

#define WARPSIM_MINIFLOAT_STORAGE(family, bits)                                                    \
    using family##_storage_t = unsigned char;                                                      \
    using family##x2_storage_t = __warpsim::Storage<2 * bits>;                                     \
    using family##x4_storage_t = __warpsim::Storage<4 * bits>;

/* Makes __nv_cvt_float_to_fp8 and its kin from __nv_cvt_float2_to_fp8x2, which takes a float2 and
 * then the same settings. */
#define WARPSIM_MINIFLOAT_ENCODER(cvt, to, one, One, two, Two)                                     \
    template <class... Settings>                                                                   \
    WARPSIM_ON_BOTH(unsigned char, cvt##_##one##_to_##to, (One value, Settings... settings),       \
                    cvt##_float2_to_##to##x2({__warpsim::as_float(value), 0}, settings...))        \
    template <class... Settings>                                                                   \
    WARPSIM_ON_BOTH(auto, cvt##_##two##_to_##to##x2, (Two pair, Settings... settings),             \
                    cvt##_float2_to_##to##x2(__warpsim::as_floats(pair), settings...))

#define WARPSIM_MINIFLOAT_ENCODERS(cvt, to)                                                        \
    template <class... Settings>                                                                   \
    WARPSIM_ON_BOTH(unsigned char, cvt##_float_to_##to, (float value, Settings... settings),       \
                    cvt##_float2_to_##to##x2({value, 0}, settings...))                             \
    WARPSIM_MINIFLOAT_ENCODER(cvt, to, double, double, double2, double2)                           \
        WARPSIM_MINIFLOAT_ENCODER(cvt, to, halfraw, __half_raw, halfraw2, __half2_raw)             \
            WARPSIM_MINIFLOAT_ENCODER(cvt, to, bfloat16raw, __nv_bfloat16_raw, bfloat16raw2,       \
                                      __nv_bfloat162_raw)

/* Likewise __nv_cvt_fp8_to_halfraw, from __nv_cvt_fp8x2_to_halfraw2. */
#define WARPSIM_MINIFLOAT_DECODER(cvt, from)                                                       \
    template <class Kind>                                                                          \
    WARPSIM_ON_BOTH(__half_raw, cvt##_##from##_to_halfraw, (unsigned char code, Kind kind),        \
                    {cvt##_##from##x2_to_halfraw2(code, kind).x})
