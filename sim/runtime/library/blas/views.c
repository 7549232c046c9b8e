/* Gives the CPU's routines their operands. They work in device memory itself, except that an
 * operand of a narrow type is widened into a copy. */
#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/blas/call.h"
#include "sim/runtime/library/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const OPERAND_NAMES[OPERAND_COUNT] = {
    "A", "B", "C", "x", "y", "the matrix that is copied", "the pivots", "info"};

/* A batch often has thousands of matrices in one allocation, so the last one is kept in mind. */
static void *reach_within(const Call *call, const char *what, const void *start, uint64_t bytes,
                          Reply *allocation) {
    if (!is_in_arena(start) && start && gpu_facts()->shares_host_memory)
        return host_view(start);
    if (address_of(start) - allocation->value >= allocation->bytes)
        *allocation = locate(start);
    if (allocation->kind == MEMORY_UNKNOWN)
        refuse("%s got %p for %s, which is in no allocation of the GPU's", call->name, start, what);
    uint64_t room = allocation->value + allocation->bytes - address_of(start);
    if (bytes > room)
        refuse("%s needs %" PRIu64 " bytes of %s, whose allocation ends after %" PRIu64, call->name,
               bytes, what, room);
    return host_view(start);
}

void *blas_reach(const Call *call, const char *what, const void *start, uint64_t bytes) {
    return reach_within(call, what, start, bytes, &(Reply){.bytes = 0});
}

const char *blas_start_of(const Call *call, OperandName name, int64_t item) {
    const Operand *operand = &call->operands[name];
    if (operand->list)
        return ((const char *const *)host_view(operand->list))[item];
    return (const char *)operand->start +
           item * operand->stride * (int64_t)BLAS_ELEMENTS[operand->type].bytes;
}

static View stored_view(const Call *call, OperandName name, int64_t item, Reply *allocation) {
    const Operand *operand = &call->operands[name];
    if (pitch_of(operand) > INT_MAX)
        refuse("%s is not simulated for a step of 2^31 or more", call->name);
    const char *start = blas_start_of(call, name, item);
    if (is_on_host(call))
        return (View){pointer_to(address_of(start)), 1};
    uint64_t bytes,
        elements = (uint64_t)((operand->columns - 1) * pitch_of(operand) + operand->rows);
    if (__builtin_mul_overflow(elements, BLAS_ELEMENTS[operand->type].bytes, &bytes))
        bytes = UINT64_MAX;
    return (View){reach_within(call, OPERAND_NAMES[name], start, bytes, allocation),
                  (int)operand->step};
}

static void convert(const Operand *shape, ElementType to_type, View to, ElementType from_type,
                    View from) {
    for (int64_t j = 0; j < shape->columns; j++)
        for (int64_t i = 0; i < shape->rows; i++)
            blas_store(to_type, to.data, i + j * abs(to.step),
                       blas_load(from_type, from.data, i + j * abs(from.step)));
}

static bool is_narrow(const Call *call, OperandName name) {
    const Operand *operand = &call->operands[name];
    return name < OLD_C && !is_empty(operand) && operand->type != call->precision;
}

static View widened(const Call *call, const Operand *operand, View stored) {
    size_t bytes =
        (size_t)(operand->rows * operand->columns) * BLAS_ELEMENTS[call->precision].bytes;
    View wide = {resized(NULL, bytes), (int)(stored.step < 0 ? -operand->rows : operand->rows)};
    if (operand->access & READ)
        convert(operand, call->precision, wide, operand->type, stored);
    return wide;
}

static void compute_item(Call *call, int64_t item, Reply *allocations) {
    static char nothing[sizeof(Number)];
    const Operand *operands = call->operands;
    View stored[OPERAND_COUNT], views[OPERAND_COUNT];
    for (OperandName name = A; name < OPERAND_COUNT; name++)
        stored[name] = is_empty(&operands[name])
                           ? (View){nothing, operands[name].form == MATRIX ? INT_MAX : 0}
                           : stored_view(call, name, item, &allocations[name]);
    if (!is_empty(&operands[OLD_C]) && stored[OLD_C].data != stored[C].data)
        convert(&operands[C], operands[C].type, stored[C], operands[C].type, stored[OLD_C]);
    for (OperandName name = A; name < OPERAND_COUNT; name++)
        views[name] =
            is_narrow(call, name) ? widened(call, &operands[name], stored[name]) : stored[name];

    call->routine->compute(call, views);

    for (OperandName name = A; name < OPERAND_COUNT; name++) {
        if (!is_narrow(call, name))
            continue;
        if (operands[name].access & WRITE)
            convert(&operands[name], operands[name].type, stored[name], call->precision,
                    views[name]);
        free(views[name].data);
    }
}

void blas_compute(Call *call) {
    Reply allocations[OPERAND_COUNT] = {{.bytes = 0}};
    for (const Operand *each = call->operands; each < call->operands + OPERAND_COUNT; each++)
        if (each->list && !is_empty(each))
            blas_reach(call, "a list of pointers", each->list,
                       sizeof(void *) * (size_t)call->batch);
    for (int64_t item = 0; item < call->batch; item++)
        compute_item(call, item, allocations);
}
