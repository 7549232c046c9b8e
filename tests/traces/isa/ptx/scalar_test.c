/* Each expected value follows from the PTX ISA's description of the instruction, or from IEEE 754.
 */
#include "model/target.h"
#include "tests/support/expect.h"
#include "traces/isa/ptx/scalar/instructions.h"

#include <math.h>

typedef struct {
    const char *instruction; /* with d for its result, and literals for its inputs */
    int64_t expected;
} Case;

static PtxModule *module_of(const char *instruction) {
    g_autoptr(GError) error = NULL;
    now_checking("%s", instruction);
    PtxModule *module =
        ptx_parse("a.ptx", text_of(".entry k { .reg .b64 d, a; %s; }", instruction), &error);
    require_no_error(error);
    g_assert(module);
    return module;
}

static const PtxInstruction *instruction_of(const PtxModule *module) {
    return &g_array_index(ptx_function_named(module, "k")->instructions, PtxInstruction, 0);
}

static bool decodes(const char *text, ScalarOp *op) {
    g_autoptr(PtxModule) module = module_of(text);
    const PtxInstruction *instruction = instruction_of(module);
    bool is_atomic = g_str_has_prefix(text, "atom") || g_str_has_prefix(text, "red");
    return is_atomic ? scalar_decode_atomic(instruction, op) : scalar_decode(instruction, op);
}

static ScalarOp op_of(const char *text) {
    ScalarOp op = {0};
    cr_assert(decodes(text, &op), "%s", text);
    return op;
}

/* The address of an atomic stands for the old value. */
static int64_t outcome_of(const char *text, bool wants_second, int64_t carry) {
    ScalarOp op = op_of(text);
    g_autoptr(PtxModule) module = module_of(text);
    const PtxOperand *operands = instruction_of(module)->operands + 1;
    int64_t inputs[MAX_SCALAR_INPUTS] = {carry, carry, carry, carry};
    for (unsigned i = 0; i < op.input_count; i++)
        inputs[i] = scalar_literal_bits(operands[i].count ? operands[i].items : &operands[i],
                                        op.input_types[i]);
    return (wants_second ? op.second : op.evaluate)(&op, inputs);
}

/* Unused inputs hold 1, which must not matter. */
#define EXPECT_RESULTS(...)                                                                        \
    for (const Case *each = (const Case[]){__VA_ARGS__, {0}}; each->instruction; each++)           \
    EXPECT_EQ(outcome_of(each->instruction, false, 1), each->expected)

Test(ptx_scalar, integers_wrap_or_saturate_and_are_extended_by_their_type) {
    EXPECT_RESULTS({"add.s32 d, 0x7fffffff, 1", INT32_MIN},
                   {"add.u32 d, 0x7fffffff, 1", 0x80000000},
                   {"add.sat.s32 d, 0x7fffffff, 1", INT32_MAX}, {"add.u16 d, 0xffff, 2", 1},
                   {"sub.sat.s32 d, -2, 0x7fffffff", INT32_MIN}, {"sub.u64 d, 0, 1", -1},
                   {"add.u16x2 d, 0x0001ffff, 0x00020001", 0x00030000},
                   {"min.s16x2 d, 0x0001ffff, 0x00020001", 0x0001ffff},
                   {"max.s16x2.relu d, 0x0005fff0, 0x0002fffe", 0x00050000},
                   {"min.u32 d, -1, 2", 2}, {"min.s32 d, -1, 2", -1}, {"max.u64 d, -1, 2", -1},
                   {"abs.s32 d, -5", 5}, {"neg.s64 d, 0x8000000000000000", INT64_MIN},
                   {"sad.u32 d, 3, 0xffffffff, 1", 0xfffffffd}, {"sad.s32 d, 3, -1, 1", 5});
}

