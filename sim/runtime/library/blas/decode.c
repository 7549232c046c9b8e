/* Turns a program's arguments into a call, and checks them as the real libraries do. */
#include "sim/runtime/library/blas/call.h"
#include "sim/runtime/library/connection.h"
#include "traces/toolchain/include/library_types.h"
#include "traces/toolchain/include/warpsim/blas/rocblas_values.h"

#include <string.h>

enum { NO_LETTER = '?' };

void blas_start(Arguments *given, const Spelling *spelling, const char *name, RoutineName routine,
                ElementType precision, size_t index_bytes) {
    *given = (Arguments){.spelling = spelling, .name = name, .routine = routine, .batch = 1};
    given->precision = precision;
    given->index_type = index_bytes == sizeof(int64_t) ? TYPE_INT64 : TYPE_INT32;
    given->a_operation = given->b_operation = given->fill = given->side = given->diagonal = ABSENT;
    given->a_type = given->b_type = given->c_type = given->x_type = given->y_type = ABSENT;
    given->old_c_type = given->alpha_type = given->result_type = ABSENT;
    given->alpha = given->beta = given->result = NO_SCALAR;
    given->execution_type = given->compute_type = ABSENT;
}

/* HIP has CUDA's numbers, and rocBLAS has others. */
static ElementType type_of(int64_t value, ElementType otherwise) {
    static const int NUMBERS[][2] = {[TYPE_S] = {CUDA_R_32F, rocblas_datatype_f32_r},
                                     [TYPE_D] = {CUDA_R_64F, rocblas_datatype_f64_r},
                                     [TYPE_C] = {CUDA_C_32F, rocblas_datatype_f32_c},
                                     [TYPE_Z] = {CUDA_C_64F, rocblas_datatype_f64_c},
                                     [TYPE_H] = {CUDA_R_16F, rocblas_datatype_f16_r},
                                     [TYPE_BF16] = {CUDA_R_16BF, rocblas_datatype_bf16_r},
                                     [TYPE_INT8] = {CUDA_R_8I, rocblas_datatype_i8_r},
                                     [TYPE_INT32] = {CUDA_R_32I, rocblas_datatype_i32_r}};
    for (ElementType type = TYPE_S; type <= TYPE_INT32; type++)
        if (value == NUMBERS[type][0] || value == NUMBERS[type][1])
            return type;
    return value == ABSENT ? otherwise : TYPE_X;
}

/* The type of the sums, which alpha and beta have too. Older programs give a data type for it. */
static ElementType decode_compute_type(const Arguments *given, Call *call) {
    if (given->compute_type == ABSENT)
        return type_of(given->execution_type, given->precision);
    const ComputeType *row = given->spelling->compute_types;
    while (row->type != TYPE_X && row->value != given->compute_type)
        row++;
    if (row->fast_format)
        call->fast_format = row->fast_format;
    ElementType stored = type_of(given->c_type, TYPE_X);
    if (is_complex(stored) && BLAS_ELEMENTS[stored].real == row->type)
        return stored;
    return row->type == TYPE_X ? type_of(given->compute_type, TYPE_X) : row->type;
}

/* Whether sums of one type can be formed from operands of another, or be stored in it. */
static bool suits(ElementType sums, ElementType type, Access access) {
    if (sums == TYPE_INT32)
        return type == (access & WRITE ? TYPE_INT32 : TYPE_INT8);
    bool is_narrow = type == TYPE_H || type == TYPE_BF16 || (type == TYPE_INT8 && access == READ);
    return type == sums || (sums == TYPE_S && is_narrow);
}

static bool types_agree(const Call *call, ElementType sums) {
    const Operand *operands = call->operands;
    for (OperandName name = A; name < OLD_C; name++)
        if (operands[name].access && !suits(sums, operands[name].type, operands[name].access))
            return false;
    return operands[A].type == operands[B].type && operands[X].type != TYPE_INT8 &&
           (!operands[OLD_C].access || operands[OLD_C].type == operands[C].type) &&
           call->alpha.type != TYPE_X && call->result.type != TYPE_X;
}

