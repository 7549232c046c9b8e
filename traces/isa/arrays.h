/* The arrays of a program that do not depend on its instruction set. */
#pragma once

#include "traces/isa/bound_launch.h"
#include "traces/simt/program.h"

/* One for each of the launch's buffers. */
void add_buffer_arrays(Program *program, const BoundLaunch *launch);

/* Demangled, and without its namespace or function. The caller frees it. */
char *variable_name_in_messages(const char *mangled);

/* The buffer in which a running program keeps this variable, or null. */
const Buffer *home_of(const BoundLaunch *launch, const char *variable);

/* The buffer's array, which is added unless it is there. */
Array *array_of_buffer(Program *program, const Buffer *buffer);
