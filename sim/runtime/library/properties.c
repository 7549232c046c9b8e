/* What a program can ask about a device. The answers come from the GPU's config, or say what this
 * runtime can do. */
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/memory.h"
#include "traces/toolchain/include/hip/hip_runtime.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A config has the memory's bandwidth, and no bus. Programs multiply the width by twice the clock,
 * so the clock is what makes that come out right. */
enum { BUS_BITS = 4096 };

/* "sm_90" is 9.0, and "gfx942" is 9.4, with 2 as its stepping. */
static void describe_architecture(cudaDeviceProp *gpu, const char *target) {
    char digits[sizeof gpu_facts()->target];
    (void)snprintf(digits, sizeof digits, "%s", target + strcspn(target, "0123456789"));
    if (strncmp(target, "gfx", 3) == 0 && *digits) {
        gpu->gcnArch = (int)strtol(digits, NULL, 10);
        digits[strlen(digits) - 1] = '\0';
    }
    int version = (int)strtol(digits, NULL, 10);
    gpu->major = version / 10;
    gpu->minor = version % 10;
    /* These compute chips have no image instructions, and clang tells their kernels so. */
    gpu->arch.hasSurfaceFuncs = gpu->gcnArch != 942 && gpu->gcnArch != 950 && gpu->gcnArch != 1250;
    (void)snprintf(gpu->gcnArchName, sizeof gpu->gcnArchName, "%s", target);
}

static void describe_sms(cudaDeviceProp *gpu, const GpuFacts *facts) {
    gpu->multiProcessorCount = (int)facts->sms;
    gpu->clockRate = gpu->clockInstructionRate = (int)facts->clock_khz;
    gpu->warpSize = (int)facts->warp_width;
    gpu->maxThreadsPerBlock = (int)facts->threads_per_block;
    gpu->maxThreadsPerMultiProcessor = (int)facts->threads_per_sm;
    gpu->maxBlocksPerMultiProcessor = (int)facts->blocks_per_sm;
    gpu->regsPerBlock = gpu->regsPerMultiprocessor = (int)facts->registers_per_sm;
    for (int axis = 0; axis < 3; axis++) {
        gpu->maxThreadsDim[axis] = (int)facts->most_block[axis];
        gpu->maxGridSize[axis] =
            facts->most_grid[axis] < INT_MAX ? (int)facts->most_grid[axis] : INT_MAX;
    }
    gpu->sharedMemPerBlock = facts->shared_per_block;
    gpu->sharedMemPerBlockOptin = facts->shared_per_block_opt_in;
    gpu->sharedMemPerMultiprocessor = gpu->maxSharedMemoryPerMultiProcessor = facts->shared_per_sm;
    gpu->reservedSharedMemPerBlock = facts->reserved_shared_per_block;
    gpu->singleToDoublePrecisionPerfRatio =
        facts->fp64_lanes ? (int)(facts->fp32_lanes / facts->fp64_lanes) : 0;
    gpu->clusterLaunch = facts->has_clusters;
}

static void describe_memory(cudaDeviceProp *gpu, const GpuFacts *facts) {
    gpu->totalGlobalMem = facts->memory_bytes;
    gpu->l2CacheSize = (int)facts->l2_bytes;
    gpu->persistingL2CacheMaxSize = (int)facts->persisting_l2_bytes;
    gpu->memoryBusWidth = BUS_BITS;
    gpu->memoryClockRate = (int)(facts->memory_gbs * 1e6 * 8 / (2 * BUS_BITS));
    gpu->integrated = facts->shares_host_memory;
    gpu->directManagedMemAccessFromHost = facts->is_coherent_with_host;
    /* To HIP, the atomics of PCIe count. */
    gpu->hostNativeAtomicSupported =
        facts->is_coherent_with_host || strncmp(facts->target, "gfx", 3) == 0;
}

/* The sizes are those of the CUDA guide's table of technical specifications. */
static const cudaDeviceProp OF_THE_RUNTIME = {
    .totalConstMem = 65536,
    .memPitch = INT_MAX,
    .textureAlignment = PITCH_ALIGNMENT,
    .surfaceAlignment = PITCH_ALIGNMENT,
    .texturePitchAlignment = 32,
    .maxTexture1D = 131072,
    .maxTexture1DLinear = 1 << 28,
    .maxTexture2D = {131072, 65536},
    .maxTexture2DLinear = {131072, 65000, 2097120},
    .maxTexture3D = {16384, 16384, 16384},
    .maxTexture1DLayered = {32768, 2048},
    .maxTexture2DLayered = {32768, 32768, 2048},
    .maxSurface1D = 32768,
    .maxSurface2D = {131072, 65536},
    .maxSurface3D = {16384, 16384, 16384},
    .maxSurface2DLayered = {32768, 32768, 2048},
    .deviceOverlap = 1,
    .asyncEngineCount = 2,
    .concurrentKernels = 1,
    .streamPrioritiesSupported = 1,
    .canMapHostMemory = 1,
    .hostRegisterSupported = 1,
    .canUseHostPointerForRegisteredMem = 1,
    .unifiedAddressing = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .memoryPoolsSupported = 1,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .cooperativeLaunch = 1,
    .arch = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, .hasDynamicParallelism = 0}};

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    LOCK_LIBRARY;
    if (!properties || !is_gpu(device))
        return noted(properties ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
    *properties = OF_THE_RUNTIME;
    memcpy(properties->name, gpu_facts()->name, sizeof properties->name);
    properties->pciBusID = device + 1;
    properties->uuid.bytes[sizeof properties->uuid.bytes - 1] = (char)properties->pciBusID;
    describe_architecture(properties, gpu_facts()->target);
    describe_sms(properties, gpu_facts());
    describe_memory(properties, gpu_facts());
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    cudaDeviceProp gpu;
    cudaError_t error = value ? cudaGetDeviceProperties(&gpu, device) : cudaErrorInvalidValue;
    if (error)
        return noted(error);
    switch ((int)attribute) {
#define WARPSIM_ATTRIBUTE(name, number, property)                                                  \
    case number:                                                                                   \
        *value = (int)gpu.property;                                                                \
        return cudaSuccess;
#include "traces/toolchain/include/hip/warpsim/attributes.def"
    case hipDeviceAttributeImageSupport: *value = gpu.arch.hasSurfaceFuncs; return cudaSuccess;
    default: return noted(cudaErrorInvalidValue);
    }
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device) {
    cudaDeviceProp gpu;
    cudaError_t error =
        text && length > 0 ? cudaGetDeviceProperties(&gpu, device) : cudaErrorInvalidValue;
    if (!error)
        (void)snprintf(text, (size_t)length, "%04x:%02x:%02x.0", gpu.pciDomainID, gpu.pciBusID,
                       gpu.pciDeviceID);
    return noted(error);
}

static cudaError_t give_version(int *version, int number) {
    if (version)
        *version = number;
    return noted(version ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    return give_version(version, CUDART_VERSION);
}

cudaError_t cudaDriverGetVersion(int *version) {
    return give_version(version, CUDA_VERSION);
}

hipError_t hipRuntimeGetVersion(int *version) {
    return (hipError_t)give_version(version, HIP_VERSION);
}

hipError_t hipDriverGetVersion(int *version) {
    return hipRuntimeGetVersion(version);
}