Test(ptx_scalar, products_give_the_half_that_is_asked_for) {
    EXPECT_RESULTS({"mul.lo.s32 d, 0x10001, 0x10000", 0x10000}, {"mul.hi.s32 d, -1, 2", -1},
                   {"mul.hi.u32 d, -1, 2", 1}, {"mul.hi.u64 d, -1, -1", -2},
                   {"mul.hi.s64 d, -1, -1", 0}, {"mul.wide.u32 d, -1, 4", 0x3fffffffc},
                   {"mul.wide.s16 d, -3, 30000", -90000}, {"mad.lo.s32 d, 3, 4, -20", -8},
                   {"mad.wide.s32 d, -2, 4, 0x100000000", 0xfffffff8},
                   {"mad.hi.sat.s32 d, 0x40000000, 8, 0x7fffffff", INT32_MAX},
                   {"mul24.lo.s32 d, 0x1ffffff, 5", -5}, {"mul24.hi.u32 d, 0x800000, 0x10", 0x800},
                   {"mad24.lo.u32 d, 0x1000002, 5, 1", 11},
                   {"dp4a.s32.u32 d, 0x01ff0203, 0x04ff0506, 100", 100 + 4 - 255 + 10 + 18},
                   {"dp2a.hi.u32.s32 d, 0x00020003, 0xff040000, 0", 12 - 2});
}

Test(ptx_scalar, division_rounds_toward_zero_and_never_traps) {
    EXPECT_RESULTS({"div.s32 d, -7, 2", -3}, {"rem.s32 d, -7, 2", -1},
                   {"div.u32 d, -7, 2", 0x7ffffffc}, {"div.u64 d, -1, 2", INT64_MAX},
                   {"div.s64 d, 0x8000000000000000, -1", INT64_MIN},
                   {"div.u32 d, 1, 0", 0xffffffff}, {"rem.s64 d, 0x8000000000000000, -1", 0});
}

Test(ptx_scalar, carries_pass_from_word_to_word) {
    EXPECT_EQ(outcome_of("add.cc.s32 d, -1, 1", true, 0), 1);
    EXPECT_EQ(outcome_of("add.cc.s32 d, -2, 1", true, 1), 0);
    EXPECT_EQ(outcome_of("addc.cc.u64 d, -2, 1", true, 1), 1);
    EXPECT_EQ(outcome_of("addc.u32 d, 5, 6", false, 1), 12);
    EXPECT_EQ(outcome_of("sub.cc.u32 d, 1, 2", true, 0), 1);
    EXPECT_EQ(outcome_of("subc.cc.u32 d, 2, 2", true, 0), 0);
    EXPECT_EQ(outcome_of("subc.cc.u32 d, 2, 2", true, 1), 1);
    EXPECT_EQ(outcome_of("subc.u32 d, 9, 2", false, 1), 6);
    EXPECT_EQ(outcome_of("madc.hi.cc.u32 d, -1, -1, 1", true, 1), 1);
    EXPECT_EQ(outcome_of("madc.hi.u32 d, -1, -1, 0", false, 1), 0xffffffff);
    cr_expect_null(op_of("add.u32 d, a, a").second);
}

Test(ptx_scalar, shifts_clamp_their_counts) {
    EXPECT_RESULTS({"shl.b32 d, 1, 32", 0}, {"shl.b64 d, 1, 40", 0x10000000000},
                   {"shr.s32 d, -8, 200", -1}, {"shr.u32 d, -8, 1", 0x7ffffffc},
                   {"shr.b64 d, -1, 64", 0}, {"shr.s16 d, 0x8000, 15", -1},
                   {"shf.l.wrap.b32 d, 0x12345678, 0x9abcdef0, 36", 0xabcdef01},
                   {"shf.r.wrap.b32 d, 0x12345678, 0x9abcdef0, 8", 0xf0123456},
                   {"shf.r.clamp.b32 d, 1, 2, 40", 2}, {"shf.l.clamp.b32 d, 1, 2, 40", 1});
}

