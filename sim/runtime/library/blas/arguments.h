/* A call as the program makes it, in the spelling of cuBLAS, hipBLAS or rocBLAS. */
#pragma once

#include "sim/runtime/library/blas/elements.h"
#include "sim/runtime/library/blas/handle.h"

#include <limits.h>

/* clang-format off */
typedef enum {
    AXPY, SCAL, REAL_SCAL, COPY, SWAP, ROT, ROTG, DOT, DOTC, NRM2, ASUM, IAMAX, IAMIN,
    GEMV, GBMV, SYMV, SBMV, SPMV, TRMV, TBMV, TPMV, TRSV, TBSV, TPSV,
    GER, GERC, SYR, SPR, SYR2, SPR2,
    GEMM, SYMM, HEMM, SYRK, HERK, SYR2K, HER2K, TRMM, TRSM,
    GEAM, DGMM, GETRF, GETRI, GETRS, ROUTINE_COUNT
} RoutineName;
/* clang-format on */

/* Each of a library's enumerations is its first value, and a letter of Fortran's for each value. */
typedef struct {
    int first;
    const char *letters;
} Enumeration;

typedef struct {
    int value;
    ElementType type;
    const char *fast_format; /* a narrower one in which floats may be multiplied, or NULL */
} ComputeType;

typedef struct {
    int statuses[BLAS_STATUS_COUNT];
    Enumeration operations, fills, sides, diagonals;
    const ComputeType *compute_types; /* up to one of TYPE_X */
    const char *(*fast_format_of)(int math_mode);
} Spelling;

/* What a routine does not take. A scalar's address cannot be NULL for that, which is an error. */
enum { ABSENT = INT_MIN };
#define NO_SCALAR ((const void *)1)

#define OPERAND_ARGUMENTS(name)                                                                    \
    const void *name, *name##_list;                                                                \
    int64_t name##_step, name##_stride, name##_type

/* It has a member for each name of a parameter in routines.def. */
typedef struct {
    const Spelling *spelling;
    const char *name;
    RoutineName routine;
    ElementType precision, index_type;
    int64_t m, n, k, kl, ku, batch;
    int a_operation, b_operation, fill, side, diagonal;
    OPERAND_ARGUMENTS(a);
    OPERAND_ARGUMENTS(b);
    OPERAND_ARGUMENTS(c);
    OPERAND_ARGUMENTS(x);
    OPERAND_ARGUMENTS(y);
    OPERAND_ARGUMENTS(old_c);
    const void *alpha, *beta, *result, *pivots, *info;
    int *host_info;
    int alpha_type, result_type, execution_type, compute_type;
    int algorithm, solution; /* which make no difference here */
    unsigned flags;
} Arguments;

#pragma GCC visibility push(hidden)

/* Every enumeration is ABSENT, every scalar is NO_SCALAR, and the batch is one. */
void blas_start(Arguments *given, const Spelling *spelling, const char *name, RoutineName routine,
                ElementType precision, size_t index_bytes);

/* Checks the call, computes it and has it timed. It returns a status of the spelling. */
int blas_call(const BlasHandle *handle, const Arguments *given);

#pragma GCC visibility pop

/* cuBLAS and hipBLAS have the same names for these, and different numbers. */
#define COMPUTE_TYPES(P)                                                                           \
    (const ComputeType[]) {                                                                        \
        {P##_16F, TYPE_H, NULL}, {P##_16F_PEDANTIC, TYPE_H, NULL}, {P##_32F, TYPE_S, NULL},        \
            {P##_32F_PEDANTIC, TYPE_S, NULL}, {P##_32F_FAST_16F, TYPE_S, "fp16"},                  \
            {P##_32F_FAST_16BF, TYPE_S, "bf16"}, {P##_32F_FAST_TF32, TYPE_S, "tf32"},              \
            {P##_64F, TYPE_D, NULL}, {P##_64F_PEDANTIC, TYPE_D, NULL},                             \
            {P##_32I, TYPE_INT32, NULL}, {P##_32I_PEDANTIC, TYPE_INT32, NULL}, {                   \
            0, TYPE_X, NULL                                                                        \
        }                                                                                          \
    }
