/* Single instructions, with results worked out from their definitions in AMD's ISA guides. */
#include "tests/traces/isa/amdgcn/assembling.h"

#include "traces/isa/amdgcn/lower/arithmetic.h"

#include <inttypes.h>
#include <math.h>

TestSuite(amd_operations, .fini = remove_scratch, .timeout = TIMEOUT_SECONDS);

/* The sources are in v[2:3], v[4:5] and v[6:7], and in s[12:13], s[14:15] and s[16:17]. The result
 * is in v[8:9], which starts as 0xaaaabbbb. */
typedef struct {
    const char *code;
    uint64_t a, b, c, expected;
} Row;

#define ONE 0x3f800000
#define TWO 0x40000000
#define TO_VECTOR "\nv_mov_b32 v8, s20\n"
#define SCC_TO_VECTOR "\ns_cselect_b32 s20, 1, 0" TO_VECTOR

static void check_rows(const char *target, const Row *rows, size_t count) {
    g_autoptr(GString) body = g_string_new("v_mov_b32 v1, 0\n"),
                       inputs = g_string_new("u32[]={0,0");
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(
            body,
            "global_load_dwordx4 v[2:5], v1, s[6:7] offset:%zu\n"
            "global_load_dwordx2 v[6:7], v1, s[6:7] offset:%zu\n"
            "s_load_dwordx4 s[12:15], s[6:7], %zu\ns_load_dwordx2 s[16:17], s[6:7], %zu\n"
            "v_mov_b32 v8, 0xaaaabbbb\nv_mov_b32 v9, 0\n%s\n"
            "global_store_dwordx2 v1, v[8:9], s[4:5] offset:%zu\n",
            8 + 24 * i, 24 + 24 * i, 8 + 24 * i, 24 + 24 * i, rows[i].code, 8 * i);
        for (const uint64_t *source = (uint64_t[]){rows[i].a, rows[i].b, rows[i].c},
                            *end = source + 3;
             source < end; source++)
            g_string_append_printf(inputs, ",%" PRIu32 ",%" PRIu64, (uint32_t)*source,
                                   *source >> 32U);
    }
    g_autofree uint32_t *words = g_new0(uint32_t, 2 * count);
    EXPECT_TEXT(run_assembly(target, body->str, g_string_append(inputs, "}")->str,
                             2 * (unsigned)count, words),
                "no error");
    for (size_t i = 0; i < count; i++) {
        now_checking("for %s", rows[i].code);
        EXPECT_TEXT(text_of("%#" PRIx64, (uint64_t)words[2 * i + 1] << 32U | words[2 * i]),
                    text_of("%#" PRIx64, rows[i].expected));
    }
}

Test(amd_operations, integers_wrap_carry_and_saturate) {
    static const Row ROWS[] = {
        {"v_add_co_u32 v8, vcc, v2, v4\nv_addc_co_u32 v9, vcc, v5, v3, vcc", 0x1ffffffff,
         0x200000002, 0, 0x400000001},
        {"v_sub_co_u32 v8, vcc, v2, v4\nv_subb_co_u32 v9, vcc, v3, v5, vcc", 0x100000000, 1, 0,
         0xffffffff},
        {"v_add_u32 v8, v2, v4 clamp", 0xfffffff0, 0x20, 0, 0xffffffff},
        {"v_sub_u32 v8, v2, v4 clamp", 3, 5, 0, 0},
        {"v_add_i32 v8, v2, v4 clamp", 0x7ffffff0, 0x20, 0, 0x7fffffff},
        {"v_mul_hi_u32 v8, v2, v4", 0xffffffff, 0xffffffff, 0, 0xfffffffe},
        {"v_mul_hi_i32 v8, v2, v4", 0xffffffff, 2, 0, 0xffffffff},
        {"v_mul_i32_i24 v8, v2, v4", 0x7fffffff, 5, 0, 0xfffffffb},
        {"v_mad_u64_u32 v[8:9], s[20:21], v2, v4, v[6:7]", 0x80000000, 4, 0x100000001, 0x300000001},
        {"v_mad_i64_i32 v[8:9], s[20:21], v2, v4, 0", 0xffffffff, 4, 0, 0xfffffffffffffffc},
        {"v_med3_u32 v8, v2, v4, v6", 0xffffffff, 1, 9, 9},
        {"v_cmp_lt_u64 vcc, v[2:3], v[4:5]\nv_cndmask_b32 v8, 3, 7, vcc", 1, UINT64_C(1) << 63U, 0,
         7},
        {"s_add_i32 s20, s12, s14" SCC_TO_VECTOR, 0x7fffffff, 1, 0, 1},
        {"s_cmpk_lt_i32 s12, 0xfff0" SCC_TO_VECTOR, 5, 0, 0, 0},
        {"s_cmpk_lt_u32 s12, 0xfff0" SCC_TO_VECTOR, 5, 0, 0, 1},
        {"s_movk_i32 s20, 0x8000" TO_VECTOR, 0, 0, 0, 0xffff8000}};
    check_rows("gfx942", ROWS, G_N_ELEMENTS(ROWS));
}

