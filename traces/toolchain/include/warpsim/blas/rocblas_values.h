/* rocBLAS's enumerations, which the runtime's library reads too. */
#pragma once

/* clang-format off */
typedef enum rocblas_status_ {
    rocblas_status_success, rocblas_status_invalid_handle, rocblas_status_not_implemented,
    rocblas_status_invalid_pointer, rocblas_status_invalid_size, rocblas_status_memory_error,
    rocblas_status_internal_error, rocblas_status_perf_degraded,
    rocblas_status_size_query_mismatch, rocblas_status_size_increased,
    rocblas_status_size_unchanged, rocblas_status_invalid_value, rocblas_status_continue,
    rocblas_status_check_numerics_fail, rocblas_status_excluded_from_build,
    rocblas_status_arch_mismatch
} rocblas_status;

typedef enum {
    rocblas_operation_none = 111, rocblas_operation_transpose, rocblas_operation_conjugate_transpose
} rocblas_operation;
typedef enum { rocblas_fill_upper = 121, rocblas_fill_lower, rocblas_fill_full } rocblas_fill;
typedef enum { rocblas_diagonal_non_unit = 131, rocblas_diagonal_unit } rocblas_diagonal;
typedef enum { rocblas_side_left = 141, rocblas_side_right, rocblas_side_both } rocblas_side;
typedef enum { rocblas_pointer_mode_host, rocblas_pointer_mode_device } rocblas_pointer_mode;
typedef enum { rocblas_atomics_not_allowed, rocblas_atomics_allowed } rocblas_atomics_mode;
typedef enum { rocblas_default_math, rocblas_xf32_xdl_math_op } rocblas_math_mode;
typedef enum { rocblas_gemm_algo_standard, rocblas_gemm_algo_solution_index } rocblas_gemm_algo;
typedef enum { rocblas_gemm_flags_none } rocblas_gemm_flags;

typedef enum {
    rocblas_datatype_f16_r = 150, rocblas_datatype_f32_r, rocblas_datatype_f64_r,
    rocblas_datatype_f16_c, rocblas_datatype_f32_c, rocblas_datatype_f64_c,
    rocblas_datatype_i8_r = 160, rocblas_datatype_u8_r, rocblas_datatype_i32_r,
    rocblas_datatype_u32_r, rocblas_datatype_bf16_r = 168, rocblas_datatype_invalid = 255
} rocblas_datatype;
/* clang-format on */
