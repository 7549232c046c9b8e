#include "tests/support/program.h"

#include <glib/gstdio.h>

TestSuite(recording, .timeout = TIMEOUT_SECONDS, .fini = remove_scratch);

static const char *in_scratch(const char *name) {
    return text_of("%s/%s", scratch_folder(), name);
}

static Finished record(const char *folder, const char *words) {
    return exec_program("cases.cu", "h100-sxm5",
                        text_of("--json --record '%s' -- %s", in_scratch(folder), words));
}

/* The gather's lines follow from indices that a kernel has computed. */
Test(recording, runs_again_as_the_program_did_wherever_it_is_moved) {
    const char *live = record("first", "pipeline").output;
    cr_assert_eq(g_rename(in_scratch("first"), in_scratch("moved here")), 0);
    const char *folder = text_of("'%s'", in_scratch("moved here"));
    const char *again = answer_to(text_of("run %s -g h100-sxm5 --json", folder));
    EXPECT_TEXT(json_at(again, "kernels"), "[6]");
    EXPECT_EQ(json_number(again, "kernels.5.l1.lines"), json_number(live, "kernels.5.l1.lines"));
    EXPECT_LESS(16384, json_number(again, "kernels.5.l1.lines"));
    EXPECT_NEAR(json_number(again, "kernel_time_us"), json_number(live, "kernel_time_us"), 0.02);
    EXPECT_NEAR(json_number(again, "time_us"), json_number(live, "time_us"), 0.02);
    const char *on_amd = answer_to(text_of("run %s -g mi300x --json", folder));
    EXPECT_TEXT(json_at(on_amd, "kernels.5.compiled.isa"), "amdgcn");
    EXPECT_LESS(16384, json_number(on_amd, "kernels.5.l1.lines"));
    EXPECT_SAYS(answer_to(text_of("sweep %s -g h100-sxm5 --vary sm.count=8,16", folder)),
                "sm.count");
    EXPECT_SAYS(answer_to(text_of("follow %s -g h100-sxm5", folder)), "L2");
}

Test(recording, replaces_an_earlier_one_and_nothing_else) {
    record("kept", "repeats");
    record("kept", "changing");
    const char *run = text_of("run %s -g h100-sxm5 --json", in_scratch("kept"));
    EXPECT_EQ(json_number(answer_to(run), "kernels.2.flops.fp32"), 2 * 32 * 5000);
    EXPECT_SAYS(record("kept", "misuse crash").errors, "nothing was recorded");
    EXPECT_SAYS(record("kept", "misuse assert").errors, "nothing was recorded");
    const char *notes = write_file("kept/notes.txt", "mine");
    Finished refused = record("kept", "repeats");
    EXPECT_EQ(refused.status, 2);
    EXPECT_SAYS(refused.errors, "holds notes.txt");
    cr_expect(g_file_test(notes, G_FILE_TEST_EXISTS));
    EXPECT_TEXT(json_at(answer_to(run), "kernels"), "[5]");
}

Test(recording, a_damaged_manifest_is_refused_with_the_place) {
    const struct {
        const char *members, *message;
    } cases[] = {
        {"\"format\": 2", "has format 2, and this warpsim reads format 1"},
        {"\"commands\": [{\"kind\": \"launch\", \"call\": 3}]",
         "entry 0 of 'commands': 'call' names number 3"},
        {"\"commands\": [{\"kind\": \"dance\"}]", "'kind' cannot be 'dance'"},
        {"\"commands\": [{\"kind\": \"upload\", \"text\": \"u\", \"bytes\": -4}]",
         "'bytes' has to be"},
        {"\"modules\": [[0]]", "entry 0 of 'modules': *unit-0"},
        {"\"buffers\": [{\"name\": \"a\", \"address\": 1099511627776, \"file\": \"0.bin\"}]",
         "0.bin"},
        {"\"calls\": [{\"kernel\": \"k\"}]", "'module' names number 0, and there are 0"},
        {"\"gpus\": 1", "its program asked nothing of a GPU"},
        {"\"gpus\": ", "is not JSON"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) { /* the first of two like members counts */
        const char *path = write_file("recording.json",
                                      text_of("{%s, \"format\": 1, \"gpus\": 1, \"modules\": [], "
                                              "\"buffers\": [], \"calls\": [], \"commands\": []}",
                                              cases[i].members));
        EXPECT_SAYS(refusal_of(text_of("run %s -g t4", path)), cases[i].message);
    }
}