Test(amd_operations, bits_and_fields_go_where_the_guides_say) {
    static const Row ROWS[] = {
        {"v_lshrrev_b32 v8, v2, v4", 33, 0x80000000, 0, 0x40000000},
        {"v_lshrrev_b64 v[8:9], v2, v[4:5]", 60, UINT64_MAX, 0, 15},
        {"v_ashrrev_i64 v[8:9], 30, v[2:3]", 0xfffffffd00000000, 0, 0, 0xfffffffffffffff4},
        {"v_bfe_i32 v8, v2, v4, v6", 0xf00, 8, 4, 0xffffffff},
        {"v_bfe_i32 v8, v2, 2, 1", 4, 0, 0, 0xffffffff},
        {"v_bfe_u32 v8, v2, 28, 8", 0xf0000000, 0, 0, 15},
        {"v_bfi_b32 v8, v2, v4, v6", 0xff00, 0x1234, 0x5678, 0x1278},
        {"v_alignbit_b32 v8, v2, v4, 8", 0x11223344, 0x55667788, 0, 0x44556677},
        {"v_perm_b32 v8, v2, v4, v6", 0x11223344, 0x55668877, 0x0c0d0804, 0x00ffff44},
        {"v_ffbh_u32 v8, v2", 0, 0, 0, 0xffffffff},
        {"v_ffbl_b32 v8, v2", 0x50, 0, 0, 4},
        {"s_bfe_i32 s20, s12, 0x40004" TO_VECTOR, 0x90, 0, 0, 0xfffffff9},
        {"s_ff1_i32_b64 s20, s[12:13]" TO_VECTOR, UINT64_C(1) << 40U, 0, 0, 40},
        {"v_add_u32_sdwa v8, sext(v2), v4 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE "
         "src0_sel:BYTE_1 src1_sel:WORD_1",
         0xff00, 0x50000, 0, 0x0004bbbb},
        {"v_mov_b32_sdwa v8, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_0", 0x80, 0, 0,
         0xffff8000},
        {"v_add_u16 v8, v2, v4", 0xffff, 3, 0, 2},
        {"v_mad_u16 v8, v2, v4, v6", 2, 3, 4, 0xaaaa000a},
        {"v_pk_sub_i16 v8, v2, v4 op_sel:[0,1] op_sel_hi:[1,0]", 0x00090005, 0x00060002, 0,
         0x0007ffff},
        {"s_set_gpr_idx_on s16, gpr_idx(SRC0)\nv_mov_b32 v8, v2\ns_set_gpr_idx_off", 7, 9, 2, 9}};
    check_rows("gfx942", ROWS, G_N_ELEMENTS(ROWS));
}

