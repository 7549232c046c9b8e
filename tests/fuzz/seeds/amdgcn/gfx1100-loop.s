.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.amdhsa_code_object_version 6
.type _Z4loopPfPKfi,@function
_Z4loopPfPKfi:
.Lfunc_begin0:
.file 0 "." "k.cu"
.loc 0 5 16 prologue_end
s_clause 0x1
s_load_b32 s3, s[0:1], 0x10
s_load_b128 s[4:7], s[0:1], 0x0
v_dual_mov_b32 v4, 0 :: v_dual_lshlrev_b32 v3, 2, v0
s_mov_b32 s2, s15
.loc 0 5 3 is_stmt 0
s_mov_b32 s1, exec_lo
s_waitcnt lgkmcnt(0)
v_cmpx_gt_i32_e64 s3, v0
s_cbranch_execz .LBB0_6
v_add_co_u32 v1, s0, s6, v3
v_dual_mov_b32 v4, 0 :: v_dual_mov_b32 v5, v0
v_add_co_ci_u32_e64 v2, null, s7, 0, s0
s_mov_b32 s6, 0
s_branch .LBB0_3
.LBB0_2:
s_or_b32 exec_lo, exec_lo, s8
s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
s_and_b32 s0, exec_lo, s7
s_or_b32 s6, s0, s6
s_delay_alu instid0(SALU_CYCLE_1)
s_and_not1_b32 exec_lo, exec_lo, s6
s_cbranch_execz .LBB0_5
.LBB0_3:
global_load_b32 v6, v[1:2], off
s_or_b32 s7, s7, exec_lo
s_mov_b32 s8, exec_lo
s_waitcnt vmcnt(0)
v_cmpx_ngt_f32_e32 0, v6
s_cbranch_execz .LBB0_2
v_dual_add_f32 v4, v4, v6 :: v_dual_add_nc_u32 v5, 16, v5
v_add_co_u32 v1, s0, v1, 64
s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_3)
v_add_co_ci_u32_e64 v2, null, 0, v2, s0
v_cmp_le_i32_e32 vcc_lo, s3, v5
s_and_not1_b32 s0, s7, exec_lo
s_and_b32 s7, vcc_lo, exec_lo
s_delay_alu instid0(SALU_CYCLE_1)
s_or_b32 s7, s0, s7
s_branch .LBB0_2
.LBB0_5:
s_or_b32 exec_lo, exec_lo, s6
.LBB0_6:
s_delay_alu instid0(SALU_CYCLE_1)
s_or_b32 exec_lo, exec_lo, s1
v_and_b32_e32 v1, 1, v0
ds_store_b32 v3, v4
s_waitcnt lgkmcnt(0)
s_barrier
buffer_gl0_inv
s_mov_b32 s0, exec_lo
v_cmpx_eq_u32_e32 1, v1
s_cbranch_execz .LBB0_11
v_xor_b32_e32 v0, 7, v0
s_mov_b32 s1, exec_lo
s_mov_b32 s0, 0
s_delay_alu instid0(VALU_DEP_1)
v_lshlrev_b32_e32 v0, 2, v0
ds_load_b32 v0, v0
s_waitcnt lgkmcnt(0)
v_cvt_i32_f32_e32 v0, v0
.LBB0_8:
s_ctz_i32_b32 s3, s1
s_delay_alu instid0(VALU_DEP_1) | instid1(SALU_CYCLE_1)
v_readlane_b32 s6, v0, s3
s_lshl_b32 s3, 1, s3
s_add_i32 s0, s0, s6
s_and_not1_b32 s1, s1, s3
s_cbranch_scc1 .LBB0_8
v_mbcnt_lo_u32_b32 v0, exec_lo, 0
s_mov_b32 s3, 0
s_mov_b32 s1, exec_lo
s_delay_alu instid0(VALU_DEP_1)
v_cmpx_eq_u32_e32 0, v0
s_xor_b32 s1, exec_lo, s1
s_cbranch_execz .LBB0_11
s_lshl_b64 s[2:3], s[2:3], 2
v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s0
s_add_u32 s0, s4, s2
s_addc_u32 s1, s5, s3
global_atomic_add_u32 v0, v1, s[0:1]
.LBB0_11:
s_endpgm
.section .rodata,"a",@progbits
.amdhsa_kernel _Z4loopPfPKfi
.amdhsa_group_segment_fixed_size 512
.amdhsa_kernarg_size 20
.amdhsa_user_sgpr_count 15
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_wavefront_size32 1
.amdhsa_system_sgpr_workgroup_id_x 1
.amdhsa_next_free_vgpr 7
.amdhsa_next_free_sgpr 16
.amdhsa_reserve_vcc 1
.amdhsa_dx10_clamp 1
.amdhsa_ieee_mode 1
.amdhsa_workgroup_processor_mode 1
.amdhsa_memory_ordered 1
.amdhsa_forward_progress 1
.amdhsa_inst_pref_size 3
.end_amdhsa_kernel
.Lfunc_end0:
.size _Z4loopPfPKfi, .Lfunc_end0-_Z4loopPfPKfi
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .offset:         16
        .size:           4
        .value_kind:     by_value
    .group_segment_fixed_size: 512
    .kernarg_segment_size: 20
    .max_flat_workgroup_size: 1024
    .name:           _Z4loopPfPKfi
    .private_segment_fixed_size: 0
    .sgpr_count:     18
    .symbol:         _Z4loopPfPKfi.kd
    .vgpr_count:     7
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
...
	.end_amdgpu_metadata
	.section	.debug_line,"",@progbits
.Lline_table_start0:
