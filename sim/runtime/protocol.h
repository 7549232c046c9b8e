/* What a running program and warpsim say to each other. The program links library/, which stands in
 * for the CUDA and HIP runtimes; warpsim runs driver/, which owns the simulated GPUs.
 *
 * The program inherits a socket and a file in memory, which holds all device memory. It sends a
 * Request and its payload, and waits for the Reply and its payload. Work takes effect on memory at
 * once, in the order of the requests; only its time follows the streams. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A program keeps the library that it was linked with, so raise this with every change here. */
enum { RUNTIME_PROTOCOL = 1 };

/* It holds "SOCKET,MEMORY,PROTOCOL": two file descriptors, and the number above. */
#define DRIVER_VARIABLE "WARPSIM_DRIVER"

/* An address less ARENA_START is a place in the file. The program maps the host's part at its own
 * addresses, since it may follow pinned and managed pointers. It keeps the device's part out of
 * reach there, and makes copies through a second mapping. */
#define ARENA_START (UINT64_C(1) << 40U)
#define ARENA_PART_BYTES (UINT64_C(1) << 42U)
#define HOST_PART_START (ARENA_START + ARENA_PART_BYTES)

typedef enum { MEMORY_DEVICE, MEMORY_PINNED, MEMORY_MANAGED, MEMORY_UNKNOWN } MemoryKind;

/* Each names the member of Request that it reads, its payload, and after "->" what comes back. */
typedef enum {
    REQUEST_HELLO,     /* comes first -> payload GpuFacts; value is the number of GPUs */
    REQUEST_MODULE,    /* payload a device unit, as `warpsim cc` embeds it -> value is its number */
    REQUEST_KERNEL,    /* lookup; payload the mangled name -> value is its number; payload
                          KernelLayout, and a ParameterPlace for each parameter */
    REQUEST_VARIABLE,  /* lookup; payload the mangled name -> value is its address; bytes */
    REQUEST_RESOURCES, /* launch (kernel, block, shared_bytes) -> payload KernelResources */
    REQUEST_ALLOCATE,  /* memory (kind, bytes) -> value is the address */
    REQUEST_FREE,      /* memory (address); it does not wait for the GPU */
    REQUEST_LOCATE,    /* memory (address) -> value is its allocation's start; bytes, kind, gpu */
    REQUEST_FREE_BYTES, /* -> bytes */
    REQUEST_COPY,       /* copy; the program moves the bytes itself, if the status is STATUS_OK */
    REQUEST_SET,        /* copy, without `from`; likewise */
    REQUEST_TOUCHED,    /* memory: the host has used this many more bytes of a managed allocation */
    REQUEST_PREFETCH,   /* memory; it goes to the host where `to_host` is set */
    REQUEST_LAUNCH,     /* launch; payload its parameters, then the name of the calling file
                           -> payload what the kernel printed */
    REQUEST_OPERATOR,   /* payload an OperatorCall. It is timed; the program computes the values. */
    REQUEST_RECORD,     /* event, in the stream */
    REQUEST_WAIT,       /* event: the stream waits for it */
    REQUEST_SYNC,       /* the host waits for `event`, or without one for the stream */
    REQUEST_QUERY,      /* the same without waiting -> STATUS_OK or STATUS_NOT_READY */
    REQUEST_EVENT_TIME, /* event -> time_us at which it happened, or STATUS_NOT_READY */
    REQUEST_NOW,        /* -> time_us of the host's thread */
    REQUEST_RESET,      /* frees what the GPU holds, and forgets a fault */
    REQUEST_STOP,       /* payload a sentence on what is not simulated. There is no reply. */
    REQUEST_KIND_COUNT
} RequestKind;