Test(ptx_scalar, bits_are_counted_found_and_moved) {
    EXPECT_RESULTS({"popc.b32 d, -1", 32}, {"clz.b32 d, 0", 32}, {"clz.b64 d, 1", 63},
                   {"bfind.u32 d, 9", 3}, {"bfind.s32 d, -1", 0xffffffff},
                   {"bfind.shiftamt.s64 d, -9", 60}, {"fns.b32 d, 0xaaaaaaaa, 2, -1", 1},
                   {"fns.b32 d, 0xaaaaaaaa, 3, 3", 7}, {"fns.b32 d, 0xaaaaaaaa, 2, 0", 0xffffffff},
                   {"brev.b32 d, 6", 0x60000000}, {"bfe.u32 d, 0xabcd, 4, 8", 0xbc},
                   {"bfe.s32 d, 0xabcd, 4, 8", -0x44}, {"bfe.s32 d, 0x80000000, 28, 8", -8},
                   {"bfe.s32 d, -1, 3, 0", 0}, {"bfi.b32 d, 0x1ff, 0xa0000, 4, 8", 0xa0ff0},
                   {"bfi.b32 d, -1, 0, 28, 8", 0xf0000000}, {"szext.wrap.s32 d, 0xf, 36", -1},
                   {"szext.clamp.u32 d, 0xff, 36", 0xff}, {"bmsk.wrap.b32 d, 1, 2", 6},
                   {"bmsk.clamp.b32 d, 28, 40", 0xf0000000}, {"bmsk.clamp.b32 d, 32, 4", 0},
                   {"lop3.b32 d, 0xf0, 0xcc, 0xaa, 0x6a", 0x6a}, {"not.pred d, 1", 0},
                   {"xor.pred d, -1, 0", 1}, {"cnot.b32 d, 0", 1}, {"and.b32 d, 6, 3", 2},
                   {"or.b16 d, 6, 3", 7}, {"not.b16 d, 1", 0xfffe},
                   {"prmt.b32 d, 0x33221100, 0x87665544, 0xf741", 0xff874411},
                   {"prmt.b32.f4e d, 0x33221100, 0x77665544, 1", 0x44332211},
                   {"prmt.b32.b4e d, 0x33221100, 0x77665544, 0", 0x55667700},
                   {"prmt.b32.rc16 d, 0x33221100, 0, 1", 0x33223322});
}

/* 0f33800000 is half a unit in the last place of 1. */
Test(ptx_scalar, reals_round_in_each_direction) {
    EXPECT_RESULTS(
        {"add.f32 d, 1.0, 0f33800000", 0x3f800000}, {"add.rp.f32 d, 1.0, 1e-30", 0x3f800001},
        {"sub.rz.f32 d, 1.0, 1e-30", 0x3f7fffff}, {"sub.rm.f32 d, 1.0, 1.0", 0x80000000},
        {"mul.rz.f32 d, 3e38, 2.0", 0x7f7fffff}, {"mul.f32 d, 3e38, 2.0", 0x7f800000},
        {"div.rn.f32 d, 1.0, 3.0", 0x3eaaaaab}, {"div.rz.f32 d, 1.0, 3.0", 0x3eaaaaaa},
        {"rcp.rn.f64 d, 3.0", 0x3fd5555555555555}, {"rcp.rp.f64 d, 3.0", 0x3fd5555555555556},
        {"sqrt.rn.f32 d, 2.0", 0x3fb504f3}, {"sqrt.rp.f32 d, 2.0", 0x3fb504f4},
        {"fma.rp.f64 d, 1e-200, 1e-200, 1.0", 0x3ff0000000000001});
}

/* (1 + 2^-12)^2 lies half-way between two floats, and the addend decides. */
Test(ptx_scalar, a_fused_operation_rounds_once) {
    EXPECT_RESULTS({"fma.rn.f32 d, 0f3f800800, 0f3f800800, 0.0", 0x3f801000},
                   {"fma.rn.f32 d, 0f3f800800, 0f3f800800, 1e-30", 0x3f801001},
                   {"fma.rn.f32 d, 0f3f800800, 0f3f800800, -1e-30", 0x3f801000},
                   {"fma.rn.f32 d, 0f3f800800, 0f3f800800, -1.0", 0x3a000400});
}

