/* What a command line of nvcc or hipcc asks for. */
#pragma once

#include "model/config.h"
#include "traces/toolchain/source.h"

typedef enum {
    GOAL_PROGRAM, /* or a shared library */
    GOAL_OBJECTS,
    GOAL_ARCHIVE,
    GOAL_DEVICE_LINK,
    GOAL_DEVICE_CODE,
    GOAL_PREPROCESSED,
    GOAL_DEPENDENCIES,
    GOAL_VERSION,
    GOAL_HELP
} Goal;

typedef enum {
    INPUT_GPU, /* CUDA or HIP */
    INPUT_C,
    INPUT_CXX,
    INPUT_CXX_OR_HIP, /* C++ to nvcc, and HIP to hipcc */
    INPUT_OBJECT,     /* or a library */
    INPUT_LINK_OPTION /* whose place among the files matters */
} InputKind;

typedef struct {
    InputKind kind;
    char *text;
} Input;

typedef enum { LIKE_EITHER, LIKE_NVCC, LIKE_HIPCC } Manner;

/* The request owns its strings, and its lists are of strings. */
typedef struct {
    Goal goal;
    Manner manner;
    GArray *inputs; /* Input */
    const char *output, *output_folder;
    const char *gpu, *toolkit, *clang, *host_compiler, *language;
    const char *standard, *c_standard; /* as flags */
    GPtrArray *overrides;              /* of the GPU's config */
    GPtrArray *folders, *definitions;  /* of -I and -D */
    GPtrArray *shared_flags, *device_flags, *host_flags;
    unsigned most_registers;
    bool is_relocatable, is_shared, is_verbose, uses_openmp;
    struct {
        bool is_wanted, skips_installed, has_phony_targets;
        const char *path, *target;
    } dependencies; /* a rule for make */

    GStringChunk *strings;
    const GpuConfig *config; /* the caller sets it */
    GString *messages;       /* for the user, from compilers and about options */
} BuildRequest;

BuildRequest *build_request_new(void);
void build_request_free(BuildRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BuildRequest, build_request_free)

/* Adds the options and files, which end with null. */
bool read_arguments(BuildRequest *request, const char *const *arguments, GError **error);

/* Likewise, those in a variable of the environment. */
bool read_options_variable(BuildRequest *request, const char *name, GError **error);

/* Adds a file, of the kind that -x or else its name says. */
void add_file(BuildRequest *request, const char *path);

/* By the name's ending. */
InputKind kind_of_file(const char *path);

/* A copy that the request owns. */
G_GNUC_PRINTF(2, 3) char *request_keep(BuildRequest *request, const char *format, ...);

void add_all(GStrvBuilder *command, const GPtrArray *list);
