/* The CPU's BLAS, OpenBLAS, which is loaded at the first call that needs it. Its Fortran interface
 * takes everything by address, so one call serves all four precisions. */
#pragma once

#include "sim/runtime/library/blas/call.h"

enum { MOST_ARGUMENTS = 16 };

typedef struct {
    const void *each[MOST_ARGUMENTS]; /* up to the first NULL */
} FortranArguments;

#define FORTRAN(...) ((FortranArguments){{__VA_ARGS__}})

#pragma GCC visibility push(hidden)

/* Calls a routine whose name has ? and #, as in Routine. */
void cpu_call(const Call *call, const char *name, FortranArguments arguments);

/* Likewise, for a function that returns a number of this type. */
Number cpu_function(const Call *call, const char *name, FortranArguments arguments,
                    ElementType result);

/* The routine of the call itself, with the parameters of its row. */
void cpu_compute(Call *call, const View *views);

static inline const char *fortran_name(const Call *call) {
    const Routine *routine = call->routine;
    return is_complex(call->precision) && routine->complex_name ? routine->complex_name
                                                                : routine->real_name;
}

/* What a CPU's BLAS lacks, or would do less accurately than a GPU. */
void compute_sum(Call *call, const View *views);
void compute_index(Call *call, const View *views);
void compute_geam(Call *call, const View *views);
void compute_dgmm(Call *call, const View *views);
void compute_getrf(Call *call, const View *views);
void compute_getri(Call *call, const View *views);
void compute_getrs(Call *call, const View *views);

#pragma GCC visibility pop
