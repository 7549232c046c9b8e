#include "model/support/time_left.h"
#include "tests/support/expect.h"

#include <math.h>

Test(time_left, the_rest_goes_at_the_mean_rate_so_far) {
    Pace pace = {0};
    EXPECT_EQ(pace_seconds_left(&pace, 10, 0.25), 30);
    EXPECT_EQ(pace_seconds_left(&pace, 40, 0.5), 40);
    EXPECT_EQ(pace_seconds_left(&pace, 50, 1), 0);
}

Test(time_left, there_is_no_estimate_from_a_moment_or_from_no_progress) {
    cr_expect(isnan(pace_seconds_left(&(Pace){0}, 0.1, 0.5)));
    cr_expect(isnan(pace_seconds_left(&(Pace){0}, 60, 0)));
}

Test(time_left, what_was_done_before_the_start_does_not_count_in_the_rate) {
    EXPECT_EQ(pace_seconds_left(&(Pace){.start_share = 0.5}, 10, 0.625), 30);
}

Test(time_left, a_new_stage_is_timed_from_the_end_of_the_last) {
    Pace pace = {0};
    pace_seconds_left(&pace, 100, 1);
    EXPECT_EQ(pace_seconds_left(&pace, 102, 0.25), 6);
}

Test(time_left, a_report_that_comes_late_starts_no_stage) {
    Pace pace = {0};
    pace_seconds_left(&pace, 20, 0.5);
    EXPECT_EQ(pace_seconds_left(&pace, 20, 0.375), 20);
}

Test(time_left, long_waits_are_in_minutes_or_hours) {
    EXPECT_TEXT(format_wait(89).text, "89 s");
    EXPECT_TEXT(format_wait(600).text, "10 min");
    EXPECT_TEXT(format_wait(9000).text, "2.5 h");
}
