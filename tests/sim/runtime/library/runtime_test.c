/* The stand-in runtime, through a program that checks its calls. */
#include "tests/support/program.h"

TestSuite(runtime, .fini = remove_scratch);

/* What a kernel prints comes at the next wait, or at the exit. A failed check would come first. */
static const char *const ONLY_GREETINGS = "host 1\nkernel 1\nhost 2\nkernel 2\n";

Test(runtime, calls_do_what_the_guide_says_on_an_amd_gpu) {
    EXPECT_TEXT(output_of_program("runtime.cu", "mi300x", "-- calls"), ONLY_GREETINGS);
}

/* One test has all runs for this GPU, so that the program is only built once. */
Test(runtime, calls_and_their_failures_do_so_on_an_nvidia_gpu) {
    const char *program = text_of("%s/runtime", scratch_folder());
    answer_to(text_of("cc --gpu h100-sxm5 tests/programs/whole/runtime.cu -o %s", program));
    const char *exec = text_of("exec --gpu h100-sxm5 --gpus 2 -- %s", program);
    EXPECT_TEXT(answer_to(text_of("%s calls", exec)), ONLY_GREETINGS);
    EXPECT_TEXT(answer_to(text_of("%s peers", exec)), "");
    EXPECT_TEXT(run_warpsim(text_of("%s fault", exec)).output, "recovered\n");
    EXPECT_SAYS(run_warpsim(text_of("%s follow", exec)).errors, "*a pointer to device memory*");
    EXPECT_SAYS(refusal_of(text_of("%s refuse", exec)), "*hipExtMallocWithFlags*");
}