Test(ptx_scalar, reals_are_flushed_saturated_and_packed) {
    EXPECT_RESULTS(
        {"mul.f32 d, 0f00800000, -0.5", 0x80400000},
        {"mul.ftz.f32 d, 0f00800000, -0.5", 0x80000000}, {"mul.ftz.f32 d, 0f00400000, 4.0", 0},
        {"add.sat.f32 d, 0.75, 0.75", 0x3f800000}, {"add.sat.f32 d, 0f7fc00000, 1.0", 0},
        {"add.f16 d, 0x3c00, 0x4000", 0x4200}, {"mul.bf16x2 d, 0x40003f80, 0x4040c000", 0x40c0c000},
        {"fma.rn.relu.f16x2 d, 0x3c00bc00, 0x40004000, 0x3c003c00", 0x42000000},
        {"add.f32x2 d, 0x3f80000040000000, 0x3f80000040000000", 0x4000000040800000},
        {"add.f32.f16 d, 0x3c00, 2.0", 0x40400000}, {"neg.f16x2 d, 0x3c00bc00", 0xbc003c00},
        {"abs.f32 d, -2.0", 0x40000000}, {"copysign.f32 d, -1.0, 2.0", 0xc0000000});
    EXPECT_EQ(op_of("fma.rn.f16x2 d, a, a, a").flops, 4);
    EXPECT_EQ(op_of("mad.lo.s32 d, a, a, a").flops, 0);
}

Test(ptx_scalar, functions_of_reals_are_exact_where_the_answer_is) {
    EXPECT_RESULTS({"ex2.approx.ftz.f32 d, 3.0", 0x41000000}, {"lg2.approx.f32 d, 4.0", 0x40000000},
                   {"rsqrt.approx.f32 d, 4.0", 0x3f000000}, {"cos.approx.f32 d, 0.0", 0x3f800000},
                   {"sin.approx.f32 d, 1.5707963", 0x3f800000}, {"div.approx.f32 d, 2e38, 2e38", 0},
                   {"tanh.approx.f16x2 d, 0x7c000000", 0x3c000000},
                   {"sqrt.approx.f32 d, -1.0", 0x7fffffff});
}

Test(ptx_scalar, extremes_prefer_numbers_and_order_zeros) {
    EXPECT_RESULTS(
        {"min.f32 d, 0f7fc00000, 2.0", 0x40000000}, {"max.f32 d, 2.0, 0f7fc00000", 0x40000000},
        {"max.NaN.f32 d, 2.0, 0f7fc00000", 0x7fffffff}, {"min.f32 d, 0.0, -0.0", 0x80000000},
        {"max.f32 d, -0.0, 0.0", 0}, {"max.f32 d, 1.0, 0.5, 2.0", 0x40000000},
        {"min.xorsign.abs.f32 d, -4.0, 2.0", 0xc0000000});
}

Test(ptx_scalar, comparisons_know_signs_and_unordered_values) {
    EXPECT_RESULTS({"setp.lt.s32 d, -1, 0", 1}, {"setp.lo.u32 d, -1, 0", 0},
                   {"setp.hs.u64 d, -1, 0", 1}, {"setp.ne.f32 d, 0f7fc00000, 1.0", 0},
                   {"setp.neu.f32 d, 0f7fc00000, 1.0", 1}, {"setp.num.f64 d, 2.0, 1.0", 1},
                   {"setp.ge.f32 d, -0.0, 0.0", 1}, {"setp.eq.and.b32 d, 1, 1, 0", 0},
                   {"setp.gt.or.s32 d, 1, 1, 1", 1}, {"setp.le.xor.s32 d, 1, 1, 1", 0},
                   {"set.lt.u32.s32 d, 1, 2", 0xffffffff},
                   {"set.lt.f32.f64 d, 1.0, 2.0", 0x3f800000},
                   {"set.gt.f16x2.f16x2 d, 0x40000000, 0x3c003c00", 0x3c000000},
                   {"selp.s32 d, 4, -5, 0", -5}, {"slct.u32.f32 d, 4, 5, -0.0", 4},
                   {"slct.u32.s32 d, 4, 5, -1", 5}, {"testp.subnormal.f32 d, 1e-40", 1},
                   {"testp.normal.f64 d, 1e-40", 1}, {"testp.finite.f32 d, 0f7f800000", 0});
    EXPECT_EQ(outcome_of("setp.lt.and.s32 d, 2, 1, 1", true, 0), 1);
    EXPECT_EQ(outcome_of("setp.gt.f16x2 d, 0x40000000, 0x3c003c00", false, 0), 0);
    EXPECT_EQ(outcome_of("setp.gt.f16x2 d, 0x40004000, 0x3c003c00", true, 0), 1);
}

