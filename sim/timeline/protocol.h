/* What warpsim and its SimGrid companion exchange over a socket. They are built together, so the
 * records go as they lie in memory. A GraphHeader and the platform's XML come first. The graph
 * follows in batches, each a BatchHeader, its Tasks and its Waits. The companion answers each with
 * a count, and that many EndedTask. */
#pragma once

#include <stdint.h>

enum { PROTOCOL_VERSION = 5 };

/* A GPU does this much work a second, so that a microsecond is far above SimGrid's precision. */
#define GPU_SPEED 1e15

typedef struct {
    uint64_t version, platform_bytes;
    uint64_t gpus, kernel_slots; /* the second for each GPU */
} GraphHeader;

#define EVERY_TASK UINT32_MAX

/* Tasks are numbered through all batches. Only those of this one can be given waits. */
typedef struct {
    uint32_t task_count, wait_count;
    uint32_t awaited; /* time stops when this task has ended, until the next batch comes */
} BatchHeader;

typedef enum {
    TASK_DELAY,
    TASK_TAKE_SLOT, /* waits until its GPU can run one more kernel */
    TASK_KERNEL,    /* gives that slot back at its end */
    TASK_LOCAL_COPY,
    TASK_FLOW
} TaskKind;

/* It starts when all that it waits for have ended. The platform's hosts are named by numbers:
 * the GPUs, the CPU, and then each GPU's DRAM. */
typedef struct {
    uint32_t kind;
    uint32_t host, destination;
    uint32_t label;  /* for whoever made it */
    double amount;   /* microseconds, or the bytes of a flow */
    double alone_us; /* that a flow takes where it shares nothing */
    double share;    /* of the GPU that a kernel can use */
    /* The time for which it keeps the DRAM of each GPU at its ends busy, and the most of that DRAM
     * that it can use. Zero where no transfer can overlap a kernel. */
    double dram_us, dram_share;
} Task;

typedef struct {
    uint32_t task, awaited;
} Wait;

typedef struct {
    double start_us, end_us;
} Span;

typedef struct {
    uint64_t task;
    Span span;
} EndedTask;
