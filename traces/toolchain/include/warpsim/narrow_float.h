/* A 16-bit float, its pair and their arithmetic. It is included once for each format: WARPSIM_ONE
 * names the type, WARPSIM_NATIVE_TYPE is clang's, WARPSIM_FRACTION_BITS describes that to the host,
 * and WARPSIM_SPELT puts the format in a name. */

#include "vectors.h"

#ifdef WARPSIM_FOR_DEVICE
#define WARPSIM_HELD_AS WARPSIM_NATIVE_TYPE
#define WARPSIM_PAIR_HELD_AS WARPSIM_NATIVE_TYPE __attribute__((ext_vector_type(2)))
#define WARPSIM_ELEMENTWISE(name) __builtin_elementwise_##name
#else
#include "soft_float.h"
#define WARPSIM_HELD_AS __warpsim::SoftFloat<WARPSIM_FRACTION_BITS>
#define WARPSIM_PAIR_HELD_AS __warpsim::SoftPair<WARPSIM_HELD_AS>
#define WARPSIM_ELEMENTWISE(name) __warpsim::soft_##name
#endif

#ifdef __clang__
#define WARPSIM_IF_NUMBER(T) __warpsim::If<__is_arithmetic(T), int> = 0
#else
#include <type_traits>
#define WARPSIM_IF_NUMBER(T) __warpsim::If<std::is_arithmetic<T>::value, int> = 0
#endif

#define WARPSIM_TWO WARPSIM_JOIN(WARPSIM_ONE, 2)
#define WARPSIM_RAW WARPSIM_JOIN(WARPSIM_ONE, _raw)
#define WARPSIM_RAW_TWO WARPSIM_JOIN(WARPSIM_ONE, 2_raw)

struct WARPSIM_RAW {
    unsigned short x;
};

struct __align__(4) WARPSIM_RAW_TWO {
    unsigned short x, y;
};

struct WARPSIM_ONE {
    using Native = WARPSIM_HELD_AS;
    Native __value;

    WARPSIM_ONE() = default;
    template <class T, WARPSIM_IF_NUMBER(T)>
    WARPSIM_ANYWHERE constexpr WARPSIM_ONE(T number) : __value(number) {
    }
    /* From the other 16-bit format. */
    template <class T, __warpsim::If<sizeof(typename T::Native) == 2, int> = 0>
    WARPSIM_ANYWHERE explicit constexpr WARPSIM_ONE(const T &other) : __value(float(other)) {
    }
    WARPSIM_ANYWHERE constexpr WARPSIM_ONE(WARPSIM_RAW raw)
        : __value(__builtin_bit_cast(Native, raw)) {
    }
    WARPSIM_ANYWHERE constexpr operator float() const {
        return __value;
    }
    WARPSIM_ANYWHERE operator WARPSIM_RAW() const volatile {
        return __builtin_bit_cast(WARPSIM_RAW, __value);
    }
    template <class = void> WARPSIM_ANYWHERE void operator=(WARPSIM_ONE other) volatile {
        *(volatile uint16_t *)&__value = __warpsim::bits_as<uint16_t>(other);
    }
    WARPSIM_ON_BOTH(Native, native, () const, __value)
    static WARPSIM_ON_BOTH(WARPSIM_ONE, of, (Native value), __warpsim::bits_as<WARPSIM_ONE>(value))
};

struct __align__(4) WARPSIM_TWO {
    using Native = WARPSIM_PAIR_HELD_AS;
    WARPSIM_ONE x, y;

    WARPSIM_TWO() = default;
    WARPSIM_ANYWHERE constexpr WARPSIM_TWO(WARPSIM_ONE x, WARPSIM_ONE y) : x(x), y(y) {
    }
    WARPSIM_ANYWHERE constexpr WARPSIM_TWO(WARPSIM_RAW_TWO raw)
        : x(WARPSIM_RAW{raw.x}), y(WARPSIM_RAW{raw.y}) {
    }
    WARPSIM_ON_BOTH(, operator WARPSIM_RAW_TWO, () const,
                    __warpsim::bits_as<WARPSIM_RAW_TWO>(*this))
    WARPSIM_ON_BOTH(Native, native, () const, __warpsim::bits_as<Native>(*this))
    static WARPSIM_ON_BOTH(WARPSIM_TWO, of, (Native pair), __warpsim::bits_as<WARPSIM_TWO>(pair))
};