Test(ptx_scalar, conversions_of_integers_round_and_saturate) {
    EXPECT_RESULTS(
        {"cvt.s64.s8 d, 0x180", -128}, {"cvt.u64.u16 d, -1", 0xffff}, {"cvt.u8.u32 d, 300", 44},
        {"cvt.sat.u8.s32 d, -3", 0}, {"cvt.sat.s32.u64 d, -1", INT32_MAX},
        {"cvt.rn.f32.s32 d, 16777217", 0x4b800000}, {"cvt.rp.f32.s32 d, 16777217", 0x4b800001},
        {"cvt.rn.f32.u64 d, 0x8000008000000001", 0x5f000001},
        {"cvt.rz.f64.u64 d, -1", 0x43efffffffffffff}, {"cvt.rn.f64.u64 d, -1", 0x43f0000000000000},
        {"cvt.rni.s32.f32 d, 2.5", 2}, {"cvt.rzi.s32.f32 d, -2.5", -2},
        {"cvt.rmi.s32.f64 d, -2.5", -3}, {"cvt.rpi.f32.f32 d, 1.25", 0x40000000},
        {"cvt.rzi.u32.f32 d, -5.0", 0}, {"cvt.rzi.s64.f32 d, 1e30", INT64_MAX},
        {"cvt.rzi.s32.f32 d, 0f7fc00000", 0}, {"cvt.rzi.s32.f64 d, 0f7fc00000", INT32_MIN},
        {"cvt.pack.sat.s16.s32 d, 40000, -2", 0x7ffffffe},
        {"cvt.pack.sat.u4.s32.b32 d, 20, -2, 0xab", 0xabf0});
}

Test(ptx_scalar, conversions_of_reals_know_each_format) {
    EXPECT_RESULTS(
        {"cvt.rn.f16.f32 d, 65519.0", 0x7bff}, {"cvt.rn.f16.f32 d, 65520.0", 0x7c00},
        {"cvt.rn.satfinite.f16.f32 d, -1e9", 0xfbff}, {"cvt.rn.f16.f64 d, 6e-8", 1},
        {"cvt.ftz.f32.f16 d, 1", 0x33800000}, {"cvt.rn.bf16.f32 d, 0f3f818000", 0x3f82},
        {"cvt.rz.bf16.f32 d, 0f3f81ffff", 0x3f81}, {"cvt.rna.tf32.f32 d, 0f3f801000", 0x3f802000},
        {"cvt.rn.f16x2.f32 d, 1.0, 2.0", 0x3c004000},
        {"cvt.rn.relu.bf16x2.f32 d, 1.0, -2.0", 0x3f800000},
        {"cvt.rn.satfinite.e4m3x2.f32 d, 1000.0, -1.0", 0x7eb8},
        {"cvt.rn.satfinite.e5m2x2.f16x2 d, 0x7c003c00", 0x7b3c},
        {"cvt.rn.f16x2.e4m3x2 d, 0x7e7f", 0x5f007fff}, {"cvt.f64.f32 d, 1.0", 0x3ff0000000000000},
        {"cvt.rm.f32.f64 d, 0.1", 0x3dcccccc}, {"cvt.sat.f32.f32 d, -0.5", 0});
}

/* A bf16 is the top half of a float. */
Test(ptx_scalar, every_narrow_real_survives_a_double) {
    int wrong = 0;
    for (int64_t bits = 0; bits < 1 << 16; bits++) {
        double half = scalar_real_of(PTX_F16, bits), brain = scalar_real_of(PTX_BF16, bits);
        bool is_nan = (bits & 0x7fff) > 0x7c00;
        wrong += is_nan ? !isnan(half) : scalar_bits_of(PTX_F16, half) != bits;
        wrong += !isnan(brain) && (scalar_bits_of(PTX_BF16, brain) != bits ||
                                   scalar_bits_of(PTX_F32, brain) != bits << 16);
    }
    EXPECT_EQ(wrong, 0);
}

