/* The rarer forms of PTX that need more than one lane's arithmetic. Each expected value follows
 * from the PTX ISA's description of the instruction. */
#include "tests/traces/isa/ptx/running.h"

TestSuite(ptx_forms, .fini = remove_scratch);

typedef struct {
    const char *body; /* leaves its result in r0 */
    int expected;
} Form;

static int result_of(const char *functions, const char *body) {
    now_checking("%s", body);
    return snippet_word(SNIPPET(text_of(".reg .b128 q<3>; %s st.global.u32 [data], r0;", body),
                                "1, 1", .functions = functions),
                        0);
}

#define EXPECT_FORMS(functions, ...)                                                               \
    for (const Form *each = (const Form[]){__VA_ARGS__, {0}}; each->body; each++)                  \
    EXPECT_EQ(result_of(functions, each->body), each->expected)

Test(ptx_forms, registers_of_128_bits_are_moved_packed_and_swapped_whole) {
    EXPECT_FORMS(NULL, {"ld.global.b128 q0, [data+16]; mov.b128 {r1, r2, r3, r0}, q0;", 7},
                 {"mov.b128 q0, {1, 2, 3, 4}; mov.b128 q1, q0; st.shared.b128 [s], q1; "
                  "ld.shared.u32 r0, [s+8];",
                  3},
                 {"mov.b128 q0, {d0, d1}; atom.global.exch.b128 q1, [data+32], q0; mov.b128 {d2, "
                  "d3}, q1; cvt.u32.u64 r0, d3;",
                  10},
                 {"mov.b128 q0, {4, 5, 6, 7}; mov.b128 q1, {9, 9, 9, 9}; atom.global.cas.b128 q2, "
                  "[data+16], q0, q1; ld.global.u32 r0, [data+16];",
                  9},
                 {"mov.b128 q0, {4, 5, 6, 0}; mov.b128 q1, {9, 9, 9, 9}; atom.global.cas.b128 q2, "
                  "[data+16], q0, q1; ld.global.u32 r0, [data+16];",
                  4});
    const char *load = ".reg .b128 q; mul.wide.u32 d0, t, 16; add.s64 d0, d0, data; ld.global.b128 "
                       "q, [d0]; st.shared.b128 [s], q;";
    EXPECT_EQ(run_snippet(SNIPPET(load)).counters.dram_read_bytes, 32 * 16);
}

Test(ptx_forms, rare_operands_mean_what_the_isa_says) {
    EXPECT_FORMS(
        NULL, {"st.global.v4.u64 [data+32], {d0, _, d0, d0}; ld.global.u32 r0, [data+40];", 10},
        {"mov.u32 r1, 0x04030201; vadd.u32.u32.u32 r0, r1.b3, r1.h0;", 0x205},
        {"mov.u32 r1, 0x04030201; mov.u32 r2, 0x80706050; vadd4.u32.u32.u32 r0, r1.b0123, "
         "r2.b4444, r1;",
         0x51525354},
        {"mov.u32 r1, 6; add.u32 r0, r1+4, r1+-1;", 15},
        {".local .b32 a[4]; st.local.u32 a[3], 9; mov.u32 r1, 2; ld.local.u32 r0, a[r1+1];", 9},
        {"mov.u32 r1, %ntid.g; add.u32 r0, r1, (2*WARP_SZ);", 65},
        {"mov.u32 r1, 6; vmad.s32.s32.s32 r0, r1, r1, -r1;", 30},
        {"setp.eq.u32 p1, t, 0; lop3.and.b32 r1|p0, 6, 3, 0, 0xc0, p1; selp.b32 r0, r1, 9, p0;", 2},
        {"setp.ne.u32 p1, t, 0; lop3.or.b32 _|p0, 4, 3, 0, 0xc0, p1; selp.b32 r0, 1, 9, p0;", 9},
        {"cvt.rs.satfinite.e4m3x4.f32 r0, {1.0, 2.0, -1.0, 1.01}, 0xffffffff;", 0x3840b839},
        {"mov.v4.u32 {r1, r2, r0, r3}, %ntid;", 1},
        {"mov.u32 r1, %clock_hi; mov.u32 r2, %envreg5; add.u32 r0, r1, r2;", 0});
}

Test(ptx_forms, a_launch_has_the_zeroed_workspace_of_a_cooperative_one) {
    EXPECT_FORMS(NULL, {"mov.u32 r1, %envreg1; mov.u32 r2, %envreg2; mov.b64 d1, {r2, r1}; "
                        "ld.u32 r0, [d1 + 4]; add.u32 r0, r0, 7;",
                        7});
}

