/* The passes of program_finish, in order. */
#pragma once

#include "traces/simt/program.h"

/* Marks the steps whose values reach an address or a branch. */
void mark_needed_values(Program *program);

/* Lets the step that produces a value write it straight to the variable that it is moved to. */
void fold_moves(Program *program);

bool must_follow(const Step *earlier, const Step *later);

/* Within each straight run, moves independent work (loads above all) ahead of steps that wait. */
void schedule_steps(Program *program);

/* Replaces labels by step numbers. */
void resolve_labels(Program *program);

/* Lists the loops whose trips can be skipped. */
void find_counted_loops(Program *program);

/* Gives registers their slots in a warp's values and scoreboard, and estimates the GPU's count. */
void allocate_registers(Program *program);

/* Removes the steps that are neither timed nor computed. */
void drop_idle_steps(Program *program);

/* Notes the floating-point operations that each instruction does in one lane. */
void count_flops(Program *program);
