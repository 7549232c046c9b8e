/* The state of turning a kernel's instructions into steps, and what each kind of them needs for it.
 * After an error every helper goes on giving harmless answers, so callers need not check. */
#pragma once

#include "traces/isa/ptx/lower.h"
#include "traces/isa/ptx/run/actions.h"
#include "traces/isa/sites.h"

/* A function at one of its calls. All are inlined. */
typedef struct Frame {
    const PtxFunction *function;
    const struct Frame *caller;
    Operand first_register;
    unsigned first_label, return_label;
    GHashTable *passed;   /* PtxVariable -> the GArray of pieces that a call passes through it */
    GHashTable *locals;   /* PtxVariable -> its address */
    GHashTable *policies; /* a register's number -> the CacheHint that createpolicy put in it */
} Frame;

typedef struct {
    Operand temporary, reg;
} HeldResult;

typedef struct {
    const PtxLaunch *launch;
    const Gpu *gpu;
    Program *program;
    GError *error;

    Frame *frame;
    const PtxInstruction *instruction;
    uint32_t site;
    Operand guard; /* of the instruction; ALWAYS_HOLDS without one */
    GArray *held;  /* HeldResult, while results have to pass the guard; else null */

    GHashTable *addresses; /* PtxVariable -> its address */
    Sites *sites;
    uint64_t parameters_address, dynamic_shared_address;
    Operand carry;               /* of add.cc */
    Operand barrier_turn;        /* see barriers.c */
    uint64_t barrier_sums;       /* likewise */
    uint64_t wave_shuffle_reach; /* the distances of wave-wide shuffles, or-ed */
    Operand stack_used;          /* the bytes that alloca has taken */
    uint64_t stack_top;          /* 0 until the stack is used */
} Lowering;

typedef enum {
    GUARD_BY_BRANCH, /* round the instruction's steps */
    GUARD_BY_SELECT, /* of each result, for steps that do nothing else */
    GUARD_BY_ITSELF  /* it reads `guard` */
} Guarding;

/* Tables of these end with a null name. The longest name that starts an opcode takes it. */
typedef struct {
    const char *name; /* as "ld" or "cp.async.bulk" */
    void (*lower)(Lowering *lowering);
    Guarding guarding;
} InstructionRule;

extern const InstructionRule ACCESS_RULES[], BARRIER_RULES[], CONTROL_RULES[], LANE_RULES[],
    MOVE_RULES[], MMA_RULES[], WMMA_RULES[], WGMMA_RULES[], TCGEN05_RULES[], COPY_RULES[],
    SIGNAL_RULES[], FIVE_INPUT_RULES[], STACK_RULES[], CACHE_RULES[], CLUSTER_RULES[];

/* Takes an issue slot, and keeps the steps round it in order. */
void lower_no_operation(Lowering *lowering);

/* For what no rule names. */
void lower_arithmetic(Lowering *lowering);

/* The result of a scalar instruction of at most 32 bits, on these inputs in place of its own. */
Operand emit_scalar(Lowering *lowering, const PtxInstruction *instruction,
                    const Operand inputs[MAX_SCALAR_INPUTS]);

/* Joins parts of `bits` each, the lowest first, in no time (moves.c). */
Operand emit_packed(Lowering *lowering, const PtxOperand *parts, unsigned count, unsigned bits);

/* Lowers the frame's function. */
void lower_body(Lowering *lowering, Frame *frame);
Frame frame_new(Lowering *lowering, const PtxFunction *function);
void frame_clear(Frame *frame);

/* Errors, which name the instruction and its line (sites.c). */
void refuse_instruction(Lowering *lowering);
uint32_t site_of(Lowering *lowering, const PtxInstruction *instruction);

/* Operands (operands.c). */
static inline bool has_part(const Lowering *lowering, const char *part) {
    return ptx_has_part(lowering->instruction, part);
}

