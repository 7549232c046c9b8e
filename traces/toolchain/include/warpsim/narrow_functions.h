/* What only a GPU does with the 16-bit float that narrow_float.h is defining. */

#define WARPSIM_NARROW_FUNCTION(name, of_float)                                                    \
    WARPSIM_FUNCTION(WARPSIM_ONE, h##name, (WARPSIM_ONE a), of_float(float(a)))                    \
    WARPSIM_FUNCTION(WARPSIM_TWO, h2##name, (WARPSIM_TWO a), {h##name(a.x), h##name(a.y)})

WARPSIM_NARROW_FUNCTION(sqrt, sqrtf)
WARPSIM_NARROW_FUNCTION(rsqrt, rsqrtf)
WARPSIM_NARROW_FUNCTION(rcp, __warpsim::rough_reciprocal)
WARPSIM_NARROW_FUNCTION(exp, __expf)
WARPSIM_NARROW_FUNCTION(exp2, exp2f)
WARPSIM_NARROW_FUNCTION(exp10, __exp10f)
WARPSIM_NARROW_FUNCTION(log, __logf)
WARPSIM_NARROW_FUNCTION(log2, __log2f)
WARPSIM_NARROW_FUNCTION(log10, __log10f)
WARPSIM_NARROW_FUNCTION(sin, __sinf)
WARPSIM_NARROW_FUNCTION(cos, __cosf)
WARPSIM_NARROW_FUNCTION(tanh, tanhf)
WARPSIM_NARROW_FUNCTION(tanh_approx, __tanhf)
WARPSIM_NARROW_FUNCTION(floor, floorf)
WARPSIM_NARROW_FUNCTION(ceil, ceilf)
WARPSIM_NARROW_FUNCTION(trunc, truncf)
WARPSIM_NARROW_FUNCTION(rint, rintf)

WARPSIM_DEVICE WARPSIM_ONE atomicAdd(WARPSIM_ONE *address, WARPSIM_ONE value) {
    using __warpsim::bits_as;
    return bits_as<WARPSIM_ONE>(
        atomicAdd((WARPSIM_NATIVE_TYPE *)address, bits_as<WARPSIM_NATIVE_TYPE>(value)));
}

WARPSIM_FUNCTION(WARPSIM_ONE, unsafeAtomicAdd, (WARPSIM_ONE * address, WARPSIM_ONE value),
                 atomicAdd(address, value))
