/* A file, and the options that every compilation of it shares. */
#pragma once

#include "model/support/error.h"
#include "model/support/input_files.h"

#define USUAL_CLANG "clang-22"

/* A program that only a toolkit of warpsim's own has in its bin/. */
#define TOOLKIT_MARK "warpsim-clang++"

typedef struct {
    /* "clang" or "nvcc", or the name or path of either program. Null leaves the choice to
     * WARPSIM_COMPILER, and then to warpsim. */
    const char *compiler;
    const char *const *include_folders, *const *definitions; /* each ends with null, or is null */
    const char *const *flags;                                /* more for the compiler, likewise */
    /* Likewise, templates such as "gemm<64, 8>", which are instantiated where the file does not do
     * so itself. */
    const char *const *instances;
    InputFiles *files; /* gets each file that a compiler reads; may be null */
    const char *text;  /* in place of the file's, whose path is then only a name; may be null */
} CompileOptions;

typedef enum { NVCC_UNUSED, NVCC_PREFERRED, NVCC_DEMANDED } NvccUse;

typedef struct {
    char *path;
    char *text;         /* null where the file is to be read */
    char *clang, *nvcc; /* their names or paths */
    NvccUse nvcc_use;   /* for PTX. AMD's code is always clang's. */
    GStrv include_folders, definitions, flags;
    InputFiles *files;
    bool is_of_program;      /* a whole one, whose host code will run */
    unsigned most_registers; /* of a thread, for ptxas; or 0 */
} Source;

/* The usual one, or else the newest of the older ones that take warpsim's headers. */
const char *installed_clang(void);

/* The caller clears the source, whatever the outcome. */
bool source_init(Source *source, const char *path, const CompileOptions *options, GError **error);
void source_clear(Source *source);

/* Clang compiles both halves of a whole program, so that they name its kernels alike. */
bool source_init_for_program(Source *source, const char *path, const CompileOptions *options,
                             GError **error);

/* With one more flag, unless that is null. */
Source source_copy(const Source *source, const char *added_flag);

/* Whether the file has code for NVIDIA's devices under #if, and none for AMD's. */
bool source_only_knows_cuda_arch(const Source *source);

#define OPENMP_OFFLOAD_PATTERN "^[ \\t]*#[ \\t]*pragma[ \\t]+omp[ \\t]+target\\b"
bool source_has_openmp_offload(const Source *source);
