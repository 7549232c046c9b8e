/* The requests that an operation would send to the L2 if the L1 held nothing. */
#pragma once

#include "sim/core/l1.h"
#include "sim/core/stages.h"

typedef void (*RequestVisitor)(void *context, const WarpOp *op, const LineRequest *request);

static inline bool makes_requests(const WarpOp *op) {
    return op->access.mask &&
           (is_bulk(op->instruction) ||
            (is_memory_class(op->instruction->op_class) && op->space <= SPACE_LOCAL));
}

/* `slot` is the warp's place on the GPU, which decides where its local memory lies. */
void visit_requests(const Replay *replay, const WarpOp *op, uint64_t slot, RequestVisitor visit,
                    void *context);
