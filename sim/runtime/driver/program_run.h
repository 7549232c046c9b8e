/* Runs a program that `warpsim cc` has built, on simulated GPUs. */
#pragma once

#include "sim/run/prediction.h"

typedef struct {
    const SimContext *sim;
    const GpuConfig *config;
    unsigned gpus, jobs; /* the latter as KernelValues takes it */
    ReplayOptions replay;
    bool skips_values;   /* see lazy_values.h */
    bool keeps_memory;   /* that launches read, so that the workload can be run again */
    bool diverts_output; /* the program's standard output goes to standard error */
    /* Tells of a mistake of the program's, at the moment when it is made. */
    void (*complain)(const char *text);
} ExecOptions;

typedef struct {
    Workload *workload;     /* all that it asked of its GPUs */
    GHashTable *units;      /* the module of each kernel -> a GPtrArray of its DeviceUnit */
    Prediction *prediction; /* null only where `error` is set */
    int exit_status;        /* 128 plus the signal, where one ended it */
    int signal;
    bool has_faulted; /* a kernel did what no GPU allows, apart from failing an assertion */
    bool has_failed_assertion; /* in a kernel */
    char *refused_launch;      /* why the first launch that failed did so; or null */
    GError *error;             /* why warpsim stopped it; or null */
} ProgramRun;

/* If so, its times are those of only a part of its work. */
static inline bool program_broke_off(const ProgramRun *run) {
    return run->error || run->signal || run->has_faulted || run->has_failed_assertion;
}

/* `arguments` starts with the program's path. `name` is what to call it. */
ProgramRun *run_program(const char *name, const char *const *arguments, const ExecOptions *options);
void program_run_free(ProgramRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramRun, program_run_free)
