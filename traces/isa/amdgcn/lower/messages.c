/* printf and assert. In place of calls to AMD's library, warpsim's headers leave comments that name
 * the registers of the arguments, and the parser takes those for instructions. */
#include "traces/simt/exec/messages.h"

#include "traces/isa/amdgcn/lower/lowering.h"

/* The lanes that are on come second, as in an access. */
static void add_message(Lowering *lowering, Step step, unsigned count) {
    Node *inputs[ASSERTED_FUNCTION + 1] = {read_at(lowering, 0), exec_test(lowering)};
    for (unsigned i = 1; i < count; i++)
        inputs[i + 1] = read_at(lowering, i);
    add_effect(lowering, step, inputs, count + 1);
}

static void lower_print(Lowering *lowering) {
    add_message(lowering, make_print(lowering->site), PRINT_ARGUMENTS);
}

static void lower_assertion(Lowering *lowering) {
    add_message(lowering, make_failed_assertion(lowering->site), ASSERTED_FUNCTION);
    lowering->block = NULL;
}

const InstructionRule MESSAGE_RULES[] = {
    {"warpsim_printf", lower_print}, {"warpsim_assert", lower_assertion}, {0}};
