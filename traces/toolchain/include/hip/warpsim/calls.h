/* The runtime's calls. See api.h. */

#define __CALL WARPSIM_RUNTIME_CALL
#define __STREAM __gpu(Stream_t) stream
#define __ANY_STREAM __gpu(Stream_t) stream WARPSIM_OR(0)
#define __KIND __gpu(MemcpyKind) kind
#define __NEW_NODE                                                                                 \
    __gpu(GraphNode_t) * node, __gpu(Graph_t) graph, const __gpu(GraphNode_t) * after, size_t count

struct __gpu(ResourceViewDesc);
struct __gpu(GraphEdgeData);

/* clang-format off */

/* Errors. An error's name follows the spelling, so that call has a symbol in each. */
WARPSIM_C const char *__gpu(GetErrorName)(__gpu(Error_t) error);
WARPSIM_C const char *__gpu(GetErrorString)(__gpu(Error_t) error) __asm__("cudaGetErrorString");
__CALL(GetLastError, void)
__CALL(PeekAtLastError, void)

/* Devices */
__CALL(GetDeviceCount, int *count)
__CALL(GetDevice, int *device)
__CALL(SetDevice, int device)
__CALL(ChooseDevice, int *device, const WARPSIM_PROPERTIES *wanted)
__CALL(GetDeviceProperties, WARPSIM_PROPERTIES *properties, int device)
__CALL(DeviceGetAttribute, int *value, WARPSIM_ATTRIBUTES attribute, int device)
__CALL(DeviceGetPCIBusId, char *text, int length, int device)
__CALL(SetDeviceFlags, unsigned flags)
__CALL(GetDeviceFlags, unsigned *flags)
__CALL(DeviceSynchronize, void)
__CALL(DeviceReset, void)
__CALL(DeviceGetLimit, size_t *value, __gpu(Limit) limit)
__CALL(DeviceSetLimit, __gpu(Limit) limit, size_t value)
__CALL(DeviceGetCacheConfig, __gpu(FuncCache) *preference)
__CALL(DeviceSetCacheConfig, __gpu(FuncCache) preference)
__CALL(DeviceSetSharedMemConfig, __gpu(SharedMemConfig) banks)
__CALL(DeviceCanAccessPeer, int *can, int device, int peer)
__CALL(DeviceEnablePeerAccess, int peer, unsigned flags)
__CALL(DeviceDisablePeerAccess, int peer)
__CALL(DeviceGetP2PAttribute, int *value, __gpu(DeviceP2PAttr) attribute, int device, int peer)
__CALL(ProfilerStart, void)
__CALL(ProfilerStop, void)
WARPSIM_CALL_AS(ThreadSynchronize, DeviceSynchronize, void)
WARPSIM_CALL_AS(ThreadExit, DeviceReset, void)
WARPSIM_C __gpu(Error_t) __gpu(RuntimeGetVersion)(int *version);
WARPSIM_C __gpu(Error_t) __gpu(DriverGetVersion)(int *version);

/* Allocation */
__CALL(Malloc, void **pointer, size_t bytes)
__CALL(MallocPitch, void **pointer, size_t *pitch, size_t width, size_t height)
__CALL(Malloc3D, __gpu(PitchedPtr) *pointer, __gpu(Extent) extent)
__CALL(Free, void *pointer)
__CALL(MallocHost, void **pointer, size_t bytes)
__CALL(HostAlloc, void **pointer, size_t bytes, unsigned flags)
__CALL(FreeHost, void *pointer)
__CALL(HostRegister, void *pointer, size_t bytes, unsigned flags)
__CALL(HostUnregister, void *pointer)
__CALL(HostGetDevicePointer, void **on_device, void *on_host, unsigned flags)
__CALL(MemGetInfo, size_t *free_bytes, size_t *total_bytes)
__CALL(PointerGetAttributes, __gpu(PointerAttributes) *attributes, const void *pointer)

