/* The means to declare many names of a host library in few lines. Host code is never run, so a
 * function takes any arguments, and a constant has any value. */
#pragma once

#include <stddef.h>

/* WARPSIM_EACH(F, (a)(b)(c)) is F(a) F(b) F(c), for the F that have a pair of steps below. */
#define WARPSIM_EACH(F, names) WARPSIM_FINISH(F##_ODD names)
#define WARPSIM_FINISH(...) WARPSIM_PASTE_END(__VA_ARGS__)
#define WARPSIM_PASTE_END(...) __VA_ARGS__##_END

/* WARPSIM_API adds the library's prefix to a name, and its Error_t is what the calls return. */
#define WARPSIM_CALL(name)                                                                         \
    template <class... Any> WARPSIM_API(Error_t) WARPSIM_API(name)(const Any &...) {               \
        return {};                                                                                 \
    }
#define WARPSIM_CALL_ODD(name) WARPSIM_CALL(name) WARPSIM_CALL_EVEN
#define WARPSIM_CALL_EVEN(name) WARPSIM_CALL(name) WARPSIM_CALL_ODD
#define WARPSIM_CALL_ODD_END
#define WARPSIM_CALL_EVEN_END
#define WARPSIM_CALLS(names) WARPSIM_EACH(WARPSIM_CALL, names)

#define WARPSIM_VALUE_ODD(name) WARPSIM_API(name), WARPSIM_VALUE_EVEN
#define WARPSIM_VALUE_EVEN(name) WARPSIM_API(name), WARPSIM_VALUE_ODD
#define WARPSIM_VALUE_ODD_END
#define WARPSIM_VALUE_EVEN_END
#define WARPSIM_ENUM(name, values) enum WARPSIM_API(name) { WARPSIM_EACH(WARPSIM_VALUE, values) };
