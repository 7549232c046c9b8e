/* Under clang, warpsim.h has declared nearly all of HIP already. What is left here would change the
 * meaning of a CUDA file. Under nvcc, only this folder is seen. */
#pragma once

#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 2
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 60200000

#if defined(__NVCC__) || defined(__CUDA__) || defined(__HIP__)
#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#if defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#define __HIP_DEVICE_COMPILE__ 1
#endif
#endif

#if defined(__NVCC__) && !defined(__clang__)
#include "warpsim/on_nvcc.h"
#elif defined(__HIPCC__) && (defined(__CUDA__) || defined(__HIP__))
#include "warpsim/on_clang.h"
#else
#include "../warpsim.h"
#endif
