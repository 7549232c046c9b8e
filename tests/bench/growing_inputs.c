#include "tests/bench/growing_inputs.h"

void write_kernel(GString *text, unsigned lines) {
    g_string_append(text, "kernel long\ngrid 1\nblock 64\nglobal f32 a[1 << 20]\nf32 x = 0\n");
    for (unsigned i = 0; i < lines; i++)
        g_string_append_printf(text, "x += a[tid.x + %u]\n", 64 * i);
}

void write_ptx(GString *text, unsigned lines) {
    g_string_append_printf(text,
                           ".version 8.0\n.target sm_80\n.address_size 64\n"
                           ".visible .entry long_one() {\n.reg .f32 %%f<%u>;\n.local .f32 own;\n",
                           lines + 1);
    for (unsigned i = 0; i < lines; i++)
        g_string_append_printf(text, "fma.rn.f32 %%f%u, %%f%u, %%f%u, %%f%u;\n", i + 1, i, i, i);
    g_string_append_printf(text, "st.local.f32 [own], %%f%u;\nret;\n}\n", lines);
}

void write_launches(GString *text, unsigned steps) {
    g_string_append_printf(text,
                           "gpus 8\nrepeat %u {\nrun triad(n = 4096) stream 1\n"
                           "all_reduce 4096 stream 2\n}\n",
                           steps);
}

void write_matrix(GString *text, unsigned rows) {
    g_string_append_printf(text, "%%%%MatrixMarket matrix coordinate pattern general\n%u %u %u\n",
                           rows, rows, 5 * rows);
    for (unsigned i = 0; i < 5 * rows; i++)
        g_string_append_printf(text, "%u %u\n", 1 + i / 5, 1 + (i / 5 + i % 5 * 100) % rows);
}

void write_profile(GString *text, unsigned kernels) {
    g_string_append(text, "Kernel_Name,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp\n");
    for (unsigned i = 0; i < kernels; i++)
        g_string_append_printf(text, "kernel_%u,65536,256,%u0000,%u7000\n", i % 100, i + 1, i + 1);
}

void write_measurements(GString *text, unsigned rows) {
    g_string_append(text, "device,benchmark,params,value,unit\n");
    for (unsigned i = 0; i < rows; i++)
        g_string_append_printf(text, "t4,memcpy_h2d,bytes=%u,10,GB/s\n", 4096 + i);
}

void write_nothing(G_GNUC_UNUSED GString *text, G_GNUC_UNUSED unsigned size) {
}

