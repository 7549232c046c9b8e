/* What C++ adds to the runtime: calls that take typed pointers, kernels and variables. See api.h.
 */

#define __RESULT inline __gpu(Error_t)

/* The first parameter is where an address is stored. */
#define __FOR_ANY_POINTER(name, parameters, ...)                                                   \
    template <class T> __RESULT __gpu(name) parameters {                                           \
        return __gpu(name)((void **)pointer, __VA_ARGS__);                                         \
    }

/* clang-format off */
__FOR_ANY_POINTER(Malloc, (T **pointer, size_t bytes), bytes)
__FOR_ANY_POINTER(MallocPitch, (T **pointer, size_t *pitch, size_t width, size_t height), pitch, width, height)
__FOR_ANY_POINTER(HostAlloc, (T **pointer, size_t bytes, unsigned flags = 0), bytes, flags)
__FOR_ANY_POINTER(HostGetDevicePointer, (T **pointer, void *on_host, unsigned flags), on_host, flags)
__FOR_ANY_POINTER(MallocManaged, (T **pointer, size_t bytes, unsigned flags = __gpu(MemAttachGlobal)), bytes, flags)
__FOR_ANY_POINTER(MallocAsync, (T **pointer, size_t bytes, __gpu(Stream_t) stream), bytes, stream)
__FOR_ANY_POINTER(MallocFromPoolAsync, (T **pointer, size_t bytes, __gpu(MemPool_t) pool, __gpu(Stream_t) stream),
                  bytes, pool, stream)
/* clang-format on */

template <class T> __RESULT __gpu(MallocHost)(T **pointer, size_t bytes, unsigned flags = 0) {
    return __gpu(HostAlloc)((void **)pointer, bytes, flags);
}

template <class T>
__RESULT __gpu(MallocAsync)(T **pointer, size_t bytes, __gpu(MemPool_t) pool,
                            __gpu(Stream_t) stream) {
    return __gpu(MallocFromPoolAsync)((void **)pointer, bytes, pool, stream);
}

__RESULT __gpu(MemAdvise)(const void *pointer, size_t bytes, __gpu(MemoryAdvise) advice,
                          __gpu(MemLocation) place) {
    return __gpu(MemAdvise)(pointer, bytes, advice,
                            place.type == __gpu(MemLocationTypeDevice) ? place.id : -1);
}

__RESULT __gpu(MemAdvise_v2)(const void *pointer, size_t bytes, __gpu(MemoryAdvise) advice,
                             __gpu(MemLocation) place) {
    return __gpu(MemAdvise)(pointer, bytes, advice, place);
}

__RESULT __gpu(MemPrefetchAsync)(const void *pointer, size_t bytes, __gpu(MemLocation) place,
                                 unsigned, __gpu(Stream_t) stream = 0) {
    return __gpu(MemPrefetchAsync)(
        pointer, bytes, place.type == __gpu(MemLocationTypeDevice) ? place.id : -1, stream);
}

__RESULT __gpu(EventCreate)(__gpu(Event_t) * event, unsigned flags) {
    return __gpu(EventCreateWithFlags)(event, flags);
}

/* A variable is known by the address of its shadow on the host. */
#define __SHADOW (const void *)__builtin_addressof(symbol)

template <class T> __RESULT __gpu(GetSymbolAddress)(void **pointer, const T &symbol) {
    return __gpu(GetSymbolAddress)(pointer, __SHADOW);
}

template <class T> __RESULT __gpu(GetSymbolSize)(size_t *bytes, const T &symbol) {
    return __gpu(GetSymbolSize)(bytes, __SHADOW);
}

template <class T>
__RESULT __gpu(MemcpyToSymbol)(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                               __gpu(MemcpyKind) kind = __gpu(MemcpyHostToDevice)) {
    return __gpu(MemcpyToSymbol)(__SHADOW, from, bytes, offset, kind);
}

template <class T>
__RESULT __gpu(MemcpyFromSymbol)(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                 __gpu(MemcpyKind) kind = __gpu(MemcpyDeviceToHost)) {
    return __gpu(MemcpyFromSymbol)(to, __SHADOW, bytes, offset, kind);
}

template <class T>
__RESULT __gpu(MemcpyToSymbolAsync)(const T &symbol, const void *from, size_t bytes,
                                    size_t offset = 0,
                                    __gpu(MemcpyKind) kind = __gpu(MemcpyHostToDevice),
                                    __gpu(Stream_t) stream = 0) {
    return __gpu(MemcpyToSymbolAsync)(__SHADOW, from, bytes, offset, kind, stream);
}

template <class T>
__RESULT __gpu(MemcpyFromSymbolAsync)(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                      __gpu(MemcpyKind) kind = __gpu(MemcpyDeviceToHost),
                                      __gpu(Stream_t) stream = 0) {
    return __gpu(MemcpyFromSymbolAsync)(to, __SHADOW, bytes, offset, kind, stream);
}

/* A kernel is known by the address of its launch stub. */
#define __FOR_ANY_KERNEL(name, parameters, ...)                                                    \
    template <class T> __RESULT __gpu(name) parameters {                                           \
        const void *stub = (const void *)kernel;                                                   \
        return __gpu(name)(__VA_ARGS__);                                                           \
    }

/* clang-format off */
__FOR_ANY_KERNEL(LaunchKernel, (T *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                                __gpu(Stream_t) stream = 0), stub, grid, block, arguments, shared_bytes, stream)
__FOR_ANY_KERNEL(LaunchCooperativeKernel, (T *kernel, dim3 grid, dim3 block, void **arguments,
                                           size_t shared_bytes = 0, __gpu(Stream_t) stream = 0),
                 stub, grid, block, arguments, shared_bytes, stream)
__FOR_ANY_KERNEL(FuncGetAttributes, (__gpu(FuncAttributes) *attributes, T *kernel), attributes, stub)
__FOR_ANY_KERNEL(FuncSetAttribute, (T *kernel, __gpu(FuncAttribute) attribute, int value), stub, attribute, value)
__FOR_ANY_KERNEL(FuncSetCacheConfig, (T *kernel, __gpu(FuncCache) preference), stub, preference)
__FOR_ANY_KERNEL(FuncSetSharedMemConfig, (T *kernel, __gpu(SharedMemConfig) banks), stub, banks)
__FOR_ANY_KERNEL(OccupancyMaxActiveBlocksPerMultiprocessor, (int *blocks, T kernel, int threads, size_t shared_bytes),
                 blocks, stub, threads, shared_bytes)
/* clang-format on */

template <class... Parameters, class... Arguments>
__RESULT __gpu(LaunchKernelEx)(const __gpu(LaunchConfig_t) * config, void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
    return [&](Parameters... converted) {
        void *addresses[] = {(void *)__builtin_addressof(converted)..., nullptr};
        return __gpu(LaunchKernelExC)(config, (const void *)kernel, addresses);
    }(static_cast<Arguments &&>(arguments)...);
}

template <class T>
__RESULT __gpu(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(int *blocks, T kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned) {
    return __gpu(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, kernel, threads, shared_bytes);
}

/* Finds the largest block that keeps the most threads on an SM, and the grid that fills the GPU. */
template <class SharedBytesOf, class T>
__RESULT __gpu(OccupancyMaxPotentialBlockSizeVariableSMem)(int *grid, int *block, T kernel,
                                                           SharedBytesOf shared_bytes_of,
                                                           int limit = 0) {
    __gpu(FuncAttributes) attributes;
    WARPSIM_PROPERTIES gpu;
    int device = 0;
    __gpu(Error_t) error = __gpu(FuncGetAttributes)(&attributes, (const void *)kernel);
    if (error || (error = __gpu(GetDevice)(&device)) ||
        (error = __gpu(GetDeviceProperties)(&gpu, device)))
        return error;
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
        limit = attributes.maxThreadsPerBlock;
    int most_resident = *grid = *block = 0;
    for (int threads = limit;
         threads > 0 && !error && most_resident < gpu.maxThreadsPerMultiProcessor;
         threads = (threads - 1) / gpu.warpSize * gpu.warpSize) {
        int blocks = 0;
        error = __gpu(OccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, kernel, threads,
                                                                 shared_bytes_of(threads));
        if (blocks * threads > most_resident) {
            most_resident = blocks * threads;
            *grid = blocks * gpu.multiProcessorCount;
            *block = threads;
        }
    }
    return error;
}

template <class T>
__RESULT __gpu(OccupancyMaxPotentialBlockSize)(int *grid, int *block, T kernel,
                                               size_t shared_bytes = 0, int limit = 0) {
    return __gpu(OccupancyMaxPotentialBlockSizeVariableSMem)(
        grid, block, kernel, [=](int) { return shared_bytes; }, limit);
}

/* CUDA 12 shortened these two calls. HIP and older programs have the long forms. */
__RESULT __gpu(GraphInstantiate)(__gpu(GraphExec_t) * executable, __gpu(Graph_t) graph,
                                 unsigned long long flags = 0) {
    return __gpu(GraphInstantiateWithFlags)(executable, graph, flags);
}

__RESULT __gpu(GraphInstantiate)(__gpu(GraphExec_t) * executable, __gpu(Graph_t) graph,
                                 __gpu(GraphNode_t) *, char *, size_t) {
    return __gpu(GraphInstantiateWithFlags)(executable, graph, 0);
}

__RESULT __gpu(GraphExecUpdate)(__gpu(GraphExec_t) executable, __gpu(Graph_t) graph,
                                __gpu(GraphNode_t) *, __gpu(GraphExecUpdateResult) * result) {
    __gpu(GraphExecUpdateResultInfo) outcome = {};
    __gpu(Error_t) error = __gpu(GraphExecUpdate)(executable, graph, &outcome);
    *result = outcome.result;
    return error;
}

template <class T> inline __gpu(ChannelFormatDesc) __gpu(CreateChannelDesc)() {
    typedef __warpsim::ChannelOf<T> Channel;
    const int bits = 8 * sizeof(Channel), count = sizeof(T) / sizeof(Channel);
    return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
            Channel(0.5) != 0 ? __gpu(ChannelFormatKindFloat)
            : Channel(-1) < 0 ? __gpu(ChannelFormatKindSigned)
                              : __gpu(ChannelFormatKindUnsigned)};
}

inline __gpu(ChannelFormatDesc) __gpu(CreateChannelDescHalf)() {
    return {16, 0, 0, 0, __gpu(ChannelFormatKindFloat)};
}

#undef __RESULT
#undef __FOR_ANY_POINTER
#undef __FOR_ANY_KERNEL
#undef __SHADOW
