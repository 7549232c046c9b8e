/* CUDA and HIP source on the command line. */
#include "tests/support/command.h"

TestSuite(own_code, .fini = remove_scratch, .timeout = TIMEOUT_SECONDS);

static const char *scatter(void) {
    const char *path = write_file(
        "scatter.cu", "#include <cublas_v2.h>\n#include <nvtx3/nvToolsExt.h>\n"
                      "__global__ void scatter(float *sums, const int *place) {\n"
                      "    float value = __shfl_down_sync(0xffffffff, (float)threadIdx.x, 16);\n"
                      "    atomicAdd(&sums[place[blockIdx.x * blockDim.x + threadIdx.x]], value);\n"
                      "}\n"
                      "int main() {\n"
                      "    cublasHandle_t handle;\n"
                      "    nvtxRangePush(\"scatter\");\n"
                      "    scatter<<<4, 64>>>(nullptr, nullptr);\n"
                      "    return cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS;\n"
                      "}\n");
    return text_of("%s --grid 64 --block 256 --arg f32[2^14]", path);
}

#define RANDOM_PLACES "--arg i32[2^14]=random"

Test(own_code, the_source_line_is_blamed_and_blank_indices_get_a_warning) {
    Finished run = run_warpsim(text_of("run %s --arg i32[2^14] --gpu t4", scatter()));
    EXPECT_SAYS(run.errors, "depend on argument 2, whose contents were not given");
    EXPECT_SAYS(run.output, "line 5 *atomicAdd");
    run = run_warpsim(text_of("run %s " RANDOM_PLACES " --regs 99 --gpu t4", scatter()));
    EXPECT_TEXT(run.errors, "");
    EXPECT_SAYS(run.output, "99 registers");
}

Test(own_code, a_port_names_swap_loops_and_the_assumption_of_32_lanes) {
    const char *port =
        text_of("port %s " RANDOM_PLACES " --from a100-sxm4-80gb --to mi210", scatter());
    EXPECT_SAYS(answer_to(port), "Causes*compare-and-swap atomics*assumes 32 lanes");
    cr_expect(
        !strstr(answer_to(text_of("%s --flag -munsafe-fp-atomics", port)), "compare-and-swap"));
}

/* Blocks of 1,024 threads leave a lane of CDNA 128 registers, and this needs 200. */
Test(own_code, a_port_names_spills) {
    const char *path =
        write_file("hold.hip",
                   "__global__ void hold(volatile float *data) {\n"
                   "    float held[200];\n"
                   "#pragma unroll\n"
                   "    for (int i = 0; i < 200; i++) held[i] = data[i * 64 + threadIdx.x];\n"
                   "#pragma unroll\n"
                   "    for (int i = 0; i < 200; i++) data[i * 64 + threadIdx.x] = held[199 - i];\n"
                   "}\n");
    EXPECT_SAYS(
        answer_to(text_of("port %s --grid 8 --block 64 --arg f32[12800] --from a100-sxm4-80gb "
                          "--to mi210",
                          path)),
        "Causes*register spills");
}

Test(own_code, every_study_takes_a_source_file) {
    static const char *const STUDIES[][2] = {
        {"compare %s --gpu t4,mi210", "t4*mi210"},
        {"sensitivity %s --gpu t4", "25%"},
        {"follow %s --gpu t4", "line 5"},
        {"sweep %s --gpu t4 --vary l2.size_kib=2048,4096", "2 MiB*4 MiB"}};
    for (size_t i = 0; i < G_N_ELEMENTS(STUDIES); i++) {
        g_autoptr(GString) command = g_string_new(STUDIES[i][0]);
        g_string_replace(command, "%s", text_of("%s " RANDOM_PLACES, scatter()), 1);
        EXPECT_SAYS(answer_to(command->str), STUDIES[i][1]);
    }
}

Test(own_code, mistakes_are_refused_with_their_cause) {
    static const char *const CASES[][2] = {
        {"", "expected 2 arguments, not 1*scatter(float*, int const*)"},
        {"--arg i32[100]=0", "scatter.cu:5: thread * of block * accesses argument 2[*100 elements"},
        {"--arg i32[2^14]=2^14", "scatter.cu:5:*argument 1*16384"},
        {"--arg i33[4]", "--arg 'i33[4]': unknown type"},
        {RANDOM_PLACES " --kernel gather", "gather*scatter(float*"},
        {RANDOM_PLACES " -Dvalue=", "scatter.cu:4:*error: "}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        EXPECT_SAYS(refusal_of(text_of("run %s %s --gpu t4", scatter(), CASES[i][0])), CASES[i][1]);
}

Test(own_code, a_solver_step_is_one_command) {
    const char *json =
        answer_to("run traces/examples/cg.workload -p steps=3 --gpu v100-pcie --json");
    EXPECT_TEXT(json_at(json, "kernels"), "[18]");
}
