/* The state of a launch in progress, shared by the stages of the core.
 *
 * Nothing outside an SM can affect it sooner than `lookahead` cycles from now: that is the least
 * time for a reply from outside it or for a new block to start. So one event runs an SM for that
 * long, while its state is in the host's cache, and the result is that of running all SMs in step.
 */
#pragma once

#include "model/banks.h"
#include "model/support/pool.h"
#include "sim/core/event_queue.h"
#include "sim/core/group_cache.h"
#include "sim/core/hot_addresses.h"
#include "sim/core/pipelines.h"
#include "sim/core/replay.h"
#include "sim/core/wait_counters.h"

typedef struct Replay Replay;
typedef struct Sm Sm;
typedef struct Block Block;

typedef enum {
    WARP_VACANT,
    WARP_QUEUED,     /* its next operation is with a scheduler */
    WARP_NEEDS_LOAD, /* an operand is in flight, or a wait counter is full */
    WARP_AT_BARRIER,
    WARP_AT_FENCE,
    WARP_AT_COUNTERS, /* it has issued a wait for them */
    WARP_AT_WAIT,     /* for asynchronous work */
    WARP_DRAINING     /* it has ended, with memory operations in flight */
} WarpState;

typedef struct {
    /* Every instruction uses these, and the start of `op`, so they lie together. */
    void *stream;
    Stamp *scoreboard;
    WaitCounters *counters; /* null except in machine code */
    Cycle earliest;         /* for its next issue; its stalls are charged up to here */
    uint64_t instructions;  /* of all the warps that have had this slot */
    uint16_t slot, seat;    /* its places in `warps` and in `pair_warps` of its block's SM */
    uint8_t scheduler, state;
    WarpOp op; /* the next one; at a barrier or fence, that one */

    Block *block;
    Sm *sm; /* that runs it: its block's, or the other of that pair */
    struct AsyncWarp *async;
    Stamp last_access; /* the memory operation that completes last */
    uint32_t loads_in_flight, stores_in_flight, copies_in_flight;
    uint32_t fetched_code;           /* which stretch of the code it is in, from 1 */
    uint64_t lines;                  /* of all the warps that have had this slot */
    Stamp fenced[FENCE_SCOPE_COUNT]; /* the last access for which each is the narrowest to wait */
} Warp;

struct Block {
    Sm *sm;
    BlockStream *stream; /* null while the slot is free */
    Warp *warps;
    Stamp *scoreboards;
    unsigned scoreboard_slots;
    unsigned running, resident; /* warps that have not ended; that have not drained */
    uint64_t ordinal;           /* how many blocks started before it */
    Cycle finish;
    Cycle latest_arrival; /* at a barrier */
    double start;         /* for sampling, with the cycles that were jumped */
    uint16_t arrivals[MAX_BARRIERS];
    struct AsyncBlock *async;
    struct Cluster *cluster; /* null without clusters */
    unsigned rank;           /* in it */
    HotAddress swapped[16];  /* in shared memory, by CAS loops */
};

/* What a warp must find open to issue: one of its scheduler's pipelines, or a unit of the SM. */
enum { GATE_L1 = PIPE_COUNT, GATE_SHARED, GATE_CONSTANT, GATE_COUNT };

/* A scheduler has issue slots for each of these, or else those of the first serve all. */
typedef enum {
    KIND_VECTOR,
    KIND_SCALAR,
    KIND_MEMORY,
    KIND_SHARED,
    KIND_CONTROL,
    KIND_COUNT
} IssueKind;

/* The warps at one gate, longest ready first; see warp_queue.h. */
typedef struct {
    uint64_t *first, *end, *limit; /* the last is the end of its room, which is made on first use */
    const Ticks *opens;            /* when the pipeline or unit behind the gate takes the next */
    uint16_t bit;                  /* of its gate */
    uint8_t kind;                  /* of the issue slots that it needs */
    /* Only where the gate leads to a pipeline: */
    Ticks pipeline_opens;
    Server pipeline;
    Ticks served; /* since the last product that ran on it */
} WarpQueue;

typedef struct Scheduler {
    Cycle wake;        /* it cannot issue before this */
    WarpQueue *choice; /* that issues then, unless its gate closes meanwhile; null if unknown */
    struct Scheduler *next; /* round the SM */
    unsigned waiting;       /* a bit for each gate that has warps */
    Ticks issued;           /* since the last product that ran on a vector pipeline */
    Server slots[KIND_COUNT], tmem_port;
    _Alignas(HOST_LINE_BYTES) WarpQueue queues[GATE_COUNT];
} Scheduler;

typedef struct {
    uint32_t first, last;
} Chain;

struct Sm {
    Replay *replay;
    unsigned number, partition;
    Cycle wake; /* of its one valid event */
    Scheduler *schedulers;
    Scheduler *first_scheduler; /* in each cycle; it rotates, so that all get to the shared units */
    Cycle next_issue;           /* none of them wakes before this */
    Server units[GATE_COUNT - GATE_L1];
    Ticks unit_opens[GATE_COUNT - GATE_L1];
    Warp *warps;      /* of its blocks */
    Warp *pair_warps; /* those that its schedulers may have: the same, or those of both of a pair */
    uint64_t *births; /* for each of those: lower for an earlier block, and an earlier warp of it */
    Block *blocks;
    unsigned free_blocks;
    Server warp_setup, barrier_unit;
    Cache instructions; /* only made where the code does not fit */

