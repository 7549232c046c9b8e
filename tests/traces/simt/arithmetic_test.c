#include "tests/support/expect.h"
#include "traces/isa/amdgcn/functions.h"
#include "traces/simt/arithmetic/scalar.h"

#include <math.h>

static int64_t outcome_of(const char *opcode, unsigned input_count, int64_t a, int64_t b,
                          int64_t c) {
    ScalarOp op = {0};
    cr_assert(scalar_decode_named(opcode, input_count, &op), "%s", opcode);
    return op.evaluate(&op, (int64_t[MAX_SCALAR_INPUTS]){a, b, c});
}

static int64_t f32(double value) {
    return scalar_bits_of(PTX_F32, value);
}

Test(arithmetic, an_opcode_is_found_by_its_name) {
    cr_expect_eq(outcome_of("fma.rn.f32", 3, f32(2), f32(3), f32(0.5)), f32(6.5));
    cr_expect_eq(outcome_of("cvt.rzi.s32.f32", 1, f32(-2.75), 0, 0), -2);
    cr_expect_eq(outcome_of("inc.u32", 2, 7, 7, 0), 0);
    cr_expect_eq(outcome_of("cas.b64", 3, 5, 5, 9), 9);
}

Test(arithmetic, a_name_without_a_form_is_refused) {
    ScalarOp op;
    cr_expect_not(scalar_decode_named("", 2, &op));
    cr_expect_not(scalar_decode_named("add", 2, &op));
    cr_expect_not(scalar_decode_named("add.f33", 2, &op));
    cr_expect_not(scalar_decode_named("add.f32", 3, &op));
}

/* Any bits, small counts, reals of ordinary sizes, and those with few digits, which make ties. */
static int64_t drawn_input(GRand *random, PtxType type) {
    uint64_t bits = (uint64_t)g_rand_int(random) << 32U | g_rand_int(random);
    bool is_real = PTX_TYPES[type].kind == PTX_REAL;
    switch (g_rand_int_range(random, 0, 4)) {
    case 0: return g_rand_int_range(random, -2, 70);
    case 1: return (int64_t)(bits & ~UINT64_C(0xfff));
    case 2:
        return is_real ? scalar_bits_of(type, ldexp(g_rand_int_range(random, -4100, 4100),
                                                    g_rand_int_range(random, -30, 22)))
                       : INT32_MIN;
    default: return (int64_t)bits;
    }
}

static void expect_loop_agrees(const char *opcode, GRand *random) {
    enum { WIDTH = 64, ROUNDS = 50 };
    ScalarOp op = {0};
    for (unsigned count = 1; count < MAX_SCALAR_INPUTS && !op.loop; count++)
        if (!amd_function_decode(opcode, count, &op))
            scalar_decode_named(opcode, count, &op);
    cr_assert(op.loop, "%s has no loop", opcode);
    for (unsigned round = 0; round < ROUNDS; round++) {
        int64_t in[MAX_SCALAR_INPUTS][WIDTH], results[WIDTH];
        for (unsigned i = 0; i < MAX_SCALAR_INPUTS * WIDTH; i++)
            in[i / WIDTH][i % WIDTH] = drawn_input(random, op.input_types[i / WIDTH]);
        const int64_t *inputs[] = {in[0], in[1], in[2], in[3]};
        scalar_evaluate_lanes(&op, op.loop(&op, WIDTH, inputs, results), inputs, results);
        for (unsigned lane = 0; lane < WIDTH; lane++) {
            int64_t due = op.evaluate(&op, (int64_t[]){in[0][lane], in[1][lane], in[2][lane], 0});
            if (op.result_type == PTX_F32 ? (int32_t)results[lane] != (int32_t)due
                                          : results[lane] != due)
                cr_assert_fail("%s of %lx, %lx, %lx", opcode, in[0][lane], in[1][lane],
                               in[2][lane]);
        }
    }
}

Test(arithmetic, a_loop_gives_each_lane_what_its_instruction_does) {
    g_auto(GStrv) opcodes = g_strsplit(
        "shr.u32 shr.s32 shr.u64 shl.b32 shl.b64 shf.l.wrap.b32 shf.r.clamp.b32 bfe.u32 "
        "mul.wide.u32 mad.wide.u32 mul.hi.u32 mul.hi.s32 setp.lt.u32 setp.ls.u32 setp.hi.u32 "
        "setp.ge.u32 setp.le.u64 setp.gt.u64 abs.s32 cvt.u64.u32 cvt.rn.f32.s32 cvt.rn.f32.u32 "
        "cvt.rn.f64.s32 cvt.rn.f64.u32 cvt.f64.f32 cvt.ftz.f64.f32 cvt.rn.f32.f64 "
        "cvt.rn.ftz.f32.f64 cvt.f32.f16 cvt.rn.f16.f32 cvt.f32.bf16 cvt.rn.bf16.f32 "
        "cvt.rzi.s32.f32 cvt.rzi.u32.f32 cvt.rzi.s32.f64 cvt.rni.f32.f32 cvt.rzi.f64.f64 "
        "cvt.rmi.ftz.f32.f32 cvt.rpi.f32.f32 copysign.f32 div.approx.f32 ex2.approx.ftz.f32 "
        "min.f32 max.ftz.f32 min.f64 max.f64 sqrt.rn.f32 "
        "lg2.approx.f32 sin.approx.f32 ldexp.f32 ldexp.f64 is_in_class.f32 is_in_class.f64",
        " ", 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (GStrv opcode = opcodes; *opcode; opcode++)
        expect_loop_agrees(*opcode, random);
}
