/* `compare --exec` and `port --exec`. What a program launches follows from the GPU that it finds,
 * so it is run on each. */
#pragma once

#include "sim/cli/whole_program.h"

typedef bool ProgramQuestion(const Client *client, const StudyRequest *given,
                             const ProgramRequest *program, Answer *answer, GError **error);
ProgramQuestion ask_compare_of_program, ask_port_of_program;

#define EXEC_OPTIONS(program)                                                                      \
    FLAG_OPTION("exec", &(program)->is_meant, "Run a whole program on each GPU, as 'exec' does"),  \
        PROGRAM_OPTIONS(program)

/* A command whose entries include EXEC_OPTIONS. With --exec it puts the second question. */
typedef struct {
    const CliCommand *command;
    const GOptionEntry *entries;
    unsigned most_workloads;
    Question *of_workloads;
    ProgramQuestion *of_program;
} Study;

int cli_ask_either(const Study *study, const StudyRequest *given, const ProgramRequest *program);
