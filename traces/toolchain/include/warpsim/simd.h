/* The intrinsics on the bytes or halves of a word, such as __vadd4. */
#pragma once

#include "integers.h"

namespace __warpsim {

template <class T> WARPSIM_DEVICE int element(unsigned word, unsigned index) {
    return T(word >> index * 8 * sizeof(T));
}

template <class T> WARPSIM_DEVICE int clamped(int value) {
    constexpr int count = 1 << 8 * sizeof(T), least = T(-1) < 0 ? -count / 2 : 0;
    return min(max(value, least), least + count - 1);
}

/* Applies `f` to each pair of elements, and packs the results or adds them up. */
template <class T, bool adds_up, class F>
WARPSIM_DEVICE unsigned each_element(unsigned a, unsigned b, F f) {
    unsigned result = 0;
#pragma unroll
    for (unsigned i = 0; i < 4 / sizeof(T); i++) {
        unsigned value = f(element<T>(a, i), element<T>(b, i));
        result += adds_up ? value : (value & ((1u << 8 * sizeof(T)) - 1)) << i * 8 * sizeof(T);
    }
    return result;
}

} // namespace __warpsim

/* The video instruction `ptx`, or on AMD `value` for each x and y. */
#define WARPSIM_SIMD_OF(name, Element, adds_up, ptx, value)                                        \
    WARPSIM_DEVICE unsigned name(unsigned a, unsigned b) {                                         \
        using T = Element;                                                                         \
        WARPSIM_EITHER(                                                                            \
            asm(ptx " %0, %0, %1, %2;"                                                             \
                : "+r"(a)                                                                          \
                : "r"(b), "r"(0)),                                                                 \
            a = (__warpsim::each_element<T, adds_up>(a, b, [](int x, int y) { return value; })));  \
        return a;                                                                                  \
    }

