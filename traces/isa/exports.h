/* What a module of compiled code offers to the host: kernels to launch, and variables to fill. It
 * is the same for every instruction set. The module has to outlive it. */
#pragma once

#include "model/support/error.h"
#include "traces/workload/source.h"

/* As far as the code itself tells. A kernel's mangled name often tells more. */
typedef enum { HOLDS_BITS, HOLDS_INTEGER, HOLDS_REAL, HOLDS_POINTER, HOLDS_STRUCT } Holds;

typedef struct {
    Holds holds;
    char type[32]; /* as the code declares it: "u64", or "b8[24]" */
    uint64_t offset, bytes;
    unsigned alignment;
} ExportedParameter;

typedef struct {
    const char *name;   /* mangled */
    GArray *parameters; /* ExportedParameter: those that the user gives */
    uint64_t parameter_bytes;
    /* What it demands of a launch. Each is 0 where it demands nothing. */
    Dim3 required_block;
    uint64_t most_threads, cluster_blocks;
} ExportedKernel;

/* A pointer among a variable's initial contents. */
typedef struct {
    uint64_t offset;
    const char *variable; /* mangled: whose address is added; null for a function's */
    uint64_t value;
} ExportedPointer;

/* A __device__ or __constant__ variable. */
typedef struct {
    const char *name; /* mangled */
    uint64_t bytes;
    bool is_constant;
    GBytes *initial;  /* of `bytes`; may be null */
    GArray *pointers; /* ExportedPointer */
} ExportedVariable;

typedef struct {
    const char *path;     /* for messages */
    GPtrArray *kernels;   /* ExportedKernel */
    GPtrArray *variables; /* ExportedVariable */
} Exports;

Exports *exports_new(const char *path);
void exports_free(Exports *exports);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exports, exports_free)

/* Returns the new kernel, which has no parameters yet. */
ExportedKernel *exports_add_kernel(Exports *exports, const char *name);

/* Likewise, without pointers. */
ExportedVariable *exports_add_variable(Exports *exports, ExportedVariable variable);

/* By its mangled name; or null. */
const ExportedVariable *exported_variable(const Exports *exports, const char *name);
