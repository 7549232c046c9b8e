/* The program's connection to warpsim, which the runtime's calls and the libraries' share.
 *
 * A program has one runtime, so this library keeps its state in statics, under one lock. Its own
 * names are declared hidden, and the Makefile gives those a prefix, which keeps them apart from the
 * program's. */
#pragma once

#include "sim/runtime/protocol.h"
#include "traces/toolchain/include/warpsim/runtime.h"

#pragma GCC visibility push(hidden)

enum { MOST_GPUS = 256 };

/* Holds the lock to the end of the block, and connects if that is still to do. It may be nested.
 * The program's clocks stand still meanwhile. All that follows needs it. */
#define LOCK_LIBRARY                                                                               \
    __attribute__((cleanup(unlock_library), unused)) const bool is_locked = lock_library()
bool lock_library(void);
void unlock_library(const bool *is_locked);

/* Runs a function of the program's, which may take locks of its own, outside the library's. */
void call_unlocked(void (*function)(void *), void *data);

/* Takes the lock alone, without connecting or stopping the clocks. Fails if this thread has it. */
bool lock_state(void);
void unlock_state(void);

/* Whether requests can be sent. The child of a fork must leave its parent's socket alone. */
bool is_connected(void);

/* Sends a request with `payload_bytes` of the payload, and waits for the reply. */
Reply ask(Request request, const void *payload);

/* That of the last reply. */
const void *reply_payload(void);

/* Ends the run with a sentence on what is not simulated. */
__attribute__((format(printf, 1, 2))) _Noreturn void refuse(const char *format, ...);

/* Ends the program with a message and status 2, where warpsim cannot be told. */
__attribute__((format(printf, 1, 2))) _Noreturn void give_up(const char *format, ...);

/* Like realloc, but it gives up where that fails. */
void *resized(void *memory, size_t bytes);
void *duplicate(const void *memory, size_t bytes);

const GpuFacts *gpu_facts(void);
bool is_gpu(int device);
unsigned gpu_count(void);

/* What cudaSetDevice has chosen in this thread. */
extern _Thread_local uint32_t current_gpu;

/* Where the library can read and write what is at an address, be that the device's or the host's.
 */
void *host_view(const void *address);

/* Does work at once. It gets a request whose GPU, stream and caller are filled in. */
typedef cudaError_t WorkFunction(Request in_stream, const void *arguments);

/* Puts work into a stream, after what the legacy stream makes it wait for. If the stream is being
 * captured, a copy of the arguments is kept, and the work is done at each launch of the graph. */
cudaError_t submit(cudaStream_t handle, WorkFunction *work, const void *arguments, size_t bytes);

#pragma GCC visibility pop
