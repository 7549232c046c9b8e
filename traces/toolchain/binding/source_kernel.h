/* The kernels of a file of source or assembly. Nothing is compiled until one is opened for a GPU.
 */
#pragma once

#include "traces/toolchain/compilation.h"
#include "traces/workload/workload.h"

/* A file with its options. It is the `module` of its kernels. */
typedef struct SourceModule SourceModule;

/* The options are copied. Their instances and files are the module's to fill in. */
SourceModule *source_module_new(Inputs *inputs, const char *path, const CompileOptions *options);
void source_module_free(void *data);

/* By its name, or a unique part of it; null for the only one. The module owns it. */
const Kernel *source_module_kernel(SourceModule *module, const char *name);

/* Call it after naming the kernels, which decide what templates are instantiated, and before
 * opening any. What was compiled for an equal module of the same inputs serves this one too. */
bool source_module_open(SourceModule *module, GError **error);

/* Of the code that runs this kernel on the GPU. For null, of the code that holds its variables. */
const Exports *source_module_exports(const SourceModule *module, const char *kernel,
                                     const GpuConfig *config, GError **error);
