/* Parameters that the compiler picks, and what a kernel can ask about the GPU. */
#include "tests/support/simulate.h"
#include "traces/isa/language/compile.h"

static double blocks_of(const char *overrides, const char *body) {
    return (double)run_kernel(overrides, text_of("%s\nblock 32", body)).counters.blocks;
}

/* 7 x 3 is nearest to 22, but is ruled out; 5 x 4 is next. */
Test(tuning, the_least_goal_wins_among_what_meets_the_requirements) {
    const char *candidates = "param a in 2, 5, 7\nparam b in 3, 4\n";
    const char *goal = "minimize abs(a * b - 22)\ngrid 10 * a + b";
    EXPECT_EQ(blocks_of("", text_of("%s%s", candidates, goal)), 73);
    EXPECT_EQ(blocks_of("", text_of("%srequire a < 7, \"no\"\n%s", candidates, goal)), 54);
}

Test(tuning, of_equals_the_first_wins_and_candidates_can_follow_earlier_ones) {
    EXPECT_EQ(blocks_of("", "param a in 3, 2\nparam b in a, 2 * a\nminimize -b / a\ngrid b"), 6);
}

Test(tuning, a_given_value_is_kept_and_the_rest_suit_it) {
    GpuConfig config = round_gpu("");
    const char *body = "param a in 1, 2\nparam b in 1, 4, 9\nminimize abs(b - a)\n"
                       "require a == 5 && b == 4, \"another choice\"\ngrid 1\nblock 32";
    EXPECT_TEXT(kernel_error(&config, body, "a=5"), "no error");
    EXPECT_SAYS(kernel_error(&config, body, ""), "another choice");
}

Test(tuning, a_goal_that_is_no_number_never_wins) {
    EXPECT_EQ(blocks_of("", "param a in 1, 2, 3\nminimize (a - 1.0) / (a - 1.0) - a\ngrid a"), 3);
}

Test(tuning, misuse_is_named) {
    const char *many = "in 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17\n";
    const char *cases[][2] = {
        {"param a in 1, 2", "add a 'minimize'"},
        {"param a in 1, 2\nminimize a\nminimize a", "given twice"},
        {"param a in 1, 2\nglobal f32 x[a]\nlet v = x[0]\nminimize a", "below 'minimize'"},
        {"param a in 1, 2\nminimize lane", "one constant"},
        {"param a in 1, 2\nrequire a > 1, \"early\"\nrequire a > 2, \"late\"\nminimize a", "late"},
        {text_of("param a %sparam b %sparam c %sparam d %sminimize a", many, many, many, many),
         "list fewer"},
        {"let a = gpu.sm.cuont", "did you mean 'sm.count'"},
        {"let a = gpu.shared.carveouts_kib", "a list"}};
    GpuConfig config = round_gpu("");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        EXPECT_SAYS(kernel_error(&config, text_of("%s\ngrid 1\nblock 32", cases[i][0]), ""),
                    cases[i][1]);
}

Test(tuning, a_kernel_reads_config_keys_and_facts_of_formats) {
    EXPECT_EQ(blocks_of("l2.ways=11", "grid gpu.l2.ways"), 11);
    EXPECT_EQ(blocks_of("matrix.fp16_fmas=96 matrix.fp8_fmas=0", "grid matrix_rate(\"fp8\")"), 96);
    EXPECT_EQ(blocks_of("", "grid format_bits(\"nvfp4\") + is_sparse(\"int8 sparse\")"), 5);
}

Test(tuning, a_warp_sleeps_for_the_cycles_that_it_asks) {
    EXPECT_EQ(run_kernel("", "grid 1\nblock 32\nsleep(700)").cycles -
                  run_kernel("", "grid 1\nblock 32\nsleep(200)").cycles,
              500);
}

/* The search has its own, quicker arithmetic. Here it works on the parameters i and r, and has to
 * agree with the compiler's on the same numbers written out, or it picks i = 1. */
Test(tuning, the_search_computes_as_the_compiler_does) {
    const char *formulas[] = {"I / 2 + I % 4 - I * 3",
                              "5 - I * I",
                              "I * R - 0.1",
                              "1 - R * I",
                              "I - R",
                              "-I + -R",
                              "I / R",
                              "-I / 2",
                              "(I << 3 >> 1 | 1) & 29 ^ I",
                              "min(I, R) / 2 + max(I, 9) / 2",
                              "ceil_div(I, 3)",
                              "i64(-R * I) / 2",
                              "(I > R) + 2 * (I <= 7) + 4 * (R >= 3) + 8 * (I != 7) + 16 * (R < I)",
                              "(I && 5) + 2 * (I - 7 || 0) + 4 * !I + 8 * (I || 1 / 0)",
                              "(I > 3 ? I : R) / 2",
                              "R ? ~I : 0",
                              "sqrt(R) + abs(-I)",
                              "f32(I) / 2",
                              "(I > 3 ? \"a\" : \"b\") == \"a\""};
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        g_autoptr(GString) named = g_string_new(formulas[i]), written = g_string_new(formulas[i]);
        g_string_replace(named, "I", "i", 0);
        g_string_replace(named, "R", "r", 0);
        g_string_replace(written, "I", "7", 0);
        g_string_replace(written, "R", "2.3", 0);
        const char *body = text_of("param i in 1, 7\nparam r in 2.3, 2.3\nlet found = %s\n"
                                   "minimize i == 7 && found == (%s) ? 0 : 1\ngrid i",
                                   named->str, written->str);
        cr_expect(blocks_of("", body) == 7, "%s", formulas[i]);
    }
}

Test(tuning, a_candidate_that_divides_by_zero_is_named) {
    GpuConfig config = round_gpu("");
    EXPECT_SAYS(kernel_error(&config, "param a in 1, 0\nminimize 4 / a\ngrid 1\nblock 32", ""),
                "divides by zero");
}

Test(tuning, a_pick_is_kept_only_for_the_same_settings_and_gpu) {
    g_autoptr(KernelFile) file =
        kernel_file_parse("tuned",
                          "format 1\nkernel tuned\nparam n = 1\nparam a in 1, 2, 3, 4, 6\n"
                          "minimize abs(a - n * gpu.l2.ways)\ngrid a\nblock 32",
                          NULL);
    const unsigned cases[][2] = {{1, 2}, {1, 3}, {2, 3}, {1, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GpuConfig config = round_gpu(text_of("l2.ways=%u", cases[i][1]));
        const Setting settings[] = {{"n", .number = cases[i][0]}, {0}};
        g_autoptr(Program) program =
            kernel_compile(file, settings, &config.gpu, test_context()->inputs, NULL);
        EXPECT_EQ(program->grid.x, cases[i][0] * cases[i][1]);
    }
}
