/* Puts a call into its handle's stream, and does it there. */
#include "sim/runtime/library/blas/call.h"
#include "sim/runtime/library/errors.h"

static void *place_of(const Call *call, const char *name, const Scalar *scalar) {
    return call->has_device_scalars
               ? blas_reach(call, name, scalar->address, BLAS_ELEMENTS[scalar->type].bytes)
               : host_view(scalar->address);
}

/* A factor of 0 hides what it multiplies, be that a NaN or a null pointer. */
static void leave_out_zeros(Call *call) {
    Operand *operands = call->operands;
    bool is_geam = call->routine == &BLAS_ROUTINES[GEAM];
    if (call->alpha.value == 0 && call->routine == &BLAS_ROUTINES[GEMM]) {
        call->k = call->cost.k = 0;
        operands[A].access = operands[B].access = UNUSED;
    }
    if (call->alpha.value == 0 && is_geam)
        operands[A].access = UNUSED;
    if (call->beta.value == 0)
        operands[is_geam ? B : OLD_C].access = UNUSED;
}

static void read_factors(Call *call) {
    if (call->alpha.address != NO_SCALAR)
        call->alpha.value = blas_load(call->alpha.type, place_of(call, "alpha", &call->alpha), 0);
    if (call->beta.address != NO_SCALAR)
        call->beta.value = blas_load(call->beta.type, place_of(call, "beta", &call->beta), 0);
    leave_out_zeros(call);
}

static bool has_work(const Call *call) {
    for (const Operand *each = call->operands; each < call->operands + OPERAND_COUNT; each++)
        if (!is_empty(each) && (each->access & WRITE || call->routine->traits & REDUCES))
            return call->batch > 0;
    return false;
}

static bool lacks_operand(const Call *call) {
    for (const Operand *each = call->operands; each < call->operands + OPERAND_COUNT; each++)
        if (!is_empty(each) && !each->start && !each->list)
            return true;
    return false;
}

/* A graph keeps the call, and reads the scalars that lie in device memory at each launch. */
static cudaError_t run_call(Request in_stream, const void *arguments) {
    Call call = *(const Call *)arguments;
    if (has_work(&call)) {
        if (call.has_device_scalars)
            read_factors(&call);
        blas_compute(&call);
        OperatorCall timed = blas_operator(&call);
        in_stream.kind = REQUEST_OPERATOR;
        in_stream.payload_bytes = sizeof timed;
        Status status = ask(in_stream, &timed).status;
        if (status)
            return (cudaError_t)status;
    }
    if (call.routine->traits & REDUCES)
        blas_store(call.result.type, place_of(&call, "the result", &call.result), 0,
                   call.result.value);
    return cudaSuccess;
}

static BlasStatus submit_call(Call *call, cudaStream_t stream) {
    bool reduces = call->routine->traits & REDUCES;
    if (!has_work(call) && !reduces)
        return BLAS_OK;
    if (!call->alpha.address || !call->beta.address || !call->result.address)
        return BLAS_BAD_POINTER;
    if (!call->has_device_scalars) {
        read_factors(call);
        if (lacks_operand(call))
            return BLAS_BAD_POINTER;
    }
    if (is_on_host(call)) {
        blas_compute(call);
        return BLAS_OK;
    }
    /* A result for the host has to be waited for. */
    bool has_failed = sticky_error() || submit(stream, run_call, call, sizeof *call) ||
                      (reduces && !call->has_device_scalars && cudaStreamSynchronize(stream));
    return has_failed ? BLAS_EXECUTION_FAILED : BLAS_OK;
}

int blas_call(const BlasHandle *handle, const Arguments *given) {
    LOCK_LIBRARY;
    Call call;
    BlasStatus status = blas_decode(handle, given, &call);
    if (status == BLAS_OK)
        status = submit_call(&call, handle->stream);
    if (given->host_info)
        *given->host_info = status == BLAS_OK ? 0 : -1;
    return given->spelling->statuses[status];
}