#define WARPSIM_SIMD(name, int_or_uint, adds_up, opcode, suffix, value)                            \
    WARPSIM_SIMD_OF(__v##name##2, int_or_uint##16_t, adds_up, opcode "2" suffix, value)            \
    WARPSIM_SIMD_OF(__v##name##4, int_or_uint##8_t, adds_up, opcode "4" suffix, value)

/* __vset gives 1 in each element where the comparison holds, and __vcmp all ones. */
#define WARPSIM_SIMD_COMPARISON(name, int_or_uint, suffix, op)                                     \
    WARPSIM_SIMD(set##name, int_or_uint, false, "vset", suffix, x op y)                            \
    WARPSIM_FUNCTION(unsigned, __vcmp##name##2, (unsigned a, unsigned b),                          \
                     __vset##name##2(a, b) * 0xffff)                                               \
    WARPSIM_FUNCTION(unsigned, __vcmp##name##4, (unsigned a, unsigned b),                          \
                     __vset##name##4(a, b) * 0xff)

#define WARPSIM_SIMD_BY_SIGN(sign, int_or_uint, type)                                              \
    WARPSIM_SIMD(add##sign##s, int_or_uint, false, "vadd", type type type ".sat",                  \
                 __warpsim::clamped<T>(x + y))                                                     \
    WARPSIM_SIMD(sub##sign##s, int_or_uint, false, "vsub", type type type ".sat",                  \
                 __warpsim::clamped<T>(x - y))                                                     \
    WARPSIM_SIMD(avg##sign, int_or_uint, false, "vavrg", type type type,                           \
                 (x + y + (x + y >= 0)) >> 1)                                                      \
    WARPSIM_SIMD(absdiff##sign, int_or_uint, false, "vabsdiff", type type type, abs(x - y))        \
    WARPSIM_SIMD(sad##sign, int_or_uint, true, "vabsdiff", type type type ".add", abs(x - y))      \
    WARPSIM_SIMD(min##sign, int_or_uint, false, "vmin", type type type, min(x, y))                 \
    WARPSIM_SIMD(max##sign, int_or_uint, false, "vmax", type type type, max(x, y))                 \
    WARPSIM_SIMD_COMPARISON(lt##sign, int_or_uint, type type ".lt", <)                             \
    WARPSIM_SIMD_COMPARISON(le##sign, int_or_uint, type type ".le", <=)                            \
    WARPSIM_SIMD_COMPARISON(gt##sign, int_or_uint, type type ".gt", >)                             \
    WARPSIM_SIMD_COMPARISON(ge##sign, int_or_uint, type type ".ge", >=)

WARPSIM_SIMD_BY_SIGN(s, int, ".s32")
WARPSIM_SIMD_BY_SIGN(u, uint, ".u32")
WARPSIM_SIMD(add, uint, false, "vadd", ".u32.u32.u32", x + y)
WARPSIM_SIMD(sub, uint, false, "vsub", ".u32.u32.u32", x - y)
WARPSIM_SIMD_COMPARISON(eq, uint, ".u32.u32.eq", ==)
WARPSIM_SIMD_COMPARISON(ne, uint, ".u32.u32.ne", !=)

#define WARPSIM_SIMD_DERIVED(n, lowest_bits)                                                       \
    WARPSIM_FUNCTION(unsigned, __vneg##n, (unsigned a), __vsub##n(0, a))                           \
    WARPSIM_FUNCTION(unsigned, __vnegss##n, (unsigned a), __vsubss##n(0, a))                       \
    WARPSIM_FUNCTION(unsigned, __vabs##n, (unsigned a), __vabsdiffs##n(a, 0))                      \
    WARPSIM_FUNCTION(unsigned, __vabsss##n, (unsigned a), __vmaxs##n(a, __vnegss##n(a)))           \
    WARPSIM_FUNCTION(unsigned, __vhaddu##n, (unsigned a, unsigned b),                              \
                     (a & b) + (((a ^ b) & ~lowest_bits) >> 1))

WARPSIM_SIMD_DERIVED(2, 0x00010001u)
WARPSIM_SIMD_DERIVED(4, 0x01010101u)

/* The extremes of three numbers or of a sum, for dynamic programming. */
#define WARPSIM_DPX_OF(name, type, T, extreme, add)                                                \
    WARPSIM_FUNCTION(T, __vi##name##3_##type, (T a, T b, T c), extreme(extreme(a, b), c))          \
    WARPSIM_FUNCTION(T, __viadd##name##_##type, (T a, T b, T c), extreme(add, c))
#define WARPSIM_DPX_RELU(name, type, T, extreme, greater)                                          \
    WARPSIM_FUNCTION(T, __vi##name##_##type##_relu, (T a, T b), greater(extreme(a, b), 0))         \
    WARPSIM_FUNCTION(T, __vi##name##3_##type##_relu, (T a, T b, T c),                              \
                     greater(__vi##name##3_##type(a, b, c), 0))                                    \
    WARPSIM_FUNCTION(T, __viadd##name##_##type##_relu, (T a, T b, T c),                            \
                     greater(__viadd##name##_##type(a, b, c), 0))
/* These also tell whether the first operand won. */
#define WARPSIM_DPX_TELLING(name, type, T, extreme)                                                \
    WARPSIM_FUNCTION(T, __vib##name##_##type##32, (T a, T b, bool *won), *won = name(a, b) == a,   \
                     name(a, b))                                                                   \
    WARPSIM_DEVICE unsigned __vib##name##_##type##16x2(unsigned a, unsigned b, bool *high,         \
                                                       bool *low) {                                \
        unsigned result = extreme(a, b);                                                           \
        *high = (result ^ a) >> 16 == 0;                                                           \
        *low = (result ^ a) << 16 == 0;                                                            \
        return result;                                                                             \
    }
#define WARPSIM_DPX(name)                                                                          \
    WARPSIM_DPX_OF(name, s32, int, name, a + b)                                                    \
    WARPSIM_DPX_OF(name, u32, unsigned, name, a + b)                                               \
    WARPSIM_DPX_OF(name, s16x2, unsigned, __v##name##s2, __vadd2(a, b))                            \
    WARPSIM_DPX_OF(name, u16x2, unsigned, __v##name##u2, __vadd2(a, b))                            \
    WARPSIM_DPX_TELLING(name, s, int, __v##name##s2)                                               \
    WARPSIM_DPX_TELLING(name, u, unsigned, __v##name##u2)                                          \
    WARPSIM_DPX_RELU(name, s32, int, name, max)                                                    \
    WARPSIM_DPX_RELU(name, s16x2, unsigned, __v##name##s2, __vmaxs2)

WARPSIM_DPX(min)
WARPSIM_DPX(max)
