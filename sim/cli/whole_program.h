/* A whole program on the command line: that of `exec`, and of --exec in other commands. */
#pragma once

#include "sim/cli/cli.h"
#include "sim/runtime/driver/program_run.h"

enum { MOST_SOURCES = 10000 };

typedef struct {
    GStrv options;                   /* warpsim's own words, up to "--" */
    char **after;                    /* the words after that, which are borrowed */
    char *gpus;                      /* what was given of these options */
    gboolean skips_values, is_meant; /* the latter by --exec */
} ProgramRequest;

#define PROGRAM_OPTIONS(program)                                                                   \
    TEXT_OPTION("gpus", 0, &(program)->gpus, "N", "How many GPUs the program finds (default 1)"),  \
        FLAG_OPTION("skip-values", &(program)->skips_values,                                       \
                    "Compute only the values that steer kernels; the program's results are wrong")

ProgramRequest program_request_of(char **arguments);
void program_request_clear(ProgramRequest *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgramRequest, program_request_clear)

/* Builds the client's operands, if it has any, and runs the program. Of `wanted`, it takes the
 * config and what to keep and divert. Null where the program could not be started. */
ProgramRun *run_whole_program(const Client *client, const StudyRequest *given,
                              const ProgramRequest *program, ExecOptions wanted, GError **error);

/* How it ended, where that was not well; else null. The caller frees it. */
char *bad_ending_of(const ProgramRun *run);
