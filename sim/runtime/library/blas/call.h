/* A call of a BLAS routine, whatever its spelling. decode.c makes it, routines.c gives it its
 * shapes, and run.c puts it into a stream. There, views.c computes it, and timing.c turns it into
 * a bundled kernel. */
#pragma once

#include "sim/runtime/library/blas/arguments.h"
#include "sim/runtime/protocol.h"

/* OLD_C is what C starts as, where a routine does not work in place. */
typedef enum { A, B, C, X, Y, OLD_C, PIVOTS, INFO, OPERAND_COUNT } OperandName;
typedef enum { UNUSED = 0, READ = 1, WRITE = 2, UPDATE = READ | WRITE } Access;

/* A matrix is stored by columns. A vector is one row, and a packed operand has no step. */
typedef enum { PACKED, VECTOR, MATRIX } Form;

typedef struct {
    const void *start; /* as the program has it */
    const void *list;  /* of each start in a batch, in device memory; or NULL */
    int64_t step;      /* from one column to the next. A vector with a negative one is reversed. */
    int64_t stride;    /* from one of a batch to the next */
    ElementType type;
    Form form;
    Access access;
    int64_t rows, columns;
} Operand;

/* It lies on the host or on the device, by the handle's pointer mode. */
typedef struct {
    const void *address;
    ElementType type;
    Number value;
} Scalar;

/* The work of one call of a batch, as that of a bundled kernel, counted in the call's elements. */
typedef struct {
    enum { AS_VECTOR_OP, AS_GEMV, AS_GEMM } kernel;
    int64_t m, n, k; /* a vector operation has only n */
    int flops;       /* for each element of a real vector or matrix; gemm knows its own */
    bool is_transposed;
} Cost;

typedef struct {
    const char *name;
    const struct Routine *routine;
    ElementType precision; /* in which the CPU computes */
    const char *fast_format;
    bool has_device_scalars;
    char a_operation, b_operation, fill, side, diagonal; /* Fortran's letters */
    int64_t m, n, k, kl, ku, batch;
    Operand operands[OPERAND_COUNT];
    Scalar alpha, beta, result;
    Cost cost;
} Call;

/* An operand of one call of a batch, where the CPU can reach it, in the call's precision. */
typedef struct {
    char *data;
    int step;
} View;

/* What a Fortran routine takes. An operand stands for its address and its step. */
/* clang-format off */
typedef enum {
    END, TAKES_A, TAKES_B, TAKES_C, TAKES_X, TAKES_Y,
    M, N, K, KL, KU, OP_A, OP_B, FILL, SIDE, DIAGONAL, ALPHA, BETA
} Parameter;
/* clang-format on */

typedef enum {
    LEVEL_1 = 1,    /* a negative length is no error, and a step may be 0 */
    REAL_ALPHA = 2, /* even where the matrices are complex */
    REAL_BETA = 4,
    REDUCES = 8, /* to one number, the result */
    REAL_RESULT = 16,
    INDEX_RESULT = 32,
    FORWARDS_ONLY = 64, /* a step below 1 makes the vector empty */
    ALL_SCALARS = 128,  /* its operands follow the pointer mode */
    BAND = 256,
    PACKED_TRIANGLE = 512
} Trait;

typedef struct Routine {
    /* Fortran's. ? stands for the precision's letter, and # for that of its real part. The second
     * is NULL where it is the same. */
    const char *real_name, *complex_name;
    void (*shape)(Call *call); /* sets the forms, sizes and access of the operands, and the cost */
    void (*compute)(Call *call, const View *views); /* one call of a batch */
    unsigned traits;
    Parameter parameters[12]; /* for cpu_compute */
} Routine;

#pragma GCC visibility push(hidden)

extern const Routine BLAS_ROUTINES[ROUTINE_COUNT];

BlasStatus blas_decode(const BlasHandle *handle, const Arguments *given, Call *call);

/* Computes every call of the batch. */
void blas_compute(Call *call);

/* Where the library reaches `bytes` of device memory. An access out of bounds ends the run. */
void *blas_reach(const Call *call, const char *what, const void *start, uint64_t bytes);

/* Where an operand starts in one call of the batch, as the program has it. */
const char *blas_start_of(const Call *call, OperandName name, int64_t item);

OperatorCall blas_operator(const Call *call);

#pragma GCC visibility pop

static inline int64_t pitch_of(const Operand *operand) {
    return operand->form == PACKED ? 1 : operand->step < 0 ? -operand->step : operand->step;
}

static inline bool is_empty(const Operand *operand) {
    return !operand->access || !operand->rows || !operand->columns;
}

static inline bool is_on_host(const Call *call) {
    return call->routine->traits & ALL_SCALARS && !call->has_device_scalars;
}
