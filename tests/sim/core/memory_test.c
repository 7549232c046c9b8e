/* The memory path, on the GPU of tests/support/round.cfg. */
#include "tests/support/simulate.h"

static double per_trip(const char *overrides, const char *body) {
    GpuConfig config = round_gpu(overrides);
    return cycles_per_trip(&config, body, 128);
}

static Counters counted(const char *overrides, const char *body) {
    return run_kernel(overrides, body).counters;
}

/* The share of a second pass over `kib` that hits in the L1. */
static double second_pass_hits(const char *overrides, unsigned kib, unsigned shared_kib) {
    Counters counters =
        counted(overrides, text_of("grid 1; block 32; blocks_per_sm 1; let n = %u * 256\n"
                                   "global f32 data[n]; shared f32 tile[%u * 256]\n"
                                   "for i in 0 .. 2 * n step 32 { keep(data[i %% n + tid.x]) }",
                                   kib, shared_kib));
    return (double)counters.l1_hit_bytes / (kib * 1024);
}

Test(l1, shared_memory_is_carved_out_of_a_unified_array) {
    EXPECT_NEAR(second_pass_hits("", 64, 0), 1, 0);
    EXPECT_NEAR(second_pass_hits("", 64, 1), 0, 0);
    EXPECT_NEAR(second_pass_hits("", 48, 1), 1, 0);
}

Test(l1, unused_lds_caches_nothing) {
    EXPECT_NEAR(second_pass_hits("l1.unified=false l1.size_kib=16", 32, 0), 0, 0);
    EXPECT_NEAR(second_pass_hits("l1.unified=false l1.size_kib=16", 16, 48), 1, 0);
}

/* The L1 has 128 sets of 4 ways, so lines 16 apart reach 8 sets, which hold 32 of them. */
static double strided_hits(const char *overrides, unsigned lines) {
    Counters counters =
        counted(overrides, text_of("grid 1; block 32; let n = %u; global f32 data[n * 512]\n"
                                   "for i in 0 .. 2 * n { keep(data[i %% n * 512 + tid.x]) }",
                                   lines));
    return (double)counters.l1_hit_bytes / (lines * 128);
}

Test(l1, without_a_hash_a_power_of_two_stride_uses_only_some_sets) {
    EXPECT_NEAR(strided_hits("l1.hashed=false", 32), 1, 0);
    EXPECT_NEAR(strided_hits("l1.hashed=false", 40), 0, 0);
    EXPECT_NEAR(strided_hits("l1.hashed=true", 40), 1, 0);
}

Test(l1, a_sparse_read_fetches_whole_sectors_and_uses_a_word_of_each) {
    const char *body = "grid 1; block 32; global f32 data[1024]; keep(data[tid.x * 32])";
    for (unsigned sector = 32; sector <= 128; sector *= 2) {
        Counters counters = counted(text_of("l1.sector_bytes=%u", sector), body);
        EXPECT_EQ(counters.dram_read_bytes, 32 * sector);
        EXPECT_EQ(counters.l1_used_bytes, 32 * 4);
    }
}

Test(l1, only_a_write_allocating_cache_keeps_what_was_stored) {
    const char *body = "grid 1; block 32; global f32 data[32]\n"
                       "data[tid.x] = 1; barrier; keep(data[31 - tid.x])";
    EXPECT_EQ(counted("l1.write_allocate=true", body).l1_hit_bytes, 128);
    EXPECT_EQ(counted("l1.write_allocate=false", body).l1_hit_bytes, 0);
}

Test(l1, a_load_that_bypasses_it_always_reaches_the_l2) {
    const char *start = "grid 1; block 128; global f32 data[32]";
    EXPECT_EQ(counted("", text_of("%s; keep(data[lane])", start)).l2_read_bytes, 128);
    EXPECT_EQ(counted("", text_of("%s; keep(data[lane] @bypass_l1)", start)).l2_read_bytes, 512);
}

Test(l1, a_streaming_load_does_not_displace_a_table) {
    Counters counters = counted("l1.size_kib=8",
                                "grid 1; block 32; global f32 table[1024], data[16384] @streaming\n"
                                "for i in 0 .. 1024 step 32 { keep(table[i + tid.x]) }\n"
                                "for i in 0 .. 16384 step 32 { keep(data[i + tid.x]) }\n"
                                "for i in 0 .. 1024 step 32 { keep(table[i + 31 - tid.x]) }");
    EXPECT_EQ(counters.l1_hit_bytes, 4096);
}

/* Cycles for each warp's load from a small array, with 16 warps at work. */
static double per_load(const char *overrides, const char *space, const char *index) {
    return per_trip(overrides, text_of("grid 1; block 512; %s f32 data[2048]; f32 sum = 0\n"
                                       "for i in 0 .. trips unroll 16 { sum += data[%s + i] }\n"
                                       "keep(sum)",
                                       space, index)) /
           16;
}

