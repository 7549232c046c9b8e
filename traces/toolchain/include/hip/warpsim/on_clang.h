/* What a HIP file expects of AMD's compiler. */
#pragma once

#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_NVIDIA__ 1
#endif

#define __activemask() ((unsigned long long)__warpsim::Warp<warpSize>::active())

WARPSIM_FUNCTION(long long, wall_clock64, (), clock64())

#ifdef __HIP__
#undef __CUDACC__
#else
#define __AMDGCN_WAVEFRONT_SIZE WARPSIM_WARP_SIZE
#define __AMDGCN_WAVEFRONT_SIZE__ WARPSIM_WARP_SIZE

/* The commonest of AMD's built-in functions, by what they compute, for a port to NVIDIA. */
#define __builtin_amdgcn_readlane(value, lane) __shfl(int(value), lane)
#define __builtin_amdgcn_readfirstlane(value) __shfl(int(value), __ffsll(__activemask()) - 1)
#define __builtin_amdgcn_ds_bpermute(byte, value) __shfl(int(value), (byte) / 4)
#define __builtin_amdgcn_wavefrontsize() warpSize
#define __builtin_amdgcn_s_barrier() __syncthreads()
#define __builtin_amdgcn_wave_barrier() __syncwarp()
#define __builtin_amdgcn_sched_barrier(mask) void()
#define __builtin_amdgcn_s_setprio(priority) void()
#define __builtin_amdgcn_rcpf(x) __warpsim::rough_reciprocal(float(x))
#define __builtin_amdgcn_rsqf(x) rsqrtf(x)
#define __builtin_amdgcn_exp2f(x) exp2f(x)
#endif
