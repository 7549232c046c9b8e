/* Times leave out the latency of a near hit: DRAM adds 300 cycles, the L3 150, a far home 100. */
#include "sim/core/l2.h"
#include "tests/support/simulate.h"

static GpuConfig config;
static Arena arena;
static L2 l2;
static Counters counters;

static void open_l2(const char *overrides) {
    config = round_gpu(overrides);
    l2_init(&l2, &config.gpu, &counters, &arena);
}

static void close_l2(void) {
    arena_destroy(&arena);
}

TestSuite(l2, .fini = close_l2);

static Cycle read_at(unsigned partition, uint64_t address, Pieces pieces, Cycle now) {
    LineRequest request = {.address = address, .kind = REQUEST_READ, .pieces = pieces};
    return l2_access(&l2, partition, &request, now);
}

static void write_at(uint64_t address, Pieces pieces, Pieces covered, Cycle now) {
    LineRequest request = {
        .address = address, .kind = REQUEST_WRITE, .pieces = pieces, .covered = covered};
    l2_access(&l2, 0, &request, now);
}

Test(l2, a_sector_on_its_way_is_fetched_once) {
    open_l2("");
    EXPECT_EQ(read_at(0, 0, 0x1, 1000), 1300);
    EXPECT_EQ(read_at(0, 0, 0x1, 1100), 1300);
    EXPECT_EQ(read_at(0, 0, 0x1, 2000), 2000);
    EXPECT_EQ(counters.dram_read_bytes, 32);
}

Test(l2, a_miss_fetches_only_its_own_burst_of_the_line) {
    open_l2("dram.fetch_bytes=64");
    read_at(0, 0, 0x1, 1000);
    EXPECT_EQ(read_at(0, 0, 0x2, 2000), 2000);
    EXPECT_EQ(read_at(0, 0, 0x4, 3000), 3300);
    EXPECT_EQ(counters.dram_read_bytes, 128);
}

Test(l2, a_hit_does_not_wait_behind_a_miss) {
    open_l2("l2.slices=1");
    read_at(0, 0, 0xF, 1000);
    EXPECT_EQ(read_at(0, 4096, 0xF, 2000), 2300);
    EXPECT_EQ(read_at(0, 0, 0xF, 2000), 2000 + 128 / 64);
}

Test(l2, a_miss_past_the_limit_waits_for_the_oldest) {
    open_l2("l2.slices=1 l2.max_misses=1");
    EXPECT_EQ(read_at(0, 0, 0x1, 1000), 1300);
    EXPECT_EQ(read_at(0, 4096, 0x1, 1000), 1600);
}

Test(l2, a_whole_written_sector_hits_and_a_partly_written_one_is_fetched) {
    open_l2("");
    write_at(0, 0x3, 0x1, 1000);
    EXPECT_EQ(counters.dram_read_bytes, 0);
    EXPECT_EQ(read_at(0, 0, 0x1, 2000), 2000);
    EXPECT_EQ(read_at(0, 0, 0x2, 3000), 3300);
}

Test(l2, a_far_home_costs_once_and_leaves_a_near_copy) {
    open_l2("l2.partitions=2");
    unsigned home = spread_place(&l2.home_spread, 0);
    EXPECT_EQ(read_at(home, 0, 0x1, 1000), 1300);
    EXPECT_EQ(read_at(1 - home, 0, 0x1, 2000), 2100);
    EXPECT_EQ(read_at(1 - home, 0, 0x1, 3000), 3000);
    EXPECT_EQ(read_at(1 - home, 0, 0x2, 4000), 4400);
    EXPECT_EQ(counters.l2_far_hit_bytes, 32);
}

Test(l2, dies_share_data_only_through_the_l3) {
    open_l2("l2.partitions=2 l2.per_die=true l3.size_kib=1024");
    EXPECT_EQ(read_at(0, 0, 0x1, 1000), 1450);
    EXPECT_EQ(read_at(1, 0, 0x1, 2000), 2150);
    EXPECT_EQ(counters.l2_hit_bytes, 0);
    EXPECT_EQ(counters.l3_hit_bytes, 32);
}

Test(l2, a_flush_empties_the_cache_and_writes_what_was_dirty) {
    open_l2("l2.flush_between_kernels=true");
    write_at(0, 0xF, 0xF, 1000);
    l2_end_launch(&l2, 2000);
    EXPECT_EQ(counters.dram_write_bytes, 128);
    EXPECT_EQ(read_at(0, 0, 0x1, 3000), 3300);
}

/* A slice takes 64 bytes a cycle each way. */
Test(l2, reads_share_the_way_in_with_writes_but_not_the_way_out) {
    open_l2("l2.request_cycles=1");
    read_at(0, 0, 0xF, 0);
    for (unsigned i = 0; i < 10; i++)
        write_at(0, 0xF, 0xF, 1000);
    EXPECT_EQ(read_at(0, 0, 0xF, 1000), 1000 + 10 * (1 + 2));
    EXPECT_EQ(read_at(0, 0, 0xF, 1000), 1000 + 10 * (1 + 2) + 1);
}

/* The L2 holds 4,096 lines, and DRAM takes a byte in 1/16 of a channel's cycle. */
Test(l2, past_its_dirty_share_the_oldest_lines_are_written_back_and_stay) {
    open_l2("l2.dirty_share=0.25 dram.write_batch_bytes=32");
    for (uint64_t line = 1; line <= 1024 + 100; line++)
        write_at(line * 128, 0xF, 0xF, 0);
    EXPECT_EQ(counters.busy[RESOURCE_DRAM], 100 * 128 / 16 * TICKS_PER_CYCLE);
    EXPECT_EQ(read_at(0, 128, 0xF, 5000), 5000);
}
