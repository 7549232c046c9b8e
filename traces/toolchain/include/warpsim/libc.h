/* The little of the C library that a kernel may call, apart from mathematics, printf and malloc. */
#pragma once

#include "language.h"

WARPSIM_FUNCTION(void *, memcpy, (void *to, const void *from, size_t bytes),
                 __builtin_memcpy(to, from, bytes))
WARPSIM_FUNCTION(void *, memset, (void *to, int byte, size_t bytes),
                 __builtin_memset(to, byte, bytes))
WARPSIM_FUNCTION(void, abort, (), __builtin_trap())

/* What the C library's assert calls. */
WARPSIM_DEVICE void __assert_fail(const char *condition, const char *file, unsigned line,
                                  const char *function) {
    WARPSIM_EITHER(__assertfail(condition, file, line, function, 1),
                   asm volatile("; warpsim_assert %0, %1, %2, %3" ::"v"(condition), "v"(file),
                                "v"(line), "v"(function)));
    __builtin_trap();
}

namespace __warpsim {

/* Whether a real GPU would fail too, or warpsim cannot go on. */
enum Stop { REFUSAL, FAULT };

/* Ends the launch with "thread T of block B CAUSE". It is an assertion without a file. */
WARPSIM_FUNCTION(void, stop, (Stop kind, const char *cause),
                 __assert_fail(cause, nullptr, kind, nullptr))

} // namespace __warpsim

/* Tables of virtual functions point to these. */
extern "C" {
__device__ __attribute__((weak)) inline void __cxa_pure_virtual() {
    __builtin_trap();
}
__device__ __attribute__((weak)) inline void __cxa_deleted_virtual() {
    __builtin_trap();
}
}
