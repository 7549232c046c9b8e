/* What the passes know of a program: its basic blocks, and where registers are written and live.
 * It describes the steps as they were when it was made. */
#pragma once

#include "traces/simt/program.h"

enum { NO_BLOCK = -1 };

typedef struct {
    unsigned first, end;    /* steps */
    int fall, taken;        /* the blocks that follow, or NO_BLOCK */
    unsigned earliest_from; /* the first block that leads here */
    int latch;              /* the last block that leads back here, or NO_BLOCK */
    unsigned depth;         /* in loops */
} BasicBlock;

typedef struct {
    unsigned writes, reads;
    unsigned definition; /* the last step that writes it */
    bool is_fixed;       /* one step writes it, before any reads it: it is in SSA form */
    int bit;             /* in the live sets; -1 if it never outlives a block */
} RegisterUse;

typedef struct {
    Program *program;
    BasicBlock *blocks;
    unsigned block_count;
    unsigned *block_of_step;
    RegisterUse *registers;
    unsigned register_count;
    GArray *lasting; /* the Operand of each bit */
    size_t words;    /* of a live set */
    uint64_t *live_in;
} Flow;

Flow *flow_new(Program *program);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)

static inline uint64_t *live_set(const Flow *flow, unsigned block) {
    return flow->live_in + block * flow->words;
}

static inline bool set_holds(const Flow *flow, const uint64_t *set, Operand reg) {
    int bit = flow->registers[reg].bit;
    return bit >= 0 && set[bit / 64] >> (unsigned)(bit % 64) & 1U;
}

static inline bool is_live_into(const Flow *flow, int block, Operand reg) {
    return block != NO_BLOCK && set_holds(flow, live_set(flow, (unsigned)block), reg);
}

/* The one step that makes the operand, or null. */
static inline Step *fixed_definition(const Flow *flow, Operand operand) {
    return operand >= 0 && flow->registers[operand].is_fixed
               ? program_step(flow->program, flow->registers[operand].definition)
               : NULL;
}

static inline Step *last_step(const Flow *flow, unsigned block) {
    return program_step(flow->program, flow->blocks[block].end - 1);
}

/* Lanes that a guard holds back keep what the results held. */
static inline bool is_guarded(const Step *step) {
    return step->pointer_bytes && step->operands[GUARD] != ALWAYS_HOLDS;
}

static inline bool is_pure(const Step *step) {
    return step->code <= CODE_CUSTOM;
}

/* Whether a lane that runs it again with the same operands gets the same results. Loads only count
 * once it is known which arrays are written. */
static inline bool is_repeatable(const Program *program, const Step *step) {
    if (step->code == CODE_LOAD)
        return step->computed && !step->is_volatile &&
               !program_array(program, step->array)->is_written;
    return step->code < CODE_SHUFFLE && !step->reads_clock;
}

static inline bool step_reads(const Step *step, Operand reg) {
    for (unsigned k = 0; k < step->operand_count; k++)
        if (step->operands[k] == reg)
            return true;
    return false;
}

static inline bool step_writes(const Step *step, Operand reg) {
    for (unsigned k = 0; k < step->result_count; k++)
        if (step->results[k] == reg)
            return true;
    return false;
}

/* One of the executor's own integer functions of three operands. */
static inline bool is_integer_code(const Step *step) {
    return step->code <= CODE_SELECT;
}

static inline void drop_waits(Step *step) {
    step->operand_count -= step->wait_count;
    step->wait_count = 0;
}
