/* Places a program's commands in time, on one GPU or on many. A host thread submits them in
 * order. Those of one stream take turns, kernels of different streams share their
 * GPU, and transfers share links, and DRAM with the kernels. */
#pragma once

#include "sim/timeline/platform.h"
#include "traces/workload/command.h"

/* A command, with what the replay found of a launch. */
typedef struct {
    Command command;
    unsigned launch;         /* its place among the launches */
    double solo_us;          /* its duration with the GPU to itself */
    double gpu_share;        /* the part of the GPU that it then uses */
    double dram_share;       /* the part of that time for which DRAM is busy */
    double start_us, end_us; /* on the first of its GPUs */
} Activity;

/* An activity on one GPU. A collective starts when that GPU is ready for it. */
typedef struct {
    unsigned activity, gpu;
    double start_us, end_us;
} Placement;

typedef enum {
    SPENT_IN_KERNELS,
    SPENT_COMMUNICATING,
    SPENT_ON_HOST,
    SPENT_IN_GAPS,
    SPENT_COUNT
} Spent;

typedef struct {
    unsigned activity, gpu;
    Spent spent;
    double time_us;
} PathStep;

typedef struct {
    unsigned gpus;
    double time_us;
    GArray *activities;    /* Activity */
    GArray *placements;    /* Placement, of all that takes time */
    GArray *critical_path; /* PathStep, from the start to the end */
    GArray *links;         /* LinkUse, of those that carried anything */
    /* On the GPU where the second is longest: while it communicates, and runs no kernel meanwhile.
     */
    double communication_us, exposed_us;
} Timeline;

/* The host's side of a timeline. */
typedef struct {
    unsigned gpus;
    const char *path;  /* for messages */
    bool has_one_host; /* one thread drives all GPUs, rather than one each */
} Hosts;

/* Takes a reference to the array of Activity, and sets their times. */
Timeline *timeline_new(const char *companion_path, const Gpu *gpu, Hosts hosts, GArray *activities,
                       GError **error);

/* One of which only the length is known. */
Timeline *timeline_of_total(unsigned gpus, double time_us);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* Finds the mistakes that need no kernel's time, such as a deadlock. */
bool timeline_check(const Gpu *gpu, Hosts hosts, const GArray *activities, GError **error);

static inline Activity *activity_at(const GArray *activities, unsigned index) {
    return &g_array_index(activities, Activity, index);
}

/* The time up to an activity, with each as often as it stands for; or only that of the transfers.
 */
double timeline_repeated_us(const Timeline *timeline, unsigned end, bool only_communication);

/* The share of the time for which it was busy. */
static inline double timeline_link_load(const Timeline *timeline, const Gpu *gpu,
                                        const LinkUse *use) {
    return use->bytes / link_gbs(gpu, use->link) / 1e3 / timeline->time_us;
}

/* The time from one start to the next in a long chain of equal kernels, launched into one stream or
 * replayed as a graph. */
double timeline_chain_interval_us(const Gpu *gpu, double solo_us, bool is_graph);
