/* Runs the warpsim that was built beside the tests. */
#pragma once

#include "tests/support/files.h"
#include "tests/support/json.h"

typedef struct {
    int status; /* -1 after a signal */
    const char *output, *errors;
} Finished;

const char *warpsim_path(void);

/* `arguments` are split as a shell would split them. */
Finished run_warpsim(const char *arguments);

/* Each also expects its exit status: 0 for an answer; 2, with no output, for a refusal. */
const char *answer_to(const char *arguments);
const char *refusal_of(const char *arguments);
