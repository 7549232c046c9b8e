/* A file of AMD's assembly as it is written. It knows nothing of what instructions mean, and never
 * changes once it is parsed. Strings are interned. */
#pragma once

#include "model/support/arena.h"
#include "model/support/error.h"

#include <stdint.h>

/* Scalar registers as the hardware numbers them. */
enum {
    FLAT_SCRATCH = 102,
    VCC = 106,
    TTMP = 108,
    M0 = 124,
    EXEC = 126,
    SCALAR_REGISTERS = 128,
    VECTOR_REGISTERS = 256
};

typedef enum {
    AMD_SCALAR,      /* `count` registers from `index` on */
    AMD_VECTOR,      /* likewise */
    AMD_ACCUMULATOR, /* likewise: the AGPRs of CDNA */
    AMD_INTEGER,     /* `value` */
    AMD_REAL,        /* `real` */
    AMD_NOTHING,     /* off or null */
    AMD_NAME         /* a label, a symbol or a special source, such as scc or src_shared_base */
} AmdOperandKind;

/* The half of a register that v0.l or v0.h names, or of an address that x@rel32@lo does. */
typedef enum { HALF_NONE, HALF_LOW, HALF_HIGH } AmdHalf;

typedef struct {
    AmdOperandKind kind;
    unsigned index, count;
    int64_t value;
    double real;
    const char *name;
    AmdHalf half;
    bool is_in_table; /* x@gotpcrel32: not the symbol, but the place that holds its address */
    bool is_negated, is_absolute, is_sign_extended;
} AmdOperand;

/* With a sign or without. */
static inline bool fits_a_word(int64_t value) {
    return value >= INT32_MIN && value <= UINT32_MAX;
}

enum { MOST_MODIFIER_VALUES = 8 };

/* As glc, offset:16, op_sel:[0,1], dst_sel:WORD_1 or vmcnt(0). */
typedef struct {
    const char *name;
    const char *word; /* the values that are no numbers, with spaces between them; or null */
    unsigned count;
    int64_t values[MOST_MODIFIER_VALUES];
} AmdModifier;

typedef struct AmdInstruction {
    const char *text; /* the whole opcode */
    const char *name; /* without the suffix of its encoding: _e32, _e64, _dpp or _sdwa */
    const AmdOperand *operands;
    const AmdModifier *modifiers;
    unsigned operand_count, modifier_count;
    const struct AmdInstruction *partner; /* what follows :: and issues with it; or null */
    unsigned line;                        /* in the assembly */
    const char *source_path;              /* what .loc says; may be null */
    unsigned source_line;
    bool is_inline; /* the source gave it in an asm statement */
    bool is_spill;  /* the compiler has marked it as moving registers that do not fit */
} AmdInstruction;

/* One of a kernel's arguments, which lie side by side in its kernarg segment. */
typedef struct {
    const char *kind; /* as "global_buffer", "by_value" or "hidden_block_count_x" */
    uint64_t offset, bytes;
} AmdArgument;

typedef struct {
    const char *name;
    unsigned line;
    GArray *instructions;  /* AmdInstruction */
    GHashTable *labels;    /* a name -> the number of the instruction that it stands before */
    bool assumes_32_lanes; /* warpsim's headers have marked it so */

    /* The rest is only set for a kernel. */
    bool is_kernel;
    GHashTable *descriptor; /* its .amdhsa_ directives; see amd_descriptor */
    GArray *arguments; /* AmdArgument: the user's, and the hidden ones that the runtime fills */
    uint64_t argument_bytes, shared_bytes, scratch_bytes;
    unsigned registers, scalar_registers, wave_width;
    unsigned most_threads, required_threads[3]; /* 0 where not stated */
} AmdFunction;

#define FOR_EACH_INSTRUCTION(each, function)                                                       \
    for (const AmdInstruction *(each) = (const void *)(function)->instructions->data;              \
         (each) && (each) < &g_array_index((function)->instructions, AmdInstruction,               \
                                           (function)->instructions->len);                         \
         (each)++)

/* A place in a variable that holds the address of a variable or a function, in 8 bytes. */
typedef struct {
    uint64_t offset;
    const char *target;
    int64_t addend;
} AmdRelocation;

/* A __device__ or __constant__ variable. Those of the LDS are only numbers in the code. */
typedef struct {
    const char *name;
    uint64_t bytes;
    uint64_t offset; /* among the module's, so that each launch finds what the last one left */
    bool is_constant;
    GBytes *initial;     /* of `bytes`; null where they are all zero */
    GArray *relocations; /* AmdRelocation */
} AmdVariable;

typedef struct {
    const char *path; /* for messages */
    char *text;
    const char *target;   /* as "gfx942" */
    unsigned generation;  /* 9 for that, and 12 for gfx1201 */
    GPtrArray *functions; /* AmdFunction */
    GPtrArray *variables; /* AmdVariable */
    GHashTable *functions_by_name, *variables_by_name;
    unsigned vector_registers, accumulators; /* bounds on the numbers that its code names */
    Arena arena;                             /* the instructions' operands and modifiers */
} AmdModule;

AmdModule *amd_parse(const char *path, const char *text, GError **error);
void amd_module_free(AmdModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AmdModule, amd_module_free)

/* These three give null where there is none. */
const AmdFunction *amd_function_named(const AmdModule *module, const char *name);
const AmdVariable *amd_variable_named(const AmdModule *module, const char *name);
const AmdModifier *amd_modifier(const AmdInstruction *instruction, const char *name);

/* By one thread. */
unsigned amd_words_moved(const AmdInstruction *access);

/* The number after .amdhsa_NAME, or `absent`. */
int64_t amd_descriptor(const AmdFunction *kernel, const char *name, int64_t absent);

/* The kernel, and the functions that it may call. The caller frees the list. */
GPtrArray *amd_reached_functions(const AmdModule *module, const AmdFunction *kernel);

/* The instructions in it that call. */
unsigned amd_count_calls(const AmdFunction *function);

/* What the code of a kernel and its callees shows. */
typedef struct {
    bool assumes_32_lanes;
    bool has_ptx;                       /* in an asm statement, which clang copies unread */
    unsigned spill_stores, spill_loads; /* words of one thread that go to or come from scratch */
    bool has_cas_loop;
} AmdSummary;

AmdSummary amd_summarise(const AmdModule *module, const AmdFunction *kernel);
