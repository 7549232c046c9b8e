/* For each kind of routine: the operands' forms and sizes, and what the call costs. */
#pragma once

#include "sim/runtime/library/blas/call.h"

typedef void Shape(Call *call);

#pragma GCC visibility push(hidden)

Shape shape_axpy, shape_scal, shape_copy, shape_swap, shape_rot, shape_rotg, shape_dot, shape_norm;
Shape shape_gemv, shape_gbmv, shape_symv, shape_trmv, shape_ger, shape_syr, shape_syr2;
Shape shape_gemm, shape_symm, shape_syrk, shape_syr2k, shape_trsm, shape_trmm;
Shape shape_geam, shape_dgmm, shape_getrf, shape_getri, shape_getrs;

#pragma GCC visibility pop
