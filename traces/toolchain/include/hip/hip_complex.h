/* HIP's names for the complex numbers of cuComplex.h. */
#pragma once

#include "hip_runtime.h"

#include <cuComplex.h>

using hipComplex = cuComplex;
using hipFloatComplex = cuFloatComplex;
using hipDoubleComplex = cuDoubleComplex;

#define make_hipComplex make_cuComplex
#define make_hipFloatComplex make_cuFloatComplex
#define make_hipDoubleComplex make_cuDoubleComplex
#define hipCreal cuCreal
#define hipCrealf cuCrealf
#define hipCimag cuCimag
#define hipCimagf cuCimagf
#define hipCabs cuCabs
#define hipCabsf cuCabsf
#define hipConj cuConj
#define hipConjf cuConjf
#define hipCadd cuCadd
#define hipCaddf cuCaddf
#define hipCsub cuCsub
#define hipCsubf cuCsubf
#define hipCmul cuCmul
#define hipCmulf cuCmulf
#define hipCdiv cuCdiv
#define hipCdivf cuCdivf
#define hipCfma cuCfma
#define hipCfmaf cuCfmaf
#define hipComplexFloatToDouble cuComplexFloatToDouble
#define hipComplexDoubleToFloat cuComplexDoubleToFloat

WARPSIM_ANYWHERE float hipCsqabsf(hipFloatComplex a) {
    return a.x * a.x + a.y * a.y;
}

WARPSIM_ANYWHERE double hipCsqabs(hipDoubleComplex a) {
    return a.x * a.x + a.y * a.y;
}
