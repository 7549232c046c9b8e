/* The driver API's contexts, as far as the runtime has them: each GPU's primary one. Kokkos finds
 * a stream's GPU through them. */
#include "sim/runtime/library/connection.h"
#include "traces/toolchain/include/cuda.h"

enum { MOST_PUSHED = 64 };

static struct CUctx_st { char unused; } contexts[MOST_GPUS];

/* Libraries push without ever popping, so the oldest are forgotten. */
static _Thread_local int pushed_over[MOST_PUSHED];
static _Thread_local unsigned depth;

CUresult cuCtxGetCurrent(CUcontext *context) {
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    *context = &contexts[current_gpu];
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    uintptr_t gpu = (uintptr_t)context - (uintptr_t)contexts;
    return gpu < MOST_GPUS ? (CUresult)cudaSetDevice((int)gpu) : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    int before = (int)current_gpu;
    CUresult result = cuCtxSetCurrent(context);
    if (result == CUDA_SUCCESS)
        pushed_over[depth++ % MOST_PUSHED] = before;
    return result;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    if (depth == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (context)
        *context = &contexts[current_gpu];
    return (CUresult)cudaSetDevice(pushed_over[--depth % MOST_PUSHED]);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    int gpu = 0;
    CUresult result =
        context ? (CUresult)cudaStreamGetDevice(stream, &gpu) : CUDA_ERROR_INVALID_VALUE;
    if (result == CUDA_SUCCESS)
        *context = &contexts[gpu];
    return result;
}