Test(l1, hits_run_at_the_slowest_of_addresses_tags_and_banks) {
    const char *near = "l2.hit_latency_cycles=30 dram.latency_ns=1 dram.bandwidth_gbs=10000";
    EXPECT_NEAR(per_load(text_of("%s l1.address_lanes=4", near), "global", "lane"), 32.0 / 4, 0.05);
    EXPECT_NEAR(per_load(text_of("%s l1.tag_banks=2", near), "global", "lane * 33"), 32.0 / 2,
                0.05);
    EXPECT_NEAR(per_load(near, "global", "lane * 32"), 32, 0.05);
}

Test(shared_memory, a_conflict_of_n_ways_takes_n_cycles) {
    EXPECT_NEAR(per_load("", "shared", "lane * 33"), 1, 0.05);
    EXPECT_NEAR(per_load("", "shared", "lane * 4"), 4, 0.05);
    EXPECT_NEAR(per_load("", "shared", "lane * 32"), 32, 0.05);
}

Test(shared_memory, padding_a_transposed_tile_removes_its_conflicts) {
    GpuConfig config = round_gpu("");
    const unsigned rows = 64 * 64 / 32;
    EXPECT_EQ(run_workload(&config, "transpose", "n=64 pad=0").counters.shared_bank_cycles,
              rows * (1 + 32));
    EXPECT_EQ(run_workload(&config, "transpose", "n=64 pad=1").counters.shared_bank_cycles,
              rows * (1 + 1));
}

Test(constant_memory, serves_one_address_a_cycle) {
    const char *near = "l2.hit_latency_cycles=30 dram.latency_ns=1";
    EXPECT_NEAR(per_load(near, "constant", "lane % 8"), 8, 0.05);
    EXPECT_NEAR(per_load(near, "constant", "lane"), 32, 0.05);
}

Test(local_memory, is_private_to_each_thread_and_interleaved_into_whole_lines) {
    Counters counters =
        counted("", "grid 2; block 64; local f32 stack[1024]; stack[bid.x + 5] = 1");
    EXPECT_EQ(counters.l1_lines, 4);
    EXPECT_EQ(counters.dram_write_bytes, 128 * 4);
}

Test(local_memory, a_small_array_with_constant_indices_stays_in_registers) {
    Counters counters = counted("", "grid 1; block 32; local f32 sums[8]\n"
                                    "for i in 0 .. 8 { sums[i] = tid.x }\nkeep(sums[3])");
    EXPECT_EQ(counters.l1_accesses, 0);
}

static double per_atomic(const char *space, const char *index) {
    return per_trip("l2.atomic_cycles=2",
                    text_of("grid 1; block 256; %s i32 counts[32]\n"
                            "for i in 0 .. trips { atomic_add(counts[%s], 1) }",
                            space, index)) /
           8;
}

Test(atomics, lanes_on_one_address_take_turns) {
    EXPECT_NEAR(per_atomic("global", "0"), 32 * 2, 0.03);
    EXPECT_NEAR(per_atomic("global", "lane"), 4 * 2, 0.03); /* a turn for each sector */
    EXPECT_NEAR(per_atomic("shared", "0"), 32 * 2, 0.03);
    EXPECT_NEAR(per_atomic("shared", "lane"), 2, 0.03);
}

Test(l2_policy, write_back_absorbs_rewrites_and_write_through_does_not) {
    const char *body = "grid 10; block 32; global f32 out[32]; out[tid.x] = 1";
    EXPECT_EQ(counted("l2.write_back=true", body).dram_write_bytes, 128);
    EXPECT_EQ(counted("l2.write_back=false", body).dram_write_bytes, 10 * 128);
}

/* Each trip is a block that reads 32 lines. */
static const char STREAM[] = "grid trips; block 256; global f32x4 data[trips * 256]\n"
                             "keep(data[bid.x * 256 + tid.x])";

Test(miss_limits, bound_the_rate_by_littles_law) {
    EXPECT_NEAR(per_trip("sm.count=1 l1.max_misses=8", STREAM), 32 * 500.0 / 8, 0.03);
    EXPECT_NEAR(per_trip("l2.slices=1 l2.max_misses=8", STREAM), 32 * 300.0 / 8, 0.03);
}

Test(bandwidth, a_stream_follows_half_and_double_the_dram_rate) {
    for (unsigned rate = 32; rate <= 128; rate *= 2)
        EXPECT_NEAR(per_trip(text_of("dram.bandwidth_gbs=%u", rate), STREAM), 4096.0 / rate, 0.03);
}

Test(bandwidth, any_number_of_channels_shares_a_stream_evenly) {
    const unsigned counts[] = {3, 5, 80};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        GpuConfig config = round_gpu(text_of("dram.channels=%u", counts[i]));
        EXPECT_NEAR(cycles_per_trip(&config, STREAM, 400), 4096.0 / 64, 0.05);
    }
}

