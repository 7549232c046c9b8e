/* Runs whole programs under `warpsim exec`. */
#pragma once

#include "tests/support/command.h"

/* `name` is a file of tests/programs/whole/. `more` has further options, and may end with "--" and
 * the program's arguments. */
Finished exec_program(const char *name, const char *gpu, const char *more);

/* The same, which has to end with status 0. Returns what the program printed. */
const char *output_of_program(const char *name, const char *gpu, const char *more);
