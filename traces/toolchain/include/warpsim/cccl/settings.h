/* What NVIDIA's Thrust, CUB and libcu++ must be told, to compile with clang and these headers. */
#pragma once

/* libcu++ 1 only turns its atomics for the device on for NVIDIA's compilers. */
#define _LIBCUDACXX_HAS_CUDA_ATOMIC_IMPL

/* CCCL 2 and 3 would reach into the insides of NVIDIA's __half and NVTX. */
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_BF16_SUPPORT
#define CCCL_DISABLE_NVTX

/* Otherwise each kernel's name starts with the library's version and a list of GPUs. */
#define CUB_DISABLE_NAMESPACE_MAGIC
#define CUB_IGNORE_NAMESPACE_MAGIC_ERROR
#define THRUST_DISABLE_ABI_NAMESPACE
#define THRUST_IGNORE_ABI_NAMESPACE_ERROR
