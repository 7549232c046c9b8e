#include "sim/runtime/library/connection.h"

#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/clocks.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/managed.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { WARPSIM_ERROR_STATUS = 2 };

_Thread_local uint32_t current_gpu;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned depth; /* of the calls into the library that this thread is in */
static _Thread_local int programs_errno;

static struct {
    int socket;
    uint32_t process; /* 0 before connecting */
    bool is_forked;
    unsigned gpus;
    GpuFacts facts;
    void *payload;
} driver;

void give_up(const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)fflush(NULL);
    (void)fprintf(stderr, "%s: ", program_invocation_short_name);
    (void)vfprintf(stderr, format, values);
    (void)fputc('\n', stderr);
    va_end(values);
    _exit(WARPSIM_ERROR_STATUS);
}

void *resized(void *memory, size_t bytes) {
    void *result = realloc(memory, bytes ? bytes : 1);
    if (!result)
        give_up("the host is out of memory");
    return result;
}

void *duplicate(const void *memory, size_t bytes) {
    void *copy = resized(NULL, bytes);
    return bytes ? memcpy(copy, memory, bytes) : copy;
}

static void transfer(void *data, size_t bytes, bool is_sending) {
    for (size_t done = 0; done < bytes;) {
        char *rest = (char *)data + done;
        ssize_t moved = is_sending ? send(driver.socket, rest, bytes - done, MSG_NOSIGNAL)
                                   : recv(driver.socket, rest, bytes - done, 0);
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0 || errno != EINTR) {
            /* warpsim has ended the run, and says why itself. */
            print_kernel_output();
            (void)fflush(NULL);
            _exit(WARPSIM_ERROR_STATUS);
        }
    }
}

Reply ask(Request request, const void *payload) {
    if (request.kind == REQUEST_LAUNCH || request.kind == REQUEST_OPERATOR)
        report_host_touches();
    request.process = driver.process;
    request.host_us = take_host_us();
    transfer(&request, sizeof request, true);
    transfer((void *)payload, request.payload_bytes, true);
    Reply reply;
    transfer(&reply, sizeof reply, false);
    if (reply.payload_bytes)
        driver.payload = resized(driver.payload, reply.payload_bytes);
    transfer(driver.payload, reply.payload_bytes, false);
    if (reply.fault)
        note_fault(request.gpu, (cudaError_t)reply.fault);
    return reply;
}

const void *reply_payload(void) {
    return driver.payload;
}

void refuse(const char *format, ...) {
    char sentence[512];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(sentence, sizeof sentence, format, values);
    va_end(values);
    print_kernel_output();
    (void)fflush(NULL);
    ask((Request){.kind = REQUEST_STOP, .payload_bytes = strlen(sentence)}, sentence);
    _exit(WARPSIM_ERROR_STATUS);
}

static void after_fork(void) {
    driver.is_forked = true;
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

static int next_number(char **text) {
    int number = (int)strtol(*text, text, 10);
    *text += **text == ',';
    return number;
}

static void connect_to_driver(void) {
    char *numbers = getenv(DRIVER_VARIABLE);
    if (!numbers)
        give_up("this program was built by `warpsim cc`, for a simulated GPU. Start it with:\n"
                "    warpsim exec --gpu GPU -- %s",
                program_invocation_name);
    driver.socket = next_number(&numbers);
    int memory = next_number(&numbers);
    if (next_number(&numbers) != RUNTIME_PROTOCOL)
        give_up("this program was linked by another version of warpsim; link it again");
    map_arena(memory);
    driver.process = (uint32_t)getpid();
    Reply reply = ask((Request){.kind = REQUEST_HELLO}, NULL);
    driver.gpus = reply.value < MOST_GPUS ? (unsigned)reply.value : MOST_GPUS;
    memcpy(&driver.facts, driver.payload, sizeof driver.facts);
    guard_device_memory(driver.facts.shares_host_memory);
    start_clocks(reply.time_us);
    pthread_atfork(NULL, NULL, after_fork);
    (void)atexit(print_kernel_output);
}

bool is_connected(void) {
    return driver.process && !driver.is_forked;
}

bool lock_state(void) {
    if (depth)
        return false;
    depth = 1;
    pthread_mutex_lock(&lock);
    return true;
}

void unlock_state(void) {
    pthread_mutex_unlock(&lock);
    depth = 0;
}

bool lock_library(void) {
    if (!lock_state()) {
        depth++;
        return true;
    }
    programs_errno = errno;
    stop_own_time();
    if (driver.is_forked)
        give_up("a forked process cannot use the GPU that its parent has used");
    if (!driver.process)
        connect_to_driver();
    return true;
}

void unlock_library(const bool *is_locked) {
    (void)is_locked;
    if (depth > 1) {
        depth--;
        return;
    }
    resume_own_time();
    errno = programs_errno;
    unlock_state();
}

void call_unlocked(void (*function)(void *), void *data) {
    unsigned outer_depth = depth;
    depth = 1;
    unlock_library(NULL);
    function(data);
    lock_library();
    depth = outer_depth;
}

const GpuFacts *gpu_facts(void) {
    return &driver.facts;
}

unsigned gpu_count(void) {
    return driver.gpus;
}

bool is_gpu(int device) {
    return device >= 0 && (unsigned)device < driver.gpus;
}
