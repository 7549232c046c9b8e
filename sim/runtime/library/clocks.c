#include "sim/runtime/library/clocks.h"

#include "sim/runtime/library/connection.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A shorter stay in the program's code is mostly the cache misses of switching between it and
 * warpsim, so it only counts if the program has watched it pass. */
enum { SHORTEST_STAY_NS = 20000 };

static struct {
    bool is_started;
    int64_t start_ns;   /* the real time at which the simulated time was 0 */
    int64_t entered_ns; /* the real time at which the library took over */
    int64_t resumed_ns; /* the real time at which the program's code took over */
    bool was_read;      /* since then */
    int64_t untold_ns;  /* own time from before that, which no request has carried yet */
    int64_t told_ns;
    int64_t simulated_ns; /* warpsim's last answer */
    bool is_stale;        /* there have been requests since */
    int64_t shift_ns;     /* the last that was worked out */

    /* Reading a CPU clock takes a system call, so that only starts when the program reads one. */
    bool counts_cpu;
    int64_t cpu_at_entry_ns, library_cpu_ns;
} state;

int read_real_clock(clockid_t clock, struct timespec *time) {
    static int (*_Atomic from_libc)(clockid_t, struct timespec *);
    if (!from_libc)
        from_libc =
            __extension__(int (*)(clockid_t, struct timespec *)) dlsym(RTLD_NEXT, "clock_gettime");
    return from_libc ? from_libc(clock, time) : (int)syscall(SYS_clock_gettime, clock, time);
}

static int64_t real_ns(clockid_t clock) {
    struct timespec time;
    read_real_clock(clock, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

void start_clocks(void) {
    state.is_started = true;
    state.start_ns = state.entered_ns;
}

void stop_own_time(void) {
    state.entered_ns = real_ns(CLOCK_MONOTONIC);
    int64_t stay_ns = state.entered_ns - state.resumed_ns;
    if (state.is_started && (state.was_read || stay_ns >= SHORTEST_STAY_NS))
        state.untold_ns += stay_ns;
    if (state.counts_cpu)
        state.cpu_at_entry_ns = real_ns(CLOCK_THREAD_CPUTIME_ID);
}

void resume_own_time(void) {
    if (state.counts_cpu)
        state.library_cpu_ns += real_ns(CLOCK_THREAD_CPUTIME_ID) - state.cpu_at_entry_ns;
    state.was_read = false;
    state.resumed_ns = real_ns(CLOCK_MONOTONIC);
}

double take_host_us(void) {
    int64_t own_ns = state.untold_ns;
    state.told_ns += own_ns;
    state.untold_ns = 0;
    state.is_stale = true;
    return (double)own_ns / 1e3;
}

static void update_shift(void) {
    if (state.is_stale && is_connected()) {
        stop_own_time();
        int64_t earliest_ns = state.simulated_ns + state.untold_ns;
        Reply now = ask((Request){.kind = REQUEST_NOW, .gpu = current_gpu}, NULL);
        int64_t now_ns = (int64_t)(now.time_us * 1e3) + 1;
        state.simulated_ns = now_ns > earliest_ns ? now_ns : earliest_ns;
        state.is_stale = false;
        resume_own_time();
    }
    state.was_read = true;
    state.shift_ns = state.start_ns + state.simulated_ns + state.untold_ns - state.resumed_ns;
}

static bool is_cpu_clock(clockid_t clock) {
    return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
}

/* Real runtimes spin while they wait, so the simulated time of the calls is CPU time too. */
static int64_t cpu_shift_ns(void) {
    return state.simulated_ns - state.told_ns - state.library_cpu_ns;
}

int64_t clock_shift_ns(clockid_t clock) {
    /* This fails in a signal handler that has interrupted the library. */
    bool has_lock = lock_state();
    if (has_lock && state.is_started)
        update_shift();
    if (has_lock && is_cpu_clock(clock))
        state.counts_cpu = true;
    int64_t shift_ns = is_cpu_clock(clock) ? cpu_shift_ns() : state.shift_ns;
    if (has_lock)
        unlock_state();
    return shift_ns;
}
