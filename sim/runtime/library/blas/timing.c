/* Turns a call into the bundled kernel that does as much. Those know only real numbers. So a
 * complex matrix counts as one with twice the rows, and each of its elements as twice the
 * operations. */
#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/blas/call.h"

#include <inttypes.h>
#include <stdio.h>

#define DESCRIBE(timed, name, ...)                                                                 \
    ((void)snprintf((timed)->kernel, sizeof(timed)->kernel, name),                                 \
     (void)snprintf((timed)->settings, sizeof(timed)->settings, __VA_ARGS__))

static int parts_of(const Call *call) {
    return is_complex(call->precision) ? 2 : 1;
}

/* The vectors of an update of a matrix are too short to count. */
static void as_vector_op(const Call *call, OperatorCall *timed) {
    int counts[UPDATE + 1] = {0};
    int64_t stride = 1;
    ElementType type = call->precision;
    for (const Operand *each = call->operands; each < call->operands + OPERAND_COUNT; each++) {
        if (is_empty(each) || each->rows * each->columns < call->cost.n)
            continue;
        counts[each->access]++;
        type = each->type;
        if (each->form == VECTOR && pitch_of(each) > stride)
            stride = pitch_of(each);
    }
    /* Past a cache line, a longer stride only spreads the lines out. */
    enum { LONGEST_STRIDE = 65 };
    DESCRIBE(timed, "vector-op",
             "n=%" PRId64 " dtype=%s inputs=%d updated=%d outputs=%d stride=%d flops=%d reduces=%d",
             call->cost.n * parts_of(call), BLAS_ELEMENTS[type].format, counts[READ],
             counts[UPDATE], counts[WRITE],
             (int)(stride < LONGEST_STRIDE ? stride : LONGEST_STRIDE),
             call->cost.flops * parts_of(call), (call->routine->traits & REDUCES) != 0);
}

static void as_gemv(const Call *call, Cost cost, OperatorCall *timed) {
    DESCRIBE(timed, "gemv",
             "m=%" PRId64 " n=%" PRId64 " batch=%" PRId64 " dtype=%s transposed=%d flops=%d",
             cost.m * parts_of(call), cost.n, call->batch,
             BLAS_ELEMENTS[call->operands[A].type].format, cost.is_transposed,
             cost.flops * parts_of(call));
}

/* The kernel stores by rows, so it forms the transpose: C' = B' A'. */
static void as_gemm(const Call *call, OperatorCall *timed) {
    const Cost *cost = &call->cost;
    ElementType type = BLAS_ELEMENTS[call->operands[A].type].real;
    const Operand *c = &call->operands[is_empty(&call->operands[C]) ? A : C];
    DESCRIBE(
        timed, "gemm",
        "m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " batch=%" PRId64
        " dtype=%s layout=%s c_bits=%zu adds_to_c=%d",
        cost->n, cost->m * parts_of(call), (cost->k ? cost->k : 1) * parts_of(call), call->batch,
        type == TYPE_S && call->fast_format ? call->fast_format : BLAS_ELEMENTS[type].format,
        cost->is_transposed ? "nt" : "nn", 8 * BLAS_ELEMENTS[BLAS_ELEMENTS[c->type].real].bytes,
        c->access == UPDATE && call->beta.value != 0);
}

/* A library multiplies by a single column as gemv does. */
static void as_product(const Call *call, OperatorCall *timed) {
    Cost cost = call->cost;
    if (cost.n > 1 || !cost.k || call->operands[A].type == TYPE_INT8) {
        as_gemm(call, timed);
        return;
    }
    cost.n = cost.is_transposed ? cost.m : cost.k;
    cost.m = cost.is_transposed ? cost.k : cost.m;
    as_gemv(call, cost, timed);
}

static void note_allocations(const Call *call, Access access, uint64_t *addresses, size_t room) {
    size_t count = 0;
    for (OperandName name = A; name < OPERAND_COUNT && count < room; name++)
        if (!is_empty(&call->operands[name]) && call->operands[name].access & access)
            addresses[count++] = address_of(blas_start_of(call, name, 0));
    if (access == WRITE && call->routine->traits & REDUCES && call->has_device_scalars)
        addresses[0] = address_of(call->result.address);
}

OperatorCall blas_operator(const Call *call) {
    OperatorCall timed = {.name = ""};
    (void)snprintf(timed.name, sizeof timed.name, "%s", call->name);
    switch (call->cost.kernel) {
    case AS_VECTOR_OP: as_vector_op(call, &timed); break;
    case AS_GEMV: as_gemv(call, call->cost, &timed); break;
    case AS_GEMM: as_product(call, &timed); break;
    }
    note_allocations(call, READ, timed.reads, sizeof timed.reads / sizeof *timed.reads);
    note_allocations(call, WRITE, timed.writes, sizeof timed.writes / sizeof *timed.writes);
    return timed;
}
