/* For the host's half of a relocatable file. Clang only registers a file's device code where it has
 * a kernel or a variable, and this one may have nothing but functions that other files call. */
#pragma once

static __device__ __attribute__((used)) char __warpsim_anchor;
