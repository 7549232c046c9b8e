/* The libraries of whole programs, and the kernels that time them. */
#include "tests/support/program.h"
#include "tests/support/simulate.h"

TestSuite(libraries, .fini = remove_scratch);

static const char *figure_of(const char *json, const char *call, const char *path) {
    for (unsigned i = 0;; i++) {
        const char *name = json_at(json, text_of("kernels.%u.name", i));
        if (g_str_equal(name, call) || g_str_equal(name, "missing"))
            return json_at(json, text_of("kernels.%u.%s", i, path));
    }
}

Test(libraries, blas_and_random_numbers_are_right_and_cost_what_they_compute) {
    Finished run = exec_program("libraries.cu", "h100-sxm5", "--json");
    cr_assert_eq(run.status, 0, "%s", run.errors);
    EXPECT_TEXT(figure_of(run.output, "cublasSaxpy", "flops.useful"), "6002"); /* 2 x 3,001 */
    EXPECT_TEXT(figure_of(run.output, "cublasZgemv", "flops.useful"), "96");   /* 8 x 3 x 4 */
    EXPECT_TEXT(figure_of(run.output, "cublasDgemm", "flops.useful"), "120");  /* 2 x 3 x 4 x 5 */
    EXPECT_TEXT(figure_of(run.output, "cublasGemmEx", "matrix.format"), "int8");
    EXPECT_TEXT(figure_of(run.output, "curandGenerate", "l1.stored_bytes"), "65536");

    run = exec_program("libraries.cu", "h100-sxm5", "-- past-the-end");
    EXPECT_EQ(run.status, 2);
    EXPECT_SAYS(run.errors, "cublasSasum needs 404 bytes of x, whose allocation ends after 400");
}

Test(libraries, thrust_and_cub_run_as_amds_own_code) {
    Finished run = exec_program("thrust.cu", "mi300x", "--json");
    cr_assert_eq(run.status, 0, "%s", run.errors);
    EXPECT_SAYS(run.output, "\"amdgcn\"");
    cr_expect(!strstr(run.output, "\"ptx\""));
}

Test(libraries, each_kernel_moves_its_operands_once) {
    const struct {
        const char *kernel, *parameters;
        double read, written; /* bytes */
    } cases[] = {{"vector-op", "n=100001", 8 * 100001, 4 * 100001},
                 {"vector-op", "n=100001 dtype=fp64 inputs=2 updated=0 outputs=1", 16e5, 8e5},
                 {"vector-op", "n=100001 dtype=fp16 inputs=0 updated=2 flops=0", 4e5, 4e5},
                 {"gemv", "m=1001 n=300", 4 * 1002 * 300, NAN},
                 {"gemv", "m=1001 n=300 dtype=fp64 transposed=1", 8 * 1001 * 301, NAN},
                 {"gemm", "m=256 n=256 k=32 dtype=fp32 adds_to_c=1", 4 * 256 * 320, 4 * 256 * 256}};
    GpuConfig config = round_gpu("l2.size_kib=4096");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        now_checking("for %s %s", cases[i].kernel, cases[i].parameters);
        Counters counters = run_workload(&config, cases[i].kernel, cases[i].parameters).counters;
        EXPECT_NEAR(counters.dram_read_bytes, cases[i].read, 0.01);
        if (!isnan(cases[i].written))
            EXPECT_NEAR(counters.dram_write_bytes, cases[i].written, 0.01);
    }
}
