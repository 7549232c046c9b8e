/* One prediction: a workload on a GPU. Every command and the validation come through here. */
#pragma once

#include "model/config.h"
#include "sim/core/replay.h"
#include "sim/run/context.h"
#include "sim/run/operator_table.h"
#include "sim/timeline/timeline.h"
#include "traces/workload/workload.h"

typedef struct {
    bool warm;               /* caches start as an identical run left them, instead of empty */
    const Workload *earlier; /* or as this left them; may be null */
    ReplayOptions replay;    /* its progress is that of the whole prediction */
    unsigned jobs;           /* the most threads that compute values; 0 for one on each core */
} PredictOptions;

typedef struct {
    KernelResult result;
    double start_us, end_us;
    double runs;            /* 1, unless it stands for others */
    bool is_repeat;         /* taken over from an identical earlier launch */
    GArray *choices;        /* Choice; null for a recording */
    OperatorFigure library; /* its operator's factor, which the result's time and cycles include */
    const Kernel *kernel;   /* the workload's */
    Compiled compiled;      /* zeroed unless it is of a user's source */
} TimedKernel;

typedef struct {
    double time_us;        /* of the whole timeline */
    double kernel_time_us; /* summed over the launches, each on one GPU */
    uint64_t copies, copied_bytes;
    Counters totals;
    GArray *kernels; /* TimedKernel, one for each launch */
    Timeline *timeline;
    Warnings warnings;
    bool has_counters;      /* and kernels. A time that is carried over has neither, */
    double low_us, high_us; /* but lies in this range, which is otherwise 0 */
    Likeness likeness;      /* the workload's */
} Prediction;

/* On a GPU that is switched on for it. */
Prediction *predict(const SimContext *sim, const Workload *workload, const GpuConfig *config,
                    const PredictOptions *options, GError **error);

/* On one that has run other workloads, whose data its caches may still hold. */
Prediction *simulation_predict(Simulation *simulation, const Workload *workload,
                               const PredictOptions *options, GError **error);

/* It has no kernels and no timeline yet. */
Prediction *prediction_new(void);
void prediction_free(Prediction *prediction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prediction, prediction_free)

/* The time that answers "how long?": one launch's own duration, or else the whole timeline. */
static inline double prediction_answer_us(const Prediction *prediction) {
    bool is_one_launch =
        prediction->kernels->len == 1 && prediction->timeline->activities->len == 1;
    return is_one_launch ? prediction->kernel_time_us : prediction->time_us;
}

/* The estimated distance of its kernel time from an exact replay's, as a share. */
double prediction_sampling_error(const Prediction *prediction);

/* The kernel time over what it would be without library factors. */
double prediction_library_factor(const Prediction *prediction);

static inline const TimedKernel *prediction_kernel(const Prediction *prediction, size_t index) {
    return &g_array_index(prediction->kernels, TimedKernel, index);
}
