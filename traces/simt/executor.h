/* Runs a program one warp at a time, and turns its timed steps into warp operations. */
#pragma once

#include "traces/simt/lanes.h"
#include "traces/simt/program.h"

/* Trips of uncounted loops: of one warp, and of all together without any block ending. */
enum { ENDLESS_WARP_TRIPS = 10 * 1000 * 1000, ENDLESS_LOOP_TRIPS = 100 * 1000 * 1000 };

typedef struct {
    KernelSource source;
    Program *program;
    Arena arena;
    LanePool pool;
    Lanes *constants;
    Lanes (*thread_index)[LANE_AXIS + 1]; /* for each warp of a block */
    unsigned warps_per_block;
    GHashTable *stored; /* what tracked global arrays hold */
    uint64_t unbounded_trips;
    uint64_t next_block;
    GPtrArray *blocks, *spare_blocks;
} Launch;

/* Lanes that go the same way: where they are, and where the next others wait. */
typedef struct {
    unsigned pc, join;
    uint64_t mask;
} Path;

typedef struct Warp {
    Path path;
    Launch *launch;
    Lanes *values;
    uint64_t alive; /* lanes that exist and have not returned */
    struct Block *block;
    unsigned number; /* in the block */
    unsigned unbounded_trips;
    GArray *parked;                         /* Path, the earliest last; made on first use */
    Lanes addresses;                        /* behind the last operation, where it listed them */
    AsyncOperands async;                    /* behind the last operation */
    uint64_t skipped_trips[MAX_LOOP_DEPTH]; /* to be added when the loop at that depth counts */
} Warp;

typedef struct Block {
    BlockStream stream;
    Dim3 position;
    Warp *warps;
    Lanes *values;
    GHashTable *stored; /* what tracked shared and local arrays hold */
} Block;

bool executor_next(void *warp, WarpOp *op);

extern const SkipMethods PROGRAM_SKIPPING;

/* Sets the access of a load, store or atomic, and moves its values where they are needed. */
bool execute_memory(Warp *warp, const Step *step, WarpOp *op);

/* The first half of that. */
bool locate_access(Warp *warp, const Step *step, WarpOp *op);
bool fail_out_of_bounds(const Warp *warp, const Step *step, uint64_t lane, const Array *array,
                        uint64_t element);

/* Makes the access's lanes `index` x `scale` + `first`. */
void set_addresses(Warp *warp, const Lanes *index, int64_t scale, int64_t first,
                   WarpAccess *access);

/* Lets only these lanes do the current step now. The others come back to it. */
void serve_lanes(Warp *warp, uint64_t lanes, WarpOp *op);

/* Counts a trip that may be one of an endless loop. False after executor_fail. */
bool count_unbounded_trip(Warp *warp, const Step *step);

bool execute_async(Warp *warp, const Step *step, WarpOp *op);

/* Stops the launch with a message that names the line, block and thread. Returns false. */
bool executor_fail(const Warp *warp, const Step *step, uint64_t lane, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static inline const Lanes *operand_of(const Warp *warp, const Step *step, unsigned index) {
    Operand operand = step->operands[index];
    return operand >= 0 ? &warp->values[operand] : &warp->launch->constants[~operand];
}

/* Takes over `value`. */
static inline void set_result(Warp *warp, const Step *step, unsigned index, Lanes value) {
    LanePool *pool = &warp->launch->pool;
    Lanes *result = &warp->values[step->results[index]];
    if (step->wrap_bits)
        lanes_wrap(pool, &value, step->wrap_bits);
    if (step->merges && warp->path.mask != warp->alive)
        lanes_merge(pool, &value, result, warp->path.mask);
    lanes_release(pool, result);
    *result = value;
}