/* CUDA and HIP give these the same numbers. */
typedef enum {
    STATUS_OK = 0,
    STATUS_INVALID_VALUE = 1,
    STATUS_OUT_OF_MEMORY = 2,
    STATUS_INVALID_CONFIGURATION = 9,
    STATUS_INVALID_SYMBOL = 13,
    STATUS_INVALID_FUNCTION = 98,
    STATUS_NOT_READY = 600,
    STATUS_ILLEGAL_ADDRESS = 700,
    STATUS_OUT_OF_RESOURCES = 701,
    STATUS_ASSERT = 710,
    STATUS_LAUNCH_FAILURE = 719,
    STATUS_COOPERATIVE_TOO_LARGE = 720
} Status;

/* Who puts work into its stream. */
typedef enum { CALLED_ALONE, CALLED_FIRST_OF_GRAPH, CALLED_IN_GRAPH } Caller;

#define ALL_STREAMS UINT64_MAX

typedef struct {
    uint32_t kernel, cluster_blocks; /* the latter is 0 without clusters */
    uint32_t grid[3], block[3];
    uint64_t shared_bytes;
    uint64_t allowed_shared_bytes; /* of dynamic memory, where the program has raised that; or 0 */
    uint32_t parameter_bytes;
    uint32_t line; /* of the call in the host's code, or 0 */
    bool is_cooperative;
} LaunchRequest;

/* An address outside the arena is the host's pageable memory. */
typedef struct {
    uint64_t to, from;
    uint64_t to_span, from_span; /* from the first byte to the last; a pitched copy skips some */
    uint64_t bytes;
    bool is_blocking; /* the host waits for all of its GPU's streams, and then for this */
    bool is_untimed;  /* the library's own bookkeeping, which no real GPU would do */
} CopyRequest;

typedef struct {
    RequestKind kind;
    uint32_t gpu, process;
    Caller caller;
    uint64_t stream; /* any number; streams are independent, so the library orders the legacy one */
    uint64_t payload_bytes;
    double host_us; /* that the program has spent in its own code since the last reply */
    union {
        struct {
            uint32_t module;
            bool is_managed; /* a variable that all GPUs share */
        } lookup;
        struct {
            MemoryKind kind;
            uint64_t address, bytes;
            bool to_host;
        } memory;
        CopyRequest copy;
        LaunchRequest launch;
        uint64_t event; /* any number but 0 */
    };
} Request;

typedef struct {
    Status status;
    /* Of a kernel that has failed. Real runtimes return it from the next call that waits for the
     * GPU, and from every call after that. */
    Status fault;
    uint64_t value, bytes;
    MemoryKind kind;
    uint32_t gpu;
    double time_us; /* since REQUEST_HELLO */
    uint64_t payload_bytes;
} Reply;

/* What the config answers to a program's queries. All GPUs of a run are alike. */
typedef struct {
    char name[256], target[32]; /* the latter as "sm_90" or "gfx942" */
    uint64_t memory_bytes, l2_bytes, persisting_l2_bytes;
    uint64_t shared_per_block, shared_per_block_opt_in, shared_per_sm, reserved_shared_per_block;
    uint32_t sms, warp_width, threads_per_block, threads_per_sm, blocks_per_sm, registers_per_sm;
    uint32_t most_block[3], most_grid[3];
    uint32_t clock_khz, fp32_lanes, fp64_lanes;
    double memory_gbs;
    bool has_clusters, has_peer_links, shares_host_memory, is_coherent_with_host;
} GpuFacts;

typedef struct {
    uint32_t parameter_count, parameter_bytes;
} KernelLayout;

typedef struct {
    uint32_t offset, bytes;
} ParameterPlace;

typedef struct {
    uint64_t static_shared_bytes;
    uint32_t registers, most_threads; /* the latter of a block that can launch */
    uint32_t blocks_per_sm;           /* for the request's block and shared memory */
} KernelResources;

/* A library's call, which is timed as one of the bundled kernels. */
typedef struct {
    char name[64];      /* as the program spells it: "cublasSgemm" */
    char kernel[32];    /* "gemm" */
    char settings[256]; /* "m=128 n=128 k=64 dtype=fp32" */
    uint64_t reads[4];  /* an address in each allocation that it reads, or 0 */
    uint64_t writes[2]; /* likewise */
} OperatorCall;
