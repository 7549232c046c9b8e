/* What the runtimes of CUDA and HIP both have, for C and C++. It is included once for each
 * spelling, whose prefix __gpu(Name) adds. The library implements CUDA's spelling, and HIP's calls
 * link to the same symbols. */

#ifndef WARPSIM_CALL_AS
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WARPSIM_C extern "C"
#define WARPSIM_OR(value) = value

/* The type of a vector's channels, or a scalar's own. */
extern "C++" {
namespace __warpsim {
template <class T, class = void> struct Channel { typedef T Type; };
template <class T> struct Channel<T, decltype(void(sizeof(T::x)))> { typedef decltype(T::x) Type; };
template <class T> using ChannelOf = typename Channel<T>::Type;
} // namespace __warpsim
}
#else
#define WARPSIM_C extern
#define WARPSIM_OR(value)
#endif

#define WARPSIM_STRUCT(name)                                                                       \
    typedef struct __gpu(name) __gpu(name);                                                        \
    struct __gpu(name)

/* Declares a call that is another name of cuda<symbol>. */
#define WARPSIM_CALL_AS(name, symbol, ...)                                                         \
    WARPSIM_C __gpu(Error_t) __gpu(name)(__VA_ARGS__) __asm__("cuda" #symbol);
#define WARPSIM_RUNTIME_CALL(name, ...) WARPSIM_CALL_AS(name, name, __VA_ARGS__)
#endif

#include "types.h"

#include "device_types.h"
#include "texture_types.h"

#include "calls.h"

#ifdef __cplusplus
extern "C++" {
#include "overloads.h"
}
#endif
