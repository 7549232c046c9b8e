/* Kernels by the names that people know them by. The caller frees the strings. */
#pragma once

#include "traces/isa/exports.h"

/* `wanted` is a mangled name, a plain name or a unique part of a demangled one; or null for the
 * module's only kernel. An error lists the kernels to choose from. */
const ExportedKernel *pick_kernel(const Exports *exports, const char *wanted, GError **error);

/* Whether `wanted` fits any kernel, be it one or several. */
bool names_a_kernel(const Exports *exports, const char *wanted);

/* Where files are linked, their static kernels and variables get this, and then the file's id. */
#define PRIVATE_SYMBOL_ENDING "__of_unit_"

/* A copy of the name itself where it is not mangled. */
char *demangled(const char *symbol);

/* With namespaces and template arguments, but no return type or parameters: "blas::gemm<64, 8>". */
char *kernel_plain_name(const char *mangled);

/* One for each parameter: as C++ has it, or else, as for extern "C", as the code does ("u64"). */
GStrv kernel_parameter_types(const ExportedKernel *kernel);
