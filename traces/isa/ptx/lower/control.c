/* Branches and the ends of functions. */
#include "traces/isa/ptx/lower/lowering.h"

static void branch_to(Lowering *lowering, Operand condition, const PtxOperand *label) {
    if (label->kind != OPERAND_LABEL)
        lowering_fail(lowering, "needs a label");
    else
        emit(lowering, make_branch(CODE_BRANCH_IF, lowering->site, condition,
                                   lowering->frame->first_label + label->index));
}

static void lower_branch(Lowering *lowering) {
    branch_to(lowering, lowering->guard, operand_at(lowering, 0));
}

/* The machine looks the target up, so of the tests that stand for that, only one is timed. */
static void lower_indexed_branch(Lowering *lowering) {
    Program *program = lowering->program;
    Operand index = source_at(lowering, 0, PTX_U32);
    const PtxOperand *labels = operand_at(lowering, 1);
    for (unsigned i = 0; i < item_count(labels) && !lowering->error; i++) {
        branch_to(lowering,
                  emit_free(lowering, CODE_EQUAL, index, constant(lowering, i), NEVER_HOLDS),
                  item_at(lowering, labels, i));
        program_step(program, program->steps->len - 1)->timed = i == 0;
    }
    emit_trap(lowering, "branches past the end of its table of labels");
}

static void lower_return(Lowering *lowering) {
    emit(lowering, make_branch(CODE_BRANCH_IF, lowering->site, lowering->guard,
                               lowering->frame->return_label));
}

static void lower_exit(Lowering *lowering) {
    emit(lowering, timed_step(lowering, CODE_EXIT, OP_CONTROL));
}

static void lower_trap(Lowering *lowering) {
    emit_trap(lowering, "reaches a trap, as __trap() and abort() do");
}

void lower_no_operation(Lowering *lowering) {
    emit(lowering, timed_step(lowering, CODE_BARRIER, OP_CONTROL));
}

/* Only the asynchronous proxy has accesses to wait for. */
static void lower_fence(Lowering *lowering) {
    static const char *const SHARED[] = {"shared",
                                         "shared::cta",
                                         "shared::cluster",
                                         "sync_restrict::shared::cta",
                                         "sync_restrict::shared::cluster",
                                         NULL};
    if (has_part(lowering, "mbarrier_init") ||
        (has_part(lowering, "proxy") && !has_part(lowering, "async"))) {
        lower_no_operation(lowering);
        return;
    }
    Step step = timed_step(lowering, CODE_BARRIER, OP_FENCE);
    step.instruction.fence = part_among(lowering, SHARED) >= 0 ? FENCE_SHARED
                             : has_part(lowering, "cta")       ? FENCE_BLOCK
                                                               : FENCE_DEVICE;
    emit(lowering, step);
}

const InstructionRule CONTROL_RULES[] = {{"bra", lower_branch, GUARD_BY_ITSELF},
                                         {"brx", lower_indexed_branch, GUARD_BY_BRANCH},
                                         {"call", lower_function_call, GUARD_BY_BRANCH},
                                         {"ret", lower_return, GUARD_BY_ITSELF},
                                         {"exit", lower_exit, GUARD_BY_BRANCH},
                                         {"trap", lower_trap, GUARD_BY_BRANCH},
                                         {"brkpt", lower_trap, GUARD_BY_BRANCH},
                                         {"membar", lower_fence, GUARD_BY_BRANCH},
                                         {"fence", lower_fence, GUARD_BY_BRANCH},
                                         {"bar.warp", lower_no_operation, GUARD_BY_ITSELF},
                                         {"pmevent", lower_no_operation, GUARD_BY_ITSELF},
                                         {"griddepcontrol", lower_no_operation, GUARD_BY_ITSELF},
                                         {0}};
