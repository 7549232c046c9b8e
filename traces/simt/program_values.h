/* A program's KernelValues. Each request finishes a copy of the program for what it wants. */
#pragma once

#include "traces/simt/exec/launch_memory.h"
#include "traces/workload/values.h"

typedef struct {
    KernelValues methods;
    Program *unfinished;
    const Gpu *gpu;
    DeviceMemory *device;
    Program *whole; /* for `execute`, made on first use */
    /* Behind the last compute_own: */
    Program *program;
    LaunchMemory *memory;
    Allocation own;
} ProgramValues;

/* `program` is not finished yet. It and the GPU outlive the values. `use_memory` is left unset. */
void program_values_init(ProgramValues *values, const Program *program, const Gpu *gpu);
void program_values_destroy(ProgramValues *values);

/* The copy that computes the arrays with these flags. The caller frees it. */
Program *program_values_slice(const ProgramValues *values, const bool *is_wanted,
                              bool spares_costly_steps);
