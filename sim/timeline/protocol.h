/* What warpsim and its SimGrid companion exchange over pipes. They are built together, so the
 * records go as they lie in memory: a GraphHeader, the platform's XML, the Tasks and the Waits one
 * way, and a Span for each task the other. */
#pragma once

#include <stdint.h>

enum { PROTOCOL_VERSION = 2 };

/* A GPU does this much work a second, so that a microsecond is far above SimGrid's precision. */
#define GPU_SPEED 1e15

typedef struct {
    uint64_t version, platform_bytes, task_count, wait_count;
} GraphHeader;

typedef enum { TASK_DELAY, TASK_KERNEL, TASK_FLOW } TaskKind;

/* It starts when all that it waits for have ended. The platform's hosts are named by numbers. */
typedef struct {
    uint32_t kind;
    uint32_t host, destination;
    uint32_t label; /* for whoever made it */
    double amount;  /* microseconds, or the bytes of a flow */
    double share;   /* of the GPU that a kernel can use */
} Task;

typedef struct {
    uint32_t task, awaited;
} Wait;

typedef struct {
    double start_us, end_us;
} Span;