namespace __warpsim {
WARPSIM_ON_BOTH(WARPSIM_ONE, saturated, (WARPSIM_ONE a), __builtin_fminf(__builtin_fmaxf(a, 0), 1))
WARPSIM_ON_BOTH(WARPSIM_TWO, saturated, (WARPSIM_TWO a), {saturated(a.x), saturated(a.y)})
} // namespace __warpsim

/* As templates, they give way to a file's own, which fill the gaps of older toolkits. */
#define WARPSIM_YIELDING template <class = void> WARPSIM_ON_BOTH

#define WARPSIM_NARROW_OPERATOR(T, op, name, two)                                                  \
    WARPSIM_YIELDING(T, __h##name##two, (T a, T b), T::of(a.native() op b.native()))               \
    WARPSIM_YIELDING(T, __h##name##two##_sat, (T a, T b),                                          \
                     __warpsim::saturated(__h##name##two(a, b)))                                   \
    WARPSIM_YIELDING(T, __h##name##two##_rn, (T a, T b), __h##name##two(a, b))                     \
    WARPSIM_YIELDING(T, operator op, (T a, T b), __h##name##two(a, b))                             \
    WARPSIM_YIELDING(T &, operator op##=, (T & a, T b), a = a op b)

#define WARPSIM_NARROW_ARITHMETIC(T, two)                                                          \
    WARPSIM_NARROW_OPERATOR(T, +, add, two)                                                        \
    WARPSIM_NARROW_OPERATOR(T, -, sub, two)                                                        \
    WARPSIM_NARROW_OPERATOR(T, *, mul, two)                                                        \
    WARPSIM_NARROW_OPERATOR(T, /, div, two)                                                        \
    WARPSIM_YIELDING(T, __hneg##two, (T a), T::of(-a.native()))                                    \
    WARPSIM_YIELDING(T, __habs##two, (T a), T::of(WARPSIM_ELEMENTWISE(abs)(a.native())))           \
    WARPSIM_YIELDING(T, __hmin##two, (T a, T b),                                                   \
                     T::of(WARPSIM_ELEMENTWISE(min)(a.native(), b.native())))                      \
    WARPSIM_YIELDING(T, __hmax##two, (T a, T b),                                                   \
                     T::of(WARPSIM_ELEMENTWISE(max)(a.native(), b.native())))                      \
    WARPSIM_YIELDING(T, __hfma##two, (T a, T b, T c),                                              \
                     T::of(WARPSIM_ELEMENTWISE(fma)(a.native(), b.native(), c.native())))          \
    WARPSIM_YIELDING(T, __hfma##two##_relu, (T a, T b, T c),                                       \
                     __hmax##two(__hfma##two(a, b, c), T()))                                       \
    WARPSIM_YIELDING(T, __hfma##two##_sat, (T a, T b, T c),                                        \
                     __warpsim::saturated(__hfma##two(a, b, c)))                                   \
    WARPSIM_YIELDING(T, operator-, (T a), __hneg##two(a))                                          \
    WARPSIM_YIELDING(T, operator+, (T a), a)

WARPSIM_NARROW_ARITHMETIC(WARPSIM_ONE, )
WARPSIM_NARROW_ARITHMETIC(WARPSIM_TWO, 2)
WARPSIM_YIELDING(WARPSIM_TWO, __h2div, (WARPSIM_TWO a, WARPSIM_TWO b), a / b)
WARPSIM_YIELDING(bool, __hisnan, (WARPSIM_ONE a), a.__value != a.__value)
WARPSIM_YIELDING(int, __hisinf, (WARPSIM_ONE a), __builtin_isinf_sign(float(a)))
WARPSIM_YIELDING(WARPSIM_TWO, __hisnan2, (WARPSIM_TWO a), {__hisnan(a.x), __hisnan(a.y)})
WARPSIM_YIELDING(WARPSIM_TWO, __hcmadd, (WARPSIM_TWO a, WARPSIM_TWO b, WARPSIM_TWO c),
                 __hfma2({-a.y, a.y}, {b.y, b.x}, __hfma2({a.x, a.x}, b, c)))

#define WARPSIM_KEEPING_NAN(One, Two, name)                                                        \
    WARPSIM_YIELDING(One, name##_nan, (One a, One b),                                              \
                     __hisnan(a)   ? a                                                             \
                     : __hisnan(b) ? b                                                             \
                                   : name(a, b))                                                   \
    WARPSIM_YIELDING(Two, name##2_nan, (Two a, Two b), {name##_nan(a.x, b.x), name##_nan(a.y, b.y)})

WARPSIM_KEEPING_NAN(WARPSIM_ONE, WARPSIM_TWO, __hmin)
WARPSIM_KEEPING_NAN(WARPSIM_ONE, WARPSIM_TWO, __hmax)

#define WARPSIM_NARROW_STEP(One, op, by)                                                           \
    WARPSIM_YIELDING(One &, operator op, (One & a), a += One(by))                                  \
    template <class = void> WARPSIM_ANYWHERE One operator op(One &a, int) {                        \
        One before = a;                                                                            \
        op a;                                                                                      \
        return before;                                                                             \
    }

WARPSIM_NARROW_STEP(WARPSIM_ONE, ++, 1)
WARPSIM_NARROW_STEP(WARPSIM_ONE, --, -1)

#define WARPSIM_NARROW_COMPARISON(One, Two, name, holds)                                           \
    WARPSIM_ANYWHERE bool __h##name(One first, One second) {                                       \
        One::Native a = first.__value, b = second.__value;                                         \
        return holds;                                                                              \
    }                                                                                              \
    WARPSIM_YIELDING(Two, __h##name##2, (Two a, Two b),                                            \
                     {__h##name(a.x, b.x), __h##name(a.y, b.y)})                                   \
    WARPSIM_YIELDING(unsigned, __h##name##2_mask, (Two a, Two b),                                  \
                     __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u)            \
    WARPSIM_YIELDING(bool, __hb##name##2, (Two a, Two b), __h##name(a.x, b.x) & __h##name(a.y, b.y))

WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, eq, a == b)
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, ne, a < b || b < a)
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, lt, a < b)
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, le, a <= b)
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, gt, a > b)
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, ge, a >= b)
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, equ, !(a < b || b < a))
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, neu, a != b)
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, ltu, !(a >= b))
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, leu, !(a > b))
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, gtu, !(a <= b))
WARPSIM_NARROW_COMPARISON(WARPSIM_ONE, WARPSIM_TWO, geu, !(a < b))

/* Beside a plain number it counts as a float. */
#define WARPSIM_NARROW_MIXED(op)                                                                   \
    template <class T, WARPSIM_IF_NUMBER(T)>                                                       \
    WARPSIM_ON_BOTH(decltype(1.0f op T()), operator op, (WARPSIM_ONE a, T b), float(a) op b)       \
    template <class T, WARPSIM_IF_NUMBER(T)>                                                       \
    WARPSIM_ON_BOTH(decltype(1.0f op T()), operator op, (T a, WARPSIM_ONE b), a op float(b))

#define WARPSIM_NARROW_RELATION(op, name)                                                          \
    WARPSIM_YIELDING(bool, operator op, (WARPSIM_ONE a, WARPSIM_ONE b), __h##name(a, b))           \
    WARPSIM_YIELDING(bool, operator op, (WARPSIM_TWO a, WARPSIM_TWO b), __hb##name##2(a, b))       \
    WARPSIM_NARROW_MIXED(op)

WARPSIM_NARROW_MIXED(+)
WARPSIM_NARROW_MIXED(-)
WARPSIM_NARROW_MIXED(*)
WARPSIM_NARROW_MIXED(/)
WARPSIM_NARROW_RELATION(==, eq)
WARPSIM_NARROW_RELATION(!=, neu)
WARPSIM_NARROW_RELATION(<, lt)
WARPSIM_NARROW_RELATION(<=, le)
WARPSIM_NARROW_RELATION(>, gt)
WARPSIM_NARROW_RELATION(>=, ge)

#include "narrow_conversions.h"
#ifdef WARPSIM_HAS_KERNELS
#include "narrow_functions.h"
#endif

#undef WARPSIM_ONE
#undef WARPSIM_NATIVE_TYPE
#undef WARPSIM_FRACTION_BITS
#undef WARPSIM_SPELT
