/* hipBLAS's spelling. */
#include "sim/runtime/library/blas/arguments.h"
#include "traces/toolchain/include/warpsim/blas/hipblas_values.h"

static const char *fast_format_of(int math_mode) {
    bool is_tf32 = math_mode == HIPBLAS_XF32_XDL_MATH || math_mode == HIPBLAS_TF32_TENSOR_OP_MATH;
    return is_tf32 ? "tf32" : NULL;
}

static const Spelling SPELLING = {
    .statuses = {[BLAS_NO_HANDLE] = HIPBLAS_STATUS_NOT_INITIALIZED,
                 [BLAS_BAD_ENUMERATION] = HIPBLAS_STATUS_INVALID_ENUM,
                 [BLAS_BAD_SIZE] = HIPBLAS_STATUS_INVALID_VALUE,
                 [BLAS_BAD_POINTER] = HIPBLAS_STATUS_INVALID_VALUE,
                 [BLAS_NOT_SUPPORTED] = HIPBLAS_STATUS_NOT_SUPPORTED,
                 [BLAS_NO_MEMORY] = HIPBLAS_STATUS_ALLOC_FAILED,
                 [BLAS_COPY_FAILED] = HIPBLAS_STATUS_MAPPING_ERROR,
                 [BLAS_EXECUTION_FAILED] = HIPBLAS_STATUS_EXECUTION_FAILED},
    .operations = {HIPBLAS_OP_N, "NTC"},
    .fills = {HIPBLAS_FILL_MODE_UPPER, "UL"},
    .sides = {HIPBLAS_SIDE_LEFT, "LR"},
    .diagonals = {HIPBLAS_DIAG_NON_UNIT, "NU"},
    .compute_types = COMPUTE_TYPES(HIPBLAS_COMPUTE),
    .fast_format_of = fast_format_of};

#define WB_NAME(Name, name) hipblas##Name
#include "sim/runtime/library/blas/entries.h"

const char *hipblasStatusToString(hipblasStatus_t status);

const char *hipblasStatusToString(hipblasStatus_t status) {
    switch (status) {
        STATUS_NAMED(HIPBLAS_STATUS_SUCCESS);
        STATUS_NAMED(HIPBLAS_STATUS_NOT_INITIALIZED);
        STATUS_NAMED(HIPBLAS_STATUS_ALLOC_FAILED);
        STATUS_NAMED(HIPBLAS_STATUS_INVALID_VALUE);
        STATUS_NAMED(HIPBLAS_STATUS_MAPPING_ERROR);
        STATUS_NAMED(HIPBLAS_STATUS_EXECUTION_FAILED);
        STATUS_NAMED(HIPBLAS_STATUS_INTERNAL_ERROR);
        STATUS_NAMED(HIPBLAS_STATUS_NOT_SUPPORTED);
        STATUS_NAMED(HIPBLAS_STATUS_ARCH_MISMATCH);
        STATUS_NAMED(HIPBLAS_STATUS_HANDLE_IS_NULLPTR);
        STATUS_NAMED(HIPBLAS_STATUS_INVALID_ENUM);
        STATUS_NAMED(HIPBLAS_STATUS_UNKNOWN);
    default: return "unknown status";
    }
}
