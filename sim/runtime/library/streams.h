/* Streams. warpsim takes them all as independent, so the legacy stream's ordering is added here. */
#pragma once

#include "sim/runtime/library/graphs.h"

typedef struct Capture Capture;

typedef struct CUstream_st {
    uint64_t number;
    uint32_t gpu;
    unsigned flags;
    int priority;
    bool is_ahead;  /* it has work that the legacy stream has not waited for */
    bool is_behind; /* the legacy stream has work that this one has not waited for */
    Capture *capture;
    Nodes captured_last; /* what the next captured node depends on */
    struct CUstream_st *next;
} Stream;

#pragma GCC visibility push(hidden)

/* Resolves the default streams' handles. NULL if the handle is no stream's. */
Stream *find_stream(cudaStream_t handle);

/* The start of the list of all but the legacy streams. */
Stream *first_stream(void);

bool is_legacy(const Stream *stream);
bool is_blocking(const Stream *stream);

/* For the requests. */
uint64_t new_stream_number(void);
uint64_t new_event_number(void);

/* Sends REQUEST_RECORD or REQUEST_WAIT. */
void mark_stream(Request in_stream, RequestKind kind, uint64_t event);

cudaError_t wait_for_gpu(uint32_t gpu);

#pragma GCC visibility pop
