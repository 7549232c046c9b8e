/* cuBLAS. warpsim/blas/ has the tables of its calls. */
#pragma once

/* The helpers of NVIDIA's samples look for this. */
#define CUBLAS_API_H_

#include <cuda_runtime.h>
#include <library_types.h>
#include <warpsim/blas/cublas_values.h>

#ifdef __cplusplus
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define WB_HALF __half
#else
typedef float2 cuComplex, cuFloatComplex;
typedef double2 cuDoubleComplex;
#define WB_HALF void
#endif

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
typedef cublasStatus_t cublasError_t;

#ifdef __cplusplus
extern "C" {
#endif

#define WB_NAME(Name, name) cublas##Name
#define WB_STATUS cublasStatus_t
#define WB_HANDLE cublasHandle_t
#define WB_POINTER_MODE cublasPointerMode_t
#define WB_ATOMICS_MODE cublasAtomicsMode_t
#define WB_MATH_MODE cublasMath_t
#define WB_OPERATION_TYPE cublasOperation_t
#define WB_FILL_TYPE cublasFillMode_t
#define WB_SIDE_TYPE cublasSideMode_t
#define WB_DIAGONAL_TYPE cublasDiagType_t
#define WB_STREAM cudaStream_t
#define WB_FLOAT_PAIR cuComplex
#define WB_DOUBLE_PAIR cuDoubleComplex
#include <warpsim/blas/declare.h>

cublasStatus_t cublasGetVersion(cublasHandle_t, int *);
const char *cublasGetStatusName(cublasStatus_t);
const char *cublasGetStatusString(cublasStatus_t);

#ifdef __cplusplus
}
#endif