/* Managed memory */
__CALL(MallocManaged, void **pointer, size_t bytes, unsigned flags WARPSIM_OR(__gpu(MemAttachGlobal)))
__CALL(MemPrefetchAsync, const void *pointer, size_t bytes, int device, __ANY_STREAM)
__CALL(MemAdvise, const void *pointer, size_t bytes, __gpu(MemoryAdvise) advice, int device)
__CALL(StreamAttachMemAsync, __STREAM, void *pointer, size_t bytes WARPSIM_OR(0),
       unsigned flags WARPSIM_OR(__gpu(MemAttachSingle)))

/* Allocation in a stream's order */
__CALL(MallocAsync, void **pointer, size_t bytes, __STREAM)
__CALL(MallocFromPoolAsync, void **pointer, size_t bytes, __gpu(MemPool_t) pool, __STREAM)
__CALL(FreeAsync, void *pointer, __STREAM)
__CALL(DeviceGetDefaultMemPool, __gpu(MemPool_t) *pool, int device)
WARPSIM_CALL_AS(DeviceGetMemPool, DeviceGetDefaultMemPool, __gpu(MemPool_t) *pool, int device)
__CALL(MemPoolCreate, __gpu(MemPool_t) *pool, const __gpu(MemPoolProps) *properties)
__CALL(MemPoolDestroy, __gpu(MemPool_t) pool)
__CALL(MemPoolSetAttribute, __gpu(MemPool_t) pool, __gpu(MemPoolAttr) attribute, void *value)
__CALL(MemPoolGetAttribute, __gpu(MemPool_t) pool, __gpu(MemPoolAttr) attribute, void *value)
__CALL(MemPoolTrimTo, __gpu(MemPool_t) pool, size_t bytes)

/* Copies */
__CALL(Memcpy, void *to, const void *from, size_t bytes, __KIND)
__CALL(MemcpyAsync, void *to, const void *from, size_t bytes, __KIND, __ANY_STREAM)
__CALL(MemcpyPeer, void *to, int to_device, const void *from, int from_device, size_t bytes)
__CALL(MemcpyPeerAsync, void *to, int to_device, const void *from, int from_device, size_t bytes,
       __ANY_STREAM)
__CALL(Memcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
       size_t height, __KIND)
__CALL(Memcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
       size_t height, __KIND, __ANY_STREAM)
__CALL(Memcpy3D, const __gpu(Memcpy3DParms) *copy)
__CALL(Memcpy3DAsync, const __gpu(Memcpy3DParms) *copy, __ANY_STREAM)
__CALL(Memset, void *to, int value, size_t bytes)
__CALL(MemsetAsync, void *to, int value, size_t bytes, __ANY_STREAM)
__CALL(Memset2D, void *to, size_t pitch, int value, size_t width, size_t height)
__CALL(Memset2DAsync, void *to, size_t pitch, int value, size_t width, size_t height, __ANY_STREAM)
__CALL(Memset3D, __gpu(PitchedPtr) to, int value, __gpu(Extent) extent)
__CALL(Memset3DAsync, __gpu(PitchedPtr) to, int value, __gpu(Extent) extent, __ANY_STREAM)

/* Variables on the device */
__CALL(GetSymbolAddress, void **pointer, const void *symbol)
__CALL(GetSymbolSize, size_t *bytes, const void *symbol)
__CALL(MemcpyToSymbol, const void *symbol, const void *from, size_t bytes, size_t offset WARPSIM_OR(0),
       __KIND WARPSIM_OR(__gpu(MemcpyHostToDevice)))
__CALL(MemcpyFromSymbol, void *to, const void *symbol, size_t bytes, size_t offset WARPSIM_OR(0),
       __KIND WARPSIM_OR(__gpu(MemcpyDeviceToHost)))
__CALL(MemcpyToSymbolAsync, const void *symbol, const void *from, size_t bytes, size_t offset, __KIND,
       __ANY_STREAM)
__CALL(MemcpyFromSymbolAsync, void *to, const void *symbol, size_t bytes, size_t offset, __KIND,
       __ANY_STREAM)

/* Arrays, textures and surfaces */
__CALL(MallocArray, __gpu(Array_t) *array, const __gpu(ChannelFormatDesc) *format, size_t width,
       size_t height WARPSIM_OR(0), unsigned flags WARPSIM_OR(0))
__CALL(Malloc3DArray, __gpu(Array_t) *array, const __gpu(ChannelFormatDesc) *format,
       __gpu(Extent) extent, unsigned flags WARPSIM_OR(0))
__CALL(FreeArray, __gpu(Array_t) array)
__CALL(GetChannelDesc, __gpu(ChannelFormatDesc) *format, __gpu(Array_const_t) array)
__CALL(MemcpyToArray, __gpu(Array_t) to, size_t x, size_t y, const void *from, size_t bytes, __KIND)
__CALL(MemcpyFromArray, void *to, __gpu(Array_const_t) from, size_t x, size_t y, size_t bytes, __KIND)
__CALL(Memcpy2DToArray, __gpu(Array_t) to, size_t x, size_t y, const void *from, size_t pitch,
       size_t width, size_t height, __KIND)
__CALL(Memcpy2DToArrayAsync, __gpu(Array_t) to, size_t x, size_t y, const void *from, size_t pitch,
       size_t width, size_t height, __KIND, __ANY_STREAM)
__CALL(Memcpy2DFromArray, void *to, size_t pitch, __gpu(Array_const_t) from, size_t x, size_t y,
       size_t width, size_t height, __KIND)
__CALL(CreateTextureObject, __gpu(TextureObject_t) *texture, const __gpu(ResourceDesc) *resource,
       const __gpu(TextureDesc) *sampling, const struct __gpu(ResourceViewDesc) *view)
__CALL(DestroyTextureObject, __gpu(TextureObject_t) texture)
__CALL(CreateSurfaceObject, __gpu(SurfaceObject_t) *surface, const __gpu(ResourceDesc) *resource)
WARPSIM_CALL_AS(DestroySurfaceObject, DestroyTextureObject, __gpu(SurfaceObject_t) surface)

/* Streams */
__CALL(StreamCreate, __gpu(Stream_t) *stream)
__CALL(StreamCreateWithFlags, __gpu(Stream_t) *stream, unsigned flags)
__CALL(StreamCreateWithPriority, __gpu(Stream_t) *stream, unsigned flags, int priority)
__CALL(DeviceGetStreamPriorityRange, int *least, int *greatest)
__CALL(StreamGetFlags, __STREAM, unsigned *flags)
__CALL(StreamGetPriority, __STREAM, int *priority)
__CALL(StreamGetDevice, __STREAM, int *device)
__CALL(StreamDestroy, __STREAM)
__CALL(StreamSynchronize, __STREAM)
__CALL(StreamQuery, __STREAM)
__CALL(StreamWaitEvent, __STREAM, __gpu(Event_t) event, unsigned flags WARPSIM_OR(0))
__CALL(StreamAddCallback, __STREAM, __gpu(StreamCallback_t) callback, void *data, unsigned flags)
__CALL(LaunchHostFunc, __STREAM, __gpu(HostFn_t) function, void *data)

/* Events */
__CALL(EventCreate, __gpu(Event_t) *event)
__CALL(EventCreateWithFlags, __gpu(Event_t) *event, unsigned flags)
__CALL(EventDestroy, __gpu(Event_t) event)
__CALL(EventRecord, __gpu(Event_t) event, __ANY_STREAM)
__CALL(EventQuery, __gpu(Event_t) event)
__CALL(EventSynchronize, __gpu(Event_t) event)
__CALL(EventElapsedTime, float *milliseconds, __gpu(Event_t) start, __gpu(Event_t) end)

/* Kernels. Clang's launch stubs call LaunchKernel by the spelling's own symbol. */
WARPSIM_C __gpu(Error_t) __gpu(LaunchKernel)(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                             size_t shared_bytes WARPSIM_OR(0), __ANY_STREAM);
__CALL(LaunchCooperativeKernel, const void *kernel, dim3 grid, dim3 block, void **arguments,
       size_t shared_bytes WARPSIM_OR(0), __ANY_STREAM)
__CALL(LaunchKernelExC, const __gpu(LaunchConfig_t) *config, const void *kernel, void **arguments)
__CALL(FuncGetAttributes, __gpu(FuncAttributes) *attributes, const void *kernel)
__CALL(FuncSetAttribute, const void *kernel, __gpu(FuncAttribute) attribute, int value)
__CALL(FuncSetCacheConfig, const void *kernel, __gpu(FuncCache) preference)
__CALL(FuncSetSharedMemConfig, const void *kernel, __gpu(SharedMemConfig) banks)
__CALL(OccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, const void *kernel, int threads,
       size_t shared_bytes)

/* Graphs */
__CALL(StreamBeginCapture, __STREAM, __gpu(StreamCaptureMode) mode)
__CALL(StreamBeginCaptureToGraph, __STREAM, __gpu(Graph_t) graph, const __gpu(GraphNode_t) *after,
       const struct __gpu(GraphEdgeData) *edges, size_t count, __gpu(StreamCaptureMode) mode)
__CALL(StreamEndCapture, __STREAM, __gpu(Graph_t) *graph)
__CALL(StreamIsCapturing, __STREAM, __gpu(StreamCaptureStatus) *status)
__CALL(GraphCreate, __gpu(Graph_t) *graph, unsigned flags)
__CALL(GraphClone, __gpu(Graph_t) *clone, __gpu(Graph_t) graph)
__CALL(GraphDestroy, __gpu(Graph_t) graph)
__CALL(GraphGetNodes, __gpu(Graph_t) graph, __gpu(GraphNode_t) *nodes, size_t *count)
__CALL(GraphAddEmptyNode, __NEW_NODE)
__CALL(GraphAddKernelNode, __NEW_NODE, const __gpu(KernelNodeParams) *launch)
__CALL(GraphAddMemcpyNode, __NEW_NODE, const __gpu(Memcpy3DParms) *copy)
__CALL(GraphAddMemcpyNode1D, __NEW_NODE, void *to, const void *from, size_t bytes, __KIND)
__CALL(GraphAddMemsetNode, __NEW_NODE, const __gpu(MemsetParams) *fill)
__CALL(GraphAddHostNode, __NEW_NODE, const __gpu(HostNodeParams) *call)
__CALL(GraphAddChildGraphNode, __NEW_NODE, __gpu(Graph_t) child)
__CALL(GraphAddDependencies, __gpu(Graph_t) graph, const __gpu(GraphNode_t) *from,
       const __gpu(GraphNode_t) *to, size_t count)
__CALL(GraphKernelNodeSetParams, __gpu(GraphNode_t) node, const __gpu(KernelNodeParams) *launch)
__CALL(GraphInstantiateWithFlags, __gpu(GraphExec_t) *executable, __gpu(Graph_t) graph,
       unsigned long long flags WARPSIM_OR(0))
__CALL(GraphExecKernelNodeSetParams, __gpu(GraphExec_t) executable, __gpu(GraphNode_t) node,
       const __gpu(KernelNodeParams) *launch)
__CALL(GraphExecUpdate, __gpu(GraphExec_t) executable, __gpu(Graph_t) graph,
       __gpu(GraphExecUpdateResultInfo) *outcome)
__CALL(GraphUpload, __gpu(GraphExec_t) executable, __STREAM)
__CALL(GraphLaunch, __gpu(GraphExec_t) executable, __STREAM)
__CALL(GraphExecDestroy, __gpu(GraphExec_t) executable)

/* clang-format on */

#undef __CALL
#undef __STREAM
#undef __ANY_STREAM
#undef __KIND
#undef __NEW_NODE