Test(amd_operations, reals_take_their_modifiers) {
    static const Row ROWS[] = {
        {"v_fma_f32 v8, -|v2|, v4, 0.5", ONE, TWO, 0, 0xbfc00000},
        {"v_add_f32 v8, v2, v2 mul:4", ONE, 0, 0, 0x41000000},
        {"v_add_f32 v8, v2, v4 clamp", ONE, TWO, 0, ONE},
        {"v_mul_f64 v[8:9], v[2:3], 0x40080000", 0x4000000000000000, 0, 0, 0x4018000000000000},
        {"v_ldexp_f64 v[8:9], 1.0, v2", 0xffffffff, 0, 0, 0x3fe0000000000000},
        {"v_pk_fma_f32 v[8:9], v[2:3], v[4:5], 1.0 op_sel_hi:[1,0,0] neg_hi:[1,0,0]",
         (uint64_t)TWO << 32U | ONE, TWO, 0, 0xc040000040400000},
        {"v_pk_mul_f16 v8, v2, 2.0 op_sel_hi:[1,0]", 0x40003c00, 0, 0, 0x44004000},
        {"v_fma_mix_f32 v8, v2, v4, v6 op_sel:[1,0,0] op_sel_hi:[1,0,0]", 0x40000000, TWO, ONE,
         0x40a00000},
        {"v_fma_mixhi_f16 v8, v2, v4, 0", TWO, TWO, 0, 0x4400bbbb},
        {"v_dot2_f32_f16 v8, v2, v2, v4 neg_hi:[1,0,0]", 0x40003c00, ONE, 0, 0xc0000000},
        {"v_cvt_i32_f32 v8, v2", 0x7fc00000, 0, 0, 0},
        {"v_cvt_u32_f32 v8, v2", 0xbf800000, 0, 0, 0},
        {"v_cvt_pkrtz_f16_f32 v8, v2, v4", 0x3f801fff, TWO, 0, 0x40003c00},
        {"v_fract_f32 v8, v2", 0x80000001, 0, 0, 0x3f7fffff},
        {"v_frexp_exp_i32_f32 v8, v2", 0x41000000, 0, 0, 4},
        {"v_sin_f32 v8, v2", 0x3e800000, 0, 0, ONE},
        {"v_cmp_class_f32 vcc, v2, v4\nv_cndmask_b32 v8, 0, 1, vcc", 0x80000001, 1 << 4, 0, 1},
        {"v_cmp_nlt_f32 vcc, v2, v4\nv_cndmask_b32 v8, 0, 1, vcc", 0x7fc00000, ONE, 0, 1}};
    check_rows("gfx942", ROWS, G_N_ELEMENTS(ROWS));
}

Test(amd_operations, rdna_pairs_read_before_they_write_and_halves_stay) {
    static const Row ROWS[] = {
        {"v_mov_b32 v9, v2\nv_dual_mov_b32 v8, v9 :: v_dual_add_nc_u32 v9, v8, v4", 5, 1, 0,
         0xaaaabbbc00000005},
        {"v_add_nc_u16 v8, v2, v4", 0xffff, 3, 0, 0xaaaa0002},
        {"v_add_f16 v8.h, v2.h, v4.l", 0x3c000000, 0x4000, 0, 0x4200bbbb},
        {"s_and_not1_b32 s20, s12, s14" TO_VECTOR, 0xff, 0x0f, 0, 0xf0},
        {"s_mov_b32 m0, s16\nv_movrels_b32 v8, v2", 7, 9, 2, 9},
        {"s_fmamk_f32 s20, s12, 0x40400000, s14" TO_VECTOR, TWO, ONE, 0, 0x40e00000}};
    check_rows("gfx1201", ROWS, G_N_ELEMENTS(ROWS));
}

Test(amd_operations, packed_bytes_and_nibbles_are_summed_and_saturated) {
    static const Row CDNA[] = {
        {"v_dot8_i32_i4 v8, v2, v4, v6", 0xf0000021, 0x30000054, 100, 100 + 4 + 10 - 3},
        {"v_dot8_u32_u4 v8, v2, v4, v6", 0xf0000021, 0x30000054, 100, 100 + 4 + 10 + 45},
        {"v_msad_u8 v8, v2, v4, v6", 0x09090909, 0x0100000b, 100, 100 + 8 + 2},
        {"v_lerp_u8 v8, v2, v4, v6", 0xff000101, 0xff000202, 0x0100, 0xff000201},
        {"v_sat_pk_u8_i16 v8, v2", 0x0123fff0, 0, 0, 0xff00},
        {"v_ashr_pk_i8_i32 v8, v2, v4, 4", 0xffffffe0, 0x1000, 0, 0xaaaa7ffe},
        {"v_ashr_pk_u8_i32 v8, v2, v4, 4 op_sel:[0,0,0,1]", 0xffffffe0, 0x120, 0, 0x1200bbbb},
        {"v_cvt_pk_u8_f32 v8, v2, 2, v6", TWO, 0, 0x11223344, 0x11023344},
        {"v_cvt_pknorm_i16_f32 v8, -v2, v4", TWO, 0x3e800000, 0, 0x20008001},
        {"v_cvt_pknorm_u16_f32 v8, -v2, v4", TWO, ONE, 0, 0xffff0000},
        {"v_cvt_off_f32_i4 v8, v2", 8, 0, 0, 0xbf000000},
        {"v_prng_b32 v8, v2", 0x80000001, 0, 0, 2 ^ 197}};
    static const Row RDNA[] = {
        {"v_dot4_i32_iu8 v8, v2, v4, v6 neg_lo:[0,1,0]", 0xff02, 0xff03, 1000, 1000 + 6 - 255},
        {"v_dot2_f16_f16 v8.h, v2, v4, v6.l", 0x40003c00, 0x40004000, 0x3c00, 0x4700bbbb},
        {"v_swap_b16 v8.l, v8.h", 0, 0, 0, 0xbbbbaaaa}};
    check_rows("gfx950", CDNA, G_N_ELEMENTS(CDNA));
    check_rows("gfx1201", RDNA, G_N_ELEMENTS(RDNA));
}

