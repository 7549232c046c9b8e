/* Waits, barriers, modes and hints. */
#include "traces/isa/amdgcn/lower/lowering.h"

static unsigned immediate(Lowering *lowering) {
    const AmdInstruction *instruction = lowering->instruction;
    return (unsigned)nth_operand(lowering, MAX(instruction->operand_count, 1) - 1)->value;
}

static void wait_for(Step *wait, WaitCounter counter, int64_t most) {
    if (most < 0)
        return;
    wait->instruction.counters |= (uint8_t)(1U << counter);
    wait->instruction.most_outstanding[counter] = (uint8_t)most;
}

/* Up to RDNA 3, lgkmcnt counts both the LDS and scalar loads. */
static void lower_combined_wait(Lowering *lowering) {
    Step wait = issued_step(lowering, CODE_CUSTOM, OP_WAIT);
    int64_t loads = modifier_value(lowering, "vmcnt", 0, -1);
    int64_t shared = modifier_value(lowering, "lgkmcnt", 0, -1);
    unsigned bits = lowering->instruction->operand_count ? immediate(lowering) : 0;
    unsigned generation = lowering->module->generation;
    if (lowering->instruction->operand_count) { /* the fields as they are encoded */
        loads = generation >= 11 ? bits >> 10U & 63U : (bits & 15U) | (bits >> 14U & 3U) << 4U;
        shared = generation >= 11 ? bits >> 4U & 63U : bits >> 8U & (generation == 9 ? 15U : 63U);
    }
    wait_for(&wait, WAIT_LOADS, loads);
    wait_for(&wait, WAIT_SHARED, shared);
    add_effect(lowering, wait, NULL, 0);
}

/* Where it names two counters, the LDS's count is the low byte and the other the next. */
static void lower_named_wait(Lowering *lowering) {
    static const struct {
        const char *word;
        WaitCounter counter;
    } COUNTERS[] = {{"loadcnt", WAIT_LOADS}, {"vmcnt", WAIT_LOADS},  {"storecnt", WAIT_STORES},
                    {"vscnt", WAIT_STORES},  {"dscnt", WAIT_SHARED}, {"lgkmcnt", WAIT_SHARED},
                    {"kmcnt", WAIT_SCALAR}};
    Step wait = issued_step(lowering, CODE_CUSTOM, OP_WAIT);
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++) {
        unsigned shift = COUNTERS[i].counter != WAIT_SHARED && has_word(lowering, "dscnt") ? 8 : 0;
        if (has_word(lowering, COUNTERS[i].word))
            wait_for(&wait, COUNTERS[i].counter, immediate(lowering) >> shift & 63U);
    }
    add_effect(lowering, wait, NULL, 0);
}

/* The hardware's barrier counts waves, whichever of their lanes are on. */
static bool arrive_as_wave(G_GNUC_UNUSED Warp *warp, G_GNUC_UNUSED const Step *step,
                           G_GNUC_UNUSED WarpOp *op) {
    return true;
}

static void lower_barrier(Lowering *lowering) {
    Step barrier = issued_step(lowering, CODE_BARRIER, OP_BARRIER);
    barrier.action = arrive_as_wave;
    add_effect(lowering, barrier, NULL, 0);
    lowering->needs_whole_wave |= lowering->block->lacks_lanes;
}

static void lower_end(Lowering *lowering) {
    add_effect(lowering, issued_step(lowering, CODE_EXIT, OP_CONTROL), NULL, 0);
    lowering->block = NULL;
}

static void lower_jump(Lowering *lowering) {
    branch_on(lowering, lowering->graph->all, JUMPS_IF_ANY_HOLDS);
}

static void lower_issue_slot(Lowering *lowering) {
    take_time(lowering, OP_CONTROL, 0);
}

/* The scoreboard already makes the waits that these ask for. */
static void lower_hint(G_GNUC_UNUSED Lowering *lowering) {
}

static void lower_trap(Lowering *lowering) {
    enum { DEBUGGER_TRAP = 3 };
    if (immediate(lowering) == DEBUGGER_TRAP)
        lower_issue_slot(lowering);
    else
        end_in_trap(lowering, "reaches a trap, as abort() does");
}

