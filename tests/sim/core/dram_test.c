/* One channel that moves 16 bytes a cycle and answers in 300 cycles. */
#include "sim/core/dram.h"
#include "tests/support/simulate.h"

static Arena arena;
static Dram dram;
static Counters counters;

static void open_channel(const char *overrides) {
    GpuConfig config = round_gpu(text_of("dram.channels=1 dram.bandwidth_gbs=16 %s", overrides));
    dram_init(&dram, &config.gpu, &counters, &arena);
}

static void close_channel(void) {
    arena_destroy(&arena);
}

TestSuite(dram, .fini = close_channel);

Test(dram, reads_queue_for_the_bus) {
    open_channel("");
    for (uint64_t i = 0; i < 4; i++)
        EXPECT_EQ(dram_read(&dram, i * 64, 64, 1000), 1300 + i * 4);
}

Test(dram, latency_and_rate_are_in_real_time_whatever_the_clock) {
    open_channel("sm.clock_mhz=2000");
    EXPECT_EQ(dram_read(&dram, 0, 64, 1000), 1600);
    EXPECT_EQ(dram_read(&dram, 64, 64, 1000), 1608);
}

Test(dram, efficiency_lengthens_each_transfer) {
    open_channel("dram.efficiency=0.5");
    dram_read(&dram, 0, 64, 1000);
    EXPECT_EQ(dram_read(&dram, 64, 64, 1000), 1308);
}

Test(dram, another_row_of_a_bank_waits_for_the_row_cycle) {
    open_channel("dram.banks=1 dram.row_cycle_ns=50");
    EXPECT_EQ(dram_read(&dram, 0, 32, 1000), 1300);
    EXPECT_EQ(dram_read(&dram, 512, 32, 1000), 1302);
    EXPECT_EQ(dram_read(&dram, 1024, 32, 1000), 1350);
}

Test(dram, reads_pass_gathering_writes_and_wait_out_a_full_batch) {
    open_channel("dram.turnaround_ns=20");
    dram_write(&dram, 0, 512, 1000);
    EXPECT_EQ(dram_read(&dram, 0, 64, 1000), 1300);
    dram_write(&dram, 512, 512, 2000);
    EXPECT_EQ(dram_read(&dram, 0, 64, 2000), 2300 + 1024 / 16 + 20);
}

Test(dram, writes_alone_never_turn_the_bus_round) {
    open_channel("dram.turnaround_ns=20");
    for (uint64_t i = 0; i < 4; i++)
        EXPECT_EQ(dram_write(&dram, i * 1024, 1024, 1000), 1000 + i * 64);
}

/* A share r / 3900 of the reads meets a refresh of r ns, and waits for half of it on average. */
Test(dram, a_read_waits_out_its_banks_refresh) {
    open_channel("dram.refresh_ns=390");
    double waited = 0;
    for (Cycle now = 0; now < 3900 * UINT64_C(11); now += 11)
        waited += (double)(dram_read(&dram, 0, 32, now) - now - 300) / 3900;
    EXPECT_NEAR(waited, 0.1 * 195, 0.01);
}
