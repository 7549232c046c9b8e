#include "sim/runtime/library/clocks.h"

#include "sim/runtime/library/connection.h"

#include <errno.h>

/* A shorter stay in the program's code is mostly the cache misses of switching between it and
 * warpsim, so it only counts if the program has watched it pass. */
enum { SHORTEST_STAY_NS = 20000 };

static struct {
    bool is_started;
    int64_t start_ns;   /* the real time at which the program connected */
    double start_us;    /* and the simulated time */
    int64_t entered_ns; /* the real time at which the library took over */
    int64_t resumed_ns; /* the real time at which the program's code took over */
    bool was_read;      /* since then */
    int64_t untold_ns;  /* own time from before that, which no request has carried yet */
    int64_t told_ns;
    int64_t waited_ns; /* the simulated time of all calls, by warpsim's last answer */
    bool is_stale;     /* there have been requests since */
    int64_t shift_ns;  /* the last that was worked out */

    /* Reading a CPU clock takes a system call, so that only starts when the program reads one. */
    bool counts_cpu;
    int64_t library_cpu_ns;
} state;

static _Thread_local struct {
    bool has_called;
    int64_t cpu_mark_ns; /* its CPU time up to here has been given to the program or the library */
    int64_t library_cpu_ns;
} thread;

static int64_t real_ns(clockid_t clock) {
    struct timespec time;
    read_real_clock(clock, &time);
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

void start_clocks(double simulated_us) {
    state.start_us = simulated_us;
    state.is_started = true;
    state.start_ns = state.entered_ns;
}

static bool counts(int64_t stay_ns) {
    return state.was_read || stay_ns >= SHORTEST_STAY_NS;
}

void stop_own_time(void) {
    state.entered_ns = real_ns(CLOCK_MONOTONIC);
    int64_t stay_ns = state.entered_ns - state.resumed_ns;
    if (state.is_started && counts(stay_ns))
        state.untold_ns += stay_ns;
    if (!state.counts_cpu)
        return;
    int64_t cpu_ns = real_ns(CLOCK_THREAD_CPUTIME_ID);
    if (counts(cpu_ns - thread.cpu_mark_ns))
        thread.cpu_mark_ns = cpu_ns;
}

void resume_own_time(void) {
    if (state.counts_cpu) {
        int64_t used_ns = real_ns(CLOCK_THREAD_CPUTIME_ID) - thread.cpu_mark_ns;
        thread.cpu_mark_ns += used_ns;
        state.library_cpu_ns += used_ns;
        thread.library_cpu_ns += used_ns;
    }
    thread.has_called = true;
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
        int programs_errno = errno;
        stop_own_time();
        Reply now = ask((Request){.kind = REQUEST_NOW, .gpu = current_gpu}, NULL);
        int64_t waited_ns = (int64_t)((now.time_us - state.start_us) * 1e3) - state.told_ns;
        if (waited_ns > state.waited_ns)
            state.waited_ns = waited_ns;
        state.is_stale = false;
        resume_own_time();
        errno = programs_errno;
    }
    state.was_read = true;
    int64_t passed_ns = state.told_ns + state.untold_ns + state.waited_ns;
    state.shift_ns = state.start_ns + passed_ns - state.resumed_ns;
}

static bool is_cpu_clock(clockid_t clock) {
    return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
}

/* Real runtimes spin while they wait, so the simulated time of the calls is CPU time too. */
static int64_t cpu_shift_ns(clockid_t clock) {
    if (clock == CLOCK_THREAD_CPUTIME_ID)
        return thread.has_called ? state.waited_ns - thread.library_cpu_ns : 0;
    return state.waited_ns - state.library_cpu_ns;
}

static struct timespec shifted(struct timespec time, int64_t shift_ns) {
    int64_t ns = time.tv_nsec + shift_ns % NS_PER_SECOND + NS_PER_SECOND;
    int64_t seconds = shift_ns / NS_PER_SECOND + ns / NS_PER_SECOND - 1;
    if (__builtin_add_overflow(time.tv_sec, seconds, &seconds))
        return time;
    return seconds < 0 ? (struct timespec){0} : (struct timespec){seconds, ns % NS_PER_SECOND};
}

/* The lock cannot be had in a signal handler that has interrupted the library. */
static bool lock_and_update(void) {
    bool has_lock = lock_state();
    if (has_lock && state.is_started)
        update_shift();
    return has_lock;
}

int read_programs_clock(clockid_t clock, struct timespec *time) {
    bool has_lock = lock_and_update();
    state.counts_cpu |= has_lock && is_cpu_clock(clock);
    /* The coarse clocks' steps would not go with an exact shift. */
    if (clock == CLOCK_REALTIME_COARSE || clock == CLOCK_MONOTONIC_COARSE)
        clock = clock == CLOCK_REALTIME_COARSE ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    int status = read_real_clock(clock, time);
    bool is_anothers = clock < 0; /* the CPU clock of a process or thread, by its number */
    if (status == 0 && !is_anothers)
        *time = shifted(*time, is_cpu_clock(clock) ? cpu_shift_ns(clock) : state.shift_ns);
    if (has_lock)
        unlock_state();
    return status;
}

struct timespec on_real_clock(struct timespec deadline) {
    bool has_lock = lock_and_update();
    deadline = shifted(deadline, -state.shift_ns);
    if (has_lock)
        unlock_state();
    return deadline;
}
