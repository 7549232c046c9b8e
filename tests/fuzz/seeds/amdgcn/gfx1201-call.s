.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
.amdhsa_code_object_version 6
.type _Z5twicef,@function
_Z5twicef:
.Lfunc_begin0:
.file 0 "." "k.cu"
.loc 0 2 0
s_wait_loadcnt_dscnt 0x0
s_wait_expcnt 0x0
s_wait_samplecnt 0x0
s_wait_bvhcnt 0x0
s_wait_kmcnt 0x0
.loc 0 2 57 prologue_end
v_add_f32_e32 v0, v0, v0
s_setpc_b64 s[30:31]
.Lfunc_end0:
.size _Z5twicef, .Lfunc_end0-_Z5twicef
.type _Z4callPfPKfi,@function
_Z4callPfPKfi:
.Lfunc_begin1:
s_load_b32 s4, s[0:1], 0x10
s_getpc_b64 s[2:3]
s_sext_i32_i16 s3, s3
s_add_co_u32 s2, s2, offsets@rel32@lo+8
s_add_co_ci_u32 s3, s3, offsets@rel32@hi+16
s_mov_b32 s32, 0
s_wait_kmcnt 0x0
s_and_b32 s4, s4, 1
s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_4) | instid1(SALU_CYCLE_1)
s_lshl_b32 s4, s4, 2
s_load_b32 s4, s[2:3], s4 offset:0x0
s_load_b128 s[0:3], s[0:1], 0x0
s_wait_kmcnt 0x0
s_ashr_i32 s5, s4, 31
s_lshl_b64 s[4:5], s[4:5], 2
s_delay_alu instid0(SALU_CYCLE_1)
s_add_nc_u64 s[2:3], s[2:3], s[4:5]
s_load_b32 s4, s[2:3], 0x0
v_mov_b32_e32 v1, v0
s_getpc_b64 s[2:3]
s_sext_i32_i16 s3, s3
s_add_co_u32 s2, s2, _Z5twicef@rel32@lo+8
s_add_co_ci_u32 s3, s3, _Z5twicef@rel32@hi+16
s_wait_kmcnt 0x0
v_mov_b32_e32 v0, s4
s_swappc_b64 s[30:31], s[2:3]
v_lshlrev_b32_e32 v1, 2, v1
global_store_b32 v1, v0, s[0:1]
s_endpgm
.section .rodata,"a",@progbits
.amdhsa_kernel _Z4callPfPKfi
.amdhsa_kernarg_size 20
.amdhsa_user_sgpr_count 2
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_wavefront_size32 1
.amdhsa_system_sgpr_workgroup_id_x 1
.amdhsa_next_free_vgpr 2
.amdhsa_next_free_sgpr 33
.amdhsa_workgroup_processor_mode 1
.amdhsa_memory_ordered 1
.amdhsa_forward_progress 1
.amdhsa_inst_pref_size 2
.end_amdhsa_kernel
.Lfunc_end1:
.size _Z4callPfPKfi, .Lfunc_end1-_Z4callPfPKfi
.type offsets,@object
.data
offsets:
.long 3
.long 5
.size offsets, 8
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
    .group_segment_fixed_size: 0
    .kernarg_segment_size: 20
    .max_flat_workgroup_size: 1024
    .name:           _Z4callPfPKfi
    .private_segment_fixed_size: 0
    .sgpr_count:     33
    .symbol:         _Z4callPfPKfi.kd
    .vgpr_count:     2
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1201
amdhsa.version:
  - 1
...
	.end_amdgpu_metadata
	.section	.debug_line,"",@progbits
.Lline_table_start0:
