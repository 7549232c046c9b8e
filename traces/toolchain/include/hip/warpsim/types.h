/* The runtime's errors and flags, and the types of memory, launches and graphs. See api.h. */

/* clang-format off */
/* Where both spellings are ours they share one enumeration, so that CUB's errors are hipCUB's. */
#ifndef WARPSIM_ERROR_TYPE
#define WARPSIM_ERROR_TYPE
typedef enum __gpu(Error) {
    hipSuccess = 0,
#define WARPSIM_ERROR(name, number, text) hipError##name = number,
#define WARPSIM_HIP_ERROR(name, same) hipError##name = hipError##same,
#include "errors.def"
#ifdef WARPSIM_INLINE
    cudaSuccess = 0,
#define WARPSIM_ERROR(name, number, text) cudaError##name = number,
#define WARPSIM_HIP_ERROR(name, same)
#include "errors.def"
#endif
} __gpu(Error_t);
#else
typedef cudaError_t hipError_t;
#endif

#define WARPSIM_ENUMERATION(name, ...) typedef enum __gpu(name) { __VA_ARGS__ } __gpu(name);

enum {
    __gpu(HostAllocDefault) = 0, __gpu(HostAllocPortable) = 1, __gpu(HostAllocMapped) = 2,
    __gpu(HostAllocWriteCombined) = 4,
    __gpu(HostRegisterDefault) = 0, __gpu(HostRegisterPortable) = 1, __gpu(HostRegisterMapped) = 2,
    __gpu(HostRegisterReadOnly) = 8,
    __gpu(MemAttachGlobal) = 1, __gpu(MemAttachHost) = 2, __gpu(MemAttachSingle) = 4,
    __gpu(CpuDeviceId) = -1, __gpu(InvalidDeviceId) = -2,
    __gpu(EventDefault) = 0, __gpu(EventBlockingSync) = 1, __gpu(EventDisableTiming) = 2,
    __gpu(EventInterprocess) = 4, __gpu(EventRecordDefault) = 0, __gpu(EventWaitDefault) = 0,
    __gpu(StreamNonBlocking) = 1,
    __gpu(DeviceScheduleAuto) = 0, __gpu(DeviceScheduleSpin) = 1, __gpu(DeviceScheduleYield) = 2,
    __gpu(DeviceScheduleBlockingSync) = 4, __gpu(DeviceBlockingSync) = 4,
    __gpu(DeviceScheduleMask) = 7, __gpu(DeviceMapHost) = 8, __gpu(DeviceLmemResizeToMax) = 16,
    __gpu(SharedmemCarveoutDefault) = -1, __gpu(SharedmemCarveoutMaxL1) = 0,
    __gpu(SharedmemCarveoutMaxShared) = 100,
    __gpu(OccupancyDefault) = 0, __gpu(OccupancyDisableCachingOverride) = 1
};

WARPSIM_ENUMERATION(MemcpyKind, __gpu(MemcpyHostToHost), __gpu(MemcpyHostToDevice),
    __gpu(MemcpyDeviceToHost), __gpu(MemcpyDeviceToDevice), __gpu(MemcpyDefault))
WARPSIM_ENUMERATION(MemoryType, __gpu(MemoryTypeUnregistered), __gpu(MemoryTypeHost),
    __gpu(MemoryTypeDevice), __gpu(MemoryTypeManaged))
/* The last two are HIP's. */
WARPSIM_ENUMERATION(MemoryAdvise, __gpu(MemAdviseSetReadMostly) = 1, __gpu(MemAdviseUnsetReadMostly),
    __gpu(MemAdviseSetPreferredLocation), __gpu(MemAdviseUnsetPreferredLocation),
    __gpu(MemAdviseSetAccessedBy), __gpu(MemAdviseUnsetAccessedBy),
    __gpu(MemAdviseSetCoarseGrain) = 100, __gpu(MemAdviseUnsetCoarseGrain))
WARPSIM_ENUMERATION(MemLocationType, __gpu(MemLocationTypeInvalid), __gpu(MemLocationTypeDevice),
    __gpu(MemLocationTypeHost))
WARPSIM_ENUMERATION(MemAllocationType, __gpu(MemAllocationTypeInvalid), __gpu(MemAllocationTypePinned))
WARPSIM_ENUMERATION(MemAllocationHandleType, __gpu(MemHandleTypeNone),
    __gpu(MemHandleTypePosixFileDescriptor))
WARPSIM_ENUMERATION(MemPoolAttr, __gpu(MemPoolReuseFollowEventDependencies) = 1,
    __gpu(MemPoolReuseAllowOpportunistic), __gpu(MemPoolReuseAllowInternalDependencies),
    __gpu(MemPoolAttrReleaseThreshold), __gpu(MemPoolAttrReservedMemCurrent),
    __gpu(MemPoolAttrReservedMemHigh), __gpu(MemPoolAttrUsedMemCurrent), __gpu(MemPoolAttrUsedMemHigh))

WARPSIM_ENUMERATION(FuncCache, __gpu(FuncCachePreferNone), __gpu(FuncCachePreferShared),
    __gpu(FuncCachePreferL1), __gpu(FuncCachePreferEqual))
WARPSIM_ENUMERATION(FuncAttribute, __gpu(FuncAttributeMaxDynamicSharedMemorySize) = 8,
    __gpu(FuncAttributePreferredSharedMemoryCarveout),
    __gpu(FuncAttributeNonPortableClusterSizeAllowed) = 14)
WARPSIM_ENUMERATION(SharedMemConfig, __gpu(SharedMemBankSizeDefault), __gpu(SharedMemBankSizeFourByte),
    __gpu(SharedMemBankSizeEightByte))
WARPSIM_ENUMERATION(LaunchAttributeID, __gpu(LaunchAttributeIgnore),
    __gpu(LaunchAttributeCooperative) = 2, __gpu(LaunchAttributeClusterDimension) = 4,
    __gpu(LaunchAttributeProgrammaticStreamSerialization) = 6, __gpu(LaunchAttributePriority) = 8)

WARPSIM_ENUMERATION(StreamCaptureMode, __gpu(StreamCaptureModeGlobal),
    __gpu(StreamCaptureModeThreadLocal), __gpu(StreamCaptureModeRelaxed))
WARPSIM_ENUMERATION(StreamCaptureStatus, __gpu(StreamCaptureStatusNone),
    __gpu(StreamCaptureStatusActive), __gpu(StreamCaptureStatusInvalidated))
WARPSIM_ENUMERATION(GraphExecUpdateResult, __gpu(GraphExecUpdateSuccess), __gpu(GraphExecUpdateError),
    __gpu(GraphExecUpdateErrorTopologyChanged))
/* clang-format on */

typedef struct CUstream_st *__gpu(Stream_t);
typedef struct CUevent_st *__gpu(Event_t);
typedef struct CUgraph_st *__gpu(Graph_t);
typedef struct CUgraphNode_st *__gpu(GraphNode_t);
typedef struct CUgraphExec_st *__gpu(GraphExec_t);
typedef struct CUmemPoolHandle_st *__gpu(MemPool_t);
typedef struct cudaArray *__gpu(Array_t);
typedef const struct cudaArray *__gpu(Array_const_t);
typedef void (*__gpu(HostFn_t))(void *data);
typedef void (*__gpu(StreamCallback_t))(__gpu(Stream_t), __gpu(Error_t), void *data);

WARPSIM_STRUCT(Extent) {
    size_t width, height, depth;
};

WARPSIM_STRUCT(Pos) {
    size_t x, y, z;
};

WARPSIM_STRUCT(PitchedPtr) {
    void *ptr;
    size_t pitch, xsize, ysize;
};

WARPSIM_STRUCT(Memcpy3DParms) {
    __gpu(Array_t) srcArray;
    __gpu(Pos) srcPos;
    __gpu(PitchedPtr) srcPtr;
    __gpu(Array_t) dstArray;
    __gpu(Pos) dstPos;
    __gpu(PitchedPtr) dstPtr;
    __gpu(Extent) extent;
    __gpu(MemcpyKind) kind;
};

WARPSIM_STRUCT(MemLocation) {
    __gpu(MemLocationType) type;
    int id;
};

WARPSIM_STRUCT(MemPoolProps) {
    __gpu(MemAllocationType) allocType;
    __gpu(MemAllocationHandleType) handleTypes;
    __gpu(MemLocation) location;
    void *win32SecurityAttributes;
    size_t maxSize;
    unsigned char reserved[56];
};

/* The last two fields are HIP's. */
WARPSIM_STRUCT(PointerAttributes) {
    __gpu(MemoryType) type;
    int device;
    void *devicePointer, *hostPointer;
    int isManaged;
    unsigned allocationFlags;
};

WARPSIM_STRUCT(FuncAttributes) {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
    int maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

typedef union {
    char pad[64];
    int cooperative, programmaticStreamSerializationAllowed, priority;
    uint3 clusterDim;
} __gpu(LaunchAttributeValue);

WARPSIM_STRUCT(LaunchAttribute) {
    __gpu(LaunchAttributeID) id;
    char pad[4];
    __gpu(LaunchAttributeValue) val;
};

WARPSIM_STRUCT(LaunchConfig_t) {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    __gpu(Stream_t) stream;
    __gpu(LaunchAttribute) * attrs;
    unsigned numAttrs;
};

WARPSIM_STRUCT(KernelNodeParams) {
    void *func;
    dim3 gridDim, blockDim;
    unsigned sharedMemBytes;
    void **kernelParams, **extra;
};

WARPSIM_STRUCT(MemsetParams) {
    void *dst;
    size_t pitch;
    unsigned value, elementSize;
    size_t width, height;
};

WARPSIM_STRUCT(HostNodeParams) {
    __gpu(HostFn_t) fn;
    void *userData;
};

WARPSIM_STRUCT(GraphExecUpdateResultInfo) {
    __gpu(GraphExecUpdateResult) result;
    __gpu(GraphNode_t) errorNode, errorFromNode;
};

static __inline__ __gpu(Extent) __make_gpu(Extent)(size_t width, size_t height, size_t depth) {
    __gpu(Extent) extent = {width, height, depth};
    return extent;
}

static __inline__ __gpu(Pos) __make_gpu(Pos)(size_t x, size_t y, size_t z) {
    __gpu(Pos) position = {x, y, z};
    return position;
}

static __inline__ __gpu(PitchedPtr)
    __make_gpu(PitchedPtr)(void *start, size_t pitch, size_t width, size_t height) {
    __gpu(PitchedPtr) pointer = {start, pitch, width, height};
    return pointer;
}
