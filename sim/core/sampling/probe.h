/* Executes one block without timing, for its signature. Of a long loop it runs a stratified sample
 * of the iterations, and always the first and the last. */
#pragma once

#include "sim/core/sampling/requests.h"
#include "sim/core/sampling/work_map.h"

typedef struct Probe Probe;

/* Adds what a request means for the caches to the signature of its warp. */
typedef void (*ProbeVisitor)(const Probe *probe, const WarpOp *op, const LineRequest *request,
                             Signature *signature);

typedef struct {
    WorkMap map;
    bool is_entered;
    bool loses_lanes; /* some leave it well before others of their warp */
    unsigned period;  /* iterations in which its slowest access moves on to the next line */
} LoopSurvey;

enum { ALL_WARPS = UINT_MAX, STRIDE_SLOTS = 512 };

typedef struct {
    const Instruction *instruction;
    uint64_t warp, address, iteration;
} LastAccess;

struct Probe {
    const Replay *replay;
    ProbeVisitor visit;
    void *context;
    unsigned strata;    /* of a loop whose iterations may differ; the others have one */
    unsigned only_warp; /* or ALL_WARPS */
    bool is_aligned;    /* every block runs the same iterations */
    LoopSurvey *loops;  /* receives what is seen of each; may be null */

    uint64_t block;
    double weight;    /* how many executions the current one stands for */
    double new_lines; /* how many each of its lines stands for, as far as its own warp knows */
    double effort;    /* so far */
    struct WarpProbe *warp;
    LastAccess last_accesses[STRIDE_SLOTS];
};

typedef struct {
    Signature signature;
    double least_effort;   /* to replay it, with its long loops jumped over */
    unsigned loading_warp; /* the one that asks for most bytes */
} ProbedBlock;

/* `surveys` may be null. */
static inline bool iterations_may_differ(const KernelSource *source, const LoopSurvey *surveys,
                                         unsigned loop) {
    const LoopInfo *info = &source->loops[loop];
    return info->trips_differ || info->holds_loop || source->has_uneven_loops ||
           (surveys && surveys[loop].loses_lanes);
}

ProbedBlock probe_block(Probe *probe, uint64_t index);
