/* Dispatch, pipelines, divergence and barriers, on the GPU of tests/support/round.cfg. */
#include "tests/support/simulate.h"

static double per_trip(const char *overrides, const char *body) {
    GpuConfig config = round_gpu(overrides);
    return cycles_per_trip(&config, body, 256);
}

/* One dependent statement on `x`, repeated by every thread of one block. */
static double per_statement(const char *overrides, unsigned threads, const char *type,
                            const char *statement) {
    return per_trip(overrides, text_of("grid 1; block %u; %s x = tid.x\n"
                                       "for i in 0 .. trips unroll 128 { %s }\n"
                                       "keep(x)",
                                       threads, type, statement));
}

static const char FMA[] = "x = x * x + 1";

Test(dispatch, empty_blocks_start_at_the_dispatch_rate) {
    EXPECT_NEAR(per_trip("dispatch.blocks_per_cycle=0.1", "grid trips; block 32"), 10, 0.01);
}

Test(dispatch, a_slot_stays_empty_for_the_turnaround_time) {
    const char *body = "grid trips; block 32; blocks_per_sm 1";
    EXPECT_NEAR(per_trip("dispatch.turnaround_ns=400", body), 400.0 / 4, 0.02);
}

Test(dispatch, an_sm_sets_up_one_warp_at_a_time) {
    EXPECT_NEAR(per_trip("sm.count=1 dispatch.warp_cycles=10", "grid trips; block 256"), 80, 0.02);
}

Test(dispatch, a_warp_that_waits_for_its_stores_holds_its_slot_for_an_l2_trip) {
    const char *body = "grid trips; block 1; blocks_per_sm 1; global f32 out[1]; out[0] = 1";
    double posted = per_trip("sm.count=1", body);
    EXPECT_NEAR(per_trip("sm.count=1 dispatch.waits_for_stores=true", body) - posted, 200, 0.02);
}

static uint64_t bytes_fetched_by_four_dies(const char *line) {
    const char *body = text_of("grid 64; block 32; global f32 data[4 * 32]\n"
                               "keep(data[(%s) * 32 + tid.x])",
                               line);
    return run_kernel("sm.count=10 l2.partitions=4 l2.per_die=true", body).counters.dram_read_bytes;
}

Test(dispatch, blocks_are_dealt_round_the_dies) {
    EXPECT_EQ(bytes_fetched_by_four_dies("bid.x % 4"), 4 * 128);
    EXPECT_EQ(bytes_fetched_by_four_dies("bid.x / 16"), 4 * 4 * 128);
}

Test(pipelines, a_dependent_chain_takes_one_latency_for_each_link) {
    EXPECT_NEAR(per_statement("", 32, "f32", FMA), 4, 0.04);
    EXPECT_NEAR(per_statement("", 32, "f16", FMA), 6, 0.04);
    EXPECT_NEAR(per_statement("", 32, "f64", FMA), 8, 0.04);
    EXPECT_NEAR(per_statement("", 32, "i32", "x = x * x"), 5, 0.04);
}

Test(pipelines, many_warps_run_at_the_rate_of_the_lanes) {
    EXPECT_NEAR(per_statement("", 1024, "f32", FMA), 1024.0 / 128, 0.04);
    EXPECT_NEAR(per_statement("", 1024, "f16", FMA), 1024.0 / 64, 0.04);
    EXPECT_NEAR(per_statement("", 1024, "f64", FMA), 1024.0 / 32, 0.04);
    EXPECT_NEAR(per_statement("", 1024, "f32", "x = sin(x)"), 1024.0 / 16, 0.04);
}

Test(pipelines, a_scheduler_issues_once_a_cycle_however_many_lanes_it_has) {
    EXPECT_NEAR(per_statement("fp32.lanes=1024", 1024, "f32", FMA), 32.0 / 4, 0.04);
}

Test(pipelines, fp16_runs_as_fp32_where_it_has_no_lanes) {
    EXPECT_NEAR(per_statement("fp16.lanes=0", 1024, "f16", FMA), 1024.0 / 128, 0.04);
}

Test(pipelines, separate_pipelines_overlap_and_a_shared_one_takes_turns) {
    const char *body = "grid 1; block 1024; f32 x = tid.x; f64 y = tid.x\n"
                       "for i in 0 .. trips unroll 64 { x = x * x + 1; y = y * y + 1 }\n"
                       "keep(x); keep(y)";
    EXPECT_NEAR(per_trip("fp32.lanes=32", body), 32, 0.04);
    EXPECT_NEAR(per_trip("fp32.lanes=32 fp64.on_fp32_pipe=true", body), 64, 0.04);
}

static double per_branched_fma(unsigned width, unsigned group) {
    return per_trip(text_of("sm.warp_width=%u sm.schedulers=1 fp32.lanes=16", width),
                    text_of("grid 1; block 256; f32 x = tid.x\n"
                            "if tid.x / %u %% 2 == 0 {\n"
                            "    for i in 0 .. trips unroll 64 { x = x * x + 1 }\n"
                            "} else {\n"
                            "    for i in 0 .. trips unroll 64 { x = x * x + 2 }\n"
                            "}\n"
                            "keep(x)",
                            group));
}

Test(divergence, groups_narrower_than_the_warp_pay_for_both_branches) {
    const double undivided = 256.0 / 16;
    EXPECT_NEAR(per_branched_fma(32, 16), 2 * undivided, 0.04);
    EXPECT_NEAR(per_branched_fma(32, 32), undivided, 0.04);
    EXPECT_NEAR(per_branched_fma(64, 32), 2 * undivided, 0.04);
    EXPECT_NEAR(per_branched_fma(64, 64), undivided, 0.04);
}

