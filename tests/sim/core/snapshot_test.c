/* Regression snapshots. Unlike the other tests, these state no hardware fact: the values are what
 * the exact replay once gave. Work on speed must leave them alone. A deliberate change of the model
 * updates them, and says so in its commit. */
#include "tests/support/simulate.h"
#include "tests/support/trace.h"

TestSuite(snapshot, .fini = remove_scratch);

static const char *snapshot_of(const char *workload, const char *parameters) {
    GpuConfig config = round_gpu("");
    Outcome outcome = run_workload(&config, workload, parameters);
    return text_of("%.0f cycles, %" G_GUINT64_FORMAT " instructions, %" G_GUINT64_FORMAT
                   " bytes read, %" G_GUINT64_FORMAT " written",
                   outcome.cycles, outcome.counters.warp_instructions,
                   outcome.counters.dram_read_bytes, outcome.counters.dram_write_bytes);
}

/* Otherwise fitting a shipped GPU could move a snapshot. A new key goes into round.cfg. */
Test(snapshot, the_round_gpu_inherits_no_value) {
    GpuConfig config = round_gpu("");
    for (size_t i = 0; i < PARAM_COUNT; i++) {
        now_checking("for %s", PARAMS[i].key);
        EXPECT_TEXT(config.sources[i].file, config.name);
    }
}

Test(snapshot, triad) {
    EXPECT_TEXT(snapshot_of("triad", "n=65536"),
                "22798 cycles, 28672 instructions, 1048576 bytes read, 524288 written");
}

Test(snapshot, sgemm_tiled) {
    EXPECT_TEXT(snapshot_of("sgemm-tiled", "n=128"),
                "17936 cycles, 78912 instructions, 131072 bytes read, 65536 written");
}

Test(snapshot, spmv_with_power_law_rows) {
    EXPECT_TEXT(snapshot_of("spmv-csr", "matrix=powerlaw n=4000"),
                "55853 cycles, 75196 instructions, 761376 bytes read, 32000 written");
}

Test(snapshot, a_trace_with_loads_arithmetic_a_barrier_and_a_store) {
    const char *path = write_trace("a.traceg", "",
                                   "0000 ffffffff 1 R2 LDG.E 0 4 1 0x10000 4 0\n"
                                   "0010 ffffffff 1 R3 FFMA 3 R2 R2 R2 0 0\n"
                                   "0020 ffffffff 0 STS 1 R3 4 1 0x7f0001000000 8 0\n"
                                   "0030 ffffffff 0 BAR.SYNC 0 0 0\n"
                                   "0080 ffffffff 0 EXIT 0 0 0\n|"
                                   "0040 0000ffff 1 R2 LDG.E 0 4 1 0x20000 128 0\n"
                                   "0030 ffffffff 0 BAR.SYNC 0 0 0\n"
                                   "0050 ffffffff 1 R4 LDS 0 4 1 0x7f0001000000 8 0\n"
                                   "0060 ffffffff 1 R5 MUFU.RCP 1 R4 0 0\n"
                                   "0070 ffffffff 0 STG.E 2 R2 R5 4 1 0x30000 4 0\n"
                                   "0080 ffffffff 0 EXIT 0 0 0\n");
    EXPECT_TEXT(snapshot_of(path, ""), "1866 cycles, 11 instructions, 640 bytes read, 128 written");
}

/* Every counter and stall goes into the digest, so it moves if two requests change places. */
static const char *digest_of(const char *overrides, const char *workload, const char *parameters) {
    GpuConfig config = round_gpu(overrides);
    Outcome outcome = run_workload(&config, workload, parameters);
    uint64_t digest = 0;
    for (size_t i = 0; i < ALL_COUNTERS; i++)
        digest = scramble(digest) + outcome.counters.all[i];
    return text_of("%.0f cycles, counters %08x", outcome.cycles, (uint32_t)scramble(digest));
}

static const struct {
    const char *overrides, *workload, *parameters, *snapshot;
} MACHINES[] = {{"l1.max_misses=6", "gather", "n=6000", "37711 cycles, counters 3aead291"},
                {"l1.ways=64 l1.victim_ways=3 l2.size_kib=64 l2.ways=40", "stencil3d", "n=40",
                 "17533 cycles, counters ebe6ed06"},
                {"l2.partitions=2 l2.size_kib=96 l2.dirty_share=0.3", "transpose", "n=256",
                 "9220 cycles, counters e2b9f1aa"},
                {"l2.partitions=2 l2.per_die=1 l2.size_kib=48 l3.size_kib=256", "triad", "n=30000",
                 "10735 cycles, counters d491b009"},
                {"tlb.entries=3 tlb.page_kib=4 tlb.miss_cycles=90", "spmv-csr",
                 "n=1000 matrix=shuffled", "6353 cycles, counters e41c2781"},
                {"sm.warp_width=64 sm.issues_by_kind=1 sm.warp_issue_cycles=4 fp32.paired=1",
                 "sgemm-tiled", "n=128", "18724 cycles, counters d65fbf05"},
                {"sm.warp_width=64 l1.lookup_lanes=4 l1.merges_quads=1 l1.hashed=1", "sgemm-naive",
                 "n=64", "15181 cycles, counters d2250f74"},
                {"sm.schedulers=2 sm.issue_width=2 l1.unified=0", "histogram", "n=20000",
                 "5326 cycles, counters 342a902f"},
                {"instruction_cache.size_kib=1 l2.hit_latency_cycles=3", "softmax", "n=8",
                 "6784 cycles, counters 90319d82"}};

Test(snapshot, every_counter_on_machines_that_take_other_paths_through_the_core) {
    for (size_t i = 0; i < G_N_ELEMENTS(MACHINES); i++) {
        now_checking("for %s with %s", MACHINES[i].workload, MACHINES[i].overrides);
        EXPECT_TEXT(digest_of(MACHINES[i].overrides, MACHINES[i].workload, MACHINES[i].parameters),
                    MACHINES[i].snapshot);
    }
}