/* FP8 has a bias of 8 there and BF8 one of 16, and 0x80 is their NaN. */
Test(amd_operations, cdna3_converts_its_own_reals_of_8_bits) {
    static const Row ROWS[] = {
        {"v_cvt_pk_fp8_f32 v8, v2, -v4", ONE, 0x43700000 /* 240 */, 0, 0xaaaaff40},
        {"v_cvt_pk_fp8_f32 v8, v2, v4 op_sel:[0,0,1]", 0x43800000 /* 256 */, 0x80000001, 0,
         0x0080bbbb},
        {"v_cvt_pk_bf8_f32 v8, v2, v4", 0x3f900000 /* 1.125 */, 0x3fb00000 /* 1.375 */, 0,
         0xaaaa4240},
        {"v_cvt_f32_fp8_sdwa v8, v2 src0_sel:BYTE_2", 0x010000, 0, 0, 0x3a800000 /* 2^-10 */},
        {"v_cvt_pk_f32_bf8_sdwa v[8:9], v2 src0_sel:WORD_1", 0x7f400000, 0, 0, 0x476000003f800000},
        {"v_cvt_sr_fp8_f32 v8, v2, v4 op_sel:[0,0,1,0]", 0x3f840000, 0xc0000000, 0, 0xaaaa41bb},
        {"v_cvt_sr_fp8_f32 v8, v2, v4 op_sel:[0,0,0,1]", 0x3f840000, 0xb0000000, 0, 0xaa40bbbb}};
    check_rows("gfx942", ROWS, G_N_ELEMENTS(ROWS));
}

/* Only the exponent of a scale counts. It multiplies the narrow side. */
Test(amd_operations, later_gpus_convert_the_formats_of_the_ocp) {
    static const Row CDNA[] = {
        {"v_cvt_pk_fp8_f32 v8, v2, v4", ONE, 0x43e00000 /* 448 */, 0, 0xaaaa7e38},
        {"v_cvt_scalef32_pk_fp8_f32 v8, v2, v4, v6 op_sel:[0,0,0,1]", ONE, TWO, 0x40400000,
         0x3830bbbb},
        {"v_cvt_scalef32_pk_fp4_f16 v8, v2, 1.0 op_sel:[0,0,1,1]", 0x5000c200, 0, 0, 0x7daabbbb},
        {"v_cvt_scalef32_pk_f32_fp4 v[8:9], v2, 2.0 op_sel:[0,1,0]", 0x210000, 0, 0,
         0x400000003f800000},
        {"v_cvt_scalef32_pk_bf16_bf8 v8, v2, 0.5 op_sel:[1,0,0]", 0x403c0000, 0, 0, 0x3f803f00},
        {"v_cvt_scalef32_f16_fp8 v8, v2, 1.0 op_sel:[1,0,1]", 0x3800, 0, 0, 0x3c00bbbb},
        /* The sixth element of FP6 lies across two registers. */
        {"v_cvt_scalef32_pk32_f16_fp6 v[10:25], v[2:7], 1.0\nv_mov_b32 v8, v12", 0x248000000, 0, 0,
         0x3c803c00},
        {"v_cvt_scalef32_pk32_fp6_f16 v[8:13], v[10:25], 1.0", 0, 0, 0, 0x248000000}};
    static const Row RDNA[] = {
        {"v_cvt_f32_fp8_e64 v8, v2 byte_sel:3", 0x38000000, 0, 0, ONE},
        {"v_cvt_pk_f32_fp8 v[8:9], v2.h", 0x40380000, 0, 0, 0x400000003f800000},
        {"v_dot4_f32_fp8_bf8 v8, v2, v4, 1.0", 0x40000038, 0x3c000040, 0, 0x40a00000}};
    check_rows("gfx950", CDNA, G_N_ELEMENTS(CDNA));
    check_rows("gfx1201", RDNA, G_N_ELEMENTS(RDNA));
}

