#include "tests/traces/toolchain/compiling.h"

#include <glib/gstdio.h>

TestSuite(compilation, .fini = remove_scratch);

static const char STORE[] = "__global__ void store(int *p) { *p = 7; }\n";
static const CompileOptions USUAL = {0};

static const char *folder_with_header(const char *name) {
    const char *folder = text_of("%s/%s", scratch_folder(), name);
    cr_assert_eq(symlink(".", folder), 0);
    write_file("base.h", "#define BASE 1000");
    return folder;
}

Test(compilation, files_are_known_by_their_ending_in_any_case) {
    cr_expect(compilation_recognises("a.cu") && compilation_recognises("b.c/A.HIP"));
    cr_expect(compilation_recognises("a.Ptx") && compilation_recognises("a.cuh"));
    cr_expect(compilation_recognises("a.s") && compilation_recognises("add_kernel.amdgcn"));
    cr_expect(!compilation_recognises("a.cubin") && !compilation_recognises("a.cu/kernelslist.g"));
}

Test(compilation, options_and_the_warp_size_reach_the_code) {
    const char *folder = folder_with_header("my headers, née");
    g_autoptr(Compilation) compilation =
        compilation_of("à b.hip",
                       "\xEF\xBB\xBF#include <base.h>\r\n__global__ void k(int *p) { *p = BASE + "
                       "ADD(200, 300) + MORE + WARPSIM_WARP_SIZE; }",
                       (CompileOptions){.include_folders = LIST(folder),
                                        .definitions = LIST("ADD(a,b)=a + b"),
                                        .flags = LIST("-DMORE=7000")});
    EXPECT_SAYS(text_for(compilation, "rtx3090", NULL), ".target sm_86*, 8532;");
    EXPECT_SAYS(text_for(compilation, "mi300x", NULL), "gfx942*0x2174" /* 8564 */);
}

static void *module_in_thread(void *compilation) {
    return (void *)compilation_build(compilation, (Build){CLANG_TO_PTX, .warp_size = 32}, NULL);
}

Test(compilation, targets_and_threads_that_want_the_same_ptx_share_it) {
    g_autoptr(Compilation) compilation = compilation_of("k.cu", STORE, USUAL);
    GThread *thread = g_thread_new(NULL, module_in_thread, compilation);
    const Code *code = choice_for(compilation, "a100-sxm4-80gb", "", NULL).code;
    cr_expect_eq(g_thread_join(thread), code);
    cr_expect_eq(choice_for(compilation, "mi300x", "sm.warp_width=32", NULL).code, code);
}

Test(compilation, names_that_look_like_options_stay_paths) {
    cr_assert_eq(g_chdir(scratch_folder()), 0);
    write_file("k.cu", "these are no options");
    for (const char *const *name = LIST("-k.cu", "@k.cu"); *name; name++) {
        write_file(*name, STORE);
        EXPECT_TEXT(compile_error(*name, USUAL), "no error");
    }
}

Test(compilation, errors_are_the_compilers_own_and_warnings_are_left_out) {
    const char *message = compile_error(write_file("k.cu", "#warning noise\nint x = y;\n"), USUAL);
    EXPECT_SAYS(message, "k.cu:2:9: error: use of undeclared identifier 'y'\n*int x = y;\n*^");
    cr_expect(!strstr(message, "noise"));
    EXPECT_SAYS(compile_error(write_file("t.cu", "#include <cub/none.cuh>\n"), USUAL),
                "'cub/none.cuh' file not found*apt install libthrust-dev");
    EXPECT_SAYS(compile_error(write_file("f.cu", "#include <cufft.h>\n"), USUAL),
                "'cufft.h' file not found*--compiler nvcc");
}

