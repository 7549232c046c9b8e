/* OpenMP for the host. Debian lets only one release of clang have OpenMP's header at a time, and
 * any release's will do. */
#pragma once

#if __has_include_next(<omp.h>)
#include_next <omp.h>
#elif defined(WARPSIM_OMP_H)
#include WARPSIM_OMP_H
#else
#error "OpenMP for clang is not installed (on Debian or Ubuntu: apt install libomp-dev)"
#endif
