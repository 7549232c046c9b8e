#include "sim/core/sampling/work_map.h"
#include "tests/support/expect.h"

TestSuite(work_map);

static Signature instructions(double count) {
    return (Signature){{[DEMAND_INSTRUCTIONS] = count}, 0};
}

static double sum_of(const WorkMap *map, double first, double end) {
    return work_map_sum(map, first, end).of[DEMAND_INSTRUCTIONS];
}

Test(work_map, merging_bins_keeps_the_area_of_a_triangle) {
    WorkMap map = {0};
    for (uint64_t position = 0; position < 1024; position++) {
        Signature sample = instructions((double)position);
        work_map_add(&map, 16, position, 1, &sample);
    }
    work_map_finish(&map, 1);
    EXPECT_EQ(map.width, 64);
    EXPECT_NEAR(sum_of(&map, 0, 1024), 1024.0 * 1023 / 2, 1e-12);
    EXPECT_NEAR(sum_of(&map, 0, 512), 512.0 * 511 / 2, 1e-12);
    work_map_destroy(&map);
}

Test(work_map, a_place_without_a_sample_is_like_the_one_before_it) {
    WorkMap map = {0};
    Signature light = instructions(1), heavy = instructions(10);
    work_map_add(&map, 8, 0, 4, &light);
    work_map_add(&map, 8, 4, 4, &heavy);
    work_map_finish(&map, 1);
    EXPECT_NEAR(sum_of(&map, 1, 4), 3, 1e-12);
    EXPECT_NEAR(sum_of(&map, 2, 20), 2 + 16 * 10, 1e-12);
    work_map_destroy(&map);
}
