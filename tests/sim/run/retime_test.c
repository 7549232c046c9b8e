#include "sim/run/measured/retime.h"
#include "tests/support/files.h"
#include "tests/support/profile.h"

TestSuite(retime, .fini = remove_scratch);

/* With a ratio for each of up to three kernels. */
static double retimed(const char *path, double first, double second, double third) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = profile_read(path, &error);
    require_no_error(error);
    g_autoptr(Dependences) dependences = dependences_new(profile);
    return retimed_us(dependences, (double[]){first, second, third});
}

Test(retime, a_launch_bound_program_gains_only_on_its_last_kernel) {
    const char *path = PROFILE_OF(traced_launch(1, 7, 0, 5, 10), traced_launch(2, 7, 100, 105, 10),
                                  traced_launch(3, 7, 200, 205, 10));
    EXPECT_NEAR(retimed(path, 1, 1, 1), 215, 0);
    EXPECT_NEAR(retimed(path, 0.5, 0.5, 0.5), 210, 0);
    EXPECT_NEAR(retimed(path, 20, 20, 20), 5 + 3 * 200 + 2, 0);
}

Test(retime, queued_kernels_gain_until_the_host_is_the_limit) {
    const char *path =
        PROFILE_OF(traced_launch(1, 7, 0, 5, 100), traced_launch(2, 7, 20, 107, 100));
    EXPECT_NEAR(retimed(path, 0.5, 0.5, 1), 5 + 50 + 2 + 50, 0);
    EXPECT_NEAR(retimed(path, 0.01, 0.01, 1), 20 + 5 + 1, 0);
}

Test(retime, a_host_that_waits_goes_on_sooner_and_keeps_its_own_work) {
    const char *path =
        PROFILE_OF(traced_launch(1, 7, 0, 5, 100), traced_call(9, "cudaStreamSynchronize", 2, 106),
                   traced_launch(2, 7, 150, 155, 100));
    EXPECT_NEAR(retimed(path, 0.5, 0.5, 1), 255 - 2 * 50, 0);
    EXPECT_NEAR(retimed(path, 2, 1, 1), 255 + 100, 0);
}

Test(retime, a_stream_that_was_waited_for_is_waited_for_again_once_it_has_new_work) {
    const char *path = PROFILE_OF(
        traced_launch(1, 7, 0, 5, 100), traced_call(8, "cudaDeviceSynchronize", 2, 118),
        traced_launch(2, 7, 150, 155, 100), traced_call(9, "cudaDeviceSynchronize", 152, 118),
        traced_launch(3, 8, 300, 305, 100));
    EXPECT_NEAR(retimed(path, 1, 1, 1), 405, 0);
    EXPECT_NEAR(retimed(path, 2, 3, 1), 405 + 100 + 200, 0);
}

/* The third kernel starts 1 us after the first has ended, and is the last to end. */
Test(retime, a_launch_during_another_threads_wait_still_follows_the_stream_that_held_it_up) {
    const char *path = PROFILE_OF(traced_launch(1, 7, 0, 5, 494), traced_launch(2, 7, 2, 500, 400),
                                  traced_call(8, "cudaDeviceSynchronize", 5, 995),
                                  traced_launch(3, 8, 10, 500, 600));
    EXPECT_NEAR(retimed(path, 1, 1, 1), 1100, 0);
    EXPECT_NEAR(retimed(path, 10, 1, 1), 5 + 4940 + 1 + 600, 0);
}

Test(retime, a_stream_waits_for_another_where_the_trace_says_so_or_its_start_shows_it) {
    const char *first = traced_launch(1, 7, 0, 5, 10), *second = traced_launch(2, 8, 50, 55, 10);
    EXPECT_NEAR(retimed(PROFILE_OF(first, second), 10, 1, 1), 105, 0);
    const char *wait = "{\"cat\": \"cuda_sync\", \"name\": \"Stream Wait Event\", \"args\": "
                       "{\"device\": 0, \"stream\": 8, \"wait_on_stream\": 7, \"correlation\": 6, "
                       "\"wait_on_cuda_event_record_corr_id\": 5}},";
    EXPECT_NEAR(retimed(PROFILE_OF(first, second, wait, traced_call(5, "cudaEventRecord", 2, 1),
                                   traced_call(6, "cudaStreamWaitEvent", 4, 1)),
                        10, 1, 1),
                105 + 1 + 10, 0);
    const char *held_up =
        PROFILE_OF(traced_launch(1, 7, 0, 5, 100), traced_launch(2, 8, 2, 108, 10));
    EXPECT_NEAR(retimed(held_up, 0.5, 1, 1), 118 - 50, 0);
}
