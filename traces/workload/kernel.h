/* Code that a GPU can run: a kernel of the language, one of CUDA, HIP or PTX, or a recorded trace.
 * It does not depend on a GPU, and threads can share it. Each kind extends the struct. */
#pragma once

#include "model/config.h"
#include "model/support/digest.h"
#include "traces/workload/command.h"
#include "traces/workload/compiled.h"
#include "traces/workload/parameter.h"
#include "traces/workload/source.h"

typedef struct Kernel Kernel;
typedef struct Workload Workload;

/* A kernel with all that one launch gives it. Sizes that are 0 are left to the kernel. */
typedef struct KernelCall {
    const Kernel *kernel;
    Dim3 grid, block;
    uint64_t cluster_blocks, shared_bytes, registers;
    GArray *arguments;       /* Argument; may be null */
    const Setting *settings; /* may be null */
    const char *shown_as;    /* interned: the library call that it stands for; or null */
    /* A launch of a running program brings the memory that it can reach, as it was at that time,
     * and so depends on no other launch. The two are null where it has the workload's. */
    GPtrArray *buffers; /* Buffer, by ascending address */
    GHashTable *homes;  /* a variable's mangled name -> the Buffer that holds it */
} KernelCall;

/* One of a workload's launches, on one GPU. */
typedef struct {
    const Workload *workload;
    const Command *command;
    const GpuConfig *config;
} LaunchOnGpu;

/* The lines of a kernel that say what its launch needs. */
typedef enum {
    DECLARES_BLOCK,
    DECLARES_REGISTERS,
    DECLARES_SHARED,
    DECLARES_GLOBAL,
    DECLARES_CLUSTER,
    DECLARES_PERSISTING,
    DECLARES_NOTHING
} Declaration;

typedef struct {
    /* Compiles it for the GPU, and forms its warps. */
    KernelSource *(*open)(const LaunchOnGpu *launch, GError **error);
    /* Adds all that its behaviour depends on, apart from what the call itself holds. */
    void (*digest)(const KernelCall *call, Digest *digest);
    void (*free)(Kernel *kernel);

    /* The rest may be null. */

    /* Finds the mistakes in its code and arguments. */
    bool (*check)(const LaunchOnGpu *launch, GError **error);
    Compiled (*compiled)(const LaunchOnGpu *launch);
    /* For showing: with their indents, and null where they cannot be read. The caller frees them.
     */
    GStrv (*source_lines)(const Kernel *kernel);
    /* Each ListedLine (listing.h) that has code on this GPU, in no order; null where the kernel was
     * not compiled from source. The caller frees the array. */
    GArray *(*list_code)(const LaunchOnGpu *launch);
    /* The first such line, from 1; or 0. */
    unsigned (*line_declaring)(const Kernel *kernel, Declaration what);
    /* The name that is given as the block's size along the axis, or null. */
    const char *(*block_size_name)(const Kernel *kernel, unsigned axis);
    /* The same for kernels that do the same, which is slow to find out. The caller frees it. */
    char *(*contents_key)(const Kernel *kernel);
} KernelMethods;

typedef enum {
    /* It works out what it stores, and so can steer later launches. */
    KERNEL_COMPUTES_VALUES = 1U << 0U,
    /* It is read as it runs, from start to end. So it is never sampled, and damage shows late. */
    KERNEL_IS_STREAMED = 1U << 1U,
    /* Its instructions and registers depend on the config's target, which may refuse it. */
    KERNEL_FOLLOWS_TARGET = 1U << 2U,
    /* Its grid and block come from the call. */
    KERNEL_TAKES_SHAPE = 1U << 3U
} KernelTrait;

struct Kernel {
    const KernelMethods *methods;
    const char *name;           /* null where only opening it tells */
    const char *text, *summary; /* of a kernel that has a file to itself; else null */
    GArray *parameters;         /* Parameter; null where it takes no settings */
    const void *module;         /* whose variables it shares with other kernels, or null */
    unsigned traits;            /* KernelTrait */
    unsigned fixed_lanes;       /* of its warps; 0 where they are formed for each GPU */
    const char *register_hint;  /* a sentence on how to get by with fewer registers, or null */
};

static inline bool command_has_trait(const Command *command, KernelTrait trait) {
    return command->kind == COMMAND_LAUNCH && command->call->kernel->traits & trait;
}

static inline void kernel_free(void *kernel) {
    ((Kernel *)kernel)->methods->free(kernel);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)
