/* The commonest calls of cuBLAS's first interface, for C++. It has no handles, takes letters and
 * scalars by value, and keeps its last error for cublasGetError. */
#pragma once

#include <cublas_v2.h>

#define cublasStatus cublasStatus_t

#ifdef __cplusplus
extern "C++" {
namespace __warpsim {

struct OldBlas {
    cublasHandle_t handle = 0;
    cublasStatus_t error = cublasCreate(&handle);

    void keep(cublasStatus_t status) {
        error = status ? status : error;
    }
};

inline OldBlas &old_blas() {
    static OldBlas blas;
    return blas;
}

/* An unknown letter gives a value that the call refuses. */
template <class Enumeration> Enumeration by_letter(const char *letters, char letter) {
    int place = 0;
    while (letters[place] && letters[place] != (letter & ~0x20))
        place++;
    return Enumeration(place);
}

} // namespace __warpsim

inline cublasStatus_t cublasGetError() {
    cublasStatus_t error = __warpsim::old_blas().error;
    __warpsim::old_blas().error = CUBLAS_STATUS_SUCCESS;
    return error;
}

inline cublasStatus_t cublasInit() {
    return cublasGetError();
}

inline cublasStatus_t cublasShutdown() {
    return cudaDeviceSynchronize() ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasAlloc(int count, int element_bytes, void **pointer) {
    return cudaMalloc(pointer, size_t(count) * element_bytes) ? CUBLAS_STATUS_ALLOC_FAILED
                                                              : CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasFree(void *pointer) {
    return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

/* clang-format off */
#define WB_NEW(name, ...) __warpsim::old_blas().keep(cublas##name(__warpsim::old_blas().handle, __VA_ARGS__))
#define WB_OLD(name, parameters, ...) inline void cublas##name parameters { WB_NEW(name, __VA_ARGS__); }
#define WB_OLD_SUM(T, name, parameters, ...)                                                       \
    inline T cublas##name parameters { T sum = 0; WB_NEW(name, __VA_ARGS__, &sum); return sum; }
#define WB_LETTER(Type, letters, letter) __warpsim::by_letter<cublas##Type##_t>(letters, letter)

#define WB_OLD_GEMM(name, T)                                                                       \
    WB_OLD(name, (char ta, char tb, int m, int n, int k, T alpha, const T *a, int lda,             \
                  const T *b, int ldb, T beta, T *c, int ldc),                                     \
           WB_LETTER(Operation, "NTC", ta), WB_LETTER(Operation, "NTC", tb), m, n, k,              \
           &alpha, a, lda, b, ldb, &beta, c, ldc)

#define WB_OLD_REAL(P, T)                                                                          \
    WB_OLD(P##axpy, (int n, T a, const T *x, int incx, T *y, int incy), n, &a, x, incx, y, incy)   \
    WB_OLD(P##scal, (int n, T a, T *x, int incx), n, &a, x, incx)                                  \
    WB_OLD(P##copy, (int n, const T *x, int incx, T *y, int incy), n, x, incx, y, incy)            \
    WB_OLD_SUM(T, P##dot, (int n, const T *x, int incx, const T *y, int incy), n, x, incx, y, incy)\
    WB_OLD_SUM(T, P##nrm2, (int n, const T *x, int incx), n, x, incx)                              \
    WB_OLD_SUM(T, P##asum, (int n, const T *x, int incx), n, x, incx)                              \
    WB_OLD(P##gemv, (char ta, int m, int n, T alpha, const T *a, int lda, const T *x, int incx,    \
                     T beta, T *y, int incy),                                                      \
           WB_LETTER(Operation, "NTC", ta), m, n, &alpha, a, lda, x, incx, &beta, y, incy)         \
    WB_OLD(P##trsm, (char side, char fill, char ta, char diagonal, int m, int n, T alpha,          \
                     const T *a, int lda, T *b, int ldb),                                          \
           WB_LETTER(SideMode, "LR", side), WB_LETTER(FillMode, "LU", fill),                       \
           WB_LETTER(Operation, "NTC", ta), WB_LETTER(DiagType, "NU", diagonal), m, n, &alpha, a,  \
           lda, b, ldb)                                                                            \
    WB_OLD_GEMM(P##gemm, T)

WB_OLD_REAL(S, float)
WB_OLD_REAL(D, double)
WB_OLD_GEMM(Cgemm, cuComplex)
WB_OLD_GEMM(Zgemm, cuDoubleComplex)
/* clang-format on */
}
#endif
