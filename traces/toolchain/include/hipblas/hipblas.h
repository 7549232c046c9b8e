/* hipBLAS. warpsim/blas/ has the tables of its calls. */
#pragma once

#include <hip/hip_runtime.h>
#include <library_types.h>
#include <warpsim/blas/complex.h>
#include <warpsim/blas/hipblas_values.h>

#define hipblasVersionMajor 2
#define hipblasVersionMinor 2

#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#ifdef HIPBLAS_USE_HIP_HALF
typedef __half hipblasHalf;
#else
typedef uint16_t hipblasHalf;
#endif

typedef void *hipblasHandle_t;
typedef hipblasStatus_t hipblasError_t;
typedef int64_t hipblasStride;
typedef int8_t hipblasInt8;
WARPSIM_BLAS_COMPLEX(hipblasComplex, float)
WARPSIM_BLAS_COMPLEX(hipblasDoubleComplex, double)

#ifdef HIPBLAS_V2
#define WB_FLOAT_PAIR float2
#define WB_DOUBLE_PAIR double2
#else
#define WB_FLOAT_PAIR hipblasComplex
#define WB_DOUBLE_PAIR hipblasDoubleComplex
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define WB_NAME(Name, name) hipblas##Name
#define WB_STATUS hipblasStatus_t
#define WB_HANDLE hipblasHandle_t
#define WB_POINTER_MODE hipblasPointerMode_t
#define WB_ATOMICS_MODE hipblasAtomicsMode_t
#define WB_MATH_MODE hipblasMath_t
#define WB_OPERATION_TYPE hipblasOperation_t
#define WB_FILL_TYPE hipblasFillMode_t
#define WB_SIDE_TYPE hipblasSideMode_t
#define WB_DIAGONAL_TYPE hipblasDiagType_t
#define WB_STREAM hipStream_t
#define WB_HALF hipblasHalf
#include <warpsim/blas/declare.h>

const char *hipblasStatusToString(hipblasStatus_t);
#define hipblasGetStatusString hipblasStatusToString

#ifdef __cplusplus
}
#endif
