/* Runs a program one warp at a time, and turns its timed steps into warp operations. */
#pragma once

#include "model/support/error.h"
#include "model/support/scope.h"
#include "traces/simt/exec/lanes.h"
#include "traces/simt/exec/launch_memory.h"

/* Trips of uncounted loops: of one warp, and of all together without any block ending. */
enum { ENDLESS_WARP_TRIPS = 10 * 1000 * 1000, ENDLESS_LOOP_TRIPS = 100 * 1000 * 1000 };

/* What one executor has seen of an array. */
typedef struct {
    bool was_read_blank;      /* for a value, before anyone gave it contents */
    bool has_unkept_writes;   /* as far as the launch has come */
    uint64_t generated_bytes; /* that loads have worked out from its formula */
} ArrayState;

/* How a launch finds that it waits for ever (deadlock.c). */
typedef struct {
    uint64_t epoch;      /* counts what may have ended a spin */
    uint64_t idle_trips; /* of spinning warps, in this epoch */
    uint64_t waits;      /* a digest of where the other warps were at the last look; or 0 */
    bool has_spinners;   /* in this epoch; only then are stores compared with what they replace */
} Progress;

/* One thread of the host executing a launch. Several can share the program and the memory. */
typedef struct {
    KernelSource source;
    const Program *program;
    LaunchMemory *memory;
    const Scope *scope; /* which may cancel it */
    ArrayState *arrays;
    Arena arena;
    LanePool pool;
    Lanes *constants;
    Lanes (*thread_index)[LANE_AXIS + 1]; /* for each warp of a block */
    unsigned warps_per_block;
    uint64_t unbounded_trips;
    uint64_t steps; /* that its warps have taken */
    Progress progress;
    GString *printed;         /* null where printf does nothing */
    uint64_t latest_cycle;    /* that a warp has read from the clock */
    int64_t most_rough_trips; /* after which a loop that only feeds a CAS goes to its last; or 0 */
    int64_t patience;         /* see spend_patience */
    uint64_t next_block;
    GPtrArray *blocks, *spare_blocks;
    GHashTable *open_blocks; /* by their index, where those of a cluster reach each other */
    bool has_lost_values;    /* a step has met operands that it cannot work with */
    Warnings warnings;
} Launch;

/* Lanes that go the same way: where they are, and where the next others wait. */
typedef struct {
    unsigned pc, join;
    uint64_t mask;
} Path;

typedef struct Warp {
    _Alignas(HOST_LINE_BYTES) Path path; /* what every step uses comes first */
    Launch *launch;
    Lanes *values;
    uint64_t alive; /* lanes that exist and have not returned */
    /* Its lanes have parted in a way that the passes did not foresee: at a barrier, or in a jump
     * over a loop. Every write then keeps the values of inactive lanes. */
    bool is_out_of_step;
    unsigned idle_until; /* the end of the predicated steps that no lane takes; or 0 */
    struct ThreadBlock *block;
    GArray *parked;  /* Path, the earliest last; made on first use */
    unsigned number; /* in the block */
    unsigned unbounded_trips;
    uint64_t spin_epoch; /* of the launch, as it last went round a spin loop, */
    const Step *spin;    /* and that loop's branch */
    unsigned spin_trips; /* in a row, in that epoch */
    unsigned piece;      /* of a step that gives several operations */
    GArray *at_barrier;  /* Path: waiting for the rest of the warp; likewise */
    Path yielded;        /* lanes that wait for a lock, until the others are at `join` */
    int64_t *addresses;  /* behind the last operation, where it listed them */
    AsyncOperands async; /* behind the last operation */
    void *staged;        /* what an instruction with many results has made, for its later steps */
    uint64_t skipped_trips[MAX_LOOP_DEPTH]; /* to be added when the loop at that depth counts */
} Warp;

typedef struct ThreadBlock {
    BlockStream stream;
    Dim3 position;
    Warp *warps;
    BlockRegion *regions;   /* of its shared and local arrays */
    bool *is_word_stale;    /* of shared memory: a spared step wrote it last; made on first use */
    uint32_t taken_columns; /* of tensor memory: a bit for each unit */
} ThreadBlock;

/* Forms the program's threads into warps (launch.c). It borrows the program and the memory. */
void launch_init(Launch *launch, const Program *program, LaunchMemory *memory, unsigned warp_width);
void launch_destroy(Launch *launch);

