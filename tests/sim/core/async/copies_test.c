/* Asynchronous copies and their barriers, on the GPU of tests/support/round.cfg. */
#include "tests/support/simulate.h"

enum { L2_HIT = 200, DRAM_TRIP = L2_HIT + 300, BARRIER_LATENCY = 10, ENGINE_LATENCY = 50 };

static const char ARRAYS[] = "global f32 src[1 << 20]; shared f32 tile[8192]\n"
                             "shared mbarrier full[1] = 1";

static const char *by_one_thread(const char *statements) {
    return text_of("grid 1; block 1; %s\n%s", ARRAYS, statements);
}

/* So few trips are unrolled fully, and take nothing beside their statements. */
static double each(const char *overrides, const char *statements) {
    GpuConfig config = round_gpu(overrides);
    return cycles_per_trip(&config,
                           by_one_thread(text_of("for i in 0 .. trips { %s }", statements)), 8);
}

#define COPY "cp_async(tile[i], src[i * 128]); cp_async_commit(); "

Test(cp_async, waiting_for_each_copy_takes_a_trip_to_dram) {
    EXPECT_NEAR(each("", COPY "cp_async_wait(0)"), DRAM_TRIP, 0);
}

Test(cp_async, groups_left_in_flight_share_that_trip) {
    EXPECT_NEAR(each("", COPY "cp_async_wait(1)"), DRAM_TRIP / 2.0, 0);
    EXPECT_NEAR(each("", COPY "cp_async_wait(3)"), DRAM_TRIP / 4.0, 0);
}

Test(cp_async, a_wait_ignores_copies_that_are_in_no_closed_group) {
    EXPECT_LESS(each("", "cp_async(tile[i], src[i * 128]); cp_async_wait(0)"), 10);
}

Test(cp_async, a_wait_for_all_covers_the_newest_of_very_many_groups) {
    const char *many =
        "cp_async(tile[0], src[0]); for i in 0 .. 40 unroll 40 { cp_async_commit() }\n"
        "cp_async(tile[1], src[4096]); cp_async_commit(); cp_async_wait(0)\n"
        "keep(src[4096])";
    Counters sum = run_kernel("", by_one_thread(many)).counters;
    EXPECT_EQ(sum.stalled[STALL_MEMORY], 30 - 1); /* the last load finds its line in the L1 */
}

Test(cp_async, a_warp_does_not_end_before_its_copies) {
    double idle = run_kernel("", by_one_thread("cp_async_commit()")).cycles;
    EXPECT_NEAR(run_kernel("", by_one_thread("tma_load(tile[0], src[0], 4, 1, 4)")).cycles - idle,
                ENGINE_LATENCY + DRAM_TRIP, 0.01);
    EXPECT_NEAR(run_kernel("", by_one_thread("cp_async(tile[0], src[0])")).cycles - idle, DRAM_TRIP,
                0.01);
}

Test(mbarrier, a_wait_takes_its_latency_even_for_a_phase_that_has_ended) {
    EXPECT_NEAR(each("", "arrive(full[0]); wait(full[0])"), 1 + BARRIER_LATENCY, 0);
}

static double round_trip(const char *arrivals, const char *guard) {
    GpuConfig config = round_gpu("");
    return cycles_per_trip(
        &config,
        text_of("grid 1; block 64; shared mbarrier there[1] = %s, back[1] = %s\n"
                "if %s {\n"
                "    if tid.x < 32 { for i in 0 .. trips { arrive(there[0]); wait(back[0]) } }\n"
                "    else { for i in 0 .. trips { wait(there[0]); arrive(back[0]) } }\n"
                "}",
                arrivals, arrivals, guard),
        8);
}

Test(mbarrier, two_warps_pass_a_turn_back_and_forth_and_each_lane_counts) {
    EXPECT_NEAR(round_trip("1", "lane == 0"), 2 * BARRIER_LATENCY, 0);
    EXPECT_NEAR(round_trip("32", "1"), 2 * BARRIER_LATENCY, 0);
}

static const char *awaited_load(const char *place, unsigned length, unsigned rows) {
    return text_of("tma_load(tile[0], src[%s], %u, %u, 1024, full[0])\n"
                   "arrive(full[0], %u); wait(full[0])",
                   place, length, rows, 4 * length * rows);
}

Test(tma, a_line_takes_the_engines_latency_and_a_trip_past_the_l1) {
    EXPECT_NEAR(each("", awaited_load("0", 32, 1)), ENGINE_LATENCY + L2_HIT + BARRIER_LATENCY, 0);
    EXPECT_NEAR(each("", awaited_load("i * 128", 32, 1)),
                ENGINE_LATENCY + DRAM_TRIP + BARRIER_LATENCY, 0);
}

Test(tma, the_engine_asks_for_one_line_at_a_time_however_little_of_it_is_wanted) {
    const char *slow = "async.bulk_bytes_per_cycle=16";
    double one_row = each(slow, awaited_load("0", 32, 1));
    EXPECT_NEAR(each(slow, awaited_load("0", 32, 33)) - one_row, 32 * 128 / 16.0, 0);
    EXPECT_NEAR(each(slow, awaited_load("0", 8, 33)) - one_row, 32 * 128 / 16.0, 0);
}

