/* What the user asked to run: buffers, and commands in program order. builder.h makes one. It does
 * not depend on a GPU and never changes once it is built, so threads can share it. */
#pragma once

#include "traces/workload/inputs.h"
#include "traces/workload/kernel.h"

typedef struct Recipe Recipe;

/* A variable gets its contents, and loses what kernels have stored to it. */
typedef struct {
    unsigned before_command;
    const FilledVariable *variable;
} Fill;

/* What a reader knows of how well its commands stand for the real work. Zeroed where they are it.
 */
typedef struct {
    const char *approximated; /* in words, the work for which other kernels stand in; or null */
    const char *scored_as;    /* the kind of work whose measurements judge it as a whole; or null */
    const char *targets; /* with that, the start of the targets that the real software runs on */
} Likeness;

static inline bool software_runs_on(const Likeness *likeness, const char *target) {
    return g_str_has_prefix(target, likeness->targets);
}

struct Workload {
    const char *name;
    unsigned gpus;
    bool has_one_host; /* one thread drives all GPUs, rather than one each */
    GArray *commands;
    GPtrArray *buffers; /* Buffer, by ascending address */
    GArray *fills;      /* Fill */
    GArray *parameters; /* Parameter */
    Warnings warnings;  /* about its files, for the user to see once */
    Inputs *inputs;
    GPtrArray *files;  /* the paths of those whose contents it depends on, beside its kernels' */
    Recipe *recipe;    /* null where it was not read from a file */
    GStrv assignments; /* the NAME=VALUE that it was built with; may be null */

    const struct Inference *serving; /* the requests that it serves, for reports; or null */
    const struct Profile *profile;   /* with a work for each measured command; or null */
    Likeness likeness;
    /* Every launch is of a bundled operator and starts cold, so its settings decide its time. */
    bool is_of_operators;

    struct Rewrite *rewrite; /* null where it runs as it was written */
    bool ignores_spills;     /* they take no time */
    const char *added_flag;  /* interned: one more for the compiler of its source; or null */

    Memo *bindings; /* what kernels have worked out for its launches */
    GStringChunk *texts;
    GArray *kept;
    struct Submissions *submissions;
    Workload *original; /* which owns all but the rewrite, where this is a changed copy */
};

Workload *workload_ref(const Workload *workload);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

/* The same with more NAME=VALUE, which win over its own. */
Workload *workload_with_parameters(const Workload *workload, const char *const *assignments,
                                   GError **error);

/* The same with a change to the launches of one kernel. */
Workload *workload_rewritten(const Workload *workload, const char *kernel,
                             const struct Rewrite *rewrite);

Workload *workload_without_spills(const Workload *workload);

/* The same with its source compiled anew, with one more flag. */
Workload *workload_with_flag(const Workload *workload, const char *flag);

static inline bool workload_has_parameter(const Workload *workload, const char *name) {
    return parameter_named(workload->parameters, name) != NULL;
}

static inline const Command *workload_command(const Workload *workload, unsigned index) {
    return &g_array_index(workload->commands, Command, index);
}

/* Whether it is a launch, and not known to repeat an earlier one. */
static inline bool workload_is_new_launch(const Workload *workload, unsigned index) {
    const Command *command = workload_command(workload, index);
    return command->kind == COMMAND_LAUNCH && command->first_alike == index;
}

/* The index of the command that is this launch, of launches counted from 0. */
unsigned workload_command_of_launch(const Workload *workload, size_t launch);

/* The kernel, where the workload is one launch and nothing else; otherwise null. */
const Kernel *workload_only_kernel(const Workload *workload);

bool workload_has_kernels(const Workload *workload, GError **error);

/* Whether the kernel of any launch has it. */
bool workload_has_trait(const Workload *workload, KernelTrait trait);

/* The GPU on which its commands were timed; null where they are to be simulated. */
static inline const GpuConfig *workload_measured_on(const Workload *workload) {
    return workload->commands->len ? workload_command(workload, 0)->measured_on : NULL;
}

/* Whether its commands stand for several runs each. */
bool workload_is_abridged(const Workload *workload);

/* Adds all that its predictions depend on. It reads the workload's files. */
void workload_digest(const Workload *workload, Digest *digest);

/* Fails as a misfit where what it holds exceeds the memory. A launch checks its own arrays. */
bool workload_check_fit(const Workload *workload, const Gpu *gpu, GError **error);

/* Compiles what needs it, so that mistakes in the code and the arguments show before any run. */
bool workload_check(const Workload *workload, const GpuConfig *config, GError **error);

/* Forms the warps of one launch for this GPU. */
KernelSource *workload_open_launch(const Workload *workload, const Command *launch,
                                   const GpuConfig *config, GError **error);

/* Zeroed unless the launch's kernel is compiled for the GPU's target. */
Compiled workload_compiled(const Workload *workload, const Command *launch,
                           const GpuConfig *config);

/* Puts its file's line in front of the error, if there is a line. Returns false. */
bool workload_blame_line(const Workload *workload, unsigned line, GError **error);
