/* The conversions of the 16-bit float that narrow_float.h is defining. */

#ifndef WARPSIM_NARROW_ROUNDINGS
namespace __warpsim {

/* The nearest number is moved by one place where it lies on the wrong side. `direction` is 1 for up
 * and -1 for down. */
template <class One, class From> WARPSIM_ANYWHERE One narrowed(From x, int direction) {
    Either<__is_same(From, float), float, double> exact = x, nearest = float(One(x));
    uint16_t bits = bits_as<uint16_t>(One(x));
    if (direction > 0 ? nearest < exact : nearest > exact)
        bits += (direction > 0) == !(bits >> 15) ? 1 : -1;
    return bits_as<One>(bits);
}

/* It saturates, and NaN gives 0. */
template <class T> WARPSIM_ANYWHERE T whole_as(float x) {
    constexpr bool is_signed = T(-1) < 0;
    constexpr T most = T(~0ull >> (64 - 8 * sizeof(T) + is_signed)), least = T(~most);
    return x != x ? 0 : x <= float(least) ? least : x >= float(most) ? most : T(x);
}

} // namespace __warpsim
#endif

/* clang-format off */
#define WARPSIM_NARROW_CONVERSIONS(One, Two, N)                                                    \
    WARPSIM_YIELDING(One, N(__float2, ), (float a), a)                                             \
    WARPSIM_YIELDING(One, N(__double2, ), (double a), a)                                           \
    WARPSIM_YIELDING(float, N(__, 2float), (One a), a)                                             \
    WARPSIM_YIELDING(Two, N(__float2, 2_rn), (float a), {a, a})                                    \
    WARPSIM_YIELDING(Two, N(__floats2, 2_rn), (float a, float b), {a, b})                          \
    WARPSIM_YIELDING(Two, N(__float22, 2_rn), (float2 a), {a.x, a.y})                              \
    WARPSIM_YIELDING(float2, N(__, 22float2), (Two a), {a.x, a.y})                                 \
    WARPSIM_YIELDING(float, __low2float, (Two a), a.x)                                             \
    WARPSIM_YIELDING(float, __high2float, (Two a), a.y)                                            \
    WARPSIM_YIELDING(One, N(__low2, ), (Two a), a.x)                                               \
    WARPSIM_YIELDING(One, N(__high2, ), (Two a), a.y)                                              \
    WARPSIM_YIELDING(Two, N(make_, 2), (One a, One b), {a, b})                                     \
    WARPSIM_YIELDING(Two, N(__halves2, 2), (One a, One b), {a, b})                                 \
    WARPSIM_YIELDING(Two, WARPSIM_JOIN(N(__, 2), N(, 2)), (One a), {a, a})                         \
    WARPSIM_YIELDING(Two, N(__low2, 2), (Two a), {a.x, a.x})                                       \
    WARPSIM_YIELDING(Two, N(__high2, 2), (Two a), {a.y, a.y})                                      \
    WARPSIM_YIELDING(Two, N(__lows2, 2), (Two a, Two b), {a.x, b.x})                               \
    WARPSIM_YIELDING(Two, N(__highs2, 2), (Two a, Two b), {a.y, b.y})                              \
    WARPSIM_YIELDING(Two, __lowhigh2highlow, (Two a), {a.y, a.x})                                  \
    WARPSIM_YIELDING(short, N(__, _as_short), (One a), __warpsim::bits_as<short>(a))               \
    WARPSIM_YIELDING(uint16_t, N(__, _as_ushort), (One a), __warpsim::bits_as<uint16_t>(a))        \
    WARPSIM_YIELDING(One, N(__short_as_, ), (short a), __warpsim::bits_as<One>(a))                 \
    WARPSIM_YIELDING(One, N(__ushort_as_, ), (uint16_t a), __warpsim::bits_as<One>(a))

#define WARPSIM_NARROW_ROUNDINGS(One, N, name, T)                                                  \
    WARPSIM_YIELDING(One, N(__##name##2, _rn), (T a), a)                                           \
    WARPSIM_YIELDING(One, N(__##name##2, _ru), (T a), __warpsim::narrowed<One>(a, 1))              \
    WARPSIM_YIELDING(One, N(__##name##2, _rd), (T a), __warpsim::narrowed<One>(a, -1))             \
    WARPSIM_YIELDING(One, N(__##name##2, _rz), (T a), __warpsim::narrowed<One>(a, a > 0 ? -1 : 1))

#define WARPSIM_NARROW_INTEGER(One, N, name, T)                                                    \
    WARPSIM_NARROW_ROUNDINGS(One, N, name, T)                                                      \
    WARPSIM_YIELDING(T, N(__, 2##name##_rn), (One a), WARPSIM_WHOLE(T, name, rn, rint))            \
    WARPSIM_YIELDING(T, N(__, 2##name##_ru), (One a), WARPSIM_WHOLE(T, name, ru, ceil))            \
    WARPSIM_YIELDING(T, N(__, 2##name##_rd), (One a), WARPSIM_WHOLE(T, name, rd, floor))           \
    WARPSIM_YIELDING(T, N(__, 2##name##_rz), (One a), WARPSIM_WHOLE(T, name, rz, trunc))
/* clang-format on */

WARPSIM_NARROW_CONVERSIONS(WARPSIM_ONE, WARPSIM_TWO, WARPSIM_SPELT)
WARPSIM_NARROW_ROUNDINGS(WARPSIM_ONE, WARPSIM_SPELT, float, float)

#undef WARPSIM_WHOLE
#define WARPSIM_WHOLE(T, name, rounding, round) __warpsim::whole_as<T>(__builtin_##round##f(a))
WARPSIM_NARROW_INTEGER(WARPSIM_ONE, WARPSIM_SPELT, short, short)
WARPSIM_NARROW_INTEGER(WARPSIM_ONE, WARPSIM_SPELT, ushort, unsigned short)
WARPSIM_NARROW_INTEGER(WARPSIM_ONE, WARPSIM_SPELT, ll, long long)
WARPSIM_NARROW_INTEGER(WARPSIM_ONE, WARPSIM_SPELT, ull, unsigned long long)

/* For these a GPU has an instruction. */
#ifdef WARPSIM_FOR_DEVICE
#undef WARPSIM_WHOLE
#define WARPSIM_WHOLE(T, name, rounding, round) __float2##name##_##rounding(a)
#endif
WARPSIM_NARROW_INTEGER(WARPSIM_ONE, WARPSIM_SPELT, int, int)
WARPSIM_NARROW_INTEGER(WARPSIM_ONE, WARPSIM_SPELT, uint, unsigned)
