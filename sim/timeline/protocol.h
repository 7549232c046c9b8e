/* What warpsim and its SimGrid companion exchange over pipes. They are built together, so the
 * records go as they lie in memory: a GraphHeader, its Tasks and its Waits one way, and a Span for
 * each task the other. */
#pragma once

#include <stdint.h>

enum { PROTOCOL_VERSION = 1 };

typedef struct {
    uint64_t version, task_count, wait_count;
    double host_link_gbs;
} GraphHeader;

typedef enum { TASK_DELAY, TASK_KERNEL, TASK_UPLOAD, TASK_DOWNLOAD } TaskKind;

/* The tasks of a lane run one after the other. */
typedef struct {
    uint32_t lane, kind;
    double amount; /* microseconds, or the bytes of a copy */
    double share;  /* of the GPU that a kernel can use */
} Task;

/* Listed in the order of `task`. */
typedef struct {
    uint32_t task, awaited;
} Wait;

typedef struct {
    double start_us, end_us;
} Span;
