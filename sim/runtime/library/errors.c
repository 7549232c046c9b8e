#include "sim/runtime/library/errors.h"

#include "sim/runtime/library/managed.h"

#include <stdio.h>
#include <string.h>

_Thread_local cudaError_t last_error;

static struct {
    cudaError_t error;
    bool is_seen;
} faults[MOST_GPUS];

static struct {
    char *text;
    size_t bytes;
} output;

cudaError_t tell(Request request) {
    return (cudaError_t)ask(request, NULL).status;
}

void note_fault(uint32_t gpu, cudaError_t fault) {
    faults[gpu].error = fault;
}

cudaError_t sticky_error(void) {
    return faults[current_gpu].is_seen ? faults[current_gpu].error : cudaSuccess;
}

void forget_fault(uint32_t gpu) {
    faults[gpu].error = last_error = cudaSuccess;
    faults[gpu].is_seen = false;
}

cudaError_t after_wait(uint32_t gpu, cudaError_t status) {
    print_kernel_output();
    expect_host_touches();
    faults[gpu].is_seen = faults[gpu].error != cudaSuccess;
    return faults[gpu].is_seen ? faults[gpu].error : status;
}

void keep_kernel_output(const char *text, size_t bytes) {
    if (!bytes)
        return;
    output.text = resized(output.text, output.bytes + bytes);
    memcpy(output.text + output.bytes, text, bytes);
    output.bytes += bytes;
}

void print_kernel_output(void) {
    if (output.bytes && is_connected())
        (void)fwrite(output.text, 1, output.bytes, stdout);
    output.bytes = 0;
}

cudaError_t cudaPeekAtLastError(void) {
    BEGIN_CALL;
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

typedef struct {
    cudaError_t error;
    const char *cuda_name, *hip_name, *text;
} ErrorWords;

/* The last rows only give HIP's own names. */
static const ErrorWords WORDS[] = {
    {cudaSuccess, "cudaSuccess", "hipSuccess", "no error"},
#define WARPSIM_ERROR(name, number, text) {number, "cudaError" #name, "hipError" #name, text},
#define WARPSIM_HIP_ERROR(name, same) {cudaError##same, NULL, "hipError" #name, NULL},
#include "traces/toolchain/include/hip/warpsim/errors.def"
};

static ErrorWords words_of(cudaError_t error) {
    const char *unknown = "unrecognized error code";
    ErrorWords words = {error, unknown, "hipErrorUnknown", unknown};
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++)
        if (WORDS[i].error == error && WORDS[i].text)
            words = WORDS[i];
        else if (WORDS[i].error == error)
            words.hip_name = WORDS[i].hip_name;
    return words;
}

const char *cudaGetErrorName(cudaError_t error) {
    return words_of(error).cuda_name;
}

const char *hipGetErrorName(hipError_t error) {
    return words_of((cudaError_t)error).hip_name;
}

const char *cudaGetErrorString(cudaError_t error) {
    return words_of(error).text;
}