Test(ptx_forms, a_reduction_of_floats_takes_their_magnitudes) {
    const char *body = "cvt.rn.f32.u32 f0, t; neg.f32 f0, f0; redux.sync.max.abs.f32 f1, f0, -1; "
                       "cvt.rzi.s32.f32 r0, f1; st.global.u32 [data], r0;";
    EXPECT_EQ(snippet_word(SNIPPET(body), 0), 31);
}

Test(ptx_forms, alloca_takes_local_memory_until_it_is_restored_or_its_function_returns) {
    EXPECT_FORMS(
        ".func (.reg .b64 at) take() { alloca.u64 at, 64; ret; }",
        {"alloca.u64 d0, 20; alloca.u64 d1, 8; st.local.u32 [d0], 5; st.local.u32 [d1], 6; "
         "ld.local.u32 r0, [d0];",
         5},
        {"stacksave.u64 d2; alloca.u64 d0, 20; stackrestore.u64 d2; alloca.u64 d1, 20; sub.s64 d0, "
         "d0, d1; cvt.u32.u64 r0, d0;",
         0},
        {"alloca.u64 d0, 4; alloca.u64 d0, 4, 256; cvt.u32.u64 r0, d0; and.b32 r0, r0, 255;", 0},
        {"call (d0), take; call (d1), take; sub.s64 d0, d0, d1; cvt.u32.u64 r0, d0;", 0});
    EXPECT_SAYS(snippet_error(SNIPPET("alloca.u64 d0, 40000; st.local.u32 [d0], t;")),
                "32 KiB for alloca");
}

#define TWO_FUNCTIONS                                                                              \
    ".func (.reg .b32 y) twice(.reg .b32 x) { add.u32 y, x, x; ret; } "                            \
    ".func (.reg .b32 y) square(.reg .b32 x) { mul.lo.u32 y, x, x; ret; } "                        \
    ".global .u64 table[2] = {twice, square};"

Test(ptx_forms, each_lane_calls_the_function_that_its_pointer_leads_to) {
    const char *body =
        "and.b32 r1, t, 1; mov.u64 d0, table; mad.wide.u32 d0, r1, 8, d0; ld.global.u64 d1, [d0]; "
        "shape: .callprototype (.reg .b32 _) _ (.reg .b32 _); call (r0), d1, (t), shape; "
        "mad.wide.u32 d2, t, 4, data; st.global.u32 [d2], r0;";
    EXPECT_EQ(snippet_word(SNIPPET(body, .functions = TWO_FUNCTIONS), 6), 12);
    EXPECT_EQ(snippet_word(SNIPPET(body, .functions = TWO_FUNCTIONS), 7), 49);
    EXPECT_FORMS(
        TWO_FUNCTIONS,
        {"mov.u64 d0, square; list: .calltargets twice, square; call (r0), d0, (5), list;", 25});
    EXPECT_SAYS(snippet_error(SNIPPET("call (r0), data, (t), table;", .functions = TWO_FUNCTIONS)),
                "pointer that leads to no function");
}

Test(ptx_forms, a_bulk_store_clears_its_bytes_and_no_more) {
#define CLEAR                                                                                      \
    "st.shared.u32 [s+260], 7; st.shared.u32 [s+264], 8; st.bulk.weak.shared::cta [s], 264, 0; "
    EXPECT_FORMS(NULL, {CLEAR "ld.shared.u32 r0, [s+260];", 0},
                 {CLEAR "ld.shared.u32 r0, [s+264];", 8});
    EXPECT_EQ(run_snippet(SNIPPET("st.bulk [s], 4096, 0;", "1, 1")).counters.shared_accesses,
              4096 / 128);
}

Test(ptx_forms, multimem_reaches_the_memory_of_this_gpu) {
    EXPECT_FORMS(NULL, {"multimem.red.relaxed.sys.global.add.u32 [data+8], 5; "
                        "multimem.ld_reduce.relaxed.sys.global.add.u32 r0, [data+8];",
                        7});
    EXPECT_SAYS(snippet_warnings(SNIPPET("multimem.st.global.f32 [data], f0;")),
                "only this GPU's own memory");
}

Test(ptx_forms, a_prefetch_fetches_what_lies_in_a_buffer_and_never_faults) {
    const char *body =
        "mad.wide.u32 d0, t, 16384, data; prefetch.global.L2 [d0]; nanosleep.u32 2000;";
    EXPECT_EQ(run_snippet(SNIPPET(body)).counters.dram_read_bytes, 16 * 32);
}

