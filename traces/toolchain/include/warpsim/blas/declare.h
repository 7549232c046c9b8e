/* Declares the routines of one library. Its header has defined WB_NAME, which picks a name,
 * and the types that the tables ask for. */

#include "parameters.h"

#define WB_HELPER(Name, name, parameters, action) WB_STATUS WB_NAME(Name, name) parameters;
#include "helpers.def"

/* Programs often have macros with the names of the precisions. */
#pragma push_macro("S")
#pragma push_macro("D")
#pragma push_macro("C")
#pragma push_macro("Z")
#pragma push_macro("H")
#undef S
#undef D
#undef C
#undef Z
#undef H

#define WB_SIZE int
#define WB_ROUTINE(Name, name, ROUTINE, precision, pairs)                                          \
    WB_STATUS WB_NAME(Name, name)(WB_HANDLE WB_TYPES(pairs));
#include "routines.def"
#undef WB_SIZE
#undef WB_ROUTINE

#define WB_SIZE int64_t
#define WB_ROUTINE(Name, name, ROUTINE, precision, pairs)                                          \
    WB_STATUS WB_NAME(Name##_64, name##_64)(WB_HANDLE WB_TYPES(pairs));
#include "routines.def"
#undef WB_SIZE
#undef WB_ROUTINE

#pragma pop_macro("S")
#pragma pop_macro("D")
#pragma pop_macro("C")
#pragma pop_macro("Z")
#pragma pop_macro("H")

#undef WB_HELPER
#undef WB_NAME
#undef WB_STATUS
#undef WB_HANDLE
#undef WB_STREAM
#undef WB_POINTER_MODE
#undef WB_ATOMICS_MODE
#undef WB_MATH_MODE
#undef WB_OPERATION_TYPE
#undef WB_FILL_TYPE
#undef WB_SIDE_TYPE
#undef WB_DIAGONAL_TYPE
#undef WB_HALF
#undef WB_FLOAT_PAIR
#undef WB_DOUBLE_PAIR
#undef WB_IS_ROCBLAS