#define OPERAND(name)                                                                              \
    ((Operand){.start = given->name,                                                               \
               .list = given->name##_list,                                                         \
               .step = given->name##_step,                                                         \
               .stride = given->name##_stride,                                                     \
               .type = type_of(given->name##_type, sums)})

static void decode_operands(const Arguments *given, ElementType sums, Call *call) {
    call->operands[A] = OPERAND(a);
    call->operands[B] = OPERAND(b);
    call->operands[C] = OPERAND(c);
    call->operands[X] = OPERAND(x);
    call->operands[Y] = OPERAND(y);
    call->operands[OLD_C] = OPERAND(old_c);
    call->operands[PIVOTS] = (Operand){.start = given->pivots, .type = TYPE_INT32};
    call->operands[INFO] = (Operand){.start = given->info, .stride = 1, .type = TYPE_INT32};
}

static void decode_scalars(const Arguments *given, ElementType sums, Call *call) {
    unsigned traits = call->routine->traits;
    ElementType real = BLAS_ELEMENTS[sums].real, result = traits & REAL_RESULT ? real : sums;
    call->alpha =
        (Scalar){given->alpha, type_of(given->alpha_type, traits & REAL_ALPHA ? real : sums), 1};
    call->beta = (Scalar){given->beta, traits & REAL_BETA ? real : sums, 1};
    call->result = (Scalar){
        given->result,
        type_of(given->result_type, traits & INDEX_RESULT ? given->index_type : result), 0};
}

static char letter_of(const Enumeration *enumeration, int value) {
    if (value == ABSENT)
        return enumeration->letters[0];
    size_t place = (size_t)((int64_t)value - enumeration->first);
    return (char)(place < strlen(enumeration->letters) ? enumeration->letters[place] : NO_LETTER);
}

static bool decode_letters(const Arguments *given, Call *call) {
    const Spelling *spelling = given->spelling;
    const char letters[] = {
        call->a_operation = letter_of(&spelling->operations, given->a_operation),
        call->b_operation = letter_of(&spelling->operations, given->b_operation),
        call->fill = letter_of(&spelling->fills, given->fill),
        call->side = letter_of(&spelling->sides, given->side),
        call->diagonal = letter_of(&spelling->diagonals, given->diagonal)};
    /* A complex matrix times its transpose is symmetric, and times its conjugate is Hermitian. */
    bool is_hermitian = given->routine == HERK || given->routine == HER2K;
    bool is_symmetric = given->routine == SYRK || given->routine == SYR2K;
    if (is_hermitian ? call->a_operation == 'T'
                     : is_symmetric && is_complex(given->precision) && call->a_operation == 'C')
        return false;
    return !memchr(letters, NO_LETTER, sizeof letters);
}

static bool steps_fit(const Call *call) {
    bool takes_zero = call->routine->traits & LEVEL_1 || call->routine == &BLAS_ROUTINES[DGMM];
    for (const Operand *each = call->operands; each < call->operands + OPERAND_COUNT; each++)
        if (each->form == MATRIX ? each->step < each->rows || each->step < 1
                                 : each->form == VECTOR && !each->step && !takes_zero)
            return false;
    return true;
}

static bool decode_sizes(const Arguments *given, Call *call) {
    unsigned traits = call->routine->traits;
    bool is_void =
        (traits & LEVEL_1 && given->n < 0) || (traits & FORWARDS_ONLY && given->x_step < 1);
    call->m = given->m;
    call->n = is_void ? 0 : given->n;
    call->k = given->k;
    call->kl = given->kl;
    call->ku = given->ku;
    call->batch = given->batch;
    const int64_t sizes[] = {call->m, call->n, call->k, call->kl, call->ku, call->batch};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (sizes[i] < 0)
            return false;
        if (sizes[i] > INT_MAX)
            refuse("%s is not simulated for a size of 2^31 or more", call->name);
    }
    return true;
}

BlasStatus blas_decode(const BlasHandle *handle, const Arguments *given, Call *call) {
    if (!handle)
        return BLAS_NO_HANDLE;
    *call = (Call){.name = given->name,
                   .routine = &BLAS_ROUTINES[given->routine],
                   .fast_format = given->spelling->fast_format_of(handle->math_mode),
                   .has_device_scalars = handle->pointer_mode};
    if (!decode_letters(given, call))
        return BLAS_BAD_ENUMERATION;
    if (!decode_sizes(given, call))
        return BLAS_BAD_SIZE;
    ElementType sums = decode_compute_type(given, call);
    if (sums == TYPE_X)
        return BLAS_NOT_SUPPORTED;
    call->precision = BLAS_ELEMENTS[sums].working;
    decode_operands(given, sums, call);
    decode_scalars(given, sums, call);
    call->routine->shape(call);
    if (!steps_fit(call))
        return BLAS_BAD_SIZE;
    return types_agree(call, sums) ? BLAS_OK : BLAS_NOT_SUPPORTED;
}
