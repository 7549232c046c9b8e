/* libcu++ 1 declares some functions of complex numbers for the device, and defines them without
 * saying so. Only nvcc lets that pass. Later versions have <cuda/version>. */

#if __has_include(<cuda/version>)
#include_next <cuda/std/complex>
#else
#include <cuda/std/cmath>
#include <cuda/std/type_traits>
#include <sstream>

#pragma clang force_cuda_host_device begin
#include_next <cuda/std/complex>
#pragma clang force_cuda_host_device end
#endif