Test(ptx_forms, a_cache_policy_for_only_some_accesses_gets_a_warning) {
    static const char FORM[] =
        "createpolicy.fractional.L2::evict_first.b64 d0%s; "
        "ld.global.L2::cache_hint.u32 r0, [data], d0; st.shared.u32 [s], r0;";
    cr_expect(!strstr(snippet_warnings(SNIPPET(text_of(FORM, ", 1.0"))), "not followed"));
    EXPECT_SAYS(snippet_warnings(SNIPPET(text_of(FORM, ", 0.5"))), "policy*not followed");
}

/* A warp reads one line, sweeps over four times the L2, and reads the line again. */
static uint64_t dram_bytes_with_policy(const char *priority) {
    const char *body = text_of(
        "createpolicy.fractional.L2::%s.b64 d0; mad.wide.u32 d1, t, 4, data; mov.u64 d2, d1; "
        "ld.global.cg.L2::cache_hint.u32 r0, [d1], d0; mov.u32 r1, 1; "
        "sweep: add.s64 d2, d2, 128; ld.global.cg.u32 r2, [d2]; add.u32 r0, r0, r2; "
        "add.u32 r1, r1, 1; setp.lt.u32 p0, r1, 2048; @p0 bra sweep; st.shared.u32 [s], r0; "
        "ld.volatile.global.u32 r0, [d1]; st.shared.u32 [s+4], r0;",
        priority);
    return run_snippet(SNIPPET(body, .overrides = "l2.size_kib=64 l2.persisting_share=0.5"))
        .counters.dram_read_bytes;
}

Test(ptx_forms, a_policy_of_evict_last_keeps_a_line_in_the_l2) {
    EXPECT_EQ(dram_bytes_with_policy("evict_last"), 2048 * 128);
    EXPECT_EQ(dram_bytes_with_policy("evict_normal"), 2049 * 128);
}

static bool waits_long_after(const char *access, const char *fence) {
    const char *body = text_of("%s; add.s64 d1, d1, 128; %s;", access, fence);
    return snippet_trip("mov.u64 d1, data;", SNIPPET(body)).cycles > 100; /* the L2 is 200 away */
}

Test(ptx_forms, a_fence_waits_for_what_its_scope_orders) {
    static const struct {
        const char *fence;
        bool load, store;
    } CASES[] = {{"membar.gl", true, true},
                 {"fence.acq_rel.cluster", true, true},
                 {"fence.proxy.async.global", true, true},
                 {"fence.sc.cta", true, false},
                 {"membar.cta", true, false},
                 {"fence.proxy.async.shared::cta", false, false},
                 {"fence.mbarrier_init.release.cluster", false, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        now_checking("%s", CASES[i].fence);
        EXPECT_EQ(waits_long_after("prefetch.global.L2 [d1]", CASES[i].fence), CASES[i].load);
        EXPECT_EQ(waits_long_after("st.global.u32 [d1], t", CASES[i].fence), CASES[i].store);
    }
}

Test(ptx_forms, tiles_of_bytes_take_a_row_of_16_bytes_from_each_lane_that_names_one) {
    static const char FORM[] = "mad.lo.u32 r4, t, 128, s; %s"; /* all rows in the same banks */
    const Form forms[] = {{"ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8 {r0, r1}, [r4]; "
                           "st.global.u32 [data], r1;",
                           16},
                          {"ldmatrix.sync.aligned.m8n16.x4.shared.b8x16.b4x16_p64 {r0, r1, r2, "
                           "r3}, [r4]; st.global.u32 [data], r3;",
                           32},
                          {"stmatrix.sync.aligned.m16n8.x1.trans.shared.b8 [r4], {t};", 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        EXPECT_EQ(run_snippet(SNIPPET(text_of(FORM, forms[i].body))).counters.shared_bank_cycles,
                  forms[i].expected);
}

Test(ptx_forms, a_generic_store_may_go_to_shared_memory_that_nothing_reads) {
    const Snippet *five_lanes =
        SNIPPET("cvt.u64.u32 d0, s; cvta.shared.u64 d0, d0; setp.lt.u32 p0, t, 5; "
                "selp.b64 d1, data, d0, p0; mul.wide.u32 d2, t, 4; add.u64 d1, d1, d2; "
                "st.u32 [d1], 77;");
    EXPECT_EQ(snippet_word(five_lanes, 4), 77);
    EXPECT_EQ(snippet_word(five_lanes, 5), 5);
}

Test(ptx_forms, a_global_store_to_an_address_of_shared_memory_is_out_of_bounds) {
    /* With a second global array, the store may be meant for any. */
    EXPECT_SAYS(snippet_values_error(SNIPPET(
                    "st.global.u32 [tile+4], t; st.global.u32 [data], t; st.global.u32 [other], t;",
                    .functions = ".global .u32 other[4];")),
                "out of bounds");
}