/* The place among `parts`, which end with null, of the first that the opcode has; or -1. */
int part_among(const Lowering *lowering, const char *const *parts);

const PtxOperand *operand_at(Lowering *lowering, unsigned index);

/* A vector, list or pair has its items, and anything else is its own only one. */
unsigned item_count(const PtxOperand *operand);
const PtxOperand *item_at(Lowering *lowering, const PtxOperand *operand, unsigned index);

Operand constant(Lowering *lowering, int64_t value);
Operand source_of(Lowering *lowering, const PtxOperand *operand, PtxType type);
Operand source_at(Lowering *lowering, unsigned index, PtxType type);
int64_t literal_at(Lowering *lowering, unsigned index);

/* [pointer + offset] */
Operand pointer_of(Lowering *lowering, const PtxOperand *address, int64_t *offset);

/* Adds the register to the step's results, which are then cut to its size. */
void add_destination(Lowering *lowering, Step *step, const PtxOperand *operand);
unsigned register_bits(const Lowering *lowering, const PtxOperand *operand);
Operand temporary(Lowering *lowering, unsigned bits);

/* Steps (emit.c). */
void emit(Lowering *lowering, Step step);
Step timed_step(const Lowering *lowering, Opcode code, OpClass op_class);

/* An untimed function of a, b and c, in a new register. What uses it waits for them. */
Operand emit_free(Lowering *lowering, Opcode code, Operand a, Operand b, Operand c);
Operand emit_wrapped(Lowering *lowering, Operand value, unsigned bits);

/* The step is the last of these machine instructions, written as scalar/sequence.h says. */
void emit_costed(Lowering *lowering, Step step, const char *cost);

void emit_copy(Lowering *lowering, const PtxOperand *destination, Operand value);
void emit_copy_to(Lowering *lowering, Operand reg, Operand value);

/* Skips what follows where the condition fails, as far as the label that it returns. */
unsigned emit_skip_unless(Lowering *lowering, Operand condition);
void emit_trap(Lowering *lowering, const char *cause);

/* An access of `elements` of this type, without data or results yet (accesses.c). */
Step access_step(Lowering *lowering, Opcode code, Operand pointer, int64_t offset, PtxType type,
                 unsigned elements);

/* These two read only the address and the data, and return the bytes of one lane. */
unsigned emit_store(Lowering *lowering);
unsigned emit_atomic(Lowering *lowering);

/* What the instruction's qualifiers and cache policy ask for (caches.c). */
CacheHint eviction_hint(Lowering *lowering);

/* Results that are not worked out (uncomputed.c). The step is untimed, and has none yet. */
Step uncomputed_step(const Lowering *lowering);
void add_waits_for(Lowering *lowering, Step *step, const PtxOperand *operand);

/* Variables (variables.c). */
void place_arrays(Lowering *lowering);
uint64_t address_of_variable(Lowering *lowering, const PtxVariable *variable);
uint64_t add_local_array(Lowering *lowering, const char *name, uint64_t bytes);

/* Shared memory that takes none of the block's. */
uint64_t add_hidden_shared_array(Lowering *lowering, const char *name, uint64_t bytes);

Operand special_register(Lowering *lowering, const char *name);

/* The parameters of calls (calls.c). The first two are false where the access is to no such. */
bool lower_passed_load(Lowering *lowering);
bool lower_passed_store(Lowering *lowering);
uint64_t address_of_passed(Lowering *lowering, const PtxVariable *variable);
void lower_function_call(Lowering *lowering);

/* The functions with a body whose address the module takes. The caller frees the list. */
GPtrArray *functions_pointed_to(const PtxModule *module);

/* Whether the function itself has an instruction of this name. */
bool has_instruction(const PtxFunction *function, const char *name);

/* Shows `visit` each instruction of the kernel and of the functions that it calls (reach.c). */
void visit_reached(const PtxModule *module, const PtxFunction *kernel,
                   void (*visit)(void *context, const PtxInstruction *instruction), void *context);
