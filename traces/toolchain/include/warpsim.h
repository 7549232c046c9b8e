/* What nvcc and hipcc give every file unasked, so that clang needs neither toolkit. It is included
 * ahead of the user's file, whether that becomes PTX, AMD's machine code or the host's. A plain C
 * or C++ file gets here through cuda_runtime.h and the like, and only sees the runtime. */
#pragma once
#pragma GCC system_header

#include "warpsim/runtime.h"

#ifdef WARPSIM_HAS_KERNELS
#ifdef __HIP__
#include "warpsim/amdgcn.h"
#else
#include "warpsim/nvptx.h"
#endif

#include "warpsim/atomics.h"
#include "warpsim/cccl/settings.h"
#include "warpsim/heap.h"
#include "warpsim/integers.h"
#include "warpsim/libc.h"
#include "warpsim/math/complex.h"
#include "warpsim/math/intrinsics.h"
#include "warpsim/math/names.h"
#include "warpsim/memory.h"
#include "warpsim/simd.h"
#include "warpsim/textures.h"
#include "warpsim/threads.h"
#include "warpsim/vectors.h"
#include "warpsim/warp.h"

/* The special functions of C++17, such as std::riemann_zeta, would double the time of compiling a
 * small file. This leaves them out, unless the host's code is to run. */
#ifndef WARPSIM_WHOLE_PROGRAM
#define _GLIBCXX_BITS_SPECFUN_H
#endif

/* These come last. A constexpr function of the C++ library is taken for the device too, unless the
 * device already has one of that signature. */
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "warpsim/math/derived.h"
#endif