static const char *opcode_of(const char *name, const char *type, const char *prefix) {
    g_autoptr(GString) opcode = g_string_new(name);
    g_string_replace(opcode, "T", type, 0);
    return text_of("%s%s", name[1] == '_' ? "" : prefix, opcode->str);
}

/* A recipe is text, so only running it shows that its functions exist for each of its types. */
Test(amd_operations, every_row_of_the_table_can_be_lowered) {
    static const OperationRow ROWS[] = {
#define OPERATION(name, types, unit, ...) {name, types, UNIT_##unit, __VA_ARGS__},
#include "traces/isa/amdgcn/operations.def"
#undef OPERATION
    };
    g_autoptr(GString) body = g_string_new(NULL);
    for (const OperationRow *row = ROWS; row < ROWS + G_N_ELEMENTS(ROWS); row++) {
        g_auto(GStrv) types = g_strsplit(*row->types ? row->types : "-", " ", 0);
        for (GStrv type = types; *type; type++)
            g_string_append_printf(body, "%s s20, s22, s24, s26, s28\n",
                                   opcode_of(row->name, *type, "v_"));
    }
    EXPECT_TEXT(run_assembly("gfx950", body->str, "u32[1]", 1, (uint32_t[1]){0}), "no error");
}

Test(amd_operations, an_unknown_instruction_is_named_with_its_line) {
    EXPECT_SAYS(run_assembly("gfx942", "s_nop 0\nv_cubeid_f32 v1, v2, v3, v4", "u32[1]", 1,
                             (uint32_t[1]){0}),
                ".s:7: 'v_cubeid_f32' is not supported");
    cr_expect(strstr(run_assembly("gfx942", "s_\xfd", "u32[1]", 1, (uint32_t[1]){0}),
                     "is not supported"));
}

Test(amd_operations, an_offset_that_no_encoding_holds_is_refused) {
    static const char *const LOADS[] = {
        "global_load_dword v1, v0, s[4:5] offset:0x7fffffffffffffff",
        "s_load_dword s8, s[4:5], 0x7fffffffffffffff"};
    for (size_t i = 0; i < G_N_ELEMENTS(LOADS); i++)
        EXPECT_SAYS(run_assembly("gfx942", LOADS[i], "u32[1]", 1, (uint32_t[1]){0}),
                    ".s:6: *of over 32 bits");
}

static void divide_on_host(void **buffers) {
    uint32_t *narrow = buffers[0];
    uint64_t *wide = buffers[1];
    for (size_t i = 0; i < 4096; i++) {
        float x[2];
        double y[2];
        memcpy(x, &narrow[2 * i], sizeof x);
        memcpy(y, &wide[2 * i], sizeof y);
        x[0] = isnan(x[0] / x[1]) ? 0 : x[0] / x[1];
        y[0] = isnan(y[0] / y[1]) ? 0 : y[0] / y[1];
        memcpy(&narrow[2 * i], x, sizeof *x);
        memcpy(&wide[2 * i], y, sizeof *y);
    }
}

/* Random bits have every exponent, so quotients overflow, underflow and are subnormal. */
Test(amd_operations, the_steps_of_a_division_round_as_ieee_754_does) {
    Rig rig =
        rig_for(write_file("divide.cu", "__global__ void k(float2 *x, double2 *y) {\n"
                                        "  int i = blockIdx.x * 256 + threadIdx.x;\n"
                                        "  float p = x[i].x / x[i].y; double q = y[i].x / y[i].y;\n"
                                        "  x[i].x = p != p ? 0 : p; y[i].x = q != q ? 0 : q;\n}\n"),
                NULL, "mi300x");
    check(&rig, &(Check){"k", "16", "256", "u32[8192]=random(0,2^32) u32[16384]=random(0,2^32)",
                         .reference = divide_on_host});
}
