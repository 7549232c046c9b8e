/* Every header of Thrust's comes here first. rocThrust is Thrust, with its system for the GPU under
 * another name. */
#pragma once

#include <warpsim/cccl/as_cuda.h>

THRUST_NAMESPACE_BEGIN
namespace cuda {}
namespace hip = cuda;
namespace system {
namespace cuda {}
namespace hip = cuda;
} // namespace system
THRUST_NAMESPACE_END

#define THRUST_DEVICE_SYSTEM_HIP THRUST_DEVICE_SYSTEM_CUDA