/* s_sleep counts in 64 cycles, which are 16 turns of a wave of 64. */
static void lower_idling(Lowering *lowering) {
    enum { TURNS_OF_SLEEP = 16 };
    Step idle = issued_step(lowering, CODE_CUSTOM, OP_CONTROL);
    unsigned turns = immediate(lowering) * (has_word(lowering, "sleep") ? TURNS_OF_SLEEP : 1);
    idle.instruction.idle_turns = (uint8_t)MIN(turns, UINT8_MAX);
    add_effect(lowering, idle, NULL, 0);
}

static void lower_clock(Lowering *lowering) {
    Step step = make_step(CODE_SHUFFLE, lowering->site);
    step.action = run_clock;
    step.reads_clock = true;
    Node *time =
        effect_result(lowering->graph, lowering->block, add_effect(lowering, step, NULL, 0), 64);
    time->is_uniform = true;
    write_operand(lowering, nth_operand(lowering, 0), time);
    take_time(lowering, OP_UNIFORM, 0);
}

/* The hardware's other registers, such as the number of the CU, read as 0. */
static void lower_hardware_register(Lowering *lowering) {
    if (modifier_says(lowering, "hwreg", "SHADER_CYCLES") &&
        !modifier_says(lowering, "hwreg", "_HI")) {
        lower_clock(lowering);
        return;
    }
    write_operand(lowering, nth_operand(lowering, 0), number(lowering->graph, 0));
    take_time(lowering, OP_UNIFORM, 0);
}

static void lower_indexing_mode(Lowering *lowering) {
    static const char *const OPERANDS[] = {"SRC0", "SRC1", "SRC2", "DST"};
    if (!has_word(lowering, "off"))
        set_cell(lowering, M0, read_at(lowering, 0));
    for (unsigned i = 0; i < G_N_ELEMENTS(OPERANDS) && !has_word(lowering, "idx_idx"); i++)
        lowering->indexed_operands = (lowering->indexed_operands & ~(1U << i)) |
                                     (unsigned)modifier_says(lowering, "gpr_idx", OPERANDS[i]) << i;
    take_time(lowering, OP_UNIFORM, 0);
}

const InstructionRule WAVE_CONTROL_RULES[] = {{"s_endpgm", lower_end},
                                              {"s_branch", lower_jump},
                                              {"s_trap", lower_trap},
                                              {"s_barrier", lower_barrier},
                                              {"s_barrier_wait", lower_barrier},
                                              {"s_barrier_signal", lower_issue_slot},
                                              {"s_waitcnt", lower_combined_wait},
                                              {"s_waitcnt_depctr", lower_hint},
                                              {"s_wait_alu", lower_hint},
                                              {"s_delay_alu", lower_hint},
                                              {"s_wait*cnt", lower_named_wait},
                                              {"s_nop", lower_idling},
                                              {"s_sleep", lower_idling},
                                              {"s_memtime", lower_clock},
                                              {"s_memrealtime", lower_clock},
                                              {"s_sendmsg_rtn_b??", lower_clock},
                                              {"s_getreg_b32", lower_hardware_register},
                                              {"s_set_gpr_idx_*", lower_indexing_mode},
                                              /* Modes, priorities, and the upkeep of caches. */
                                              {"s_clause", lower_issue_slot},
                                              {"s_setreg_*", lower_issue_slot},
                                              {"s_*_mode", lower_issue_slot},
                                              {"s_setprio", lower_issue_slot},
                                              {"s_sendmsg", lower_issue_slot},
                                              {"s_*prefetch*", lower_issue_slot},
                                              {"s_?cache_*", lower_issue_slot},
                                              {"s_*perflevel", lower_issue_slot},
                                              {"s_ttracedata*", lower_issue_slot},
                                              {"s_version", lower_issue_slot},
                                              {"s_wakeup", lower_issue_slot},
                                              {"s_sleep_var", lower_issue_slot},
                                              {"s_code_end", lower_issue_slot},
                                              {"v_nop", lower_issue_slot},
                                              {"buffer_*inv*", lower_issue_slot},
                                              {"buffer_wb*", lower_issue_slot},
                                              {"global_inv", lower_issue_slot},
                                              {"global_wb*", lower_issue_slot},
                                              {0}};
