/* The driver's state while a program runs, and what answers each request (protocol.h). */
#pragma once

#include "sim/runtime/driver/allocations.h"
#include "sim/runtime/driver/program_run.h"
#include "sim/timeline/live.h"
#include "traces/toolchain/device_unit.h"

/* The device code of one file, or of the relocatable ones together. */
typedef struct {
    GPtrArray *units;
    SourceModule *source; /* null until it is first used */
    GPtrArray *homes;     /* for each GPU, as a KernelCall has them */
} Module;

/* One of the program's own, or a bundled one that stands for a library's. */
typedef struct {
    const Kernel *code;
    const char *name; /* interned, to show */
    Module *module;   /* these two are null for a library's */
    const ExportedKernel *exported;
    const Exports *exports; /* of the code that it is in */
    uint64_t housed_on;     /* a bit for each GPU on which the variables of that have homes */
    bool follows_pointers;  /* so a launch may reach any allocation */
    BlockNeeds quoted;      /* as a query of the program was told; zeroed before */
    GArray *timings;        /* these three are for likeness.c */
    unsigned timed_calls;
    double timing_effort;
} ProgramKernel;

typedef struct {
    const ExecOptions *options;
    ProgramRun *run;
    uint32_t process; /* that said hello last */
    ProgramMemory memory;
    GPtrArray *units;          /* DeviceUnit, by its number, */
    GPtrArray *modules;        /* and its Module. Relocatable units have the same one. */
    Module *linked;            /* that one, or null */
    GPtrArray *kernels;        /* ProgramKernel, by its number */
    GHashTable *operators;     /* those of libraries, by name */
    ProgramAllocation *heap;   /* for malloc in kernels; null until a module needs it */
    struct Launches *launches; /* see prepared_launch.h */
    struct Timer *timer;       /* see launch_timing.h */
    struct LazyValues *lazy;   /* see lazy_values.h */
    struct Snapshots *snapshots;
    LiveTimeline *timeline;
    GHashTable *events; /* by number */
    double polling_us;  /* for which the host has been asking whether work is done */
    GHashTable *said;   /* the complaints that have been made */
    Status fault;
    unsigned requests_since_fault;
} Driver;

/* A request and its reply. */
typedef struct {
    Request request;
    GBytes *payload; /* followed by a zero byte, so a name in it is a string */
    Reply reply;
    GByteArray *answer; /* the reply's payload */
} Exchange;

static inline const char *payload_text(const Exchange *exchange) {
    return g_bytes_get_data(exchange->payload, NULL);
}

/* A mistake of the program's becomes the reply's status. False means that it cannot go on. */
typedef bool Handler(Driver *driver, Exchange *exchange, GError **error);

Handler handle_request;                                /* requests.c */
Handler handle_hello, handle_resources;                /* queries.c */
Handler handle_module, handle_kernel, handle_variable; /* modules.c */
Handler handle_allocate, handle_free, handle_locate, handle_free_bytes, handle_copy, handle_set,
    handle_touched, handle_prefetch, handle_reset; /* memory_requests.c */
Handler handle_launch, handle_operator;            /* launches.c */
Handler handle_record, handle_wait, handle_sync, handle_query, handle_event_time,
    handle_now; /* streams.c */

/* modules.c. The second is null, with an error, where no kernel has that number. */
void forget_modules(Driver *driver);
ProgramKernel *kernel_numbered(const Driver *driver, uint32_t number, GError **error);
ProgramKernel *add_kernel(Driver *driver, ProgramKernel kernel);

/* memory_requests.c */
bool free_allocation(Driver *driver, ProgramAllocation *allocation, GError **error);

/* Brings managed memory to the GPU, for the launch that is requested. False where it was there. */
bool fault_in(Driver *driver, const Request *request, ProgramAllocation *managed);

/* streams.c: the command as the request's caller submits it, in its stream and on its GPU. */
Command command_for(const Request *request, CommandKind kind);
void submit_command(Driver *driver, Command command);

/* requests.c: tells the user, unless the same has been said before, and sets the status. */
bool refuse_request(Driver *driver, Exchange *exchange, Status status, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
