/* The complex types of hipBLAS and rocBLAS. */
#pragma once

#ifdef __cplusplus
#define WARPSIM_BLAS_COMPLEX(Name, Real)                                                           \
    struct Name {                                                                                  \
        Real x, y;                                                                                 \
        Name() = default;                                                                          \
        constexpr Name(Real real, Real imaginary = 0) : x(real), y(imaginary) {                    \
        }                                                                                          \
        constexpr Real real() const {                                                              \
            return x;                                                                              \
        }                                                                                          \
        constexpr Real imag() const {                                                              \
            return y;                                                                              \
        }                                                                                          \
    };
#else
#define WARPSIM_BLAS_COMPLEX(Name, Real)                                                           \
    typedef struct {                                                                               \
        Real x, y;                                                                                 \
    } Name;
#endif