Test(ptx_scalar, atomics_give_what_memory_holds_after_them) {
    EXPECT_RESULTS({"atom.global.add.u32 d, [5], -1", 4}, {"atom.shared.min.s32 d, [5], -1", -1},
                   {"atom.relaxed.gpu.max.u64 d, [5], -1", -1}, {"atom.inc.u32 d, [5], 5", 0},
                   {"atom.inc.u32 d, [4], 5", 5}, {"atom.dec.u32 d, [0], 9", 9},
                   {"atom.dec.u32 d, [9], 9", 8}, {"atom.exch.b64 d, [1], 2", 2},
                   {"atom.cas.b32 d, [1], 1, 7", 7}, {"atom.cas.b16 d, [1], 2, 7", 1},
                   {"atom.xor.b32 d, [6], 3", 5}, {"atom.global.add.f32 d, [0f00000001], 0.0", 0},
                   {"atom.shared::cta.add.f32 d, [0f00000001], 0.0", 1},
                   {"atom.add.noftz.f16x2 d, [0x3c004000], 0x3c004000", 0x40004400});
    EXPECT_EQ(op_of("red.global.add.L2::cache_hint.v2.f32 [a], {a, a}, a").input_count, 2);
}

Test(ptx_scalar, other_forms_are_not_taken) {
    const char *const texts[] = {"add.s32 d, a",
                                 "add.s32 d, a, a, a",
                                 "add d, a, a",
                                 "mul.s32 d, a, a",
                                 "mul.lo.hi.s32 d, a, a",
                                 "add.rn.s32 d, a, a",
                                 "add.odd.f32 d, a, a",
                                 "mov.b32 d, a",
                                 "cvt.s32.f32 d, a",
                                 "setp.s32 d, a, a",
                                 "mul.wide.s64 d, a, a",
                                 "cvt.pack.sat.u3 d",
                                 "atom.cas.b32 d, [a], a",
                                 "red.add.u32",
                                 "vadd4.u32.u32.u32 d, a.b0, a, a",
                                 "vadd.f32.u32.u32 d, a, a",
                                 "neg.s32"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        cr_expect_not(decodes(texts[i], &(ScalarOp){0}), "%s", texts[i]);
}

/* E2M1 has 0, 0.5, 1, 1.5, 2, 3, 4 and 6. E2M3 ends at 7.5, and E3M2 at 28. */
Test(ptx_scalar, fp4_and_fp6_round_to_even_and_have_no_nan) {
    EXPECT_RESULTS({"cvt.rn.satfinite.e2m1x2.f32 d, 2.5, -3.5", 0x4e},
                   {"cvt.rn.satfinite.e2m1x2.f32 d, 0f7fc00000, -100.0", 0x7f},
                   {"cvt.rn.satfinite.relu.e2m1x2.f32 d, 0.3, -1.0", 0x10},
                   {"cvt.rn.f16x2.e2m1x2 d, 0x79", 0x4600b800},
                   {"cvt.rn.satfinite.e2m3x2.f32 d, 9.0, -0.125", 0x1f21},
                   {"cvt.rn.satfinite.e3m2x2.f32 d, 1.0, -28.0", 0x0c3f},
                   {"cvt.rn.f16x2.e3m2x2 d, 0x1f01", 0x4f002c00});
}

Test(ptx_scalar, a_ue8m0_scale_is_a_power_of_two) {
    EXPECT_RESULTS({"cvt.rz.ue8m0x2.f32 d, 3.0, 0.0", 0x8000},
                   {"cvt.rp.ue8m0x2.f32 d, 3.0, 2.0", 0x8180},
                   {"cvt.rp.satfinite.ue8m0x2.f32 d, 0f7f7fffff, 0f7fc00000", 0xfeff},
                   {"cvt.rz.ue8m0x2.bf16x2 d, 0x3f804080", 0x7f81},
                   {"cvt.rn.bf16x2.ue8m0x2 d, 0x7f00", 0x3f800040});
}

Test(ptx_scalar, stochastic_rounding_goes_up_where_the_random_bits_carry) {
    EXPECT_RESULTS({"cvt.rs.bf16x2.f32 d, 0f3f804000, 0fbf804000, 0xbfffc000", 0x3f80bf81},
                   {"cvt.rs.f16x2.f32 d, 0f3f800001, 0f3f800001, 0x1fff1ffe", 0x3c013c00});
}

Test(ptx_scalar, video_instructions_select_saturate_and_merge_fields) {
    EXPECT_RESULTS(
        {"vadd.u32.u32.u32.sat d, 0xffffffff, 5", 0xffffffff},
        {"vsub.s32.u32.s32.sat d.b1, 5, -300, 0x11223344", 0x11227f44},
        {"vabsdiff.u32.u32.u32.add d, 3, 10, 100", 107}, {"vmin.s32.s32.s32.max d, -4, 9, -7", -4},
        {"vshl.u32.u32.u32.sat.clamp d, 1, 40", 0xffffffff},
        {"vshr.s32.s32.u32.wrap d, -64, 34", -16}, {"vset.s32.u32.lt.add d, -1, 0, 7", 8},
        {"vmad.u32.u32.u32.po.shr7 d, 16, 16, 127", 3}, {"vmad.s32.u32.u32.sat d, -3, 5, 1", -14});
}

Test(ptx_scalar, simd_video_instructions_work_on_each_byte_or_half) {
    EXPECT_RESULTS({"vadd4.u32.u32.u32 d, 0x01ff80fe, 0x01018001, 0", 0x020000ff},
                   {"vsub4.s32.s32.s32.sat d, 0x7f800510, 0xff010820, 0", 0x7f80fdf0},
                   {"vabsdiff4.u32.u32.u32.add d, 0x01020304, 0x04030201, 10", 18},
                   {"vavrg2.s32.s32.s32 d, 0x0001ffff, 0x0002fffe, 0", 0x0002fffe},
                   {"vmax2.u32.u32.u32 d.h1, 0x00050009, 0x00070001, 0x12345678", 0x00075678},
                   {"vset4.u32.u32.ge d.b20, 0x00050001, 0x00040002, 0x11223344", 0x11013300});
}

static const char *cost_of(const char *text) {
    g_autoptr(PtxModule) module = module_of(text);
    return scalar_cost(instruction_of(module), (CostSetting){0});
}

/* The counts are those of ptxas 13's code, without its moves of constants. */
Test(ptx_scalar, costs_have_as_many_steps_as_the_machine_code) {
    const Case cases[] = {
        {"div.rn.f32 d, a, a", 10}, {"div.full.f32 d, a, a", 8}, {"div.full.f32 d, a, 3.0", 1},
        {"div.u32 d, a, a", 18},    {"div.u32 d, a, 10", 14},    {"mul.lo.s64 d, a, a", 4},
        {"ex2.approx.f32 d, a", 4}, {"neg.f32 d, a", 0},         {"cvt.u32.u64 d, a", 0},
        {"min.s64 d, a, a", 4},     {"div.s32 d, a, a", 25},     {"rem.s32 d, a, a", 22},
        {"rem.u32 d, a, a", 17},    {"div.u64 d, a, a", 69},     {"rem.u64 d, a, a", 65},
        {"div.s64 d, a, a", 85},    {"rem.s64 d, a, a", 79},     {"sqrt.rn.f32 d, a", 10},
        {"rcp.rn.f32 d, a", 10},    {"rcp.rn.f64 d, a", 11},     {"and.b64 d, a, -4", 1},
        {"shr.s64 d, a, 32", 1},    {"shr.s64 d, a, 3", 2},      {"bfi.b32 d, a, a, a, a", 6},
        {"mul.hi.s64 d, a, a", 17}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        EXPECT_EQ(strlen(cost_of(cases[i].instruction)), cases[i].expected);
    EXPECT_TEXT(cost_of("fma.rn.f64 d, a, a, a"), "D");
    EXPECT_TEXT(cost_of("ex2.approx.ftz.f32 d, a"), "S");
    EXPECT_TEXT(cost_of("cvt.rzi.s32.f32 d, a"), "S");
    EXPECT_TEXT(cost_of("mul.wide.s32 d, a, 4"), "M");
    EXPECT_TEXT(cost_of("or.b32 d, a, a"), "I");
}

static const char *cost_with(Idiom idiom, const char *text) {
    g_autoptr(PtxModule) module = module_of(text);
    return scalar_cost(instruction_of(module), (CostSetting){.idioms = 1U << idiom});
}

Test(ptx_scalar, newer_targets_have_cheaper_conversions_and_64_bit_instructions) {
    EXPECT_TEXT(cost_of("cvt.rn.f32.s32 d, a"), "S");
    EXPECT_TEXT(cost_with(IDIOM_I2FP, "cvt.rn.f32.s32 d, a"), "I");
    EXPECT_TEXT(cost_with(IDIOM_I2FP, "cvt.rm.f32.s32 d, a"), "S");
    EXPECT_TEXT(cost_of("cvt.rn.f16.f32 d, a"), "S");
    EXPECT_TEXT(cost_with(IDIOM_F2FP, "cvt.rn.f16.f32 d, a"), "I");
    EXPECT_TEXT(cost_of("add.s64 d, a, a"), "II");
    EXPECT_TEXT(cost_with(IDIOM_INT64, "add.s64 d, a, a"), "I");
}

/* Zeros, subnormals, infinities and NaNs are as likely as ordinary numbers. */
static int64_t awkward_real(GRand *random, PtxType type) {
    static const double SPECIAL[] = {0, 1, 0x1p-130, 0x1p-126, 0x1p-1050, 3e38, INFINITY, NAN};
    double real = g_rand_boolean(random)
                      ? g_rand_double_range(random, 0, 4)
                      : SPECIAL[g_rand_int_range(random, 0, G_N_ELEMENTS(SPECIAL))];
    return scalar_bits_of(type, g_rand_boolean(random) ? real : -real);
}

Test(ptx_scalar, a_loop_over_lanes_gives_what_each_lane_would) {
    enum { WIDTH = 64, ROUNDS = 20 };
    static const char *const FORMS[] = {"add.f32 d, a, a",
                                        "sub.ftz.f32 d, a, a",
                                        "mul.rn.f64 d, a, a",
                                        "mul.ftz.f32 d, a, a",
                                        "fma.rn.f32 d, a, a, a",
                                        "fma.rn.ftz.f32 d, a, a, a",
                                        "fma.rn.f64 d, a, a, a",
                                        "div.rn.f32 d, a, a",
                                        "div.full.ftz.f32 d, a, a",
                                        "rcp.rn.f64 d, a",
                                        "sqrt.approx.ftz.f32 d, a",
                                        "rsqrt.approx.f32 d, a",
                                        "neg.f32 d, a",
                                        "abs.f64 d, a",
                                        "min.f32 d, a, a",
                                        "max.f64 d, a, a",
                                        "setp.ltu.f32 d, a, a",
                                        "setp.ge.ftz.f32 d, a, a",
                                        "setp.ne.f64 d, a, a"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (size_t i = 0; i < ROUNDS * G_N_ELEMENTS(FORMS); i++) {
        ScalarOp op = op_of(FORMS[i / ROUNDS]);
        int64_t in[3][WIDTH], out[WIDTH];
        for (size_t k = 0; k < (size_t)3 * WIDTH; k++)
            in[k / WIDTH][k % WIDTH] = awkward_real(random, op.input_types[0]);
        op.loop(&op, WIDTH, (const int64_t *[]){in[0], in[1], in[2]}, out);
        for (size_t lane = 0; lane < WIDTH; lane++)
            EXPECT_EQ(op.result_type == PTX_F32 ? (uint32_t)out[lane] : out[lane],
                      op.evaluate(&op, (int64_t[]){in[0][lane], in[1][lane], in[2][lane], 0}));
    }
}
