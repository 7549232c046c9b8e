/* rocBLAS's spelling. */
#include "sim/runtime/library/blas/arguments.h"
#include "traces/toolchain/include/warpsim/blas/rocblas_values.h"

static const char *fast_format_of(int math_mode) {
    return math_mode == rocblas_xf32_xdl_math_op ? "tf32" : NULL;
}

static const Spelling SPELLING = {
    .statuses = {[BLAS_NO_HANDLE] = rocblas_status_invalid_handle,
                 [BLAS_BAD_ENUMERATION] = rocblas_status_invalid_value,
                 [BLAS_BAD_SIZE] = rocblas_status_invalid_size,
                 [BLAS_BAD_POINTER] = rocblas_status_invalid_pointer,
                 [BLAS_NOT_SUPPORTED] = rocblas_status_not_implemented,
                 [BLAS_NO_MEMORY] = rocblas_status_memory_error,
                 [BLAS_COPY_FAILED] = rocblas_status_internal_error,
                 [BLAS_EXECUTION_FAILED] = rocblas_status_internal_error},
    .operations = {rocblas_operation_none, "NTC"},
    .fills = {rocblas_fill_upper, "UL"},
    .sides = {rocblas_side_left, "LR"},
    .diagonals = {rocblas_diagonal_non_unit, "NU"},
    .fast_format_of = fast_format_of};

#define WB_IS_ROCBLAS
#define WB_NAME(Name, name) rocblas_##name
#include "sim/runtime/library/blas/entries.h"

void rocblas_initialize(void);
const char *rocblas_status_to_string(rocblas_status status);

/* The real one loads its kernels ahead of their first use, which takes no time here. */
void rocblas_initialize(void) {
}

const char *rocblas_status_to_string(rocblas_status status) {
    switch (status) {
        STATUS_NAMED(rocblas_status_success);
        STATUS_NAMED(rocblas_status_invalid_handle);
        STATUS_NAMED(rocblas_status_not_implemented);
        STATUS_NAMED(rocblas_status_invalid_pointer);
        STATUS_NAMED(rocblas_status_invalid_size);
        STATUS_NAMED(rocblas_status_memory_error);
        STATUS_NAMED(rocblas_status_internal_error);
        STATUS_NAMED(rocblas_status_perf_degraded);
        STATUS_NAMED(rocblas_status_size_query_mismatch);
        STATUS_NAMED(rocblas_status_size_increased);
        STATUS_NAMED(rocblas_status_size_unchanged);
        STATUS_NAMED(rocblas_status_invalid_value);
        STATUS_NAMED(rocblas_status_continue);
        STATUS_NAMED(rocblas_status_check_numerics_fail);
        STATUS_NAMED(rocblas_status_excluded_from_build);
        STATUS_NAMED(rocblas_status_arch_mismatch);
    default: return "unknown status";
    }
}
