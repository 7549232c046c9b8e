/* The inside of a source module, for this folder. */
#pragma once

#include "traces/isa/bound_launch.h"
#include "traces/simt/program.h"
#include "traces/toolchain/binding/source_kernel.h"
#include "traces/toolchain/choice.h"

struct SourceModule {
    Inputs *inputs;
    const char *path; /* interned */
    char *text;       /* null where the file is to be read */
    char *compiler;
    GStrv include_folders, definitions, flags;
    GPtrArray *units;   /* DeviceUnit, in place of the options, for a whole program; or null */
    GPtrArray *kernels; /* Kernel */
    Compilation *compilation;
};

/* The module's compilation, or with a flag one that has that too. */
Compilation *source_module_compilation(const SourceModule *module, const char *added_flag,
                                       GError **error);

extern const KernelMethods SOURCE_KERNEL_METHODS;

/* A launch, and the code that runs it on one kind of GPU. */
typedef struct {
    ChosenCode choice;
    BoundLaunch bound;
    TargetFacts facts; /* of PTX */
    Compilation *compilation;
} Binding;

/* bind.c. Programs point into a binding, so it lasts as long as the workload. */
const Binding *bind_launch(const LaunchOnGpu *launch, GError **error);

Program *lower_binding(const Binding *binding, const Gpu *gpu, bool ignores_spills, GError **error);

/* listing.c: the method `list_code`. */
GArray *list_code(const LaunchOnGpu *launch);

/* symbols.c: a variable's mangled name -> its SymbolFill. */
GHashTable *fill_variables(const LaunchOnGpu *launch, const Exports *exports, GError **error);
void warn_of_blank_constants(const Binding *binding, Warnings *warnings);
