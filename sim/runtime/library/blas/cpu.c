#include "sim/runtime/library/blas/cpu.h"

#include "sim/runtime/library/connection.h"

#include <dlfcn.h>
#include <string.h>

#define OPENBLAS "libopenblas.so.0"

typedef void Function(void);

static Function *find_routine(const Call *call, const char *pattern) {
    static void *library;
    if (!library && !(library = dlopen(OPENBLAS, RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND)))
        refuse("%s needs OpenBLAS for its values (%s); on Debian or Ubuntu: apt install "
               "libopenblas0-serial",
               call->name, dlerror());
    char name[16] = "";
    size_t length = strlen(pattern);
    for (size_t i = 0; i < length; i++)
        name[i] = (char)(pattern[i] == '?'   ? "sdcz"[call->precision]
                         : pattern[i] == '#' ? "sdsd"[call->precision]
                                             : pattern[i]);
    name[length] = '_';
    void *symbol = dlsym(library, name);
    if (!symbol)
        refuse("%s needs %s, which " OPENBLAS " lacks", call->name, name);
    Function *routine;
    memcpy(&routine, &symbol, sizeof routine);
    return routine;
}

/* After its own arguments, Fortran takes the length of each text. Here all are one letter. */
static FortranArguments with_lengths(FortranArguments arguments) {
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        if (!arguments.each[i])
            arguments.each[i] = (const void *)1;
    return arguments;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): Result is a type. */
#define FOUR_TYPES const void *, const void *, const void *, const void *
#define FOUR(a) (a)[0], (a)[1], (a)[2], (a)[3]
#define CALL_AS(Result, routine, a)                                                                \
    ((Result(*)(FOUR_TYPES, FOUR_TYPES, FOUR_TYPES, FOUR_TYPES))(routine))(                        \
        FOUR(a), FOUR((a) + 4), FOUR((a) + 8), FOUR((a) + 12))
/* NOLINTEND(bugprone-macro-parentheses) */

Number cpu_function(const Call *call, const char *name, FortranArguments arguments,
                    ElementType result) {
    Function *routine = find_routine(call, name);
    arguments = with_lengths(arguments);
    switch (result) {
    case TYPE_S: return CALL_AS(float, routine, arguments.each);
    case TYPE_D: return CALL_AS(double, routine, arguments.each);
    case TYPE_C: return CALL_AS(float complex, routine, arguments.each);
    case TYPE_Z: return CALL_AS(double complex, routine, arguments.each);
    case TYPE_INT32: return CALL_AS(int, routine, arguments.each);
    default: CALL_AS(void, routine, arguments.each); return 0;
    }
}

void cpu_call(const Call *call, const char *name, FortranArguments arguments) {
    cpu_function(call, name, arguments, TYPE_X);
}

void cpu_compute(Call *call, const View *views) {
    const int sizes[] = {(int)call->m, (int)call->n, (int)call->k, (int)call->kl, (int)call->ku};
    const char letters[] = {call->a_operation, call->b_operation, call->fill, call->side,
                            call->diagonal};
    Number scalars[2]; /* with room for any precision */
    blas_store(call->precision, &scalars[0], 0, call->alpha.value);
    blas_store(call->precision, &scalars[1], 0, call->beta.value);

    FortranArguments arguments = {{NULL}};
    const void **next = arguments.each;
    for (const Parameter *parameter = call->routine->parameters; *parameter != END; parameter++) {
        if (*parameter >= ALPHA) {
            *next++ = &scalars[*parameter - ALPHA];
        } else if (*parameter >= OP_A) {
            *next++ = &letters[*parameter - OP_A];
        } else if (*parameter >= M) {
            *next++ = &sizes[*parameter - M];
        } else {
            OperandName name = (OperandName)(*parameter - TAKES_A);
            *next++ = views[name].data;
            if (call->operands[name].form != PACKED)
                *next++ = &views[name].step;
        }
    }
    cpu_call(call, fortran_name(call), arguments);
}