    Cache l1, *constant_cache, *tlb;
    CacheLine awaited_constants; /* stands for a line that another SM is fetching into that cache */
    CacheLine *latest_page;      /* of the TLB, which need not be looked up again */
    SpreadRun latest_run;        /* of the L1's sets */
    uint32_t *more_used_words; /* of the second half of each line of the L1, where those are long */
    Server fill_port, store_port;
    unsigned misses_in_flight;
    Chain held_misses; /* over the limit */
    Cycle held_until;
    Pool accesses, misses, waiters, held;
    uint64_t *replies; /* a ring of arrival times and misses, in order */
    unsigned first_reply, reply_count;
    Cycle next_reply;

    Chain bulk_queue;
    Pool bulks;
    Server bulk_engine, cluster_port;
    unsigned tmem_columns; /* that blocks hold */
};

/* A group of SMs that takes its own share of the blocks. */
typedef struct {
    GQueue blocks; /* BlockStream, opened and not yet placed */
    GQueue sms;    /* those with a free slot, in turn */
} Die;

typedef struct {
    Die *dies;
    unsigned die_count, next_die, next_gpc;
    Server rate;
    Ticks block_ticks, warp_ticks;
    Cycle turnaround;
    bool has_event, is_exhausted;
    uint64_t resident;
    double waves;         /* of the grid */
    uint64_t latest_done; /* the highest index of a block that has ended */
} Dispatcher;

typedef enum { EVENT_DISPATCH, EVENT_BLOCK_DONE, EVENT_SM, EVENT_REQUEST, EVENT_REPLY } EventKind;

enum {
    MMA_VARIANTS = 4
}; /* of a format, each with its own peak: sparse or not, FP16 sums or not */

typedef struct {
    Mma latest;
    double flops;
} ProductTally;

struct Replay {
    Arena arena; /* holds all that is not freed by name */
    Device *device;
    const Gpu *gpu;
    Counters *counters;
    KernelSource *source;
    bool (*next)(void *warp, WarpOp *op);
    Occupancy occupancy;
    Cycle lookahead;
    Ticks slot_ticks;  /* for which an instruction holds the issue slots of its kind */
    Ticks issue_ticks; /* the same, as a share of the slots of all kinds */
    Ticks operand_ticks;
    Cycle warp_issue_cycles; /* the GPU's, kept here as every instruction needs it */
    PipelineUse pipelines[OP_CLASS_COUNT];
    unsigned used_gates; /* a bit for each; a hint for the host */

    unsigned l1_line_bytes;
    Ticks fill_ticks, store_ticks; /* per byte */
    BankMemo shared_memo, l1_memo;
    GroupCaches groups;

    ProductTally products[FORMAT_COUNT * MMA_VARIANTS];
    bool has_narrow_products;
    bool exceeds_tlb_reach, exceeds_instruction_cache;
    struct Sampler *sampler; /* null in an exact replay */
    double busy_unit; /* ticks in one of its busy counts; more than 1 where they would overflow */
    struct Watch *watch; /* null unless an access is followed */
    struct WarpLog *warp_log;
    bool is_stopped; /* by the watch or the log */
    Sm *sms;
    unsigned sm_count, sms_used;
    Dispatcher dispatcher;
    GArray *site_array;
    SiteCounters *sites;
    Cycle start, end; /* of the launch, and of the latest thing so far */
    EventQueue events;
};

/* The other SM of its pair where blocks span pairs, and otherwise itself. The two are half the GPU
 * apart, so that blocks dealt in order reach every pair before any gets a second. */
static inline Sm *sm_partner(Sm *sm) {
    const Replay *replay = sm->replay;
    if (!replay->occupancy.blocks_per_pair)
        return sm;
    return &replay->sms[(sm->number + replay->sm_count / 2) % replay->sm_count];
}

static inline size_t slot_on_gpu(const Warp *warp) {
    const Sm *sm = warp->block->sm;
    return (size_t)sm->number * sm->replay->occupancy.warp_slots + warp->slot;
}

/* An event's details are its kind, its SM, and 40 bits for the stage that posts it. */
enum { EVENT_SM_SHIFT = 8, EVENT_EXTRA_SHIFT = 24 };

static inline Event event_for(const Sm *sm, EventKind kind, uint64_t subject, uint64_t extra) {
    return (Event){.subject = subject,
                   .details =
                       extra << EVENT_EXTRA_SHIFT | (uint64_t)sm->number << EVENT_SM_SHIFT | kind};
}

static inline void post(Sm *sm, EventKind kind, Cycle time, uint64_t subject, uint64_t extra) {
    event_post(&sm->replay->events, time, event_for(sm, kind, subject, extra));
}

static inline EventKind event_kind(const Event *event) {
    return (uint8_t)event->details;
}

static inline Sm *event_sm(const Replay *replay, const Event *event) {
    return &replay->sms[(uint16_t)(event->details >> EVENT_SM_SHIFT)];
}

/* How many of the resource there are to share its work. SMs that had no block do not count. */
double replay_units_of(const Replay *replay, Resource resource);

static inline void charge(Replay *replay, Stall reason, uint32_t site, Cycle cycles) {
    replay->counters->stalled[reason] += cycles;
    replay->sites[site].stalled += cycles;
}
