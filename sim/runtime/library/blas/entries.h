/* Defines every call of one library from the tables that its header declares them from. The file
 * that includes this has defined WB_NAME and SPELLING. To C, all pointers and all enumerations
 * look alike. */
#pragma once

#include "sim/runtime/library/blas/arguments.h"
#include "traces/toolchain/include/warpsim/blas/parameters.h"

#define WB_HANDLE BlasHandle *
#define WB_STREAM void *
#define WB_POINTER_MODE int
#define WB_ATOMICS_MODE int
#define WB_MATH_MODE int
#define WB_OPERATION_TYPE int
#define WB_FILL_TYPE int
#define WB_SIDE_TYPE int
#define WB_DIAGONAL_TYPE int
#define WB_HALF void
#define WB_FLOAT_PAIR void
#define WB_DOUBLE_PAIR void

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and names. */
#define ODD_PARAMETER(type, name) , type name EVEN_PARAMETER
#define EVEN_PARAMETER(type, name) , type name ODD_PARAMETER
#define ODD_PARAMETER_END
#define EVEN_PARAMETER_END
#define ODD_MEMBER(type, name)                                                                     \
    given.name = name;                                                                             \
    EVEN_MEMBER
#define EVEN_MEMBER(type, name)                                                                    \
    given.name = name;                                                                             \
    ODD_MEMBER
#define ODD_MEMBER_END
#define EVEN_MEMBER_END

#define WB_HELPER(Name, name, parameters, action)                                                  \
    int WB_NAME(Name, name) parameters;                                                            \
    int WB_NAME(Name, name) parameters {                                                           \
        return SPELLING.statuses[action];                                                          \
    }

#define ENTRY(function, routine, precision, pairs)                                                 \
    int function(const BlasHandle *handle WB_ENDED(ODD_PARAMETER pairs));                          \
    int function(const BlasHandle *handle WB_ENDED(ODD_PARAMETER pairs)) {                         \
        Arguments given;                                                                           \
        blas_start(&given, &SPELLING, __func__, routine, TYPE_##precision, sizeof(WB_SIZE));       \
        WB_ENDED(ODD_MEMBER pairs)                                                                 \
        return blas_call(handle, &given);                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#include "traces/toolchain/include/warpsim/blas/helpers.def"

#define WB_SIZE int
#define WB_ROUTINE(Name, name, ...) ENTRY(WB_NAME(Name, name), __VA_ARGS__)
#include "traces/toolchain/include/warpsim/blas/routines.def"
#undef WB_SIZE
#undef WB_ROUTINE

#define WB_SIZE int64_t
#define WB_ROUTINE(Name, name, ...) ENTRY(WB_NAME(Name##_64, name##_64), __VA_ARGS__)
#include "traces/toolchain/include/warpsim/blas/routines.def"

#define STATUS_NAMED(status)                                                                       \
    case status: return #status
