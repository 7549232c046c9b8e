#include "tests/support/command.h"

#include <glib/gstdio.h>
#include <utime.h>

TestSuite(cc, .fini = remove_scratch, .timeout = TIMEOUT_SECONDS);

#define LINKED "tests/programs/whole/linked/"

static const char *in_scratch(const char *name) {
    return text_of("%s/%s", scratch_folder(), name);
}

static const char *cc(const char *gpu, const char *arguments) {
    return answer_to(text_of("cc --gpu %s %s", gpu, arguments));
}

static const char *cc_refusal(const char *arguments) {
    return refusal_of(text_of("cc --gpu h100-sxm5 %s", arguments));
}

static const char *write_allocator(void) {
    return write_file("allocate.c", "#include <cuda_runtime.h>\n"
                                    "int *allocate(int count) {\n"
                                    "    void *new = 0;\n"
                                    "    cudaMalloc(&new, count * sizeof(int));\n"
                                    "    return new;\n"
                                    "}\n");
}

Test(cc, exec_links_device_code_across_files_unasked) {
    EXPECT_TEXT(answer_to(text_of("exec " LINKED "main.cu " LINKED "flux.cu " LINKED
                                  "twice.cu %s --gpu h100-sxm5",
                                  write_allocator())),
                "linked\n");
}

Test(cc, a_library_gives_the_objects_that_only_device_code_needs) {
    const char *library = in_scratch("libflux.a"), *object = in_scratch("main.o");
    cc("mi300x", text_of("-rdc=true -lib " LINKED "flux.cu " LINKED "twice.cu -o %s", library));
    cc("mi300x", text_of("-dc " LINKED "main.cu -o %s", object));
    const char *inputs = text_of("%s %s -o %s", object, write_allocator(), in_scratch("program"));
    EXPECT_SAYS(refusal_of(text_of("cc --gpu mi300x %s", inputs)),
                "device code uses *, which no file defines");
    cc("mi300x", text_of("-L%s -lflux -lcudart -lamdhip64 %s", scratch_folder(), inputs));
    EXPECT_TEXT(answer_to(text_of("exec --gpu mi300x -- %s", in_scratch("program"))), "linked\n");
    EXPECT_SAYS(refusal_of(text_of("exec --gpu h100-sxm5 -- %s", in_scratch("program"))),
                "compiled for mi300x*warpsim cc --gpu h100-sxm5");
}

Test(cc, a_program_has_all_its_code_and_outlasts_its_source) {
    const char *source = write_file(
        "k.cpp", "#include <hip/hip_runtime.h>\n"
                 "__global__ void ptx(int *x) { asm(\"add.s32 %0, %0, 40;\" : \"+r\"(*x)); }\n"
                 "__global__ void vote(int *x) { *x = __popc(__ballot_sync(0xffffffff, 1)); }\n"
                 "int main() {\n"
                 "    int *x;\n"
                 "    hipMallocManaged(&x, 4);\n"
                 "    vote<<<1, 64>>>(x);\n"
                 "    ptx<<<1, 1>>>(x);\n"
                 "    hipDeviceSynchronize();\n"
                 "    printf(\"%d\\n\", *x);\n"
                 "}\n");
    cc("mi300x", text_of("%s -o %s", source, in_scratch("k")));
    g_remove(source);
    const char *run = text_of("-- %s", in_scratch("k"));
    EXPECT_TEXT(answer_to(text_of("exec --gpu mi300x %s", run)), "72\n");
    EXPECT_SAYS(refusal_of(text_of("exec --gpu mi250x %s", run)), "k.cpp has gone");
}

Test(cc, options_are_read_in_all_their_spellings) {
    write_file("inner/h.h", "H\n");
    const char *file = write_file("m.c", "#include <h.h>\nA B C D E _OPENMP\n");
    const char *more = write_file("more", "--define-macro 'D=\"d d\"'\n");
    const char *text = cc(
        "h100-sxm5",
        text_of("-E %s --include-path=/nowhere,%s -DA=1,B=2 -D C=3 -UC -optf %s -DH=found "
                "-Xcompiler=-Wall,-DE=5 --compiler-options '-fopenmp -g' -gencode arch=compute_70,"
                "code=sm_70 -arch=sm_80 -lineinfo -Werror all-warnings -t 4 --use_fast_math -O3 -G",
                file, in_scratch("inner"), more));
    EXPECT_SAYS(text, "found*1 2 C \"d d\" 5 20");
    EXPECT_TEXT(cc("h100-sxm5", text_of("-MM -MP -MT m.o %s -I %s", file, in_scratch("inner"))),
                text_of("m.o: \\\n  %s \\\n  %s\n%s:\n", file, in_scratch("inner/h.h"),
                        in_scratch("inner/h.h")));
}

Test(cc, flags_of_arithmetic_reach_the_device) {
    const char *file = write_file("k.cu", "__global__ void k(float *x) {\n"
                                          "    x[0] = x[1] * x[2] + x[3] / x[4];\n"
                                          "}\n");
    const char *ptx = cc("h100-sxm5", text_of("-ptx --use_fast_math --fmad=false %s -o -", file));
    EXPECT_SAYS(ptx, "mul.rn.ftz.f32");
    EXPECT_SAYS(ptx, "div.approx.ftz.f32");
}