Test(bandwidth, the_narrowest_level_sets_the_rate_and_is_named) {
    const struct {
        const char *overrides, *name;
    } levels[] = {{"l1.fill_bytes_per_cycle=4", "l1_fill"},
                  {"l2.read_bytes_per_cycle=2", "l2"},
                  {"l3.size_kib=1024 l3.bandwidth_gbs=16", "l3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        const char *body = text_of("param trips = 128\n%s", STREAM);
        EXPECT_NEAR(per_trip(levels[i].overrides, STREAM), 4096.0 / 16, 0.03);
        EXPECT_TEXT(run_kernel(levels[i].overrides, body).bottleneck, levels[i].name);
    }
}

/* A batch of 1024 written bytes and as many read take 128 cycles of a channel. */
Test(bandwidth, a_copy_loses_a_turnaround_for_each_batch_of_writes) {
    const char *copy = "grid trips; block 256; global f32x4 from[trips * 256], to[trips * 256]\n"
                       "to[bid.x * 256 + tid.x] = from[bid.x * 256 + tid.x]";
    EXPECT_NEAR(per_trip("l2.size_kib=32", copy), 128, 0.03);
    EXPECT_LESS(128 + 32.0 / 2, per_trip("l2.size_kib=32 dram.turnaround_ns=32", copy));
    EXPECT_LESS(per_trip("l2.size_kib=32 dram.turnaround_ns=32", copy), (128 + 32) * 1.03);
}

Test(tlb, a_chain_past_its_reach_pays_a_miss_on_every_load) {
    GpuConfig config = round_gpu("l1.size_kib=0 tlb.page_kib=64 tlb.miss_cycles=70");
    EXPECT_NEAR(chase_latency(&config, 16, 65536), 200, 0.01);
    EXPECT_NEAR(chase_latency(&config, 17, 65536), 270, 0.01);
}

/* Booking a miss's whole path when it is issued would hold the hits up at the SM's port. */
Test(mixed_traffic, l2_hits_do_not_queue_behind_dram_misses) {
    const char *body = "grid 1; block 64; global ptr hot[16] @bypass_l1 = 0\n"
                       "global ptr cold[1 << 20] = index + 16\n"
                       "ptr node = 0\n"
                       "if tid.x == 0 { for i in 0 .. trips unroll 32 { node = hot[node] } }\n"
                       "if tid.x == 32 { for i in 0 .. trips / 4 unroll 8 { node = cold[node] } }";
    EXPECT_NEAR(per_trip("", body), 200, 0.02);
}

Test(mixed_traffic, a_saturated_port_stays_saturated_when_some_loads_miss) {
    const char *body =
        "grid trips; block 256; global f32x4 hot[256] @bypass_l1, cold[trips * 256]\n"
        "keep(hot[tid.x] + cold[bid.x * 256 + tid.x])";
    EXPECT_NEAR(per_trip("sm.count=1 l1.fill_bytes_per_cycle=32", body), 2 * 4096.0 / 32, 0.03);
}

Test(l1, where_it_does_not_cache_global_memory_loads_move_sectors_of_the_l2) {
    const char *body = "grid 1; block 128; global f32 data[32]; keep(data[0])";
    EXPECT_EQ(counted("l1.sector_bytes=128", body).l2_read_bytes, 128);
    EXPECT_EQ(counted("l1.sector_bytes=128 l1.caches_global=false", body).l2_read_bytes, 4 * 32);
}

Test(group_cache, a_chain_between_the_l1_and_its_size_has_its_latency) {
    GpuConfig config = round_gpu("l1.size_kib=16 group_cache.size_kib=64");
    EXPECT_NEAR(chase_latency(&config, 48 * 8, 128), 100, 0.02);
    EXPECT_NEAR(chase_latency(&config, 256 * 8, 128), 200, 0.02);
}

static double table_refetched(const char *overrides) {
    Counters counters = counted(
        overrides, "grid 1; block 32; global f32 table[1 << 15] @persisting, data[1 << 19]\n"
                   "for i in 0 .. 1 << 15 step 32 { keep(table[i + tid.x]) }\n"
                   "for i in 0 .. 1 << 19 step 32 { keep(data[i + tid.x]) }\n"
                   "for i in 0 .. 1 << 15 step 32 { keep(table[i + tid.x]) }");
    return (double)counters.dram_read_bytes / (4 << 15) - 17;
}

Test(l2_residency, a_persisting_table_outlasts_a_stream_where_the_gpu_sets_room_aside) {
    EXPECT_NEAR(table_refetched("l2.persisting_share=0.5"), 0, 0);
    EXPECT_NEAR(table_refetched("l2.persisting_share=0"), 1, 0);
}
