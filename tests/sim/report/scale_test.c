#include "sim/report/scale.h"
#include "tests/support/expect.h"

#include <math.h>

static Scale scale_over(Unit unit, bool is_log, double one, double other) {
    Axis axis = {"", unit, is_log};
    Extent extent = extent_empty();
    extent_include(&extent, axis, one);
    extent_include(&extent, axis, other);
    return scale_for(axis, extent);
}

static const char *ticks_of(Scale scale) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < scale.tick_count; i++)
        g_string_append_printf(text, "%s%s", i ? "|" : "",
                               scale_tick_label(&scale, scale.ticks[i]).text);
    return kept(text->str);
}

Test(axis, linear_ticks_are_round_and_enclose_the_values) {
    EXPECT_TEXT(ticks_of(scale_over(UNIT_NUMBER, false, 0, 730)), "0|200|400|600|800");
    EXPECT_TEXT(ticks_of(scale_over(UNIT_NUMBER, false, -0.3, 0.5)), "-0.4|-0.2|0|0.2|0.4|0.6");
    EXPECT_TEXT(ticks_of(scale_over(UNIT_NUMBER, false, 0, 19000)), "0|5k|10k|15k|20k");
    EXPECT_TEXT(ticks_of(scale_over(UNIT_COUNT, false, 1, 3)), "1|2|3");
}

Test(axis, log_ticks_are_powers_of_two_for_bytes_and_of_ten_otherwise) {
    EXPECT_TEXT(ticks_of(scale_over(UNIT_BINARY_BYTES, true, 1024, 1 << 20)),
                "1 KiB|4 KiB|16 KiB|64 KiB|256 KiB|1 MiB");
    EXPECT_TEXT(ticks_of(scale_over(UNIT_NUMBER, true, 0.1, 1000)), "0.1|1|10|100|1000");
    EXPECT_TEXT(ticks_of(scale_over(UNIT_NUMBER, true, 12, 90)), "10|20|50|100");
}

Test(axis, the_middle_of_a_log_axis_is_the_geometric_mean) {
    Scale scale = scale_over(UNIT_NUMBER, true, 1, 100);
    EXPECT_NEAR(scale_position(&scale, 10), 0.5, 1e-9);
}

Test(axis, any_two_values_that_can_be_shown_fall_on_the_axis_in_order) {
    const double values[] = {-INFINITY, -1e308,  -1e99, -5,   0,     1e-320,   1e-99, 0.3,
                             1,         1.00001, 4096,  1e99, 1e308, INFINITY, NAN};
    const Unit units[] = {UNIT_COUNT, UNIT_NUMBER, UNIT_BINARY_BYTES};
    const size_t count = G_N_ELEMENTS(values);
    for (size_t i = 0; i < count * count * 2 * G_N_ELEMENTS(units); i++) {
        double one = values[i % count], other = values[i / count % count];
        size_t kind = i / count / count;
        now_checking("%g and %g on axis %zu", one, other, kind);
        Scale scale = scale_over(units[kind / 2], kind % 2, one, other);
        EXPECT_LESS(scale.from, scale.to);
        EXPECT_LESS(0, scale.tick_count);
        if (!axis_can_show(scale.axis, one))
            continue;
        EXPECT_LESS(fabs(scale_position(&scale, one) - 0.5), 0.5 + 1e-9);
        if (axis_can_show(scale.axis, other) && other - one > 0.1)
            EXPECT_LESS(scale_position(&scale, one), scale_position(&scale, other) + 1e-9);
    }
}
