/* Includes the real header of libcu++'s that WARPSIM_ALIAS names. Version 1 was written for nvcc
 * alone, and later ones, which have <cuda/version>, need nothing. */

#if __has_include(<cuda/version>)
#include_next WARPSIM_ALIAS
#else

#include <cuda_fp16.h>

/* It renames _Float16, which the headers here use. */
#pragma push_macro("_Float16")
#pragma push_macro("WARPSIM_ALIAS")

/* Its clock reads a register with one % where clang wants two. */
#define volatile(...) volatile("mov.u64 %0, %%globaltimer;" : "=l"(__time))
#include <cuda/std/chrono>
#undef volatile

#pragma pop_macro("WARPSIM_ALIAS")
#include_next WARPSIM_ALIAS
#pragma pop_macro("_Float16")

#endif