/* These three are a KernelSource's methods. */
BlockStream *launch_open_block(KernelSource *source);
void launch_close_block(KernelSource *source, BlockStream *stream);
bool executor_next(void *warp, WarpOp *op);

/* Gives each step of a finished program the function that executes it. */
void choose_actions(Program *program);
StepAction arithmetic_action(const Step *step);

/* Watches a branch that leads back, which the `taken` lanes take. False after failing the launch.
 */
bool watch_loop(Warp *warp, const Step *step, uint64_t taken);
bool count_unbounded_trip(Warp *warp, const Step *step);

/* Memory has changed, or a warp has come further. */
static inline void note_progress(Launch *launch) {
    launch->progress = (Progress){.epoch = launch->progress.epoch + 1};
}

/* Fails the launch, as the block's warps that are left wait for each other. */
void fail_at_barriers(const ThreadBlock *block, unsigned warps);

/* Counts that many steps against the launch's patience, which is endless unless it was set. False
 * where that has run out before anything was stored for other blocks to read. */
bool spend_patience(Launch *launch, uint64_t steps);

/* Lets only these lanes do the current step now. The others come back to it. */
void serve_lanes(Warp *warp, uint64_t lanes, WarpOp *op);

/* Stops the launch with a message that names the line, thread, block and kernel. Returns false. */
bool executor_fault(const Warp *warp, const Step *step, uint64_t lane, ErrorCode code,
                    const char *format, ...) G_GNUC_PRINTF(5, 6);

/* The same, for a `place` that is not the step's. */
bool executor_fault_at(const Warp *warp, const char *place, uint64_t lane, ErrorCode code,
                       const char *cause);

/* The same where a real GPU would go on: the kernel needs something that is not simulated. */
#define executor_fail(warp, step, lane, ...)                                                       \
    executor_fault(warp, step, lane, ERROR_BAD_INPUT, __VA_ARGS__)

/* Its number in the block. */
static inline uint64_t thread_of(const Warp *warp, uint64_t lane) {
    return (uint64_t)warp->number * warp->launch->pool.width + lane;
}

static inline const Lanes *operand_of(const Warp *warp, const Step *step, unsigned index) {
    Operand operand = step->operands[index];
    return operand >= 0 ? &warp->values[operand] : &warp->launch->constants[~operand];
}

static inline int64_t lane_value(const Warp *warp, const Step *step, unsigned index,
                                 uint64_t lane) {
    return lanes_at(&warp->launch->pool, operand_of(warp, step, index), lane);
}

static inline bool must_merge(const Warp *warp, const Step *step) {
    return warp->path.mask != warp->alive && (step->merges || warp->is_out_of_step);
}

static inline Lanes *result_of(const Warp *warp, const Step *step, unsigned index) {
    return &warp->values[step->results[index]];
}

/* Takes over `value`. It is copied field by field, which lets it stay in the host's registers. */
G_ALWAYS_INLINE static inline void set_result_of_bits(Warp *warp, const Step *step, unsigned index,
                                                      Lanes value, unsigned wrap_bits) {
    LanePool *pool = &warp->launch->pool;
    Lanes *result = result_of(warp, step, index);
    if (must_merge(warp, step)) {
        Lanes merged = {value.base, value.lane_step, value.row_step, value.lanes};
        if (wrap_bits)
            lanes_wrap(pool, &merged, wrap_bits);
        lanes_merge(pool, result, &merged, warp->path.mask);
        return;
    }
    lanes_release(pool, result);
    *result = (Lanes){value.base, value.lane_step, value.row_step, value.lanes};
    if (wrap_bits)
        lanes_wrap(pool, result, wrap_bits);
}

G_ALWAYS_INLINE static inline void set_result(Warp *warp, const Step *step, unsigned index,
                                              Lanes value) {
    set_result_of_bits(warp, step, index, value, step->wrap_bits);
}

/* The same for a value that is listed, and may turn out to be a formula. */
static inline void set_listed_result(Warp *warp, const Step *step, unsigned index, int64_t *lanes) {
    set_result(warp, step, index, (Lanes){.lanes = lanes});
    lanes_compact(&warp->launch->pool, result_of(warp, step, index));
}
