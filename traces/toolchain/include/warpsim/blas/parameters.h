/* What the rows of routines.def are written in. WB stands for warpsim's BLAS.
 *
 * A routine's parameters are a sequence of pairs, (type, name)(type, name), from which the headers
 * take the types, and the library takes the names too. */
#pragma once

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
/* clang-format off */
#define WB_INT(name) (WB_SIZE, name)
#define WB_SCALAR(T, name) (const T *, name)
#define WB_OP(name) (WB_OPERATION_TYPE, name##_operation)
#define WB_FILL (WB_FILL_TYPE, fill)
#define WB_SIDE (WB_SIDE_TYPE, side)
#define WB_DIAGONAL (WB_DIAGONAL_TYPE, diagonal)
#define WB_MNK WB_OP(a) WB_OP(b) WB_INT(m) WB_INT(n) WB_INT(k)
#define WB_TRIANGLE WB_FILL WB_OP(a) WB_DIAGONAL

/* An operand's step is the leading dimension of a matrix, or the increment of a vector. */
#define WB_IN(T, name) (const T *, name) WB_INT(name##_step)
#define WB_OUT(T, name) (T *, name) WB_INT(name##_step)

/* A batch has a list of pointers, or matrices at a fixed distance. */
#define WB_IN_LIST(T, name) (const T *const *, name##_list) WB_INT(name##_step)
#define WB_OUT_LIST(T, name) (T *const *, name##_list) WB_INT(name##_step)
#define WB_IN_STRIDED(T, name) WB_IN(T, name) (long long, name##_stride)
#define WB_OUT_STRIDED(T, name) WB_OUT(T, name) (long long, name##_stride)

/* The Ex forms are told the types. The libraries have had several enumerations for that, and an int
 * takes them all. */
#define WB_TYPE(name) (int, name##_type)
#define WB_IN_EX(name) (const void *, name) WB_TYPE(name) WB_INT(name##_step)
#define WB_OUT_EX(name) (void *, name) WB_TYPE(name) WB_INT(name##_step)
#define WB_IN_LIST_EX(name) (const void *const *, name##_list) WB_TYPE(name) WB_INT(name##_step)
#define WB_OUT_LIST_EX(name) (void *const *, name##_list) WB_TYPE(name) WB_INT(name##_step)
#define WB_IN_STRIDED_EX(name) WB_IN_EX(name) (long long, name##_stride)
#define WB_OUT_STRIDED_EX(name) WB_OUT_EX(name) (long long, name##_stride)

/* Two macros take the pairs in turn. The name that is left over gets an ending that removes it. */
#define WB_ENDED(...) WB_PASTED(__VA_ARGS__)
#define WB_PASTED(...) __VA_ARGS__##_END
#define WB_TYPES(pairs) WB_ENDED(WB_ODD_TYPE pairs)
#define WB_ODD_TYPE(type, name) , type WB_EVEN_TYPE
#define WB_EVEN_TYPE(type, name) , type WB_ODD_TYPE
#define WB_ODD_TYPE_END
#define WB_EVEN_TYPE_END
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */
