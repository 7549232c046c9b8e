/* hipRAND's device API. It gives cuRAND's numbers, as the real one does on NVIDIA's GPUs. */
#pragma once

#include <hiprand/hiprand.h>

#define WR(name) hiprand##name
#include <warpsim/rand/device_api.h>
