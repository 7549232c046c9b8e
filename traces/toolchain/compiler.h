/* The command lines of clang and nvcc. */
#pragma once

#include "traces/toolchain/code.h"
#include "traces/toolchain/compiler_run.h"
#include "traces/toolchain/source.h"

typedef struct {
    const Source *source;
    Maker maker;
    const char *architecture;
    unsigned ptx_version; /* for clang, as 87 for 8.7; or 0 for the usual one */
    unsigned wave_width;  /* of AMD's code */
    unsigned warp_size;   /* the value of warpSize */
    GStrv instances;      /* templates to instantiate, or null */
    GStrv device_library; /* AMD's files to link, or null */
    InputFiles *included; /* gets the headers, as the source's list does; may be null */
    bool is_for_host;     /* the other half of the file, as it suits the maker's */
    GStrv own_flags;      /* warpsim's for this job alone, or null */
} CompileJob;

/* The name or path of the job's compiler. */
const char *compiler_of(const CompileJob *job);

/* The output is PTX or AMD's assembly, unless the job's flags ask for something else. The caller
 * clears the run, whatever the outcome. */
bool compile(const CompileJob *job, CompilerRun *run, GError **error);
