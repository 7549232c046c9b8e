/* rocBLAS. warpsim/blas/ has the tables of its calls. */
#pragma once

#include <hip/hip_runtime.h>
#include <warpsim/blas/complex.h>
#include <warpsim/blas/rocblas_values.h>

typedef struct _rocblas_handle *rocblas_handle;
typedef int32_t rocblas_int;
typedef int64_t rocblas_stride;
typedef float rocblas_float;
typedef double rocblas_double;
typedef struct rocblas_half {
    uint16_t data;
} rocblas_half;
WARPSIM_BLAS_COMPLEX(rocblas_float_complex, float)
WARPSIM_BLAS_COMPLEX(rocblas_double_complex, double)

#ifdef __cplusplus
extern "C" {
#endif

#define WB_IS_ROCBLAS
#define WB_NAME(Name, name) rocblas_##name
#define WB_STATUS rocblas_status
#define WB_HANDLE rocblas_handle
#define WB_STREAM hipStream_t
#define WB_POINTER_MODE rocblas_pointer_mode
#define WB_ATOMICS_MODE rocblas_atomics_mode
#define WB_MATH_MODE rocblas_math_mode
#define WB_OPERATION_TYPE rocblas_operation
#define WB_FILL_TYPE rocblas_fill
#define WB_SIDE_TYPE rocblas_side
#define WB_DIAGONAL_TYPE rocblas_diagonal
#define WB_HALF rocblas_half
#define WB_FLOAT_PAIR rocblas_float_complex
#define WB_DOUBLE_PAIR rocblas_double_complex
#include <warpsim/blas/declare.h>

void rocblas_initialize(void);
const char *rocblas_status_to_string(rocblas_status);

#ifdef __cplusplus
}
#endif
