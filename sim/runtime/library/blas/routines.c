/* One row for each routine. A routine that is new to routines.def needs nothing else, if the CPU's
 * BLAS has it and one of shapes.h fits. */
#include "sim/runtime/library/blas/cpu.h"
#include "sim/runtime/library/blas/shapes.h"

#define XY TAKES_X, TAKES_Y
#define AXY ALPHA, TAKES_A, TAKES_X, BETA, TAKES_Y
#define ABC ALPHA, TAKES_A, TAKES_B, BETA, TAKES_C
#define TRIANGLE FILL, OP_A, DIAGONAL
#define ONE_VECTOR (LEVEL_1 | FORWARDS_ONLY)
#define ONE_RESULT (ONE_VECTOR | REDUCES)

/* clang-format off */
const Routine BLAS_ROUTINES[ROUTINE_COUNT] = {
    [AXPY] = {"?axpy", NULL, shape_axpy, cpu_compute, LEVEL_1, {N, ALPHA, XY}},
    [SCAL] = {"?scal", NULL, shape_scal, cpu_compute, ONE_VECTOR, {N, ALPHA, TAKES_X}},
    [REAL_SCAL] = {"?#scal", NULL, shape_scal, cpu_compute, ONE_VECTOR | REAL_ALPHA, {N, ALPHA, TAKES_X}},
    [COPY] = {"?copy", NULL, shape_copy, cpu_compute, LEVEL_1, {N, XY}},
    [SWAP] = {"?swap", NULL, shape_swap, cpu_compute, LEVEL_1, {N, XY}},
    [ROT] = {"?rot", "?#rot", shape_rot, cpu_compute, LEVEL_1 | REAL_ALPHA | REAL_BETA, {N, XY, ALPHA, BETA}},
    [ROTG] = {"?rotg", NULL, shape_rotg, cpu_compute, ALL_SCALARS, {XY, TAKES_B, TAKES_C}},
    [DOT] = {"?dot", "?dotu", shape_dot, compute_sum, LEVEL_1 | REDUCES, {END}},
    [DOTC] = {"?dot", "?dotc", shape_dot, compute_sum, LEVEL_1 | REDUCES, {END}},
    [NRM2] = {"?nrm2", "#?nrm2", shape_norm, compute_sum, ONE_RESULT | REAL_RESULT, {END}},
    [ASUM] = {"?asum", "#?asum", shape_norm, compute_sum, ONE_RESULT | REAL_RESULT, {END}},
    [IAMAX] = {"i?amax", NULL, shape_norm, compute_index, ONE_RESULT | INDEX_RESULT, {END}},
    [IAMIN] = {"i?amin", NULL, shape_norm, compute_index, ONE_RESULT | INDEX_RESULT, {END}},

    [GEMV] = {"?gemv", NULL, shape_gemv, cpu_compute, 0, {OP_A, M, N, AXY}},
    [GBMV] = {"?gbmv", NULL, shape_gbmv, cpu_compute, 0, {OP_A, M, N, KL, KU, AXY}},
    [SYMV] = {"?symv", "?hemv", shape_symv, cpu_compute, 0, {FILL, N, AXY}},
    [SBMV] = {"?sbmv", "?hbmv", shape_symv, cpu_compute, BAND, {FILL, N, K, AXY}},
    [SPMV] = {"?spmv", "?hpmv", shape_symv, cpu_compute, PACKED_TRIANGLE, {FILL, N, AXY}},
    [TRMV] = {"?trmv", NULL, shape_trmv, cpu_compute, 0, {TRIANGLE, N, TAKES_A, TAKES_X}},
    [TBMV] = {"?tbmv", NULL, shape_trmv, cpu_compute, BAND, {TRIANGLE, N, K, TAKES_A, TAKES_X}},
    [TPMV] = {"?tpmv", NULL, shape_trmv, cpu_compute, PACKED_TRIANGLE, {TRIANGLE, N, TAKES_A, TAKES_X}},
    [TRSV] = {"?trsv", NULL, shape_trmv, cpu_compute, 0, {TRIANGLE, N, TAKES_A, TAKES_X}},
    [TBSV] = {"?tbsv", NULL, shape_trmv, cpu_compute, BAND, {TRIANGLE, N, K, TAKES_A, TAKES_X}},
    [TPSV] = {"?tpsv", NULL, shape_trmv, cpu_compute, PACKED_TRIANGLE, {TRIANGLE, N, TAKES_A, TAKES_X}},
    [GER] = {"?ger", "?geru", shape_ger, cpu_compute, 0, {M, N, ALPHA, XY, TAKES_A}},
    [GERC] = {"?gerc", NULL, shape_ger, cpu_compute, 0, {M, N, ALPHA, XY, TAKES_A}},
    [SYR] = {"?syr", "?her", shape_syr, cpu_compute, REAL_ALPHA, {FILL, N, ALPHA, TAKES_X, TAKES_A}},
    [SPR] = {"?spr", "?hpr", shape_syr, cpu_compute, REAL_ALPHA | PACKED_TRIANGLE, {FILL, N, ALPHA, TAKES_X, TAKES_A}},
    [SYR2] = {"?syr2", "?her2", shape_syr2, cpu_compute, 0, {FILL, N, ALPHA, XY, TAKES_A}},
    [SPR2] = {"?spr2", "?hpr2", shape_syr2, cpu_compute, PACKED_TRIANGLE, {FILL, N, ALPHA, XY, TAKES_A}},

    [GEMM] = {"?gemm", NULL, shape_gemm, cpu_compute, 0, {OP_A, OP_B, M, N, K, ABC}},
    [SYMM] = {"?symm", NULL, shape_symm, cpu_compute, 0, {SIDE, FILL, M, N, ABC}},
    [HEMM] = {"?hemm", NULL, shape_symm, cpu_compute, 0, {SIDE, FILL, M, N, ABC}},
    [SYRK] = {"?syrk", NULL, shape_syrk, cpu_compute, 0, {FILL, OP_A, N, K, ALPHA, TAKES_A, BETA, TAKES_C}},
    [HERK] = {"?herk", NULL, shape_syrk, cpu_compute, REAL_ALPHA | REAL_BETA, {FILL, OP_A, N, K, ALPHA, TAKES_A, BETA, TAKES_C}},
    [SYR2K] = {"?syr2k", NULL, shape_syr2k, cpu_compute, 0, {FILL, OP_A, N, K, ABC}},
    [HER2K] = {"?her2k", NULL, shape_syr2k, cpu_compute, REAL_BETA, {FILL, OP_A, N, K, ABC}},
    [TRMM] = {"?trmm", NULL, shape_trmm, cpu_compute, 0, {SIDE, TRIANGLE, M, N, ALPHA, TAKES_A, TAKES_C}},
    [TRSM] = {"?trsm", NULL, shape_trsm, cpu_compute, 0, {SIDE, TRIANGLE, M, N, ALPHA, TAKES_A, TAKES_C}},

    [GEAM] = {NULL, NULL, shape_geam, compute_geam, 0, {END}},
    [DGMM] = {NULL, NULL, shape_dgmm, compute_dgmm, 0, {END}},
    [GETRF] = {NULL, NULL, shape_getrf, compute_getrf, 0, {END}},
    [GETRI] = {NULL, NULL, shape_getri, compute_getri, 0, {END}},
    [GETRS] = {NULL, NULL, shape_getrs, compute_getrs, 0, {END}}};
/* clang-format on */
