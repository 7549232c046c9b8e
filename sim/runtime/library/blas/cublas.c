/* cuBLAS's spelling. */
#include "sim/runtime/library/blas/arguments.h"
#include "traces/toolchain/include/warpsim/blas/cublas_values.h"

static const char *fast_format_of(int math_mode) {
    switch (math_mode % CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) {
    case CUBLAS_TENSOR_OP_MATH: return "fp16";
    case CUBLAS_TF32_TENSOR_OP_MATH: return "tf32";
    default: return NULL;
    }
}

static const Spelling SPELLING = {
    .statuses = {[BLAS_NO_HANDLE] = CUBLAS_STATUS_NOT_INITIALIZED,
                 [BLAS_BAD_ENUMERATION] = CUBLAS_STATUS_INVALID_VALUE,
                 [BLAS_BAD_SIZE] = CUBLAS_STATUS_INVALID_VALUE,
                 [BLAS_BAD_POINTER] = CUBLAS_STATUS_INVALID_VALUE,
                 [BLAS_NOT_SUPPORTED] = CUBLAS_STATUS_NOT_SUPPORTED,
                 [BLAS_NO_MEMORY] = CUBLAS_STATUS_ALLOC_FAILED,
                 [BLAS_COPY_FAILED] = CUBLAS_STATUS_MAPPING_ERROR,
                 [BLAS_EXECUTION_FAILED] = CUBLAS_STATUS_EXECUTION_FAILED},
    .operations = {CUBLAS_OP_N, "NTC"},
    .fills = {CUBLAS_FILL_MODE_LOWER, "LU"},
    .sides = {CUBLAS_SIDE_LEFT, "LR"},
    .diagonals = {CUBLAS_DIAG_NON_UNIT, "NU"},
    .compute_types = COMPUTE_TYPES(CUBLAS_COMPUTE),
    .fast_format_of = fast_format_of};

#define WB_NAME(Name, name) cublas##Name
#include "sim/runtime/library/blas/entries.h"

int cublasGetVersion(const BlasHandle *handle, int *version);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

int cublasGetVersion(const BlasHandle *handle, int *version) {
    (void)handle;
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusName(cublasStatus_t status) {
    switch (status) {
        STATUS_NAMED(CUBLAS_STATUS_SUCCESS);
        STATUS_NAMED(CUBLAS_STATUS_NOT_INITIALIZED);
        STATUS_NAMED(CUBLAS_STATUS_ALLOC_FAILED);
        STATUS_NAMED(CUBLAS_STATUS_INVALID_VALUE);
        STATUS_NAMED(CUBLAS_STATUS_ARCH_MISMATCH);
        STATUS_NAMED(CUBLAS_STATUS_MAPPING_ERROR);
        STATUS_NAMED(CUBLAS_STATUS_EXECUTION_FAILED);
        STATUS_NAMED(CUBLAS_STATUS_INTERNAL_ERROR);
        STATUS_NAMED(CUBLAS_STATUS_NOT_SUPPORTED);
        STATUS_NAMED(CUBLAS_STATUS_LICENSE_ERROR);
    default: return "unknown status";
    }
}

const char *cublasGetStatusString(cublasStatus_t status) {
    return cublasGetStatusName(status);
}
