/* Complex numbers, as pairs of reals. */
#pragma once
#pragma GCC system_header

#include "warpsim/vectors.h"

#include <math.h>

#define WARPSIM_COMPLEX(Complex, Pair, Real, f)                                                    \
    using Complex = Pair;                                                                          \
    WARPSIM_ON_BOTH(Pair, make_##Complex, (Real x, Real y), {x, y})                                \
    WARPSIM_ON_BOTH(Real, cuCreal##f, (Pair a), a.x)                                               \
    WARPSIM_ON_BOTH(Real, cuCimag##f, (Pair a), a.y)                                               \
    WARPSIM_ON_BOTH(Real, cuCabs##f, (Pair a), hypot##f(a.x, a.y))                                 \
    WARPSIM_ON_BOTH(Pair, cuConj##f, (Pair a), {a.x, -a.y})                                        \
    WARPSIM_ON_BOTH(Pair, cuCadd##f, (Pair a, Pair b), {a.x + b.x, a.y + b.y})                     \
    WARPSIM_ON_BOTH(Pair, cuCsub##f, (Pair a, Pair b), {a.x - b.x, a.y - b.y})                     \
    WARPSIM_ON_BOTH(Pair, cuCfma##f, (Pair a, Pair b, Pair c),                                     \
                    {c.x + a.x * b.x - a.y * b.y, c.y + a.x * b.y + a.y * b.x})                    \
    WARPSIM_ON_BOTH(Pair, cuCmul##f, (Pair a, Pair b),                                             \
                    {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x})                                \
    WARPSIM_ANYWHERE Pair cuCdiv##f(Pair a, Pair b) {                                              \
        Real shrink = 1 / (fabs##f(b.x) + fabs##f(b.y)); /* so that no square overflows */         \
        Pair unit = {b.x * shrink, -b.y * shrink};                                                 \
        Pair product = cuCmul##f({a.x * shrink, a.y * shrink}, unit);                              \
        Real scale = 1 / (unit.x * unit.x + unit.y * unit.y);                                      \
        return {product.x * scale, product.y * scale};                                             \
    }

WARPSIM_COMPLEX(cuFloatComplex, float2, float, f)
WARPSIM_COMPLEX(cuDoubleComplex, double2, double, )

using cuComplex = cuFloatComplex;
WARPSIM_ON_BOTH(cuComplex, make_cuComplex, (float x, float y), {x, y})
WARPSIM_ON_BOTH(double2, cuComplexFloatToDouble, (float2 a), {a.x, a.y})
WARPSIM_ON_BOTH(float2, cuComplexDoubleToFloat, (double2 a), {float(a.x), float(a.y)})
