/* The types of numbers in a BLAS's matrices, and conversions between them. */
#pragma once

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first four are the precisions of a CPU's BLAS, with its letters. */
typedef enum {
    TYPE_S,
    TYPE_D,
    TYPE_C,
    TYPE_Z,
    TYPE_H, /* FP16 */
    TYPE_BF16,
    TYPE_INT8,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_X /* unknown, or not supported */
} ElementType;

typedef double complex Number;

typedef struct {
    size_t bytes;
    ElementType real;    /* of its real part */
    ElementType working; /* in which the CPU computes with it */
    const char *format;  /* of its real part, as bundled kernels name it */
} ElementFacts;

#pragma GCC visibility push(hidden)

extern const ElementFacts BLAS_ELEMENTS[TYPE_X];

static inline bool is_complex(ElementType type) {
    return type == TYPE_C || type == TYPE_Z;
}

Number blas_load(ElementType type, const void *array, int64_t index);
void blas_store(ElementType type, void *array, int64_t index, Number value);

#pragma GCC visibility pop
