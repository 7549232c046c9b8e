/* What the core replays: one instruction of one warp, whatever format it came from. */
#pragma once

#include "model/mma.h"
#include "traces/workload/async_op.h"

typedef enum {
    OP_FP32,
    OP_FP64,
    OP_FP16,
    OP_INTEGER,
    OP_MULTIPLY,
    OP_SPECIAL,
    OP_UNIFORM,
    OP_MATRIX,
    OP_CONTROL, /* takes an issue slot and nothing else */
    OP_BRANCH,  /* the mask holds the lanes that take it */
    OP_BARRIER,
    OP_ARRIVE, /* counts at a barrier without waiting there */
    OP_FENCE,  /* waits for the warp's earlier memory operations, as far as its scope says */
    OP_WAIT,   /* waits until few enough accesses hold the wait counters that it names */
    OP_ASYNC,  /* of the kind that the instruction names */
    OP_SHUFFLE,
    OP_LOAD,
    OP_STORE,
    OP_ATOMIC,
    OP_CLASS_COUNT
} OpClass;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_SHARED, SPACE_CONSTANT } Space;
/* Bits: an access that bypasses the L1 can have one of the others too, for the L2. */
typedef enum {
    HINT_NONE = 0,
    HINT_BYPASS_L1 = 1,
    HINT_STREAMING = 2,
    HINT_PERSISTING = 4
} CacheHint;

/* From the widest to the narrowest. None waits for asynchronous copies or MMAs. */
typedef enum {
    FENCE_DEVICE, /* waits for loads, and until stores are acknowledged */
    FENCE_BLOCK,  /* a block shares one L1, so its stores need not have reached the L2 */
    FENCE_SHARED, /* waits only for accesses of shared memory */
    FENCE_SCOPE_COUNT
} FenceScope;

/* The last is the compare-and-swap of a loop that stands for an atomic which the GPU lacks. */
typedef enum { ATOMIC_ON_INTEGERS, ATOMIC_ON_FLOATS, ATOMIC_IN_CAS_LOOP } AtomicKind;

/* A warp of AMD's machine code counts its outstanding accesses, and waits for these counts to fall.
 * Accesses leave a counter in the order in which they joined it. */
typedef enum { WAIT_LOADS, WAIT_STORES, WAIT_SHARED, WAIT_SCALAR, WAIT_COUNTERS } WaitCounter;

enum { MAX_RESULTS = 8, MAX_INSTRUCTION_REGISTERS = 20, MAX_BARRIERS = 16, MAX_SITES = 1 << 20 };

/* The part that is the same every time; it lives as long as its source. */
typedef struct {
    uint32_t site;   /* the source line or PC that its stalls are charged to */
    uint32_t number; /* its place in the code, where the source gives `instruction_count` */
    uint8_t op_class;
    uint8_t hint;
    union {
        uint8_t barrier;
        uint8_t fence;  /* a FenceScope */
        uint8_t atomic; /* an AtomicKind */
    };
    uint8_t loop; /* on the branch that closes a loop which can be sampled, its number from 1 */
    uint8_t register_reads; /* see register_reads.h */
    uint8_t flops;          /* additions and multiplications of reals, in one lane */
    uint8_t result_count, register_count;
    uint16_t registers[MAX_INSTRUCTION_REGISTERS]; /* results first, then sources */
    uint8_t async, queue;                          /* an AsyncKind and a Queue */
    uint16_t barrier_threads; /* that its barrier waits for; 0 for the whole block */
    Mma mma;

    /* The rest is only set in machine code. */
    uint8_t counters; /* a bit for each WaitCounter that an access joins, or that a wait names */
    uint8_t most_outstanding[WAIT_COUNTERS]; /* that a wait lets pass */
    uint8_t idle_turns;                      /* for which the warp issues nothing after it */
    bool is_scalar;       /* a load of one address for the warp, through the scalar cache */
    bool is_continuation; /* no instruction, but a further access of the one before */
} Instruction;

/* An operation of which the core needs no more than this. A run of them ends with a null. */
typedef struct {
    const Instruction *instruction;
    uint64_t mask;
} PlainOp;

typedef struct {
    const Instruction *instruction;
    const PlainOp *run;   /* that follows it; see `next_with_run` */
    const void *upcoming; /* memory that the source will read for the next one; only a hint */
    /* Only the mask is set outside memory operations. Shared addresses count from the block's
     * share, and local ones from the thread's stack. */
    WarpAccess access;
    Space space;
    const AsyncOperands *async; /* where the instruction has such a kind */
} WarpOp;

/* Takes the next operation of a run, which is null once it has ended. */
static inline bool take_plain_op(const PlainOp **run, WarpOp *op) {
    const PlainOp *next = *run;
    if (!next)
        return false;
    op->instruction = next->instruction;
    op->access.mask = next->mask;
    *run = next[1].instruction ? next + 1 : NULL;
    return true;
}

/* Whether nothing comes back from a memory operation but an acknowledgement. */
static inline bool is_posted(const Instruction *instruction) {
    return instruction->op_class != OP_LOAD && instruction->result_count == 0;
}

/* At the instruction's barrier, of a block in which `running` have not ended. */
static inline unsigned warps_awaited(const Instruction *instruction, unsigned warp_width,
                                     unsigned running) {
    unsigned named = (unsigned)divide_up(instruction->barrier_threads, warp_width);
    return named ? named : running;
}

static inline bool is_memory_class(OpClass op_class) {
    return op_class >= OP_LOAD;
}

/* The pipeline to which a product falls where no matrix unit takes it. */
static inline OpClass vector_class_of(Format format) {
    return format == FORMAT_FP64 ? OP_FP64 : format == FORMAT_FP16 ? OP_FP16 : OP_FP32;
}

static inline bool is_bulk(const Instruction *instruction) {
    return instruction->async == ASYNC_BULK_LOAD || instruction->async == ASYNC_BULK_STORE;
}