Test(cc, bad_command_lines_get_a_remedy) {
    const char *file = write_file("m.c", "int main(void) {}\n");
    EXPECT_SAYS(refusal_of(text_of("cc %s", file)), "give a GPU");
    EXPECT_SAYS(cc_refusal("-c"), "give a source file");
    EXPECT_SAYS(cc_refusal("absent.cu"), "absent.cu: cannot be read");
    EXPECT_SAYS(cc_refusal("--bogus"), "unknown option '--bogus'");
    EXPECT_SAYS(cc_refusal("-o"), "-o needs a value");
    EXPECT_SAYS(cc_refusal("-maxrregcount=many"), "give a number of registers");
    EXPECT_SAYS(cc_refusal(text_of("-c %s %s -o x.o", file, file)), "-o names one file");
    EXPECT_SAYS(cc_refusal(text_of("-c %s -o %s", file, file)), "m.c is an input");
    EXPECT_SAYS(cc_refusal(text_of("@%s", write_file("loop", text_of("@%s", in_scratch("loop"))))),
                "without end");
}

Test(cc, what_is_not_simulated_is_refused_by_name) {
    static const char *const CASES[][3] = {
        {"#include <cufft.h>\n", "", "cuFFT is not simulated*#include <cufft.h>"},
        {"int main(void) {}", "-lcusparse", "cuSPARSE is not simulated*-lcusparse"},
        {"int MPI_Init(void); int main(void) { MPI_Init(); }", "", "MPI is not simulated"},
        {"int cudaNovel(void); int main(void) { cudaNovel(); }", "", "cudaNovel is not simulated"},
        {"int main(void) {}", "-fopenmp-targets=nvptx64", "OpenMP offload is not simulated"},
        {"int main(void) {\n#pragma omp target\n;}", "", "OpenMP offload is not simulated"},
        {"__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }", "-x cu",
         "dynamic parallelism is not simulated*m.c:2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        EXPECT_SAYS(cc_refusal(text_of("%s %s -o %s", CASES[i][1], write_file("m.c", CASES[i][0]),
                                       in_scratch("m"))),
                    CASES[i][2]);
}

static const char *write_script(const char *name, const char *body) {
    const char *path = write_file(name, text_of("#!/bin/sh\n%s\n", body));
    g_chmod(path, 0700);
    return path;
}

static size_t size_of(const char *path) {
    GStatBuf status;
    return g_stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

Test(cc, the_cache_saves_a_run_but_follows_each_header) {
    const char *runs = in_scratch("runs");
    const char *compiler = write_script("gcc", text_of("echo >> %s\nexec gcc \"$@\"", runs));
    write_file("second/h.h", "old\n");
    write_file("first/other.h", "");
    const char *command =
        text_of("-ccbin %s -E %s -I%s -I%s", compiler, write_file("m.c", "#include <h.h>\n"),
                in_scratch("first"), in_scratch("second"));
    EXPECT_SAYS(cc("a100", command), "old");
    EXPECT_SAYS(cc("a100", command), "old");
    EXPECT_EQ(size_of(runs), 1);
    write_file("second/h.h", "new\n");
    EXPECT_SAYS(cc("a100", command), "new");
    write_file("first/h.h", "nearer\n");
    EXPECT_SAYS(cc("a100", command), "nearer");
}

Test(cc, a_full_cache_drops_its_own_old_entries_only) {
    const char *old = write_file("cache/compiled-0123456789012345678901234567890123456789", "x");
    const char *notes = write_file("cache/notes", "x");
    g_utime(old, &(struct utimbuf){0});
    g_utime(notes, &(struct utimbuf){0});
    g_setenv("WARPSIM_CACHE", in_scratch("cache"), true);
    g_setenv("WARPSIM_CACHE_MIB", "0", true);
    cc("a100", text_of("-E %s", write_file("m.c", "")));
    EXPECT_EQ(size_of(old), 0);
    EXPECT_EQ(size_of(notes), 1);
}

Test(cc, ctrl_c_leaves_no_temporary_file) {
    const char *clang = write_script("clang", "kill -INT $PPID\nexit 1");
    const char *file = write_file("k.cu", "");
    g_mkdir(in_scratch("tmp"), 0700);
    g_setenv("TMPDIR", in_scratch("tmp"), true);
    EXPECT_EQ(run_warpsim(text_of("cc --gpu a100 --compiler %s %s", clang, file)).status, -1);
    EXPECT_EQ(g_rmdir(in_scratch("tmp")), 0);
}

Test(cc, a_toolkit_serves_a_build_that_links_with_gcc) {
    const char *top = in_scratch("a toolkit");
    cc("h100-sxm5", text_of("--toolkit '%s'", top));
    const char *file = write_file("m.c", "#include <cuda_runtime.h>\n#include <stdio.h>\n"
                                         "int main(void) {\n"
                                         "    struct cudaDeviceProp gpu;\n"
                                         "    cudaGetDeviceProperties(&gpu, 0);\n"
                                         "    printf(\"%d\\n\", gpu.multiProcessorCount);\n"
                                         "}\n");
    const char *script = text_of("cd %s && '%s/bin/nvcc' --version && '%s/bin/nvcc' -c %s && "
                                 "gcc m.o '-L%s/lib64' -lcudart -lm",
                                 scratch_folder(), top, top, file, top);
    g_autofree char *version = NULL;
    g_spawn_command_line_sync(write_script("build", script), &version, NULL, NULL, NULL);
    EXPECT_SAYS(version, "release 12.4");
    EXPECT_TEXT(answer_to(text_of("exec --gpu h100-sxm5 -- %s", in_scratch("a.out"))), "132\n");
    EXPECT_SAYS(cc_refusal(text_of("--toolkit %s", scratch_folder())), "has other files in it");
}
