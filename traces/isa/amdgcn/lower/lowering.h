/* The state of turning a kernel's instructions into a graph, and what each kind of them needs for
 * it. After an error every helper goes on giving harmless answers, so callers need not check. */
#pragma once

#include "traces/isa/amdgcn/graph/graph.h"
#include "traces/isa/amdgcn/lower.h"
#include "traces/isa/sites.h"

/* A cell holds the node of one register: the scalar ones, SCC, the vector ones, the accumulators,
 * and then the places that vector and scalar registers are spilled to. */
enum { SCC = SCALAR_REGISTERS, FIRST_VECTOR };

/* Where a flat address leads to the LDS or to scratch memory, and where code lies. */
#define SHARED_APERTURE (UINT64_C(0x8000) << 32U)
#define PRIVATE_APERTURE (UINT64_C(0x9000) << 32U)
enum { RETURN_ADDRESS = 0x29000000, FIRST_FUNCTION = 0x2A000000, FUNCTION_SPACING = 16 };

/* In the last word of a buffer's descriptor: each lane has its own bytes, as in scratch memory. */
enum { ADDS_LANE = 1 << 23 };

/* Lanes on their way to a run of instructions. */
typedef struct {
    Edge edge;
    Node **cells;
} Arrival;

/* A function at one of its calls. All are inlined. */
typedef struct Frame {
    const AmdFunction *function;
    const struct Frame *caller;
    GArray *returns; /* Arrival */
} Frame;

typedef struct {
    unsigned vector, lane; /* a cell, and a lane of it */
} SpillSlot;

/* What the instruction at hand makes the scoreboard wait for, and the steps that take its time. */
typedef struct {
    unsigned results[MAX_RESULTS], sources[MAX_INSTRUCTION_REGISTERS - MAX_RESULTS]; /* cells */
    unsigned result_count, source_count;
    Effect *first;
    bool is_free; /* it takes no time */
} Timing;

typedef struct {
    const AmdModule *module;
    const AmdFunction *kernel;
    const BoundLaunch *launch;
    Program *program;
    Graph *graph;
    Sites *sites;
    GError *error;

    /* Whether lanes that EXEC switches off take a branch round the code; see exec.c. */
    bool lanes_leave, needs_whole_wave;

    GPtrArray *functions;   /* that the kernel may reach */
    GHashTable *outlines;   /* AmdFunction -> its runs */
    GHashTable *meanings;   /* an opcode -> its Meaning (instruction.c) */
    GHashTable *addresses;  /* a symbol -> its address */
    GHashTable *unchanging; /* the addresses of arrays that no kernel writes */
    GArray *spill_slots;    /* SpillSlot */
    unsigned first_accumulator, first_stack_cell, first_spill_slot, cell_count;
    unsigned *scoreboard_slots; /* of each cell, plus 1; or 0 */
    unsigned instructions_lowered;

    Frame *frame;
    Block *block; /* null where no lane gets here */
    Node **cells;
    const Mask *exec;
    unsigned indexed_operands; /* a bit for each source, and then the result, that M0 is added to */

    const AmdInstruction *instruction;
    const char *name; /* its opcode, spelled as it is in the oldest generation */
    uint32_t site;
    Timing timing;
    const Mask *jumps; /* the lanes that take its branch; in a uniform one, all or none */
    bool parts_lanes;
} Lowering;

/* Tables of these end with a null pattern. The first whose pattern fits an opcode takes it. */
typedef struct {
    const char *pattern; /* with * and ? */
    void (*lower)(Lowering *lowering);
} InstructionRule;

extern const InstructionRule WAVE_CONTROL_RULES[], EXEC_RULES[], CALL_RULES[], CROSS_LANE_RULES[],
    MEMORY_RULES[], LDS_RULES[], MATRIX_RULES[], CONVERSION_RULES[], MESSAGE_RULES[];

/* One instruction (instruction.c). */
void lower_instruction(Lowering *lowering, const AmdInstruction *instruction);
void refuse_opcode(Lowering *lowering);
bool has_word(const Lowering *lowering, const char *word); /* between the opcode's underscores */
bool has_modifier(const Lowering *lowering, const char *name);
int64_t modifier_value(const Lowering *lowering, const char *name, unsigned index, int64_t absent);
bool modifier_says(const Lowering *lowering, const char *name, const char *part);

/* Steps that keep their place (effects.c). A timed one after the first continues the instruction.
 */
