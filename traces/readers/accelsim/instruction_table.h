/* The distinct instructions of a trace. Each is parsed once; a later line that spells the same one
 * costs two comparisons of text. */
#pragma once

#include "model/support/error.h"
#include "traces/readers/accelsim/mbarriers.h"
#include "traces/readers/accelsim/opcodes.h"
#include "traces/workload/register_reads.h"

typedef struct StaticInstruction {
    Instruction instruction; /* its site is its number in the table */
    OpcodeTraits traits;
    AsyncOperands operands; /* as far as they are constant */
    bool has_addresses;
    bool has_operands; /* that differ from line to line: a bulk copy or a SYNCS */
    SyncsKind syncs;
    unsigned operand_place;  /* of a SYNCS: among the line's registers */
    unsigned transfer_bytes; /* of a bulk copy */
    uint64_t pc, source_line;
    uint64_t executions;

    struct StaticInstruction *follower;       /* what came after it last time */
    struct StaticInstruction *other_follower; /* and before that, as after a branch */
    struct Passage *passage;                  /* the lines that came after it first */
    char *text;                               /* the line up to its addresses, without the mask */
    size_t head_length, tail_length;          /* of the text before and after the mask */
    char *opcode;
    Instruction idle; /* what runs where a SYNCS is not replayed */
} StaticInstruction;

enum { REGISTER_NAMES = 1024 };

typedef struct {
    GPtrArray *instructions;
    GHashTable *by_text;
    StaticInstruction *latest;
    RecentInstructions newest; /* code is mostly first met in program order */
    bool has_line_numbers, guesses_barriers;
    bool has_slow_fp64;      /* which then limits conversions to and from FP64 too */
    bool hides_arrivals;     /* an instruction reports to mbarriers in a way that is not replayed */
    Queue committed;         /* by the newest instruction that closes a group of copies */
    unsigned warps_per_wave; /* that play as one */
    /* Registers are numbered as they appear, which keeps a warp's scoreboard small. */
    uint16_t register_numbers[REGISTER_NAMES]; /* plus one */
    unsigned register_count;
} InstructionTable;

void instruction_table_init(InstructionTable *table, bool has_line_numbers, unsigned warps_per_wave,
                            const Gpu *gpu);
void instruction_table_destroy(InstructionTable *table);

static inline StaticInstruction *instruction_numbered(const InstructionTable *table, size_t site) {
    return table->instructions->pdata[site];
}

/* Reads a line, which ends at `end`, up to its addresses, and leaves the cursor there. On null,
 * `*problem` names the field at fault. */
StaticInstruction *instruction_table_read(InstructionTable *table, const char **cursor,
                                          const char *end, uint32_t *mask, const char **problem);
