#include "tests/support/program.h"

Finished exec_program(const char *name, const char *gpu, const char *more) {
    return run_warpsim(text_of("exec tests/programs/whole/%s --gpu %s %s", name, gpu, more));
}

const char *output_of_program(const char *name, const char *gpu, const char *more) {
    Finished run = exec_program(name, gpu, more);
    cr_expect_eq(run.status, 0, "%s on %s ended with status %d:\n%s%s", name, gpu, run.status,
                 run.output, run.errors);
    return run.output;
}