Step issued_step(const Lowering *lowering, Opcode code, OpClass op_class);
Effect *add_effect(Lowering *lowering, Step step, Node *const *inputs, unsigned count);
void take_time(Lowering *lowering, OpClass op_class, unsigned flops);
void note_source(Lowering *lowering, unsigned cell);
void note_result(Lowering *lowering, unsigned cell);
void finish_timing(Lowering *lowering);
void end_in_trap(Lowering *lowering, const char *cause);

/* Functions (walk.c). The first lowers one from the current block on, and gathers its returns. */
void walk_function(Lowering *lowering, Frame *frame);
Arrival leave_block(Lowering *lowering, bool is_taken, const Mask *present);

/* Starts the block where these meet (joins.c). `variation` is null but at a loop's head. */
void join_arrivals(Lowering *lowering, const GArray *arrivals, unsigned loop_depth,
                   uint8_t *variation);

/* Leads back to a loop's head. False where more varies than was assumed, which it notes. */
bool close_loop(Lowering *lowering, const Arrival *head, const Arrival *back, uint8_t *variation);

/* Registers and operands (registers.c). Values of one register are words, and of two have 64 bits.
 */
const AmdOperand *nth_operand(Lowering *lowering, unsigned index);
unsigned cell_of(const Lowering *lowering, const AmdOperand *operand);
bool is_register(const AmdOperand *operand);
bool is_vector(const AmdOperand *operand);
AmdOperand register_within(const AmdOperand *operand, unsigned first, unsigned count);
AmdOperand mask_register(const Lowering *lowering, unsigned index);

/* As the active lanes see it. A real number is taken to have `real_type`. */
Node *read_operand(Lowering *lowering, const AmdOperand *operand, PtxType real_type);
Node *read_at(Lowering *lowering, unsigned index);
Node *read_cell(Lowering *lowering, unsigned cell);          /* in all lanes */
Node *read_test(Lowering *lowering, const AmdOperand *mask); /* each active lane's bit */

/* A vector register keeps its value in the lanes that are not active. */
void write_operand(Lowering *lowering, const AmdOperand *operand, Node *value);
void set_cell(Lowering *lowering, unsigned cell, Node *word); /* in all lanes */
void write_test(Lowering *lowering, const AmdOperand *mask, Node *test);

/* What the active lanes see in a cell, and what it holds once they have written `word`. */
Node *seen_in_cell(const Lowering *lowering, unsigned cell);
Node *merged_into_cell(Lowering *lowering, unsigned cell, Node *word);

/* `field` in the place of that many bits of `word`. */
Node *with_field(Graph *graph, Node *word, Node *field, unsigned first_bit, unsigned bits);

/* The same as read_operand and write_operand, M0 registers further on (indexing.c). */
Node *read_indexed(Lowering *lowering, const AmdOperand *base);
void write_indexed(Lowering *lowering, const AmdOperand *base, Node *word);

/* EXEC (exec.c). */
void exec_was_written(Lowering *lowering);
void load_exec(Lowering *lowering); /* from its cells, as a block starts */
Node *exec_bits(Lowering *lowering);
Node *exec_test(Lowering *lowering);
const Mask *active_lanes(const Lowering *lowering);
void branch_on(Lowering *lowering, const Mask *jumps, Jumping jumping);

/* Cells for spilled registers (spills.c). The second is 0 where that lane has none. */
void add_spill_cells(Lowering *lowering);
unsigned lane_spill_cell(const Lowering *lowering, const AmdOperand *vector,
                         const AmdOperand *lane);

/* Lanes (lanes.c). */
Node *lane_number(Lowering *lowering);
Node *read_all_lanes(Lowering *lowering, unsigned index); /* of a vector operand */
Node *is_lane_active(Lowering *lowering, Node *lane);     /* -1 is no lane */

/* `value` in the lane that each names, or 0 where that one is inactive or is -1. */
Node *fetch_from_lane(Lowering *lowering, Node *value, Node *lane);

/* The first source of an instruction with DPP, and the test of which lanes do it (dpp.c). */
bool has_dpp(const Lowering *lowering);
Node *dpp_source(Lowering *lowering, const AmdOperand *source, Node **is_enabled);
Node *swizzle_source(Lowering *lowering); /* the lane that each reads */

/* Arrays and the registers that a wave starts with (entry.c, symbols.c). */
void enter_kernel(Lowering *lowering);
Node *add_constant_array(Lowering *lowering, const char *name, const void *bytes, size_t size);
Node *symbol_address(Lowering *lowering, const AmdOperand *symbol);
