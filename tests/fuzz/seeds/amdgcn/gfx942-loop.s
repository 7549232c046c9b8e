.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.amdhsa_code_object_version 6
.type _Z4loopPfPKfi,@function
_Z4loopPfPKfi:
.Lfunc_begin0:
.file 0 "." "k.cu"
.loc 0 5 16 prologue_end
s_load_dword s3, s[0:1], 0x10
s_load_dwordx4 s[4:7], s[0:1], 0x0
v_mov_b32_e32 v3, 0
v_mov_b32_e32 v1, 0
v_lshlrev_b32_e32 v2, 2, v0
.loc 0 5 31 is_stmt 0
s_waitcnt lgkmcnt(0)
v_cmp_gt_i32_e32 vcc, s3, v0
s_and_saveexec_b64 s[0:1], vcc
s_cbranch_execz .LBB0_6
v_lshl_add_u64 v[4:5], s[6:7], 0, v[2:3]
s_mov_b64 s[6:7], 0
v_mov_b32_e32 v1, 0
v_mov_b32_e32 v3, v0
s_branch .LBB0_3
.LBB0_2:
s_or_b64 exec, exec, s[10:11]
s_and_b64 s[10:11], exec, s[8:9]
s_or_b64 s[6:7], s[10:11], s[6:7]
s_andn2_b64 exec, exec, s[6:7]
s_cbranch_execz .LBB0_5
.LBB0_3:
global_load_dword v6, v[4:5], off
s_or_b64 s[8:9], s[8:9], exec
s_waitcnt vmcnt(0)
v_cmp_ngt_f32_e32 vcc, 0, v6
s_and_saveexec_b64 s[10:11], vcc
s_cbranch_execz .LBB0_2
v_add_u32_e32 v3, 16, v3
v_cmp_le_i32_e32 vcc, s3, v3
s_andn2_b64 s[8:9], s[8:9], exec
s_and_b64 s[12:13], vcc, exec
v_add_f32_e32 v1, v1, v6
v_lshl_add_u64 v[4:5], v[4:5], 0, 64
s_or_b64 s[8:9], s[8:9], s[12:13]
s_branch .LBB0_2
.LBB0_5:
s_or_b64 exec, exec, s[6:7]
.LBB0_6:
s_or_b64 exec, exec, s[0:1]
ds_write_b32 v2, v1
v_and_b32_e32 v1, 1, v0
v_cmp_eq_u32_e32 vcc, 1, v1
s_waitcnt lgkmcnt(0)
s_barrier
s_and_saveexec_b64 s[0:1], vcc
s_cbranch_execz .LBB0_11
v_xor_b32_e32 v0, 7, v0
v_lshlrev_b32_e32 v0, 2, v0
ds_read_b32 v0, v0
s_mov_b64 s[0:1], exec
s_mov_b32 s6, 0
s_waitcnt lgkmcnt(0)
v_cvt_i32_f32_e32 v0, v0
.LBB0_8:
s_ff1_i32_b64 s3, s[0:1]
v_readlane_b32 s7, v0, s3
s_add_i32 s6, s6, s7
s_lshl_b64 s[8:9], 1, s3
s_andn2_b64 s[0:1], s[0:1], s[8:9]
s_cbranch_scc1 .LBB0_8
v_mbcnt_lo_u32_b32 v0, exec_lo, 0
v_mbcnt_hi_u32_b32 v0, exec_hi, v0
s_mov_b32 s3, 0
v_cmp_eq_u32_e32 vcc, 0, v0
s_and_saveexec_b64 s[0:1], vcc
s_xor_b64 s[0:1], exec, s[0:1]
s_cbranch_execz .LBB0_11
s_lshl_b64 s[0:1], s[2:3], 2
s_add_u32 s0, s4, s0
s_addc_u32 s1, s5, s1
v_mov_b32_e32 v0, 0
v_mov_b32_e32 v1, s6
global_atomic_add v0, v1, s[0:1]
.LBB0_11:
s_endpgm
.section .rodata,"a",@progbits
.amdhsa_kernel _Z4loopPfPKfi
.amdhsa_group_segment_fixed_size 512
.amdhsa_kernarg_size 20
.amdhsa_user_sgpr_count 2
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_system_sgpr_workgroup_id_x 1
.amdhsa_next_free_vgpr 7
.amdhsa_next_free_sgpr 14
.amdhsa_accum_offset 8
.amdhsa_reserve_vcc 1
.amdhsa_dx10_clamp 1
.amdhsa_ieee_mode 1
.end_amdhsa_kernel
.Lfunc_end0:
.size _Z4loopPfPKfi, .Lfunc_end0-_Z4loopPfPKfi
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .args:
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
    .sgpr_count:     20
    .symbol:         _Z4loopPfPKfi.kd
    .vgpr_count:     7
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
...
	.end_amdgpu_metadata
	.section	.debug_line,"",@progbits
.Lline_table_start0:
