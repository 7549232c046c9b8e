/* The pages that the host has used are those in its page table. They are counted and then dropped
 * from it, which keeps their data, since the mapping is shared. */
#include "sim/runtime/library/managed.h"

#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/memory.h"
#include "sim/runtime/library/mirrors.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uint64_t address, bytes;
    uint32_t gpu;
} Managed;

static Managed *allocations;
static size_t allocation_count;
static bool may_be_touched;

void expect_host_touches(void) {
    may_be_touched = true;
}

/* Where the system keeps the page table to itself, all count. */
static uint64_t count_mapped_pages(uint64_t first, uint64_t count) {
    static int page_table = -1;
    if (page_table < 0)
        page_table = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    uint64_t entries[1024], mapped = 0;
    for (uint64_t done = 0; done < count;) {
        size_t bytes = (count - done) * sizeof *entries;
        ssize_t got = pread(page_table, entries, bytes < sizeof entries ? bytes : sizeof entries,
                            (off_t)((first + done) * sizeof *entries));
        if (got <= 0)
            return count;
        for (size_t i = 0; i < (size_t)got / sizeof *entries; i++, done++)
            mapped += entries[i] >> 63U;
    }
    return mapped;
}

static void report_allocation(const Managed *allocation) {
    uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t first = allocation->address / page_bytes;
    uint64_t count = (allocation->address + allocation->bytes - 1) / page_bytes - first + 1;
    uint64_t touched = count_mapped_pages(first, count) * page_bytes;
    if (!touched)
        return;
    madvise(pointer_to(first * page_bytes), count * page_bytes, MADV_DONTNEED);
    tell((Request){.kind = REQUEST_TOUCHED,
                   .gpu = allocation->gpu,
                   .memory = {MEMORY_MANAGED, allocation->address,
                              .bytes = touched < allocation->bytes ? touched : allocation->bytes}});
}

void report_host_touches(void) {
    for (size_t i = 0; may_be_touched && i < allocation_count; i++)
        report_allocation(&allocations[i]);
    may_be_touched = false;
}

void forget_managed(const void *pointer) {
    for (size_t i = 0; i < allocation_count; i++)
        if (allocations[i].address == address_of(pointer))
            allocations[i] = allocations[--allocation_count];
}

void reset_managed(void) {
    for (size_t i = allocation_count; i-- > 0;)
        if (allocations[i].gpu == current_gpu)
            allocations[i] = allocations[--allocation_count];
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    BEGIN_CALL;
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return noted(cudaErrorInvalidValue);
    cudaError_t error = allocate(current_gpu, MEMORY_MANAGED, bytes, pointer);
    if (error || !bytes)
        return noted(error);
    allocations = resized(allocations, (allocation_count + 1) * sizeof *allocations);
    allocations[allocation_count++] = (Managed){address_of(*pointer), bytes, current_gpu};
    expect_host_touches();
    return cudaSuccess;
}

static bool is_managed_variable(const void *pointer) {
    return !is_in_arena(pointer) && is_on_device(pointer_to(device_address(pointer)));
}

static cudaError_t check_managed(const void *pointer, size_t bytes, int device) {
    if (device != cudaCpuDeviceId && !is_gpu(device))
        return cudaErrorInvalidDevice;
    Reply found = locate(pointer);
    bool fits =
        found.kind == MEMORY_MANAGED && bytes <= found.value + found.bytes - address_of(pointer);
    return fits || is_managed_variable(pointer) ? cudaSuccess : cudaErrorInvalidValue;
}

typedef struct {
    uint64_t address, bytes;
    int device;
} Prefetch;

static cudaError_t run_prefetch(Request request, const void *arguments) {
    const Prefetch *prefetch = arguments;
    expect_host_touches();
    report_host_touches();
    expect_host_touches();
    request.kind = REQUEST_PREFETCH;
    request.memory.kind = MEMORY_MANAGED;
    request.memory.address = prefetch->address;
    request.memory.bytes = prefetch->bytes;
    request.memory.to_host = prefetch->device == cudaCpuDeviceId;
    return tell(request);
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
    BEGIN_CALL;
    Prefetch prefetch = {address_of(pointer), bytes, device};
    cudaError_t error = check_managed(pointer, bytes, device);
    if (error || is_managed_variable(pointer))
        return noted(error);
    return noted(submit(stream, run_prefetch, &prefetch, sizeof prefetch));
}

/* Advice changes no value, and pages migrate as if it had not been given. */
cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
    BEGIN_CALL;
    bool names_device =
        advice >= cudaMemAdviseSetPreferredLocation && advice <= cudaMemAdviseUnsetAccessedBy;
    return noted(check_managed(pointer, bytes, names_device ? device : cudaCpuDeviceId));
}

/* Attaching only matters to GPUs that cannot use managed memory at the same time as the host. */
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes,
                                     unsigned flags) {
    (void)stream;
    (void)flags;
    BEGIN_CALL;
    return noted(check_managed(pointer, bytes, cudaCpuDeviceId));
}
