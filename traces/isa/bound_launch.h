/* A launch of a compiled kernel, with its arguments and variables as bytes. It is the same for
 * every instruction set, and all that it points to outlives the program. */
#pragma once

#include "traces/workload/source.h"

typedef struct {
    GBytes *bytes;    /* all of the variable's */
    const void *fill; /* tells this filling from others */
} SymbolFill;

typedef struct {
    const char *name;        /* to show */
    const char *source_path; /* the file whose lines are blamed, or null for those of the code */
    const char *source_text; /* of that file, or null where it is to be read */
    Dim3 grid, block;
    unsigned cluster_blocks; /* 0 without clusters */
    uint64_t dynamic_shared_bytes;
    GBytes *parameters;  /* each at its offset */
    GPtrArray *buffers;  /* Buffer, by ascending address */
    GHashTable *symbols; /* a variable's name in the code -> its SymbolFill; or null */
    GHashTable *homes;   /* or -> the Buffer that holds it, in a running program; else null */
    unsigned registers;  /* that the user states, or 0 */
    bool ignores_spills; /* they are to take no time */
} BoundLaunch;