Test(divergence, lanes_rejoin_after_a_branch_and_after_a_loop) {
    Outcome outcome = run_kernel("", "grid 1; block 32; global f32 out[32]; f32 x = 1\n"
                                     "if tid.x % 2 == 0 { x = x * x } else { x = x + 1 }\n"
                                     "for i in 0 .. tid.x { x = x * x }\n"
                                     "out[tid.x] = x");
    EXPECT_EQ(outcome.counters.l1_accesses, 1);
}

Test(barrier, each_one_costs_its_latency) {
    EXPECT_NEAR(per_statement("sm.barrier_latency_cycles=50", 128, "f32", "barrier"), 50, 0.03);
}

Test(barrier, work_on_either_side_cannot_overlap) {
    const char *work = "for i in 0 .. trips unroll 128 { x = x * x + 1 }";
    const char *start = text_of("grid 1; block 64; f32 x = tid.x\nif tid.x < 32 { %s }", work);
    const char *end = text_of("if tid.x >= 32 { %s }\nkeep(x)", work);
    EXPECT_NEAR(per_trip("", text_of("%s\n%s", start, end)), 4, 0.04);
    EXPECT_NEAR(per_trip("", text_of("%s\nbarrier\n%s", start, end)), 8, 0.04);
}

Test(barrier, completes_without_a_warp_that_has_exited) {
    Outcome outcome = run_kernel("", "grid 2; block 96; global f32 out[96]\n"
                                     "if tid.x < 32 { keep(out[0]); return }\n"
                                     "barrier\n"
                                     "out[tid.x] = 1");
    EXPECT_EQ(outcome.counters.l1_write_bytes, 2 * 64 * 4);
}

Test(barrier, a_wait_that_cannot_end_lists_who_waits_for_what) {
    GpuConfig config = round_gpu("");
    const char *body = "grid 1; block 96\n"
                       "if tid.x < 32 { barrier 1 }\n"
                       "else { barrier 2 }";
    EXPECT_SAYS(kernel_error(&config, body, ""),
                "deadlock*warp 0 *line 3*barrier 1*warps 1 to 2 *line 4*barrier 2");
}

Test(shuffle, has_the_latency_of_shared_memory_for_each_32_bits) {
    EXPECT_NEAR(per_statement("", 32, "f32", "x = shuffle_xor(x, 1)"), 20, 0.02);
    EXPECT_NEAR(per_statement("", 1024, "f32", "x = shuffle_xor(x, 1)"), 32, 0.03);
    EXPECT_NEAR(per_statement("", 1024, "f64", "x = shuffle_xor(x, 1)"), 64, 0.03);
}

Test(bottleneck, names_what_the_kernel_was_built_to_saturate) {
    GpuConfig config = round_gpu("");
    EXPECT_TEXT(run_workload(&config, "triad", "n=32").bottleneck, "launch");
    EXPECT_TEXT(run_workload(&config, "triad", "n=65536").bottleneck, "dram");
    EXPECT_TEXT(run_workload(&config, "pchase", "steps=256").bottleneck, "memory_latency");
    EXPECT_TEXT(run_kernel("", "grid 1; block 512; f64 x = tid.x\n"
                               "for i in 0 .. 512 { x = x * x + 1 }\nkeep(x)")
                    .bottleneck,
                "fp64");
    EXPECT_TEXT(run_kernel("dispatch.blocks_per_cycle=0.1", "grid 2000; block 32").bottleneck,
                "dispatch");
}

static uint64_t instructions_to_update(const char *type) {
    return run_kernel("", text_of("grid 1; block 32; %s x = tid.x\n"
                                  "for i in 0 .. 1000 { x = x * x + x }\nkeep(x)",
                                  type))
        .counters.warp_instructions;
}

Test(packed_halves, a_pair_is_updated_by_as_many_instructions_as_one) {
    uint64_t single = instructions_to_update("f16");
    EXPECT_NEAR(instructions_to_update("f16x2"), single, 0.002); /* apart from setting x up */
    EXPECT_NEAR(instructions_to_update("f16x4"), single + 1000, 0.002);
}

/* Cycles for each FMA of a scheduler, with 8 warps on it and two register reads a cycle. */
static double cycles_per_fma(const char *fmas, unsigned count) {
    GpuConfig config = round_gpu("sm.register_reads=2");
    const char *body = text_of("grid 1; block 1024; global f32 in[8]\n"
                               "let a = in[0], b = in[1]\n"
                               "f32 u = in[2], v = in[3], w = in[4], x = in[5]\n"
                               "for i in 0 .. trips unroll 128 { %s }\n"
                               "keep(u + v + w + x)",
                               fmas);
    return cycles_per_trip(&config, body, 256) / count / 8;
}

Test(register_file, three_operands_take_longer_unless_the_last_instruction_read_some) {
    EXPECT_NEAR(cycles_per_fma("u = u * a + b; v = v * a + b", 2), 1.5, 0.03);
    EXPECT_NEAR(cycles_per_fma("u = u * a + a; v = v * b + b", 2), 1, 0.03);
    EXPECT_NEAR(cycles_per_fma("u = u * a + b; v = v * a + b; w = w * a + b; x = x * a + b", 4), 1,
                0.03);
}

Test(dispatch, large_blocks_start_at_the_rate_of_their_warps) {
    GpuConfig config = round_gpu("dispatch.warps_per_cycle=0.1");
    EXPECT_NEAR(cycles_per_trip(&config, "grid trips; block 256", 1000), 8 / 0.1, 0.01);
}
