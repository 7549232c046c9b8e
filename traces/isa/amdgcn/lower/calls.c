/* Calls are inlined, with the instructions that the real call runs. */
#include "traces/isa/amdgcn/lower/lowering.h"

#include "traces/isa/amdgcn/lower/outline.h"

enum { MOST_CALL_DEPTH = 100, MOST_LOWERED_TO_RECURSE = 50 * 1000 };
enum { RETURN_REGISTER = 30 }; /* of the calling convention */

static bool is_too_deep(const Lowering *lowering, const AmdFunction *function) {
    unsigned depth = 0, recursion = 0;
    for (const Frame *frame = lowering->frame; frame; frame = frame->caller, depth++)
        recursion += frame->function == function;
    return depth > MOST_CALL_DEPTH ||
           (recursion &&
            recursion >= most_recursion(lowering->program, amd_count_calls(function))) ||
           (recursion && lowering->instructions_lowered > MOST_LOWERED_TO_RECURSE);
}

static void enter(Lowering *lowering, const AmdFunction *function, GArray *returns) {
    if (is_too_deep(lowering, function)) {
        end_in_trap(lowering,
                    "recurses deeper than warpsim inlines; write the recursion as a loop");
        return;
    }
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(Arrival));
    walk_function(lowering, &(Frame){function, lowering->frame, own});
    g_array_append_vals(returns, own->data, own->len);
}

static void continue_from(Lowering *lowering, Arrival arrival) {
    g_autoptr(GArray) arrivals = g_array_new(false, false, sizeof(Arrival));
    g_array_append_val(arrivals, arrival);
    join_arrivals(lowering, arrivals, arrival.edge.from->loop_depth, NULL);
}

/* A pointer that is not known is compared with each function that the kernel may reach. */
static void enter_target(Lowering *lowering, Node *target, GArray *returns) {
    for (unsigned i = 0; i < lowering->functions->len && !lowering->error; i++) {
        const AmdFunction *function = lowering->functions->pdata[i];
        Node *test = with_number(lowering->graph, CODE_EQUAL, target,
                                 (int64_t)amd_function_address(lowering->module, function));
        if (function->is_kernel || is_number(test, 0))
            continue;
        if (is_number(test, 1)) {
            enter(lowering, function, returns);
            return;
        }
        add_effect(lowering, make_step(CODE_BRANCH_IF, lowering->site), &test, 1);
        Arrival otherwise = leave_block(lowering, false, lowering->block->present);
        continue_from(lowering, leave_block(lowering, true, lowering->block->present));
        enter(lowering, function, returns);
        continue_from(lowering, otherwise);
    }
    end_in_trap(lowering, "calls through a pointer that leads to no function of the file");
}

/* The lanes that scalar registers were spilled to are the same after a call, by the convention. */
static void call(Lowering *lowering, Node *target) {
    unsigned depth = lowering->block->loop_depth, first_slot = lowering->first_spill_slot;
    uint32_t site = lowering->site;
    take_time(lowering, OP_BRANCH, 0);
    finish_timing(lowering);
    Arrival before = leave_block(lowering, false, NULL);
    g_autoptr(GArray) returns = g_array_new(false, false, sizeof(Arrival));
    enter_target(lowering, target, returns);
    lowering->site = site;
    lowering->jumps = lowering->graph->none;
    if (returns->len == 0 || lowering->error)
        return;
    join_arrivals(lowering, returns, depth, NULL);
    for (unsigned cell = first_slot; cell < lowering->cell_count; cell++)
        lowering->cells[cell] = before.cells[cell];
}

static void lower_call(Lowering *lowering) {
    const AmdOperand *callee = nth_operand(lowering, 1);
    Node *target = callee->kind == AMD_NAME ? symbol_address(lowering, callee)
                                            : read_operand(lowering, callee, PTX_B64);
    write_operand(lowering, nth_operand(lowering, 0), number(lowering->graph, RETURN_ADDRESS));
    call(lowering, target);
}

/* It is a long branch, a return, or a call in the place of one. */
static void lower_jump_to_register(Lowering *lowering) {
    const AmdFunction *function = lowering->frame->function;
    const AmdInstruction *first = &g_array_index(function->instructions, AmdInstruction, 0);
    const AmdOperand *pointer = nth_operand(lowering, 0);
    Node *target = read_operand(lowering, pointer, PTX_B64);
    if (branch_target(function, (unsigned)(lowering->instruction - first))) {
        branch_on(lowering, lowering->graph->all, JUMPS_IF_ANY_HOLDS);
        return;
    }
    if (target->is_known ? target->value == RETURN_ADDRESS : pointer->index == RETURN_REGISTER)
        take_time(lowering, OP_BRANCH, 0);
    else
        call(lowering, target);
    if (!lowering->block)
        return;
    Arrival arrival = leave_block(lowering, false, lowering->block->present);
    g_array_append_val(lowering->frame->returns, arrival);
    lowering->block = NULL;
}

/* Symbols give their whole address, so the program counter that it is added to is 0. */
static void lower_program_counter(Lowering *lowering) {
    write_operand(lowering, nth_operand(lowering, 0), number(lowering->graph, 0));
    take_time(lowering, OP_UNIFORM, 0);
}

const InstructionRule CALL_RULES[] = {{"s_swappc_b64", lower_call},
                                      {"s_call_b64", lower_call},
                                      {"s_setpc_b64", lower_jump_to_register},
                                      {"s_getpc_b64", lower_program_counter},
                                      {0}};
