/* Files of assembly as compilers and users leave them. */
#include "tests/traces/isa/amdgcn/assembling.h"

#include "traces/isa/amdgcn/lower.h"
#include "traces/simt/finish.h"

TestSuite(amd_files, .fini = remove_scratch, .timeout = TIMEOUT_SECONDS);

static const char *complaint_after(const char *old, const char *replacement) {
    g_autofree char *whole = NULL;
    g_file_get_contents(write_assembly("gfx942", ""), &whole, NULL, NULL);
    g_autoptr(GString) text = g_string_new(whole);
    g_string_replace(text, old, replacement, 0);
    GError *error = NULL;
    g_autoptr(AmdModule) module = amd_parse("k.s", text->str, &error);
    return module ? "no error" : take_message(&error);
}

Test(amd_files, damage_is_named) {
    EXPECT_TEXT(complaint_after("\n", "\r\n"), "no error");
    EXPECT_SAYS(complaint_after(".end_amdgpu_metadata", ""), "cut short");
    EXPECT_SAYS(complaint_after(".amdgcn_target", ".arch"), "not the assembly of an AMD GPU");
    EXPECT_SAYS(complaint_after("s_endpgm", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\""),
                "k.s:7: the file has code for both gfx942 and gfx90a");
    EXPECT_SAYS(complaint_after("segment_ptr 1", "segment_ptr wanted"), "k.s:9: expected a number");
}

static void call_by_parity(void **buffers) {
    for (int i = 0; i < 100; i++)
        ((int *)buffers[0])[i] = ((const int *)buffers[1])[i] % 2 ? 3 * i : i + 7;
}

/* With such calls, clang leaves parts of the kernel's descriptor as formulas. */
Test(amd_files, a_kernel_that_calls_through_pointers_gets_all_its_indices) {
    Rig rig = rig_for(write_file("pointers.cu",
                                 "__device__ int add(int x) { return x + 7; }\n"
                                 "__device__ int triple(int x) { return 3 * x; }\n"
                                 "__device__ int (*table[2])(int) = {add, triple};\n"
                                 "__global__ void k(int *out, const int *in) {\n"
                                 "  int i = (threadIdx.z * 5 + threadIdx.y) * 10 + threadIdx.x;\n"
                                 "  out[i] = table[in[i] % 2](i);\n}\n"),
                      NULL, "mi300x");
    check(&rig,
          &(Check){"k", "1", "10,5,2", "i32[100] i32[100]=random", .reference = call_by_parity});
}

Test(amd_files, an_endless_loop_stays_where_no_value_needs_it) {
    g_autofree char *text = NULL;
    g_file_get_contents(write_assembly("gfx942", "again:\nv_cmp_gt_u32 vcc, 3, v0\n"
                                                 "s_cbranch_vccz skip\ns_nop 0\n"
                                                 "skip:\ns_branch again"),
                        &text, NULL, NULL);
    g_autoptr(AmdModule) module = amd_parse("k.s", text, NULL);
    g_autoptr(GBytes) parameters = g_bytes_new_take(g_malloc0(16), 16);
    BoundLaunch launch = {
        .name = "k", .grid = {1, 1, 1}, .block = {64, 1, 1}, .parameters = parameters};
    GpuConfig config;
    config_load("mi300x", &config, NULL);
    g_autoptr(Program) program =
        amd_lower(module, amd_function_named(module, "k"), &launch, &config.gpu, NULL);
    g_autofree bool *is_wanted = g_new0(bool, program->arrays->len + 1);
    finish_for_values(program, is_wanted);
    cr_assert_gt(program->steps->len, 0);
    cr_expect(step_is_branch(program_step(program, program->steps->len - 1)));
}