static void begin_assembly(GString *text) {
    g_string_append(text, ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n.type k,@function\nk:\n");
}

static void end_assembly(GString *text) {
    g_string_append(text, "ds_write_b32 v1, v2\ns_endpgm\n.size k, 0\n.amdhsa_kernel k\n"
                          ".end_amdhsa_kernel\n.amdgpu_metadata\namdhsa.kernels:\n  - .name: k\n"
                          "    .group_segment_fixed_size: 256\n    .vgpr_count: 8\n"
                          "    .wavefront_size: 64\n.end_amdgpu_metadata\n");
}

void write_amd_instructions(GString *text, unsigned lines) {
    begin_assembly(text);
    for (unsigned i = 0; i < lines; i++)
        g_string_append(text, "v_fma_f32 v2, v2, v0, v2\n");
    end_assembly(text);
}

void write_amd_branches(GString *text, unsigned branches) {
    begin_assembly(text);
    for (unsigned i = 0; i < branches; i++)
        g_string_append_printf(text,
                               "v_cmp_gt_u32 vcc, %u, v0\ns_and_saveexec_b64 s[4:5], vcc\n"
                               "s_cbranch_execz .L%u\nv_fma_f32 v2, v2, v0, v2\n"
                               ".L%u:\ns_or_b64 exec, exec, s[4:5]\n",
                               i, i, i);
    end_assembly(text);
}

void write_amd_variables(GString *text, unsigned variables) {
    begin_assembly(text);
    for (unsigned i = 0; i < variables; i++)
        g_string_append_printf(text,
                               "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, x%u@rel32@lo+4\n"
                               "s_addc_u32 s5, s5, x%u@rel32@hi+12\ns_load_dword s6, s[4:5], 0\n",
                               i, i);
    end_assembly(text);
    for (unsigned i = 0; i < variables; i++)
        g_string_append_printf(text, ".type x%u,@object\nx%u:\n.long 1\n.size x%u, 4\n", i, i, i);
}

void write_recorded_launches(GString *text, unsigned launches) {
    g_string_append(text,
                    "{\"format\": 1, \"gpus\": 1, \"modules\": [], \"calls\": [{\"kernel\": "
                    "\"triad\", \"library_call\": \"axpy\", \"settings\": {\"n\": \"4096\"}}],"
                    "\n\"buffers\": [");
    for (unsigned i = 0; i < launches; i++)
        g_string_append_printf(text,
                               "%s{\"name\": \"b%u\", \"address\": 2%09u000, \"bytes\": 64}\n",
                               i ? "," : "", i, i);
    g_string_append(text, "], \"commands\": [");
    for (unsigned i = 0; i < launches; i++)
        g_string_append_printf(
            text,
            "%s{\"kind\": \"launch\", \"call\": 0, \"stream\": 1},\n"
            "{\"kind\": \"record\", \"text\": \"r\", \"event\": \"e%u\", \"stream\": 1},\n"
            "{\"kind\": \"wait\", \"text\": \"w\", \"event\": \"e%u\", \"stream\": 2}\n",
            i ? "," : "", i, i);
    g_string_append(text, "]}");
}

void write_pytorch_trace(GString *text, unsigned kernels) {
    g_string_append(text, "{\"traceEvents\": [");
    for (unsigned i = 1; i <= kernels; i++)
        g_string_append_printf(
            text,
            "{\"cat\": \"cpu_op\", \"name\": \"aten::mm\", \"ts\": %u0, \"dur\": 9, \"args\": "
            "{\"External id\": %u, \"Input Dims\": [[64, 64], [64, 64]], "
            "\"Input type\": [\"float\", \"float\"]}},\n"
            "{\"cat\": \"cuda_runtime\", \"name\": \"cudaLaunchKernel\", \"ts\": %u1, \"dur\": 1, "
            "\"args\": {\"correlation\": %u}},\n"
            "{\"cat\": \"kernel\", \"name\": \"gemm\", \"ts\": %u3, \"dur\": 5, \"args\": "
            "{\"External id\": %u, \"correlation\": %u, \"stream\": %u}},\n",
            i, i, i, i, i, i, i, i % 4);
    g_string_append(text, "{}]}");
}

void write_rocprof_json(GString *text, unsigned kernels) {
    g_string_append(text, "{\"rocprofiler-sdk-tool\": [{\"kernel_symbols\": [");
    for (unsigned i = 0; i < kernels; i++)
        g_string_append_printf(text, "%s{\"kernel_id\": %u, \"formatted_kernel_name\": \"k%u\"}\n",
                               i ? "," : "", i, i);
    g_string_append(text, "], \"buffer_records\": {\"kernel_dispatch\": [");
    for (unsigned i = 0; i < kernels; i++)
        g_string_append_printf(text,
                               "%s{\"start_timestamp\": %u0000, \"end_timestamp\": %u7000, "
                               "\"dispatch_info\": {\"kernel_id\": %u, \"dispatch_id\": %u}}\n",
                               i ? "," : "", i + 1, i + 1, i, i);
    g_string_append(text, "]}}]}");
}

/* The host waits after each kernel, and each has a stream of its own. */
void write_nsight_sql(GString *text, unsigned kernels) {
    g_string_append(
        text,
        "BEGIN; CREATE TABLE StringIds (id, value); INSERT INTO StringIds VALUES"
        " (1, 'step'), (2, 'cudaLaunchKernel'), (3, 'cudaDeviceSynchronize');"
        "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);"
        "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId,"
        " globalPid, demangledName, gridX, gridY, gridZ, blockX, blockY, blockZ);");
    for (unsigned i = 1; i <= kernels; i++)
        g_string_append_printf(text,
                               "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES"
                               " (%u0000, %u1000, 0, %u0, 2), (%u2000, %u9000, 0, %u1, 3);"
                               "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES"
                               " (%u3000, %u8000, 0, %u, %u0, 0, 1, 64, 1, 1, 256, 1, 1);",
                               i, i, i, i, i, i, i, i, i, i);
    g_string_append(text, "COMMIT");
}

/* Checkpoints with experts list each module that they leave unquantized. */
void write_model(GString *text, unsigned layers) {
    enum { MODULES = 200 };
    g_string_append_printf(
        text,
        "{\"model_type\": \"llama\", \"num_hidden_layers\": %u, \"hidden_size\": 256, "
        "\"num_attention_heads\": 4, \"intermediate_size\": 512, \"quantization_config\": "
        "{\"quant_method\": \"fp8\", \"ignored_layers\": [\n",
        layers);
    for (unsigned i = 0; i < MODULES * layers; i++)
        g_string_append_printf(text, "\"model.layers.%u.mlp.experts.%u.up_proj\",\n", i / MODULES,
                               i % MODULES);
    g_string_append(text, "\"lm_head\"]}}");
}

void write_cc_options(GString *text, unsigned options) {
    for (unsigned i = 0; i < options; i++)
        g_string_append_printf(text, "-DM%u=1 part%u.o\n", i, i);
}
