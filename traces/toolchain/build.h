/* Makes one kind of code from source, with what the installed compiler and libraries allow. */
#pragma once

#include "model/target.h"
#include "traces/toolchain/compiler.h"

typedef struct {
    Maker maker;
    const Target *target; /* for PTX it may be null or AMD's, and a usual one then stands in */
    unsigned wave_width;  /* of AMD's code */
    unsigned warp_size;   /* the value of warpSize */
} Build;

/* What the compiler is asked for. Builds that are alike but for their targets, and that have the
 * same architecture, give the same code. */
const char *build_architecture(const Build *build);

/* Equal for such builds. The caller frees it. */
char *build_name(const Build *build);

/* What a compiler wrote, before it is parsed. */
typedef struct {
    GBytes *output;
    char *compiler, *architecture; /* which is an older one where the compiler is too old */
    bool has_device_library;
    GStrv inputs; /* the files that it read; may be null */
} Built;

void built_clear(Built *built);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Built, built_clear)

/* The job needs only its source and what is to be added; the build gives its target. */
bool run_build(const Build *build, CompileJob job, Built *built, GError **error);

Code *parse_built(const Built *built, const Source *source, const Build *build, GError **error);
