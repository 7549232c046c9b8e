/* The arithmetic of AMD's instructions that PTX has no word for. */
#pragma once

#include "traces/simt/arithmetic/scalar.h"

/* As scalar_decode_named. A name may end in the type of its reals, as "ldexp.f32" does. */
bool amd_function_decode(const char *name, unsigned input_count, ScalarOp *op);

/* Whether the two are v_div_fixup and v_div_fmas, the last steps of a correctly rounded division.
 */
bool amd_ends_division(const ScalarOp *last, const ScalarOp *before);
