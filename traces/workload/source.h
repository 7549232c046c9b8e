/* One kernel launch as a stream of warp operations. Each input format implements the methods. */
#pragma once

#include "model/capabilities.h"
#include "model/occupancy.h"
#include "model/support/warnings.h"
#include "traces/workload/buffers/element_type.h"
#include "traces/workload/choice.h"
#include "traces/workload/values.h"
#include "traces/workload/warp_op.h"

typedef struct {
    uint64_t x, y, z;
} Dim3;

static inline uint64_t dim3_volume(Dim3 size) {
    return size.x * size.y * size.z;
}

/* Of the item with this index, x fastest. Past the end of a flat shape, x counts on. */
static inline Dim3 dim3_position(Dim3 size, uint64_t index) {
    if (size.y * size.z == 1)
        return (Dim3){index, 0, 0};
    return (Dim3){index % size.x, index / size.x % size.y, index / size.x / size.y};
}

static inline uint64_t dim3_along(Dim3 size, unsigned axis) {
    return axis == 0 ? size.x : axis == 1 ? size.y : size.z;
}

#define MAX_GRID_BLOCKS (UINT64_C(1) << 40U)
enum { MAX_BLOCK_THREADS = 1 << 16 }; /* far past any GPU's own limit, which is checked later */

typedef struct KernelSource KernelSource;

/* A block that is open for reading. Formats extend it. */
typedef struct {
    uint64_t index; /* in the grid, x fastest */
    void **warps;   /* one stream for each warp, at the width that the source was opened for */
} BlockStream;

typedef struct {
    char *where; /* "line 14" or "PC 0x00a0" */
    char *text;  /* the statement or opcode */
} SiteName;

/* `lines` are those of a source file, and `line` counts from 1. */
static inline SiteName site_name_of_line(GStrv lines, uint32_t line) {
    return (SiteName){g_strdup_printf("line %u", line), g_strstrip(g_strdup(lines[line - 1]))};
}

static inline void site_name_clear(SiteName *name) {
    g_free(name->where);
    g_free(name->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteName, site_name_clear)

typedef struct {
    const char *name; /* interned */
    Space space;
    uint64_t base, bytes;
    const ElementType *type; /* of its numbers, where the kernel declares one */
    const Buffer *buffer;    /* that it is, or that holds it; may be null */
    Allocation *allocation;  /* where it outlives the launch, once that uses device memory */
    bool steers;             /* addresses or branches depend on its values */
    bool is_written, is_loaded;
} ArrayExtent;

enum { MAX_LOOPS = 64, MAX_LOOP_DEPTH = 4 };

/* A counted loop whose trips can be left out without derailing the warp. */
typedef struct {
    unsigned depth;    /* in other such loops */
    bool ends_early;   /* values pass from trip to trip, so leaving trips out only shortens it */
    bool trips_differ; /* they may: it holds a branch that is decided anew in each */
    bool holds_loop, holds_barrier;
    bool keeps_phases; /* of barriers in its registers, so no trip can be run behind their back */
    unsigned period;   /* trips after which it is back at the same asynchronous barriers; else 0 */
} LoopInfo;

typedef void (*OpVisitor)(void *context, const WarpOp *op);

/* What sampling needs beyond going forward. */
typedef struct {
    /* Makes this the block that is opened next. */
    void (*seek_block)(KernelSource *source, uint64_t index);
    /* Whole trips after the current one; 0 where the warp is not in the loop. */
    uint64_t (*trips_left)(const void *warp, unsigned loop);
    /* Leaves out that many trips after the current one. */
    void (*skip_trips)(void *warp, unsigned loop, uint64_t trips);
    /* Runs one trip of an innermost loop, to the same place in the next, and shows `visit` its
     * operations. The operation last pulled stays valid. */
    void (*run_trip)(void *warp, unsigned loop, OpVisitor visit, void *context);
} SkipMethods;

/* A method that meets bad input sets the source's `error` and reports the end of its stream. */
typedef struct {
    /* The next block, or null after the last. */
    BlockStream *(*open_block)(KernelSource *source);
    void (*close_block)(KernelSource *source, BlockStream *block);
    /* Executes the warp's next operation, which stays valid until the following call. */
    bool (*next)(void *warp, WarpOp *op);
    /* The caller frees both strings. */
    SiteName (*name_site)(const KernelSource *source, uint32_t site);
    /* What the user should know about the blocks read so far. */
    void (*add_warnings)(const KernelSource *source, Warnings *warnings);
    void (*free)(KernelSource *source);
    /* Optional. Like `next`, but it may set `run`, whose operations the caller then takes itself.
     */
    bool (*next_with_run)(void *warp, WarpOp *op);
} SourceMethods;

struct KernelSource {
    const SourceMethods *methods;
    char *name;
    char *origin;         /* the file, for messages */
    unsigned recorded_sm; /* the NVIDIA binary version of a recording, or 0 */
    Dim3 grid, block;
    bool may_fold_grid; /* into two dimensions, on a GPU whose grids are short along x */
    BlockNeeds needs;
    bool is_machine_code;       /* its compiler has already paired what can issue together */
    unsigned instruction_count; /* of its code; 0 where unknown */
    double useful_flops;        /* of the whole launch, without padding; 0 where all are useful */
    unsigned cluster_blocks;    /* 0 without clusters */
    unsigned capabilities;      /* that it cannot launch without */
    const uint32_t *capability_sites; /* where it first uses each */
    uint64_t global_bytes;            /* 0 where unknown */
    uint64_t host_bytes;              /* about what its code takes of this computer's memory */
    const ArrayExtent *arrays;        /* a recording knows none */
    unsigned array_count;
    const char *operator_name; /* interned: the library operator that it stands for, or null */
    GArray *choices;           /* Choice; null in a recording */
    uint64_t stream;
    /* Bounds on the numbers in the operations of open blocks. They can grow with each block. */
    unsigned register_count, site_count;
    unsigned upcoming_bytes;     /* that are worth fetching at an operation's `upcoming` */
    const SkipMethods *skipping; /* null where every operation has to be run */
    KernelValues *values;        /* null in a recording */
    bool follows_pointers;       /* that it finds in memory, or that lead to none of its arrays */
    bool shares_values;          /* a warp may steer by what another has stored before a barrier */
    bool copies_values;          /* or by what asynchronous work or another block has written */
    bool guesses_barriers;       /* it lacks some of their operands, so none may deadlock */
    bool has_uneven_loops;       /* whose trips are not a constant */
    bool reads_clock;
    uint64_t cycle; /* if so, the core sets this while it pulls an operation; otherwise it is 0 */
    unsigned loop_count;
    LoopInfo loops[MAX_LOOPS + 1]; /* numbered from 1 */
    GError *error;
    void *kept; /* what it reads from, where that is to be freed after it */
    GDestroyNotify free_kept;
};

static inline void kernel_source_free(KernelSource *source) {
    g_free(source->name);
    g_free(source->origin);
    g_clear_error(&source->error);
    void *kept = source->kept;
    GDestroyNotify free_kept = source->free_kept;
    source->methods->free(source);
    if (kept)
        free_kept(kept);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelSource, kernel_source_free)