Test(tma, a_box_moves_its_rows_and_nothing_between_them) {
    Counters sum = run_kernel("", by_one_thread(awaited_load("0", 64, 16))).counters;
    EXPECT_EQ(sum.bulk_bytes, 16 * 256);
    EXPECT_EQ(sum.dram_read_bytes, 16 * 256);
    EXPECT_EQ(sum.l1_read_bytes, 0);
}

Test(tma, rows_past_the_arrays_end_are_not_read_and_still_end_the_phase) {
    Outcome outcome = run_kernel("", by_one_thread(awaited_load("(1 << 20) - 2048", 32, 8)));
    EXPECT_EQ(outcome.counters.dram_read_bytes, 2 * 128);
}

Test(tma, a_box_of_more_lines_than_can_be_in_flight_goes_in_rounds) {
    const char *few = "l1.max_misses=8";
    EXPECT_NEAR(each(few, awaited_load("0", 32, 32)) - each(few, awaited_load("0", 32, 8)),
                3 * L2_HIT, 0.01);
}

Test(tma, a_store_reaches_dram_and_its_group_ends_when_the_l2_has_it) {
    const char *store = "tma_store(src[0], tile[0], 32, 1, 32); tma_commit(); tma_wait(0)";
    EXPECT_EQ(run_kernel("", by_one_thread(store)).counters.dram_write_bytes, 128);
    EXPECT_NEAR(each("", store), ENGINE_LATENCY + L2_HIT, 0);
}

Test(tma, amd_has_no_tensor_data_mover_until_it_is_switched_on) {
    const char *body = "grid 1; block 1; global f32 src[4096]; shared f32 tile[4096]\n"
                       "tma_load(tile[0], src[0], 64, 64, 64); tma_commit(); tma_wait(0)";
    GpuConfig shipped = gpu_named("mi355x", ""), what_if = gpu_named("mi355x", "async.bulk=true");
    EXPECT_SAYS(kernel_error(&shipped, body, ""), "lacks TMA or a tensor data mover (async.bulk)");
    EXPECT_EQ(run_kernel_on(&what_if, body).counters.dram_read_bytes, 4096 * 4);
}

/* The second warp wants 16 registers that the first gives up after its chain of FMAs. */
static double chains_around_a_trade(unsigned wanted) {
    GpuConfig config = round_gpu("");
    return cycles_per_trip(&config,
                           text_of("grid 1; block 64; registers 64; f32 x = tid.x\n"
                                   "if tid.x >= 32 { setmaxnreg(%u) }\n"
                                   "for i in 0 .. trips { x = x * x + 1 }; keep(x)\n"
                                   "if tid.x < 32 { setmaxnreg(48) }",
                                   wanted),
                           8);
}

Test(setmaxnreg, more_registers_come_only_when_another_warp_has_given_them_up) {
    EXPECT_NEAR(chains_around_a_trade(64), 4, 0);
    EXPECT_NEAR(chains_around_a_trade(80), 2 * 4, 0);
}

/* A producer warp and four consumers, in one loop. */
static const char *pipeline(unsigned blocks, unsigned trips, unsigned stages) {
    return text_of(
        "let trips = %u, stages = %u\n"
        "grid %u; block 160; global f16 src[gdim.x * trips * 2048]; shared f16 b[stages * 2048]\n"
        "shared mbarrier full[stages] = 1, empty[stages] = 128; f32 x = 0\n"
        "for i in 0 .. trips {\n"
        "    let s = i %% stages\n"
        "    if tid.x == 128 {\n"
        "        if i >= stages { wait(empty[s]) }\n"
        "        arrive(full[s], 4096)\n"
        "        tma_load(b[s * 2048], src[(bid.x * trips + i) * 2048], 2048, 1, 2048, full[s])\n"
        "    } else if tid.x < 128 {\n"
        "        wait(full[s])\n"
        "        x = wgmma(x, 0, b[s * 2048], \"fp16\", 64, 256, 16); wgmma_commit(); "
        "wgmma_wait(0)\n"
        "        arrive(empty[s])\n"
        "    }\n"
        "}",
        trips, stages, blocks);
}

Test(pipeline, with_one_stage_a_copy_and_its_product_take_turns_and_with_four_they_overlap) {
    double in_turn = run_kernel("", pipeline(1, 64, 1)).cycles;
    double overlapped = run_kernel("", pipeline(1, 64, 4)).cycles;
    EXPECT_LESS(64 * (ENGINE_LATENCY + DRAM_TRIP + 256), in_turn);
    EXPECT_LESS(overlapped, in_turn / 2);
}

Test(pipeline, a_sampled_run_agrees_with_the_exact_one) {
    static const unsigned CASES[][3] = {{4, 12000, 3}, {4800, 12, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        now_checking("%u blocks, %u trips, %u stages", CASES[i][0], CASES[i][1], CASES[i][2]);
        const char *body = pipeline(CASES[i][0], CASES[i][1], CASES[i][2]);
        Outcome exact = run_kernel("", body), sampled = sample_kernel("", body);
        EXPECT_EQ(sampled.is_sampled, true);
        EXPECT_NEAR(sampled.cycles, exact.cycles, 0.03);
        EXPECT_NEAR(sampled.counters.matrix_flops, exact.counters.matrix_flops, 0.01);
        EXPECT_NEAR(sampled.counters.dram_read_bytes, exact.counters.dram_read_bytes, 0.02);
    }
}
