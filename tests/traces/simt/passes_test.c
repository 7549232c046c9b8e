#include "tests/traces/simt/compiled.h"
#include "traces/simt/finish.h"

static const char ARRAYS[] = "global i32 out[1 << 20], in[1 << 20] = index, other[1 << 20]\n"
                             "let i = bid.x * bdim.x + tid.x\n";

static Program *timed(const char *shape, const char *body) {
    GpuConfig config = round_gpu("");
    Program *program = program_of(&config, text_of("%s\n%s%s", shape, ARRAYS, body));
    finish_for_timing(program, 255);
    return program;
}

/* For the values of `out`. */
static Program *sliced(const char *shape, const char *body) {
    GpuConfig config = round_gpu("");
    Program *program = program_of(&config, text_of("%s\n%s%s", shape, ARRAYS, body));
    finish_for_values(program, (bool[]){true, false, false});
    return program;
}

static unsigned computed_steps(const Program *program, Opcode code) {
    unsigned count = 0;
    FOR_EACH_STEP (step, program)
        count += step->computed && step->code == code;
    return count;
}

static const char ROW[] = "grid 64; block 64";

Test(needs, timing_computes_only_what_reaches_an_address_or_a_branch) {
    g_autoptr(Program) copy = timed(ROW, "out[i] = other[i] ^ 5");
    EXPECT_EQ(computed_steps(copy, CODE_LOAD) + computed_steps(copy, CODE_XOR), 0);
    g_autoptr(Program) scatter = timed(ROW, "other[i] = i; out[other[i] ^ 5] = 1");
    EXPECT_EQ(computed_steps(scatter, CODE_XOR), 1);
    cr_expect(program_array(scatter, 2)->keeps_stores && !program_array(scatter, 0)->keeps_stores);
}

Test(needs, values_drop_the_loops_and_stores_that_nobody_wants) {
    g_autoptr(Program) program =
        sliced(ROW, "for k in 0 .. 1000 { other[i] += k }; if i > 3 { out[i] = in[i] }");
    EXPECT_EQ(computed_steps(program, CODE_STORE), 1);
    EXPECT_EQ(computed_steps(program, CODE_BRANCH_IF), 0);
    EXPECT_EQ(computed_steps(program, CODE_BRANCH_UNLESS), 1);
    cr_expect(!program_array(program, 2)->is_read);
}

Test(independence, blocks_run_side_by_side_only_where_their_bytes_are_their_own) {
    static const char PLANE[] = "grid 8, 8; block 16, 4";
    static const struct {
        const char *shape, *body;
        unsigned run; /* of blocks that stay together */
    } CASES[] = {{ROW, "out[i] += in[random(i, 100)]", 1},
                 {ROW, "if tid.x == 0 { out[bid.x] = 1 }", 1},
                 {ROW, "for k in i .. 1 << 20 step 4096 unroll 1 { out[k] += 1 }", 1},
                 {ROW, "atomic_add(out[in[i] % 7], 1)", 1},
                 {PLANE, "out[(bid.x * 16 + tid.x) * 32 + bid.y * 4 + tid.y] = 1", 1},
                 {PLANE, "out[bid.y * 4 + tid.y] = bid.x", 8},
                 {ROW, "out[i] = out[i + 1]", 64},
                 {ROW, "out[bid.x + tid.x] = i", 64},
                 {ROW, "out[in[i]] = i", 64},
                 {ROW, "for k in i .. 1 << 20 step 4095 unroll 1 { out[k] += 1 }", 64},
                 {ROW, "atomic_add(out[0], 1); atomic_max(out[0], i)", 64},
                 {ROW, "out[i + 1] = atomic_add(out[0], 1)", 64}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        now_checking("%s", CASES[i].body);
        g_autoptr(Program) program = sliced(CASES[i].shape, CASES[i].body);
        EXPECT_EQ(program->independent_run, CASES[i].run);
    }
}

Test(loops, trips_are_skipped_only_where_no_steering_value_is_lost) {
    static const struct {
        const char *body;
        bool can_skip;
    } CASES[] = {
        {"var sum = 0; for k in 0 .. 1000 { sum += in[k] }; out[i] = sum", true},
        {"var at = 0; while at < 1000 { out[at] = 1; at += 3 }", true},
        {"var at = 0; for k in 0 .. 1000 { at = in[at] }", true},
        {"var at = i; for k in 0 .. 1000 { if i > 3 { at += 9 } }; out[at] = 1", true},
        {"var at = i; for k in 0 .. 1000 { if k > 3 { at += 9 } }; out[at] = 1", false},
        {"var at = 1; for k in 0 .. 1000 { at = at * 3 % 1001 }; out[at] = 1", false},
        {"var sum = 0; for k in 0 .. 1000 { sum += in[k] }; if sum == 7 { out[i] = 1 }", true},
        {"var sum = 0; for k in 0 .. 1000 { sum += in[k]; if sum == 7 { out[i] = 1 } }", false},
        {"var sum = 0; for k in 0 .. 1000 { sum += in[k] }\n"
         "if sum == 7 { var at = 1; while at != 0 { at = in[at] } }",
         false},
        {"for k in 0 .. 1000 { if in[k] == i { return } }", false},
        {"for k in 0 .. 1000 { other[k] = i }; out[other[i]] = 1", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        now_checking("%s", CASES[i].body);
        g_autoptr(Program) program = timed(ROW, CASES[i].body);
        EXPECT_EQ(program->loop_count, CASES[i].can_skip);
    }
}

Test(loops, waiting_for_another_block_is_told_from_following_a_chain) {
    g_autoptr(Program) waits = timed(ROW, "other[i] = 1; while other[0] == 0 { }");
    g_autoptr(Program) follows =
        timed(ROW, "other[i] = i / 2; var at = i; while at > 0 { at = other[at] }");
    cr_expect(waits->polls_memory && !follows->polls_memory);
}

Test(uniform_unit, it_takes_integer_work_that_no_lane_sees_differently) {
    g_autoptr(Program) program = timed(ROW, "var a = bid.x; a = a ^ 9; var b = a\n"
                                            "if tid.x > 3 { b = b | 2 }; out[a + b] = 1");
    unsigned seen = 0;
    FOR_EACH_STEP (step, program) {
        if (step->code == CODE_XOR || step->code == CODE_OR) {
            EXPECT_EQ(step->instruction.op_class, step->code == CODE_XOR ? OP_UNIFORM : OP_INTEGER);
            seen++;
        }
    }
    EXPECT_EQ(seen, 2);
}

/* 1,024 threads share the 65,536 registers of the round GPU, so each has 64. */
Test(spills, each_register_past_the_limit_is_stored_and_loaded_once) {
    const char *body = "grid 1; block 1024; local f32 r[%d]\n"
                       "for k in 0 .. %d unroll 256 { r[k] = tid.x + k }; barrier\n"
                       "for k in 0 .. %d unroll 256 { keep(r[k]) }";
    uint64_t accesses[3];
    for (int i = 0; i < 3; i++) {
        g_autoptr(GString) text = g_string_new(body);
        g_string_replace(text, "%d", text_of("%d", (int[]){40, 80, 90}[i]), 0);
        accesses[i] = run_kernel("", text->str).counters.l1_accesses;
    }
    EXPECT_EQ(accesses[0], 0);
    EXPECT_EQ(accesses[2] - accesses[1], 32 * 10 * 2);
}