Test(compilation, what_cannot_be_compiled_is_refused_with_a_remedy) {
    const char *path = write_file("k.cu", STORE);
    EXPECT_SAYS(compile_error("absent.cu", USUAL), "absent.cu: cannot be read: No such file");
    EXPECT_SAYS(compile_error(scratch_folder(), USUAL), "is not an ordinary file");
    EXPECT_SAYS(compile_error(path, (CompileOptions){.compiler = "gcc"}), "unknown compiler 'gcc'");
    EXPECT_SAYS(compile_error(path, (CompileOptions){.compiler = "clang-1"}),
                "apt install clang-22");
    EXPECT_SAYS(compile_error(path, (CompileOptions){.definitions = LIST("")}), "NAME=VALUE");
    EXPECT_SAYS(compile_error(write_file("a$b.cu", STORE), (CompileOptions){.compiler = "nvcc"}),
                "would misread the $");
    const char *wide = write_file("wide.ptx", "");
    cr_assert(g_file_set_contents(wide, "\xFF\xFE.\0v\0", 6, NULL));
    EXPECT_SAYS(compile_error(wide, USUAL), "binary or UTF-16");
}

static const char TEMPLATES[] =
    "template <int N, typename T = float> static __global__ void fill(T *p) { *p = N; }\n"
    "namespace blas { template <int N> __global__ void scale(int *p) { *p *= N; } }\n"
    "void launch() { blas::scale<3><<<1, 1>>>(0); }\n";

Test(compilation, a_template_is_instantiated_by_its_name) {
    g_autoptr(Compilation) compilation = compilation_of(
        "k.cuh", TEMPLATES, (CompileOptions){.instances = LIST("fill<64>", "scale<3>")});
    for (const char *const *gpu = LIST("t4", "rx7900xtx"); *gpu; gpu++) {
        EXPECT_TEXT(choice_for(compilation, *gpu, "", "fill<64>").kernel->name,
                    "_ZL4fillILi64EfEvPT0_");
        cr_expect(choice_for(compilation, *gpu, "", "scale<3>").kernel);
    }
}

Test(compilation, wrong_template_arguments_get_the_compilers_error) {
    EXPECT_SAYS(compile_error(write_file("k.cuh", TEMPLATES),
                              (CompileOptions){.instances = LIST("fill<SIZE>")}),
                "--kernel:1:*undeclared identifier 'SIZE'");
}

static const char *digest_with(const char *header) {
    write_file("value.h", header);
    g_autoptr(Compilation) compilation = compilation_of(
        "k.cu", "#include \"value.h\"\n__global__ void k(int *p) { p[threadIdx.x] = VALUE; }",
        USUAL);
    g_auto(Digest) digest = digest_new();
    compilation_digest(compilation, &digest);
    return kept(digest_finish(&digest));
}

Test(compilation, the_digest_follows_included_files) {
    const char *first = digest_with("#define VALUE 1");
    cr_expect_str_eq(digest_with("#define VALUE 1"), first);
    cr_expect_str_neq(digest_with("#define VALUE 2"), first);
    cr_expect_str_neq(digest_with("#define VALUE 1\n#if __CUDA_ARCH__ == 520\n#error\n#endif"),
                      first);
}

Test(compilation, nvcc_takes_the_same_options) {
    skip_without("nvcc");
    const char *folder = folder_with_header("a, b");
    g_autoptr(Compilation) compilation = compilation_of(
        "k.hip",
        "#include <base.h>\n#include <hip/hip_runtime.h>\n"
        "namespace { template <int N> __global__ void k(int *p) { *p = BASE + ADD(N, 30); } }",
        (CompileOptions){.compiler = "nvcc",
                         .include_folders = LIST(folder),
                         .definitions = LIST("ADD(a,b)=a + b"),
                         .instances = LIST("k<200>")});
    EXPECT_SAYS(text_for(compilation, "t4", "k<200>"), "NVIDIA*, 1230;");
    EXPECT_SAYS(text_for(compilation, "mi300x", "k<200>"), "gfx942*0x4ce" /* 1230 */);
}
