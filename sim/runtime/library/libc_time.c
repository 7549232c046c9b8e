/* Stands in front of the C library's clocks and timed waits, so that they keep the program's time.
 * std::chrono and OpenMP's timers come through here too. */
#include "sim/runtime/library/clocks.h"
#include "sim/runtime/library/connection.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

/* A program may have a `clock` or `times` of its own. */
#define REPLACES __attribute__((weak))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/* Declares `real`, the C library's function of that name. It is NULL in a static program. */
#define FIND_REAL(name)                                                                            \
    static __typeof__(name) *_Atomic real;                                                         \
    if (!real)                                                                                     \
    real = __extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name)

int read_real_clock(clockid_t clock, struct timespec *time) {
    FIND_REAL(clock_gettime);
    return real ? real(clock, time) : (int)syscall(SYS_clock_gettime, clock, time);
}

REPLACES int clock_gettime(clockid_t clock, struct timespec *time) {
    return read_programs_clock(clock, time);
}

static struct timespec now(clockid_t clock) {
    struct timespec time = {0};
    read_programs_clock(clock, &time);
    return time;
}

REPLACES int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    struct timespec exact = now(CLOCK_REALTIME);
    *time = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return zone ? (int)syscall(SYS_gettimeofday, NULL, zone) : 0;
}

REPLACES time_t time(time_t *result) {
    time_t seconds = now(CLOCK_REALTIME).tv_sec;
    if (result)
        *result = seconds;
    return seconds;
}

REPLACES int timespec_get(struct timespec *time, int base) {
    return base == TIME_UTC && read_programs_clock(CLOCK_REALTIME, time) == 0 ? base : 0;
}

static clock_t ticks(clockid_t clock, long per_second) {
    struct timespec time = now(clock);
    return time.tv_sec * per_second + time.tv_nsec / (NS_PER_SECOND / per_second);
}

REPLACES clock_t clock(void) {
    return ticks(CLOCK_PROCESS_CPUTIME_ID, CLOCKS_PER_SEC);
}

/* These two give all CPU time as the user's: the system's share is mostly talk with warpsim. */
REPLACES clock_t times(struct tms *usage) {
    long per_second = sysconf(_SC_CLK_TCK);
    if (usage && syscall(SYS_times, usage) != -1) {
        usage->tms_utime = ticks(CLOCK_PROCESS_CPUTIME_ID, per_second);
        usage->tms_stime = 0;
    }
    return ticks(CLOCK_MONOTONIC, per_second);
}

REPLACES int getrusage(__rusage_who_t who, struct rusage *usage) {
    int status = (int)syscall(SYS_getrusage, who, usage);
    if (status == 0 && who != RUSAGE_CHILDREN) {
        struct timespec used =
            now(who == RUSAGE_SELF ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID);
        usage->ru_utime = (struct timeval){used.tv_sec, used.tv_nsec / 1000};
        usage->ru_stime = (struct timeval){0};
    }
    return status;
}

/* The system knows nothing of the program's clocks, so a deadline is moved to the real ones. */
#define TIMED_WAIT(name, parameters, ...)                                                          \
    REPLACES int name parameters {                                                                 \
        FIND_REAL(name);                                                                           \
        if (!real)                                                                                 \
            give_up(#name " does not work in a program that is linked with -static");              \
        struct timespec real_deadline = on_real_clock(*deadline);                                  \
        return real(__VA_ARGS__, &real_deadline);                                                  \
    }

typedef const struct timespec *restrict Deadline;

/* clang-format off */
TIMED_WAIT(pthread_cond_timedwait, (pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                                    Deadline deadline), condition, mutex)
TIMED_WAIT(pthread_cond_clockwait, (pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                                    clockid_t clock, Deadline deadline), condition, mutex, clock)
TIMED_WAIT(pthread_mutex_timedlock, (pthread_mutex_t *restrict mutex, Deadline deadline), mutex)
TIMED_WAIT(pthread_mutex_clocklock, (pthread_mutex_t *restrict mutex, clockid_t clock, Deadline deadline),
           mutex, clock)
TIMED_WAIT(sem_timedwait, (sem_t *restrict semaphore, Deadline deadline), semaphore)
TIMED_WAIT(sem_clockwait, (sem_t *restrict semaphore, clockid_t clock, Deadline deadline), semaphore, clock)
/* clang-format on */

REPLACES int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                             struct timespec *left) {
    struct timespec real_time = flags & TIMER_ABSTIME ? on_real_clock(*time) : *time;
    FIND_REAL(clock_nanosleep);
    if (real)
        return real(clock, flags, &real_time, left);
    return syscall(SYS_clock_nanosleep, clock, flags, &real_time, left) == 0 ? 0 : errno;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
