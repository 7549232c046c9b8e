#include "tests/support/command.h"
#include "traces/isa/kernel_names.h"
#include "traces/toolchain/code.h"

static const char KERNELS[] =
    ".version 8.0\n.target sm_80\n.address_size 64\n"
    ".func _Z6helperv() { ret; }\n"
    ".entry f(.param .u64 p, .param .align 8 .b8 s[24]) { ret; }\n"
    ".entry _Z3addPf(.param .u64 p) { ret; }\n"
    ".entry _Z3addPd(.param .u64 p) { ret; }\n"
    ".entry _Z4gemmv() { ret; }\n"
    ".entry _ZN12_GLOBAL__N_19gemm_fastEv() { ret; }\n"
    ".entry _ZN4blas4tileILj64E6__halfEEvPKT0_4PairIifE(.param .u64 p, .param .b8 s[8]) { ret; }\n";

static const char *picked_from(const char *text, const char *wanted) {
    GError *error = NULL;
    Code *code = code_from_ptx("k.ptx", text, NULL, &error);
    require_no_error(error);
    const ExportedKernel *kernel = pick_kernel(code->exports, wanted, &error);
    const char *answer = kernel ? text_of("%s", kernel->name) : take_message(&error);
    code_free(code);
    return answer;
}

static const char *picked(const char *wanted) {
    return picked_from(KERNELS, wanted);
}

Test(kernel_names, a_whole_name_wins_over_a_part) {
    EXPECT_TEXT(picked("f"), "f");
    EXPECT_TEXT(picked("gemm"), "_Z4gemmv");
    EXPECT_TEXT(picked("_Z3addPd"), "_Z3addPd");
    EXPECT_TEXT(picked("fast"), "_ZN12_GLOBAL__N_19gemm_fastEv");
    EXPECT_TEXT(picked("add(double *)"), "_Z3addPd");
}

Test(kernel_names, template_arguments_are_typed_as_in_source) {
    const char *const spellings[] = {"tile", "blas::tile<64u, __half>", "tile<64,half>",
                                     "tile<64>"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        cr_expect(g_str_has_prefix(picked(spellings[i]), "_ZN4blas4tile"), "%s", spellings[i]);
    EXPECT_SAYS(picked("tile<6>"), "no kernel is named 'tile<6>'");
}

Test(kernel_names, errors_list_the_kernels_with_their_parameters) {
    EXPECT_TEXT(picked(NULL),
                "k.ptx: there are 6 kernels; pick one with --kernel:\n"
                "  f(u64, b8[24])\n  add(float*)\n  add(double*)\n  gemm()\n  gemm_fast()\n"
                "  blas::tile<64u, __half>(__half const*, Pair<int, float>)");
    EXPECT_SAYS(picked("add"), "'add' fits 2 kernels*:\n  add(float*)\n  add(double*)");
    EXPECT_SAYS(picked("gemn"), "did you mean 'gemm'?");
    EXPECT_SAYS(picked("helper"), "no kernel is named 'helper'");
    EXPECT_SAYS(picked_from(".version 8.0\n.target sm_80\n.address_size 64\n", NULL),
                "no kernel*instantiated");
}

Test(kernel_names, a_pointer_in_the_name_does_not_widen_a_parameter, .fini = remove_scratch) {
    const char *path = write_file("k.ptx", ".version 8.0\n.target sm_80\n.address_size 64\n"
                                           ".entry _Z1kPf(.param .u8 p) { ret; }\n");
    EXPECT_SAYS(refusal_of(text_of("run %s -g t4 --grid 1 --block 32 --arg 'f32[32]'", path)),
                "expected a number, not a buffer");
}
