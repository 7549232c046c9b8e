/* Errors as the real runtimes report them, and the output of kernels, which also comes at a wait.
 */
#pragma once

#include "sim/runtime/library/connection.h"

/* Starts a call that uses the GPU. Once a kernel's fault has been seen, the call only returns that.
 */
#define BEGIN_CALL                                                                                 \
    LOCK_LIBRARY;                                                                                  \
    if (sticky_error())                                                                            \
    return noted(sticky_error())

#pragma GCC visibility push(hidden)

extern _Thread_local cudaError_t last_error;

/* Returns the error, and keeps it for cudaGetLastError. */
static inline cudaError_t noted(cudaError_t error) {
    if (error != cudaSuccess && error != cudaErrorNotReady)
        last_error = error;
    return error;
}

/* Sends a request without a payload, and returns its status. */
cudaError_t tell(Request request);

/* A fault is only seen at the next wait for its GPU, and stays until that is reset. */
void note_fault(uint32_t gpu, cudaError_t fault);
cudaError_t sticky_error(void);
void forget_fault(uint32_t gpu);

/* Call it when the host has waited for a GPU. It returns the GPU's fault, or else the status. */
cudaError_t after_wait(uint32_t gpu, cudaError_t status);

void keep_kernel_output(const char *text, size_t bytes);
void print_kernel_output(void);

#pragma GCC visibility pop
